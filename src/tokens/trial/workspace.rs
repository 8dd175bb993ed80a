//! Copies of the work tree, so that every attempt starts alike and none touches the user's files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::copying::{self, left_out};
use super::history;
use crate::base::system::canonical;
use crate::base::{Error, RepoPath, Result, Warnings};
use crate::map::index::{Index, Snapshot};

/// The tree as it was when the trial began, whatever the user edits meanwhile.
pub struct Template {
    folder: TempDir,
    start: RepoPath,
}

pub struct WorkCopy {
    scratch: TempDir,
    pub tree: PathBuf,
    /// The copy of the directory in which the trial was started.
    pub start: PathBuf,
}

impl Template {
    /// Takes every file that is tracked or not ignored, and the history of each repository among them.
    pub fn capture(
        index: &Index,
        snapshot: &Snapshot,
        start: &RepoPath,
        warnings: &Warnings,
    ) -> Result<Self> {
        let root = index.repo().root();
        let mut found: BTreeSet<PathBuf> =
            snapshot.files().iter().map(|file| file.path.under(root)).collect();
        let mut walk = ignore::WalkBuilder::new(root);
        walk.hidden(false).ignore(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        found.extend(walk.build().filter_map(|entry| {
            Some(entry.inspect_err(|cause| left_out(cause, warnings)).ok()?.into_path())
        }));
        found.insert(start.under(root));
        let folder = scratch()?;
        for original in &found {
            let Ok(inside) = original.strip_prefix(root) else { continue };
            let copy = folder.path().join(inside);
            if original.is_symlink() {
                copying::link_in_tree(root, inside, &copy, warnings)?;
            } else {
                copying::entry(original, &copy)?;
                history::copy(original, &copy, warnings)?;
            }
        }
        Ok(Self { folder, start: start.clone() })
    }

    pub fn instantiate(&self, warnings: &Warnings) -> Result<WorkCopy> {
        let scratch = scratch()?;
        // Agents log the real path of their folder, and their logs are found by it.
        let real = canonical(scratch.path()).map_err(|cause| Error::io("read", scratch.path(), &cause))?;
        let tree = real.join("tree");
        copying::tree(walkdir::WalkDir::new(self.folder.path()), &tree, warnings, |_| true)?;
        Ok(WorkCopy { start: self.start.under(&tree), scratch, tree })
    }
}

impl WorkCopy {
    /// A folder beside the tree, which the commands have no reason to look into.
    pub fn aside(&self) -> &Path {
        self.scratch.path()
    }
}

fn scratch() -> Result<TempDir> {
    tempfile::tempdir().map_err(|cause| Error::io("write in", std::env::temp_dir(), &cause))
}
