//! A grammar, and what its reader must know of the language.

use std::sync::OnceLock;

use super::pattern::Query;

/// What makes a declaration public.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    /// This word before its name.
    Marked(&'static str),
    Exported,
    Capitalised,
    /// Anything not marked private, by a word, a section or a leading underscore.
    Assumed,
    /// As `Assumed`, but `static` hides a function and a class starts out private.
    Linkage,
}

pub struct Grammar {
    pub language: fn() -> tree_sitter::Language,
    pub query: &'static [&'static str],
    pub visibility: Visibility,
    pub compiled: OnceLock<Query>,
}

impl Grammar {
    pub fn compile(&self) -> Result<Query, String> {
        Query::compile((self.language)(), self.query)
    }

    /// Compiled when the first file needs it.
    pub(super) fn query(&self) -> &Query {
        self.compiled.get_or_init(|| self.compile().expect("a test compiles every built-in query"))
    }
}
