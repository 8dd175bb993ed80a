//! What the readers of a text collect, in bytes, before it becomes an outline in lines.

use super::span::{Span, blank_out, covers, slice};
use super::symbol::{Kind, Symbol};

/// Longer than any name that a person wrote.
const LONGEST_NAME: usize = 200;

pub struct RawDeclaration {
    pub symbol: Symbol,
    pub span: Span,
    pub name_at: usize,
}

impl RawDeclaration {
    /// Its lines follow from its span, once the whole text is read.
    pub fn new(name: &str, kind: Kind, name_at: usize, span: Span) -> Self {
        Self { symbol: Symbol::new(name, kind, 0), span, name_at }
    }
}

#[derive(Default)]
pub struct RawOutline {
    pub declarations: Vec<RawDeclaration>,
    pub comments: Vec<Span>,
    /// With their quotes.
    pub strings: Vec<Span>,
    pub bodies: Vec<Span>,
    pub imports: Vec<String>,
    pub exports: Vec<String>,
    pub bases: Vec<(String, String)>,
    pub error_at: Option<usize>,
}

impl RawOutline {
    /// The text with its comments, and its strings that span lines, turned to spaces.
    pub fn statements(&self, text: &str) -> String {
        let long_strings = self.strings.iter().filter(|string| slice(text, string).contains('\n'));
        blank_out(text, self.comments.iter().chain(long_strings))
    }

    /// The declarations outside comments, in the order of the source, with their lines.
    pub fn take_symbols(&mut self, text: &str) -> Vec<Symbol> {
        let mut declarations = std::mem::take(&mut self.declarations);
        declarations.retain(|found| {
            (1..=LONGEST_NAME).contains(&found.symbol.name.len()) && !covers(&self.comments, found.name_at)
        });
        if declarations.is_empty() {
            return Vec::new();
        }
        declarations.sort_by_key(|found| (found.span.start, found.name_at));
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line = |at: usize| line_ends.partition_point(|&end| end < at) + 1;
        let place = |RawDeclaration { symbol, span, name_at }| {
            let last = span.start + slice(text, &span).trim_end().len().saturating_sub(1);
            Symbol { start: line(span.start), end: line(last.max(name_at)), line: line(name_at), ..symbol }
        };
        declarations.into_iter().map(place).collect()
    }
}
