//! The phrases that the rules build their sentences from.

use std::fmt::Display;

use crate::base::text;
use crate::recover::evidence::Evidence;
use crate::recover::observe::Occurrence;

/// How many items a sentence names, and how many places a claim cites.
const NAMED: usize = 3;
pub const CITED: usize = 8;

pub fn some_of(items: impl IntoIterator<Item = impl Display>) -> String {
    text::up_to(NAMED, items)
}

/// `a.py:3,9 and b.py:4`.
pub fn places(uses: &[Occurrence]) -> String {
    some_of(by_file(uses).into_iter().map(|uses| {
        let named: Vec<String> = uses.iter().take(NAMED).map(|found| found.line.to_string()).collect();
        format!("{}:{}{}", uses[0].file.path, named.join(","), if uses.len() > NAMED { ",…" } else { "" })
    }))
}

/// An excerpt for each of the lines that [`places`] names.
pub fn excerpts(uses: &[Occurrence]) -> impl Iterator<Item = Evidence> {
    let files = by_file(uses).into_iter().take(NAMED);
    files.flat_map(|uses| uses.into_iter().take(NAMED)).map(Occurrence::record)
}

/// In the order in which the files first occur, and each file's by line.
fn by_file(uses: &[Occurrence]) -> Vec<Vec<&Occurrence>> {
    let mut files: Vec<Vec<&Occurrence>> = Vec::new();
    for found in uses {
        match files.iter_mut().find(|others| others[0].file.path == found.file.path) {
            Some(others) => others.push(found),
            None => files.push(vec![found]),
        }
    }
    for uses in &mut files {
        uses.sort_by_key(|found| found.line);
        uses.dedup_by_key(|found| found.line);
    }
    files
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
