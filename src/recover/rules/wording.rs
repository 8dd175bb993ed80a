//! The phrases that the rules build their sentences from.

use std::fmt::Display;

use crate::base::{RepoPath, text};
use crate::recover::observe::Occurrence;

/// How many items a sentence names, and how many places a claim cites.
const NAMED: usize = 3;
pub const CITED: usize = 8;

pub fn some_of(items: impl IntoIterator<Item = impl Display>) -> String {
    text::up_to(NAMED, items)
}

/// `a.py:3,9 and b.py:4`.
pub fn places(uses: &[Occurrence]) -> String {
    let mut by_file: Vec<(&RepoPath, Vec<usize>)> = Vec::new();
    for found in uses {
        match by_file.iter_mut().find(|(path, _)| **path == found.file.path) {
            Some((_, lines)) => lines.push(found.line),
            None => by_file.push((&found.file.path, vec![found.line])),
        }
    }
    some_of(by_file.into_iter().map(|(path, mut lines)| {
        lines.sort_unstable();
        lines.dedup();
        let named: Vec<String> = lines.iter().take(NAMED).map(usize::to_string).collect();
        format!("{path}:{}{}", named.join(","), if lines.len() > NAMED { ",…" } else { "" })
    }))
}

pub fn code(name: impl Display) -> String {
    format!("`{name}`")
}

/// Somebody's own words, short enough for a sentence.
pub fn quote(said: &str) -> String {
    format!("\"{}\"", text::clip(&text::one_line(said), 72))
}

/// The form of a verb or pronoun that agrees with `count`.
pub fn agree<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}
