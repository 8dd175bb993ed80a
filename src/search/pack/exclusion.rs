//! What a pack leaves out, and why.

use std::{fmt, io};

use crate::base::RepoPath;

#[derive(Clone, Debug)]
pub struct Excluded {
    pub path: RepoPath,
    /// The entry stands for everything in it.
    pub is_directory: bool,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Dropped,
    EmptyDirectory,
    GitData,
    HoldsNothingMapped,
    /// With the rule, once git has been asked for it.
    Ignored(Option<Box<str>>),
    Link,
    /// What it is, and what showed that.
    Noise(Box<str>),
    /// The rank counts from 0. A file that matches nothing in the task has none.
    NoRoom {
        rank: Option<usize>,
    },
    NoRoomForPin,
    OwnOutput,
    Page,
    PipeOrDevice,
    Repository,
    Secret,
    Submodule,
    Unlistable(io::ErrorKind),
    Unreadable,
}

impl Excluded {
    pub fn file(path: &RepoPath, reason: Reason) -> Self {
        Self { path: path.clone(), is_directory: false, reason }
    }

    pub fn directory(path: &RepoPath, reason: Reason) -> Self {
        Self { path: path.clone(), is_directory: true, reason }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NO_ROOM: &str = "no room is left in the budget";
        match self {
            Self::Dropped => f.write_str("dropped on request"),
            Self::EmptyDirectory => f.write_str("empty directory"),
            Self::GitData => f.write_str("git's own data"),
            Self::HoldsNothingMapped => f.write_str("holds only ignored or special files"),
            Self::Ignored(Some(rule)) => write!(f, "ignored by {rule}"),
            Self::Ignored(None) => f.write_str("ignored by a rule in .gitignore or .warlockignore"),
            Self::Link => f.write_str("symbolic link, not followed"),
            Self::Noise(what) => f.write_str(what),
            Self::NoRoom { rank: Some(rank) } => write!(f, "ranked {} for the task; {NO_ROOM}", rank + 1),
            Self::NoRoom { rank: None } => write!(f, "matches nothing in the task; {NO_ROOM}"),
            Self::NoRoomForPin => write!(f, "pinned, but {NO_ROOM}"),
            Self::OwnOutput => f.write_str("an output of `warlock pack`"),
            Self::Page => f.write_str("a page of warlock's map"),
            Self::PipeOrDevice => f.write_str("not a regular file (a pipe, socket or device)"),
            Self::Repository => f.write_str("a repository of its own"),
            Self::Secret => f.write_str("secret file (its name)"),
            Self::Submodule => f.write_str("submodule"),
            Self::Unlistable(cause) => write!(f, "unreadable ({cause})"),
            Self::Unreadable => f.write_str("unreadable"),
        }
    }
}
