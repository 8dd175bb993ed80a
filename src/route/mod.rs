//! From a task to the files that it concerns.

pub mod role;
