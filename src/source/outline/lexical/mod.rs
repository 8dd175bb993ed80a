//! Readers that need no grammar.

pub mod headings;
pub mod keys;
pub mod keywords;
pub mod lexer;
mod nesting;
pub mod openers;
mod opening;
mod powershell;
pub mod sql;
mod statements;
pub mod syntax;
