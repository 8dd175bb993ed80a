//! Wires a coding agent into one repository, and takes it out again.
