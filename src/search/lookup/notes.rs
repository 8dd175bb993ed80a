//! The notes that go with an answer.

use std::cmp::Reverse;

use foldhash::HashSet;

use crate::base::{RepoPath, Warnings, text};
use crate::map::index::{Index, Snapshot};
use crate::map::notes::{self, Note};

const NOTES_PER_FILE: usize = 5;
const NAMED_SYMBOLS: usize = 3;
/// In one reply. The note that passes this is the last.
const NOTE_CHARACTERS: usize = 4000;

/// An unreadable notebook does not cost the answer itself.
pub fn on(index: &Index, snapshot: &Snapshot, paths: &[&RepoPath], warnings: &Warnings) -> Vec<Note> {
    notes::notes_on(index, snapshot, paths, warnings).unwrap_or_else(|cause| {
        warnings.add(format!("notes are left out: {cause}"));
        Vec::new()
    })
}

/// Words the notes of one reply, so that they never crowd out what was asked for: each note once, and few of them.
#[derive(Default)]
pub struct NoteLines<'a> {
    met: HashSet<&'a str>,
    characters: usize,
}

impl<'a> NoteLines<'a> {
    /// The lines for one file's notes, which come newest first.
    pub fn next(&mut self, notes: &'a [Note]) -> Vec<String> {
        let mut new: Vec<&Note> = notes.iter().filter(|note| self.met.insert(&note.id)).collect();
        // A note on the file itself comes before one on a directory above it.
        new.sort_by_key(|note| Reverse(note.files.iter().map(|tied| tied.as_str().len()).max()));
        let mut lines = Vec::new();
        for note in new.iter().take(NOTES_PER_FILE) {
            if self.characters >= NOTE_CHARACTERS {
                break;
            }
            self.characters += note.text.chars().count();
            let symbols = text::up_to(NAMED_SYMBOLS, note.symbols());
            let about = if symbols.is_empty() { symbols } else { format!(" on {symbols}") };
            lines.push(text::one_line(&format!("note{about} ({}): {}", note.state.label(), note.text)));
        }
        if lines.len() < new.len() {
            lines.push(format!(
                "{}; see `warlock note list`",
                text::count(new.len() - lines.len(), "more note")
            ));
        }
        lines
    }
}
