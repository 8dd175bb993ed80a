//! Gives the copy of a work tree a git directory of its own, from which nothing leads back to the original.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::copying;
use crate::base::{Error, Result, Warnings, files};
use crate::source::repo::Repo;

/// In a git directory, these belong to other work trees or say where the original is.
const ELSEWHERE: [&str; 5] = ["commondir", "gitdir", "locked", "modules", "worktrees"];
/// Where the copy of a linked work tree keeps what all work trees share.
const COMMON: &str = "common";

/// Does nothing unless `original` is the root of a repository, a submodule or a linked work tree.
pub fn copy(original: &Path, copy: &Path, warnings: &Warnings) -> Result<()> {
    if !original.join(".git").exists() {
        return Ok(());
    }
    let (repo, _) = Repo::discover(original)?;
    let Some(git) = repo.git().filter(|_| repo.root() == original) else {
        copying::left_out(&format!("the history in {}, which git cannot read", original.display()), warnings);
        return Ok(());
    };
    let own = copy.join(".git");
    let hooks = linked_hooks(original);
    copy_git_directory(git.dir(), &own, &hooks, warnings)?;
    for inside in hooks.iter().filter_map(|hook| hook.strip_prefix(original).ok()) {
        copying::link_in_tree(original, inside, &copy.join(inside), warnings)?;
    }
    if git.common_dir() != git.dir() {
        copy_git_directory(&git.common_dir(), &own.join(COMMON), &[], warnings)?;
        let pointer = own.join("commondir");
        fs::write(&pointer, COMMON).map_err(|cause| Error::io("write", &pointer, &cause))?;
    }
    let configs = [own.join("config"), own.join("config.worktree"), own.join(COMMON).join("config")];
    configs.iter().filter(|config| config.is_file()).try_for_each(|config| git.detach_config(config))
}

/// Hooks that are links into the work tree stay links, since such a script may look for files beside itself.
fn linked_hooks(root: &Path) -> Vec<PathBuf> {
    let found =
        WalkDir::new(root.join(".git/hooks")).follow_root_links(false).max_depth(1).into_iter().flatten();
    found
        .map(DirEntry::into_path)
        .filter(|hook| hook.is_symlink() && files::resolved(hook).starts_with(root))
        .collect()
}

fn copy_git_directory(from: &Path, to: &Path, except: &[PathBuf], warnings: &Warnings) -> Result<()> {
    let wanted = |found: &DirEntry| {
        let is_lock =
            found.file_type().is_file() && found.path().extension().is_some_and(|end| end == "lock");
        !is_lock
            && !except.iter().any(|path| path == found.path())
            && (found.depth() != 1 || !ELSEWHERE.iter().any(|name| found.file_name() == *name))
    };
    // Some tools link a checkout's objects, hooks or config to those of another.
    copying::tree(WalkDir::new(from).follow_links(true), to, warnings, wanted)
}
