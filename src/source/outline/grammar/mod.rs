//! Reading with a tree-sitter grammar and a query.

mod definition;
mod header;
mod names;
mod pattern;
mod preprocess;
mod read;
mod recovery;
pub mod table;
mod tree;
mod visibility;
mod walk;

pub use definition::Grammar;
pub use read::read;
