//! The one secret filter. Text passes through it before it reaches a model, a page, a cache or a screen.
//!
//! `scan` looks for clues. At each, `given`, `record`, `position` or `marked` finds the value by the structure
//! around it, and `judge` says whether it could be a credential.

mod catalog;
mod files;
mod given;
mod judge;
mod literal;
mod marked;
mod name;
mod position;
mod random;
mod record;
mod scan;
mod searcher;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use files::BareWords;
pub use files::{is_never_opened, is_secret_file};

pub const MASK: &str = "[REDACTED]";

/// What a reply says when it holds a mask, so that nobody copies one into a file.
pub const NOTICE: &str = "credentials are masked as [REDACTED]; never copy that into a file";

/// Replaces each credential with [`MASK`], and borrows if there is none. Line numbers do not change.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, scan::credentials(text, BareWords::Unknown))
}

/// Like [`mask`], and more exact: the path tells whether a word without quotes is a value or an identifier.
pub fn mask_file<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    replace(text, scan::credentials(text, BareWords::of(path)))
}

/// Also masks any long random-looking string: for diffs and logs, where a miss costs more than noise.
/// `path` is that of the file, if the text is one.
pub fn mask_with_entropy<'a>(path: Option<&str>, text: &'a str) -> Cow<'a, str> {
    let mut found = scan::credentials(text, path.map_or(BareWords::Unknown, BareWords::of));
    found.extend(scan::random_runs(text));
    replace(text, found)
}

/// The lines, counted from 1, in which `masked` differs from the `real` text that it was made from.
pub fn masked_lines(real: &str, masked: &str) -> Vec<usize> {
    let pairs = real.lines().zip(masked.lines()).zip(1..);
    pairs.filter(|((real, masked), _)| real != masked).map(|(_, number)| number).collect()
}

fn replace(text: &str, mut ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    if ranges.is_empty() {
        return text.into();
    }
    ranges.sort_by_key(|range| range.start);
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        if range.start >= copied {
            masked.extend([&text[copied..range.start], MASK]);
        }
        copied = copied.max(range.end);
    }
    masked.push_str(&text[copied..]);
    masked.into()
}
