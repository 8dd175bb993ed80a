//! The other trees around a repository: its work trees, and the repositories nested in it.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::Git;
use crate::base::RepoPath;
use crate::base::system::canonical;

pub fn is_work_tree(folder: &Path) -> bool {
    folder.join(".git/HEAD").exists() || folder.join(".git").is_file()
}

/// The repositories directly in `root`, whatever ignores them.
pub(super) fn children(root: &Path) -> impl Iterator<Item = RepoPath> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders
        .filter(|entry| is_work_tree(&entry.path()))
        .filter_map(|entry| RepoPath::from_relative(Path::new(&entry.file_name())))
}

impl Git {
    /// The real paths of the repository's other work trees, the main one first. Git's record of a tree
    /// outlives the tree, so each must also point back here.
    pub fn other_work_trees(&self) -> Vec<PathBuf> {
        let Ok(common) = canonical(&self.common_dir()) else { return Vec::new() };
        let records = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
        let mark = |record: fs::DirEntry| {
            let mark = fs::read_to_string(record.path().join("gitdir")).ok()?;
            Some(record.path().join(mark.trim_end_matches(['\r', '\n'])))
        };
        let mut marks: Vec<PathBuf> = records.filter_map(mark).collect();
        marks.sort();
        let points_back =
            |tree: &PathBuf| canonical(&Git::at(tree).common_dir()).is_ok_and(|theirs| theirs == common);
        [&common]
            .into_iter()
            .chain(&marks)
            .filter_map(|mark| canonical(mark.parent()?).ok())
            .filter(|tree| tree != self.root() && points_back(tree))
            .collect()
    }
}
