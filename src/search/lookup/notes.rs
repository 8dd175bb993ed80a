//! The notes that go with an answer.

use crate::base::{RepoPath, Warnings, text};
use crate::map::index::{Index, Snapshot};
use crate::map::notes::{self, Note};

/// An unreadable notebook does not cost the answer itself.
pub fn on(index: &Index, snapshot: &Snapshot, paths: &[&RepoPath], warnings: &Warnings) -> Vec<Note> {
    notes::notes_on(index, snapshot, paths, warnings).unwrap_or_else(|cause| {
        warnings.add(format!("notes are left out: {cause}"));
        Vec::new()
    })
}

pub fn note_line(note: &Note) -> String {
    format!("note ({}): {}", note.state.label(), text::one_line(&note.text))
}
