//! What an agent reads: measuring it, and making it less.

pub mod lint;
pub mod shrink;
pub mod trial;
pub mod usage;
