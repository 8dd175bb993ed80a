//! Notes for the next conversation. One is fresh while its topics are what they were when it was written.

mod store;
mod tie;

use std::fmt;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
pub use tie::Topic;

use self::store::{Event, NoteStore, Stored};
use self::tie::Tie;
use crate::base::{Error, Hasher, RepoPath, Result, Warnings, files, secrets, text};
use crate::map::index::{Index, Snapshot};

const LONGEST_NOTE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteState {
    Fresh,
    Stale,
}

impl NoteState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Stale => "stale",
        }
    }
}

/// `Display` is the text on one line, then its topics.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    pub id: String,
    pub text: String,
    /// With those that hold its symbols.
    pub files: Vec<RepoPath>,
    pub state: NoteState,
    /// Those of `files` in which what the note is about has changed or gone.
    pub changed: Vec<RepoPath>,
    pub written_at: Timestamp,
    pub topics: Vec<JudgedTopic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct JudgedTopic {
    #[serde(flatten)]
    pub topic: Topic,
    pub changed: bool,
}

impl Note {
    fn judge(stored: Stored, index: &Index, snapshot: &Snapshot) -> Self {
        let judge = |tie: &Tie| JudgedTopic { topic: tie.topic(), changed: !tie.holds(index, snapshot) };
        let topics: Vec<JudgedTopic> = stored.files.iter().map(judge).collect();
        let mut files: Vec<RepoPath> = topics.iter().map(|it| it.topic.path.clone()).collect();
        files.dedup();
        let has_changed = |path: &&RepoPath| topics.iter().any(|it| it.changed && it.topic.path == **path);
        let changed: Vec<RepoPath> = files.iter().filter(has_changed).cloned().collect();
        let state = if changed.is_empty() { NoteState::Fresh } else { NoteState::Stale };
        Self { id: stored.id, text: stored.text, files, state, changed, written_at: stored.time, topics }
    }

    /// Whether it is tied to `path` or to a directory above it.
    pub fn is_about(&self, path: &RepoPath) -> bool {
        self.files.iter().any(|tied| path.is_within(tied))
    }

    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        self.topics.iter().filter_map(|it| it.topic.symbol.as_deref())
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |it: &JudgedTopic| format!("{}{}", it.topic, if it.changed { " changed" } else { "" });
        f.write_str(&text::one_line(&self.text))?;
        if self.topics.is_empty() {
            return Ok(());
        }
        write!(f, " ({})", self.topics.iter().map(name).collect::<Vec<_>>().join(", "))
    }
}

/// Writing the same note again confirms it: it keeps its id and is tied to the files as they are now.
pub fn add(
    index: &Index,
    snapshot: &Snapshot,
    note: &str,
    topics: &[Topic],
    warnings: &Warnings,
) -> Result<Note> {
    let masked = secrets::mask(note.trim());
    match masked.chars().count() {
        0 => return Err(Error::input("the note is empty; say what you learned")),
        length if length > LONGEST_NOTE => {
            return Err(Error::input(format!("the note has {length} characters; keep it to {LONGEST_NOTE}")));
        }
        _ if masked != note.trim() => {
            warnings.add("the note held something shaped like a credential, which was masked")
        }
        _ => {}
    }
    let mut topics = topics.to_vec();
    topics.sort();
    topics.dedup();
    let mut identity = Hasher::new("note");
    identity.add(&*masked);
    for Topic { path, symbol } in &topics {
        identity.add(path.as_str());
        if let Some(symbol) = symbol {
            identity.add(format!("#{symbol}"));
        }
    }
    let ties = topics.iter().map(|topic| Tie::to(topic, index, snapshot)).collect::<Result<_>>()?;
    let id = format!("{:.8}", identity.finish());
    let stored = Stored { id, time: Timestamp::now(), text: masked.into_owned(), files: ties };
    NoteStore::of(index.repo()).write(Event::Added(stored.clone()))?;
    Ok(Note::judge(stored, index, snapshot))
}

pub fn remove(index: &Index, id: &str, warnings: &Warnings) -> Result<()> {
    let notebook = NoteStore::of(index.repo());
    if !notebook.read(warnings)?.iter().any(|note| note.id == id) {
        return Err(Error::input(format!("this repository has no note {id}; see `warlock note list`")));
    }
    notebook.write(Event::Removed { id: id.to_owned() })
}

/// Newest first.
pub fn list(index: &Index, snapshot: &Snapshot, warnings: &Warnings) -> Result<Vec<Note>> {
    judged(index, snapshot, |_| true, warnings)
}

/// The notes that are about any of `paths`, newest first.
pub fn notes_on(
    index: &Index,
    snapshot: &Snapshot,
    paths: &[&RepoPath],
    warnings: &Warnings,
) -> Result<Vec<Note>> {
    let covers = |tied: RepoPath| paths.iter().any(|path| path.is_within(&tied));
    judged(index, snapshot, |note| note.files.iter().map(|tie| tie.topic().path).any(covers), warnings)
}

fn judged(
    index: &Index,
    snapshot: &Snapshot,
    wanted: impl Fn(&Stored) -> bool,
    warnings: &Warnings,
) -> Result<Vec<Note>> {
    let notes = NoteStore::of(index.repo()).read(warnings)?.into_iter().rev().filter(wanted);
    Ok(notes.map(|note| Note::judge(note, index, snapshot)).collect())
}

/// Copies the notes of the repository that stood at `old_root`, and says how many were new.
pub fn adopt(index: &Index, old_root: &Path, warnings: &Warnings) -> Result<usize> {
    let mut notes = NoteStore::at(&files::resolved(old_root)).read(warnings)?;
    if notes.is_empty() {
        return Err(Error::input(format!(
            "no notes were written in {}; give the old root",
            old_root.display()
        )));
    }
    let notebook = NoteStore::of(index.repo());
    // A note that was confirmed or removed here is newer than its copy there.
    let known = notebook.ids_ever_written(warnings)?;
    notes.retain(|note| !known.contains(&note.id));
    let count = notes.len();
    notes.into_iter().try_for_each(|note| notebook.write(Event::Added(note))).map(|()| count)
}
