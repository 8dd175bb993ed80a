//! Reading with a tree-sitter grammar and a query.

mod conditionals;
mod definition;
mod header;
mod highlight;
mod names;
mod patches;
mod pattern;
mod read;
mod recovery;
mod skim;
mod syntax_tree;
pub mod table;
mod tree;
mod visibility;
mod walk;

pub use definition::Grammar;
pub use highlight::classes;
pub use read::{error_in_skimmed, read};
pub use syntax_tree::{SyntaxNode, SyntaxParser};
