//! Where an agent starts, and the files that it looks for there.

use std::path::{Path, PathBuf};

use crate::base::Warnings;

pub struct Start<'a> {
    pub root: &'a Path,
    /// At or below the root.
    pub directory: PathBuf,
    pub home: PathBuf,
    /// Whether the user's own files and settings count.
    pub personal: bool,
    pub warnings: &'a Warnings,
}

/// The files need not exist.
#[derive(Default)]
pub struct Sources {
    /// The user's own, which may import anything.
    pub personal: Vec<PathBuf>,
    /// Those that the repository holds or names.
    pub project: Vec<PathBuf>,
    /// What the agent has noted for itself, as far as it is loaded.
    pub memory: Option<(PathBuf, String)>,
    /// For all of the project's files together.
    pub byte_limit: Option<usize>,
}

impl Start<'_> {
    /// From the root down to where the agent starts.
    pub fn in_each_folder(&self, name: &str) -> Vec<PathBuf> {
        let folders = self.directory.ancestors().take_while(|folder| folder.starts_with(self.root));
        let mut paths: Vec<PathBuf> = folders.map(|folder| folder.join(name)).collect();
        paths.reverse();
        paths
    }

    pub fn if_personal<T: Default>(&self, read: impl FnOnce() -> T) -> T {
        if self.personal { read() } else { T::default() }
    }
}

pub fn named_by(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|set| !set.is_empty()).map(PathBuf::from)
}

/// The files at or below `folder` whose names have one of these endings.
pub fn rules(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).follow_links(true).max_depth(8).sort_by_file_name();
    let is_rule = |path: &PathBuf| endings.iter().any(|ending| path.to_string_lossy().ends_with(ending));
    entries.into_iter().flatten().map(walkdir::DirEntry::into_path).filter(is_rule).collect()
}
