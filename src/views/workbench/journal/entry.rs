//! One thing that happened while the workbench was open.

use jiff::Timestamp;

use super::rewrites::Rewrite;
use crate::base::RepoPath;
use crate::map::drift::Drifted;
use crate::map::index::Change;

pub struct Entry {
    /// Later entries have higher ones.
    pub id: u64,
    pub time: Timestamp,
    pub event: Event,
}

pub enum Event {
    /// All the saves of one file between two refreshes.
    Edit {
        drifted: Box<Drifted>,
        /// It is measured from the pact. Without a page, it is measured from before its first save.
        is_since_pact: bool,
        saves: usize,
    },
    /// A file is again as it was before its edits.
    Restored(RepoPath),
    /// More files changed at once than are worth an entry each.
    Bulk(ChangedFiles),
    Switch {
        from: String,
        to: String,
        files: ChangedFiles,
    },
    Refresh {
        by: RefreshedBy,
        headline: String,
        rewrites: Vec<Rewrite>,
    },
}

pub struct ChangedFiles {
    pub listed: Vec<Change>,
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RefreshedBy {
    Pact,
    AutoRefresh,
    /// Such as an agent's hook, or a checkout of the pages.
    AnotherProgram,
}

impl Event {
    pub fn path(&self) -> Option<&RepoPath> {
        match self {
            Self::Edit { drifted, .. } => Some(&drifted.change.path),
            Self::Restored(path) => Some(path),
            Self::Bulk(_) | Self::Switch { .. } | Self::Refresh { .. } => None,
        }
    }

    /// About how much text it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Edit { drifted, .. } => {
                drifted.texts.iter().flatten().chain(&drifted.diff).map(String::len).sum()
            }
            Self::Refresh { rewrites, .. } => rewrites
                .iter()
                .flat_map(|rewrite| rewrite.old.iter().chain(&rewrite.new))
                .map(String::len)
                .sum(),
            Self::Restored(_) | Self::Bulk(_) | Self::Switch { .. } => 0,
        }
    }
}
