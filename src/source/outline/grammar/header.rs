//! The attributes and modifiers before a name.

use crate::base::words;
use crate::source::outline::lexical::lexer;
use crate::source::outline::lexical::syntax::Syntax;
use crate::source::outline::raw::RawOutline;
use crate::source::outline::span::{Span, blank_out, offset_in, slice};

const LONGEST: usize = 2_000;

/// Without its comments and strings.
pub struct Header(String);

impl Header {
    pub fn read(text: &str, span: Span, syntax: Syntax) -> Self {
        let end = text.floor_char_boundary(span.end.min(span.start + LONGEST));
        let written = slice(text, &(span.start..end));
        let mut among = RawOutline::default();
        if written.contains(['/', '#', '"']) {
            lexer::scan(written, 0..written.len(), syntax, &mut among);
        }
        Self(blank_out(written, among.comments.iter().chain(&among.strings)))
    }

    /// `private(set)` says nothing about who may read.
    pub fn says_any(&self, modifiers: &[&str]) -> bool {
        let is_for_setter = |word: &str| self.0[offset_in(&self.0, word) + word.len()..].starts_with("(set)");
        words::identifiers(&self.0).any(|word| modifiers.contains(&word) && !is_for_setter(word))
    }

    /// `marks` are separated by spaces. `@TestOnly` is not `@Test`.
    pub fn has_attribute(&self, marks: &str) -> bool {
        let has = |mark: &str| {
            let may_go_on = mark.ends_with(words::is_identifier_char);
            self.0
                .split(mark)
                .skip(1)
                .any(|after| !may_go_on || !after.starts_with(words::is_identifier_char))
        };
        self.0.contains(['[', '@']) && marks.split_whitespace().any(has)
    }
}
