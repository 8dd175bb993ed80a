//! The code as it is written: which files there are, and what each one declares.

pub mod names;
pub mod outline;
pub mod repo;
