//! A grammar, and what its reader must know of the language.

use std::sync::OnceLock;

use super::patches::{self, Patches};
use super::pattern::Query;
use super::skim::Skimmed;
use super::visibility::Visibility;
use crate::source::outline::lexical::openers::{self, Openers};

pub struct Grammar {
    pub language: fn() -> tree_sitter::Language,
    pub query: &'static [&'static str],
    pub(super) visibility: Visibility,
    /// The attributes that make a test of what they stand before, separated by spaces.
    pub(super) test_marks: &'static str,
    pub(super) patches: &'static Patches,
    /// More of them, for what only the resolver reads. They change no outline, and so no page.
    pub(super) resolver_patches: &'static Patches,
    /// Gives more texts to parse, each with the offsets of the source.
    pub(super) variants: fn(&str) -> Vec<String>,
    /// Leaves out what the parser need not see.
    pub(super) skim: Option<fn(&str) -> Option<Skimmed>>,
    /// What still shows a declaration where the parser has failed.
    pub(super) openers: &'static Openers,
    /// Whether each declaration at the margin can be parsed without the rest of its file.
    pub(super) parses_in_pieces: bool,
    compiled: OnceLock<Query>,
}

impl Grammar {
    pub const fn new(
        language: fn() -> tree_sitter::Language,
        query: &'static [&'static str],
        visibility: Visibility,
    ) -> Self {
        Self {
            language,
            query,
            visibility,
            test_marks: "",
            patches: &patches::NONE,
            resolver_patches: &patches::NONE,
            variants: |_| Vec::new(),
            skim: None,
            openers: &openers::COMMON,
            parses_in_pieces: true,
            compiled: OnceLock::new(),
        }
    }

    pub const fn test_marks(mut self, marks: &'static str) -> Self {
        self.test_marks = marks;
        self
    }

    pub const fn patches(mut self, patches: &'static Patches) -> Self {
        self.patches = patches;
        self
    }

    pub const fn resolver_patches(mut self, patches: &'static Patches) -> Self {
        self.resolver_patches = patches;
        self
    }

    pub const fn variants(mut self, variants: fn(&str) -> Vec<String>) -> Self {
        self.variants = variants;
        self
    }

    pub(super) const fn skim(mut self, skim: fn(&str) -> Option<Skimmed>) -> Self {
        self.skim = Some(skim);
        self
    }

    pub const fn openers(mut self, openers: &'static Openers) -> Self {
        self.openers = openers;
        self
    }

    pub const fn only_whole(mut self) -> Self {
        self.parses_in_pieces = false;
        self
    }

    pub fn compile(&self) -> Result<Query, String> {
        Query::compile((self.language)(), self.query)
    }

    /// Compiled when the first file needs it.
    pub(super) fn query(&self) -> &Query {
        self.compiled.get_or_init(|| self.compile().expect("a test compiles every built-in query"))
    }
}
