//! The name under which `recover` still imports a file's part.

pub use crate::outline::part::{Part as Role, subject};
