//! Serves the index to a coding agent over stdio.
