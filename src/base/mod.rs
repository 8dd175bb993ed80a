//! The vocabulary that every other layer shares. Nothing here knows what a repository is.

pub mod binary;
pub mod config;
pub mod diff;
mod digest;
mod error;
pub mod escapes;
pub mod files;
pub mod folders;
pub mod interrupt;
pub mod json;
pub mod ledger;
pub mod near;
mod path;
pub mod patterns;
pub mod preamble;
mod process_group;
pub mod runtime;
pub mod secrets;
pub mod sqlite;
pub mod stats;
pub mod system;
pub mod text;
pub mod tokens;
mod warnings;
pub mod words;

pub use digest::{Digest, Hasher};
pub use error::{Error, Exit, Result, Stop};
pub use path::{RepoPath, directory_order};
pub use process_group::ProcessGroup;
pub use system::System;
/// Asks long work to stop. Clones share one flag, and it works with or without an async runtime.
pub use tokio_util::sync::CancellationToken as Cancel;
pub use warnings::Warnings;
