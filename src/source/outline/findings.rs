//! What the readers of a text collect, in bytes, before it becomes an outline in lines.

use std::ops::Range;

use super::{Kind, Symbol};

pub type Span = Range<usize>;

/// Longer than any name that a person wrote.
const LONGEST_NAME: usize = 200;

pub struct Declaration {
    pub symbol: Symbol,
    pub span: Span,
    pub name_at: usize,
}

impl Declaration {
    /// Public and at the top level, until the caller says otherwise.
    pub fn new(name: &str, kind: Kind, name_at: usize, span: Span) -> Self {
        let (name, parent) = (name.to_owned(), None);
        let symbol =
            Symbol { name, kind, start: 0, end: 0, line: 0, parent, public: true, test: false, local: false };
        Self { symbol, span, name_at }
    }
}

#[derive(Default)]
pub struct Findings {
    pub declarations: Vec<Declaration>,
    pub comments: Vec<Span>,
    /// With their quotes.
    pub strings: Vec<Span>,
    pub bodies: Vec<Span>,
    pub imports: Vec<String>,
    pub exports: Vec<String>,
    pub bases: Vec<(String, String)>,
    pub error_at: Option<usize>,
}

impl Findings {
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
        let place = |Declaration { symbol, span, name_at }| {
            let last = span.start + slice(text, &span).trim_end().len().saturating_sub(1);
            Symbol { start: line(span.start), end: line(last.max(name_at)), line: line(name_at), ..symbol }
        };
        declarations.into_iter().map(place).collect()
    }
}

/// Sorts the spans and joins those that overlap, as [`covers`] needs.
pub fn merge(spans: &mut Vec<Span>) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
}

/// `spans` are sorted and do not overlap.
pub fn covers(spans: &[Span], at: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.start <= at)
}

/// Empty if the span does not fit the text.
pub fn slice<'a>(text: &'a str, span: &Span) -> &'a str {
    text.get(span.clone()).unwrap_or_default()
}

/// Where `part`, which must be a slice of `text`, starts.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(text.as_ptr().addr())
}

/// The text with these spans turned to spaces, so that every offset and line stays where it was.
pub fn blank_out<'a>(text: &str, spans: impl IntoIterator<Item = &'a Span>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for span in spans.into_iter().filter(|span| text.get((*span).clone()).is_some()) {
        bytes[span.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// A string literal without its prefix and quotes. Other text comes back as it is.
pub fn unquote(literal: &str) -> &str {
    let opened = literal.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "@$#".contains(c));
    match opened.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) if literal.len() - opened.len() <= 4 => {
            opened.trim_end_matches('#').trim_matches(quote)
        }
        _ => literal,
    }
}
