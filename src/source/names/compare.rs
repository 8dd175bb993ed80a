//! Which symbols differ between two versions of a file, in their code and not their comments.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::words;
use crate::source::outline::{Kind, Outline, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Added,
    Changed,
    Removed,
}

impl Fate {
    pub fn label(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

/// One version: its symbols, and its text with the comments blanked.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    pub symbols: &'a [Symbol],
    pub code: &'a str,
    pub has_syntax_error: bool,
}

/// A removed symbol comes from the old version, and any other from the new. Local ones count with what holds them.
pub fn compare(old: Revision, new: Revision) -> Vec<(Fate, Symbol)> {
    let (before, after) = (own_lines(old), own_lines(new));
    let mut edits = Vec::new();
    for (name, (symbol, lines)) in &after {
        match before.get(name) {
            None => edits.push((Fate::Added, symbol.clone())),
            Some((_, old_lines)) if old_lines != lines => edits.push((Fate::Changed, symbol.clone())),
            Some(_) => {}
        }
    }
    // A syntax error can hide a declaration that is still there.
    let is_hidden = |symbol: &Symbol| {
        new.has_syntax_error && words::identifiers(new.code).any(|word| word == symbol.name)
    };
    let gone =
        before.into_iter().filter(|(name, (symbol, _))| !after.contains_key(name) && !is_hidden(symbol));
    edits.extend(gone.map(|(_, (symbol, _))| (Fate::Removed, symbol)));
    // The fields of a type that came or went whole say nothing more.
    let whole = edits.iter().filter(|(fate, _)| *fate != Fate::Changed);
    let whole: BTreeSet<(Fate, String)> = whole.map(|(fate, symbol)| (*fate, symbol.name.clone())).collect();
    edits.retain(|(fate, symbol)| {
        let is_part = matches!(symbol.kind, Kind::Field | Kind::Variant | Kind::Key);
        !(is_part && symbol.parent.clone().is_some_and(|parent| whole.contains(&(*fate, parent))))
    });
    edits.sort_by_key(|(fate, symbol)| (symbol.test, symbol.kind.is_value(), *fate, symbol.start));
    edits
}

/// Each symbol's lines less those of the symbols inside it, so that editing a method leaves its class
/// unchanged. Overloads share a name, and count as one.
fn own_lines(version: Revision<'_>) -> BTreeMap<String, (Symbol, Vec<&str>)> {
    let outline = Outline::recalled(
        version.symbols.iter().filter(|symbol| !symbol.local).cloned().collect(),
        Vec::new(),
    );
    let code: Vec<&str> = version.code.split('\n').collect();
    let mut owned: BTreeMap<String, (Symbol, Vec<&str>)> = BTreeMap::new();
    for symbol in &outline.symbols {
        let is_own = |line: &usize| {
            *line == symbol.start
                || outline
                    .enclosing(*line)
                    .is_some_and(|inner| (inner.start, inner.end) == (symbol.start, symbol.end))
        };
        let lines = (symbol.start..=symbol.end).filter(is_own).filter_map(|line| code.get(line - 1));
        let entry = owned.entry(symbol.qualified()).or_insert_with(|| (symbol.clone(), Vec::new()));
        entry.1.extend(lines.map(|line| line.trim_end()).filter(|line| !line.is_empty()));
    }
    owned
}
