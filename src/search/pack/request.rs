//! What a pack is asked to hold.

use crate::base::RepoPath;
use crate::base::tokens::Tokenizer;

/// Every path is from the root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackRequest {
    /// The directory to pack. The output's paths are relative to it.
    pub scope: RepoPath,
    pub task: String,
    pub budget: usize,
    pub tokenizer: Tokenizer,
    /// Files and directories that come first, whatever their rank.
    pub pinned: Vec<RepoPath>,
    /// Files and directories to leave out.
    pub dropped: Vec<RepoPath>,
    /// Where the pack and its manifest will be written.
    pub outputs: Vec<RepoPath>,
    /// Text to open the pack with.
    pub brief: Option<String>,
    /// Add the uncommitted changes.
    pub diff: bool,
    /// Add the callers and the tests of the leading symbols.
    pub callers: bool,
    pub no_ignore: bool,
    /// Give the files' paths from the root, and not from `scope`.
    pub paths_from_root: bool,
}

impl PackRequest {
    pub fn new(task: impl Into<String>, budget: usize) -> Self {
        Self { task: task.into(), budget, ..Self::default() }
    }
}
