//! Notes for the next conversation. One is fresh while its files are what they were when it was written.

mod store;

use std::fmt;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use self::store::{Event, Notebook, Stored, Tie};
use crate::base::{Digest, Error, Hasher, RepoPath, Result, Warnings, files, secrets, text};
use crate::map::index::{FileKind, Index, Snapshot};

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

/// `Display` is the text on one line, then its files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    pub id: String,
    pub text: String,
    pub files: Vec<RepoPath>,
    pub state: NoteState,
    /// Those of `files` that have changed or gone.
    pub changed: Vec<RepoPath>,
    pub written_at: Timestamp,
}

impl Note {
    fn judge(stored: Stored, index: &Index, snapshot: &Snapshot) -> Self {
        let differs = |tie: &&Tie| {
            digest_of(index, snapshot, &path_of(tie)).map(|now| now.to_string()).as_ref() != Ok(&tie.digest)
        };
        let changed: Vec<RepoPath> = stored.files.iter().filter(differs).map(path_of).collect();
        let state = if changed.is_empty() { NoteState::Fresh } else { NoteState::Stale };
        let files = stored.files.iter().map(path_of).collect();
        Self { id: stored.id, text: stored.text, files, state, changed, written_at: stored.time }
    }

    /// Whether it is tied to `path` or to a directory above it.
    pub fn is_about(&self, path: &RepoPath) -> bool {
        self.files.iter().any(|tied| path.is_within(tied))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            |path: &RepoPath| format!("{path}{}", if self.changed.contains(path) { " changed" } else { "" });
        f.write_str(&text::one_line(&self.text))?;
        match self.files.iter().map(name).collect::<Vec<_>>() {
            files if files.is_empty() => Ok(()),
            files => write!(f, " ({})", files.join(", ")),
        }
    }
}

fn path_of(tie: &Tie) -> RepoPath {
    RepoPath::from_stored(&tie.path)
}

fn digest_of(index: &Index, snapshot: &Snapshot, path: &RepoPath) -> Result<Digest> {
    match (snapshot.directory(path), snapshot.file(path)) {
        (Some(directory), _) => Ok(directory.hash),
        _ if secrets::is_never_opened(path.name()) => Err(Error::input(format!(
            "{path} is a secret file, whose changes warlock never sees; name another"
        ))),
        (_, Some(file)) if file.kind == FileKind::Regular => Ok(file.digest),
        // An ignored file is no part of the snapshot.
        _ => index.repo().read(path).map(|content| content.digest),
    }
}

/// Writing the same note again confirms it: it keeps its id and is tied to the files as they are now.
pub fn add(
    index: &Index,
    snapshot: &Snapshot,
    note: &str,
    files: &[RepoPath],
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
    let mut files = files.to_vec();
    files.sort();
    files.dedup();
    let mut identity = Hasher::new("note");
    identity.add(&*masked);
    let mut ties = Vec::new();
    for path in files {
        identity.add(path.as_str());
        ties.push(Tie {
            digest: digest_of(index, snapshot, &path)?.to_string(),
            path: path.as_str().to_owned(),
        });
    }
    let id = format!("{:.8}", identity.finish());
    let stored = Stored { id, time: Timestamp::now(), text: masked.into_owned(), files: ties };
    Notebook::of(index.repo()).write(Event::Added(stored.clone()))?;
    Ok(Note::judge(stored, index, snapshot))
}

pub fn remove(index: &Index, id: &str, warnings: &Warnings) -> Result<()> {
    let notebook = Notebook::of(index.repo());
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
    judged(index, snapshot, |note| note.files.iter().map(path_of).any(covers), warnings)
}

fn judged(
    index: &Index,
    snapshot: &Snapshot,
    wanted: impl Fn(&Stored) -> bool,
    warnings: &Warnings,
) -> Result<Vec<Note>> {
    let notes = Notebook::of(index.repo()).read(warnings)?.into_iter().rev().filter(wanted);
    Ok(notes.map(|note| Note::judge(note, index, snapshot)).collect())
}

/// Copies the notes of the repository that stood at `old_root`, and says how many were new.
pub fn adopt(index: &Index, old_root: &Path, warnings: &Warnings) -> Result<usize> {
    let mut notes = Notebook::at(&files::resolved(old_root)).read(warnings)?;
    if notes.is_empty() {
        return Err(Error::input(format!(
            "no notes were written in {}; give the old root",
            old_root.display()
        )));
    }
    let notebook = Notebook::of(index.repo());
    // A note that was confirmed or removed here is newer than its copy there.
    let known = notebook.ids_ever_written(warnings)?;
    notes.retain(|note| !known.contains(&note.id));
    let count = notes.len();
    notes.into_iter().try_for_each(|note| notebook.write(Event::Added(note))).map(|()| count)
}
