//! Reading with a tree-sitter grammar and a query.

mod definition;
mod pattern;
mod read;
mod tree;
mod walk;

pub use definition::{Grammar, Visibility};
pub use read::read;
