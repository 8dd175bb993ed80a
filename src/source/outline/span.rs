//! Stretches of a text, in bytes.

use std::ops::Range;

pub type Span = Range<usize>;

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
pub fn covering(spans: &[Span], at: usize) -> Option<&Span> {
    spans.get(spans.partition_point(|span| span.end <= at)).filter(|span| span.start <= at)
}

pub fn covers(spans: &[Span], at: usize) -> bool {
    covering(spans, at).is_some()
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
