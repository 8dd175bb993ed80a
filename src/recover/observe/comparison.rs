//! Which lines and symbols the work wrote, whatever became of a file's encoding and line ends.

use std::collections::BTreeSet;
use std::rc::Rc;

use similar::{DiffOp, DiffTag, TextDiff};

use super::session::Session;
use super::version::FileVersion;
use crate::source::names::{self, Fate, Revision};
use crate::source::outline::Symbol;

pub struct Comparison {
    pub old: Rc<FileVersion>,
    pub new: Rc<FileVersion>,
    /// Line numbers in `new`.
    pub added: BTreeSet<usize>,
    pub symbols: Vec<SymbolEdit>,
    operations: Vec<DiffOp>,
}

pub struct SymbolEdit {
    pub fate: Fate,
    /// From the old version if it was removed, otherwise from the new.
    pub symbol: Symbol,
}

impl Comparison {
    pub fn between(session: &Session, old: &Rc<FileVersion>, new: &Rc<FileVersion>) -> Self {
        let comparable = old.unread.is_none() && new.unread.is_none();
        let mut operations = Vec::new();
        if comparable && old.text.as_str() != new.text.as_str() {
            operations = line_diff(session, old, new).ops().to_vec();
        }
        let differing = || operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        Self {
            added: differing().flat_map(DiffOp::new_range).map(|index| index + 1).collect(),
            symbols: if operations.is_empty() { Vec::new() } else { symbol_edits(old, new) },
            old: old.clone(),
            new: new.clone(),
            operations,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.operations.is_empty()
    }

    /// The line of `new` at which the first line was added or removed.
    pub fn first_line(&self) -> usize {
        let first = self.operations.iter().find(|operation| operation.tag() != DiffTag::Equal);
        first.map_or(0, |operation| operation.new_range().start + 1).min(self.new.text.line_count()).max(1)
    }

    pub fn symbols_that(&self, fate: Fate) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(move |edit| edit.fate == fate).map(|edit| &edit.symbol)
    }

    /// Each added line's number, its text, and its text without comments.
    pub fn added_lines(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        self.added.iter().map(|&line| (line, self.new.text.line(line), self.new.code.line(line)))
    }

    /// The line of `old` that a line of `new` was, or else stands in place of.
    pub fn old_line(&self, new_line: usize) -> Option<usize> {
        let operation = self.operations.iter().find(|it| it.new_range().contains(&(new_line - 1)))?;
        let offset =
            if operation.tag() == DiffTag::Equal { new_line - operation.new_range().start } else { 1 };
        Some(operation.old_range().start + offset)
    }

    /// Whether anything but comments and white space differs.
    pub fn changes_code(&self) -> bool {
        let essence = |version: &FileVersion| version.outline.essence(version.text.as_str());
        !self.is_empty() && essence(&self.old) != essence(&self.new)
    }
}

/// Only LF ends a line, as in git.
pub fn line_diff<'a>(session: &Session, old: &'a FileVersion, new: &'a FileVersion) -> TextDiff<'a, 'a, str> {
    let [old, new] = [old, new].map(|version| Vec::from_iter(version.text.as_str().split_inclusive('\n')));
    let diff =
        TextDiff::configure().deadline(session.deadline).newline_terminated(true).diff_slices(&old, &new);
    // At the deadline a diff only becomes coarser, so that has to be said.
    session.has_time_for("comparing lines");
    diff
}

fn symbol_edits(old: &FileVersion, new: &FileVersion) -> Vec<SymbolEdit> {
    let [old, new] = [old, new].map(|version| Revision {
        symbols: version.symbols(),
        code: version.code.as_str(),
        has_syntax_error: version.syntax_error.is_some(),
    });
    names::compare(old, new).into_iter().map(|(fate, symbol)| SymbolEdit { fate, symbol }).collect()
}
