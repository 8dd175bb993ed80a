//! Notes as a ledger of events, so that processes can write at once and a crash loses nothing.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::tie::Tie;
use crate::base::system::canonical;
use crate::base::{Result, Warnings, ledger};
use crate::source::repo::Repo;

#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    pub id: String,
    pub time: Timestamp,
    pub text: String,
    pub files: Vec<Tie>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Added(Stored),
    Removed { id: String },
}

impl Event {
    fn id(&self) -> &str {
        let (Self::Added(Stored { id, .. }) | Self::Removed { id }) = self;
        id
    }
}

#[derive(Serialize, Deserialize)]
struct Row {
    project: String,
    #[serde(flatten)]
    event: Event,
}

impl ledger::Record for Row {
    const FILE: &str = "notes.jsonl";
    const VERSION: u32 = 1;
}

/// The notes of one repository.
pub struct NoteStore(String);

impl NoteStore {
    /// All the work trees of a repository share one, since a note is judged by content.
    pub fn of(repo: &Repo) -> Self {
        let main_tree = repo.git().filter(|git| git.common_dir() != git.dir()).and_then(|git| {
            let common = canonical(&git.common_dir()).ok()?;
            Some(if common.ends_with(".git") { common.parent()?.to_owned() } else { common })
        });
        Self::at(main_tree.as_deref().unwrap_or(repo.root()))
    }

    pub fn at(root: &Path) -> Self {
        Self(root.to_string_lossy().into_owned())
    }

    pub fn write(&self, event: Event) -> Result<()> {
        ledger::append(&Row { project: self.0.clone(), event })
    }

    /// Oldest first.
    pub fn read(&self, warnings: &Warnings) -> Result<Vec<Stored>> {
        let mut notes: Vec<Option<Stored>> = Vec::new();
        let mut places: HashMap<String, usize> = HashMap::default();
        self.for_each(warnings, |event| {
            if let Some(place) = places.remove(event.id()) {
                notes[place] = None;
            }
            if let Event::Added(note) = event {
                places.insert(note.id.clone(), notes.len());
                notes.push(Some(note));
            }
        })?;
        Ok(notes.into_iter().flatten().collect())
    }

    pub fn ids_ever_written(&self, warnings: &Warnings) -> Result<BTreeSet<String>> {
        let mut ids = BTreeSet::new();
        self.for_each(warnings, |event| _ = ids.insert(event.id().to_owned())).map(|()| ids)
    }

    fn for_each(&self, warnings: &Warnings, mut visit: impl FnMut(Event)) -> Result<()> {
        ledger::for_each(warnings, |row: Row| {
            if row.project == self.0 {
                visit(row.event);
            }
        })
    }
}
