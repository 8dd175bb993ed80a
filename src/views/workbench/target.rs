//! A place in the repository.

use crate::base::RepoPath;

/// What a row leads to, and what marking, editing and copying a path act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub path: RepoPath,
    /// Counted from 1.
    pub line: Option<usize>,
}

impl Target {
    pub fn whole(path: &RepoPath) -> Self {
        Self { path: path.clone(), line: None }
    }

    pub fn at(path: &RepoPath, line: usize) -> Self {
        Self { path: path.clone(), line: Some(line) }
    }
}
