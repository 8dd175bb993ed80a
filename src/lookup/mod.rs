//! Reads one part of a file, or finds a name.
