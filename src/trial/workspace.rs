//! Copies of the work tree, so that every attempt starts alike and none touches the user's files.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::base::{Error, Result, warnings};
use crate::index::Index;

/// The tree as it was when the trial began, whatever the user edits meanwhile.
pub struct Template {
    folder: TempDir,
    paths: BTreeSet<PathBuf>,
}

pub struct Workspace {
    scratch: TempDir,
    pub tree: PathBuf,
}

impl Template {
    /// Takes git's own folder, and every file that is tracked or not ignored.
    pub fn capture(index: &Index) -> Result<Self> {
        let root = index.repo().root();
        let mut found: Vec<PathBuf> =
            index.snapshot()?.files().iter().map(|file| file.path.under(root)).collect();
        let mut walk = ignore::WalkBuilder::new(root);
        // A `.git` file points into the user's real repository, where an agent's commits would land.
        walk.hidden(false).ignore(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        let warn =
            |cause: &dyn std::fmt::Display| warnings::warn(format!("left out of the trial's copy: {cause}"));
        found.extend(
            walk.build()
                .filter_map(|entry| entry.inspect_err(|cause| warn(cause)).ok())
                .map(ignore::DirEntry::into_path),
        );
        match root.join(".git").symlink_metadata() {
            Ok(git) if git.is_dir() => {
                let entries = walkdir::WalkDir::new(root.join(".git")).into_iter();
                let entries =
                    entries.filter_entry(|entry| entry.depth() != 1 || entry.file_name() != "worktrees");
                found.extend(
                    entries
                        .filter_map(|entry| entry.inspect_err(|cause| warn(cause)).ok())
                        .map(walkdir::DirEntry::into_path),
                );
            }
            Ok(_) => warn(&"git's history, because this is a linked work tree"),
            Err(_) => {}
        }
        let paths = found.iter().filter_map(|path| Some(path.strip_prefix(root).ok()?.to_owned())).collect();
        let template = Self { folder: scratch()?, paths };
        template.copy(root, template.folder.path())?;
        Ok(template)
    }

    pub fn instantiate(&self) -> Result<Workspace> {
        let scratch = scratch()?;
        // Agents log the real path of their folder, and their logs are found by it.
        let real =
            scratch.path().canonicalize().map_err(|cause| Error::io("read", scratch.path(), &cause))?;
        let tree = real.join("tree");
        self.copy(self.folder.path(), &tree)?;
        Ok(Workspace { scratch, tree })
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        self.paths.iter().try_for_each(|path| match copy_entry(&from.join(path), &to.join(path)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::io("copy", from.join(path), &cause))
            }
            _ => Ok(()),
        })
    }
}

impl Workspace {
    /// A folder beside the tree, which the commands have no reason to look into.
    pub fn aside(&self) -> &Path {
        self.scratch.path()
    }
}

fn scratch() -> Result<TempDir> {
    tempfile::tempdir().map_err(|cause| Error::io("write in", std::env::temp_dir(), &cause))
}

fn copy_entry(from: &Path, to: &Path) -> io::Result<()> {
    let kind = from.symlink_metadata()?.file_type();
    fs::create_dir_all(if kind.is_dir() { to } else { to.parent().unwrap_or(to) })?;
    #[cfg(unix)]
    if kind.is_symlink() {
        return std::os::unix::fs::symlink(fs::read_link(from)?, to);
    }
    if kind.is_file() { fs::copy(from, to).map(drop) } else { Ok(()) }
}
