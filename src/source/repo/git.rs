//! A work tree's git: where its directories are, and the calls that warlock makes to it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::call::{self, GitCall};
use super::launch;
use crate::base::{RepoPath, Result, system};

/// A path that cannot exist, and that explains itself in git's error.
const NO_PUSH: &str = "/dev/null/a copy made by warlock does not push";

#[derive(Clone, Debug)]
pub struct Git {
    root: PathBuf,
    dir: PathBuf,
}

impl Git {
    pub(super) fn open(root: &Path) -> Option<Self> {
        if !system::is_installed("git") {
            return None;
        }
        Some(Self::at(root))
    }

    pub(super) fn at(root: &Path) -> Self {
        let dot_git = root.join(".git");
        let pointer =
            if dot_git.is_file() { fs::read_to_string(&dot_git).unwrap_or_default() } else { String::new() };
        let dir = pointer.strip_prefix("gitdir:").map_or(dot_git, |dir| root.join(dir.trim()));
        Self { root: root.to_owned(), dir }
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// This work tree's own git directory, which holds `HEAD`, `index` and any merge in progress.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The git directory that all work trees share.
    pub fn common_dir(&self) -> PathBuf {
        let pointer = fs::read_to_string(self.dir.join("commondir"));
        pointer.map_or_else(|_| self.dir.clone(), |shared| self.dir.join(shared.trim()))
    }

    pub fn call(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> GitCall<'_> {
        GitCall::new(&self.root, args)
    }

    /// The whole stdout of a command that must succeed.
    pub fn read(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        self.call(args).read()
    }

    /// The commit that `revision` names. `None` if there is none, as before the first commit.
    pub fn commit_of(&self, revision: &str) -> Result<Option<String>> {
        let commit = format!("{revision}^{{commit}}");
        let output = self.call(["rev-parse", "-q", "--verify", "--end-of-options", &commit]).output()?;
        Ok(output.success.then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    /// Those of `paths` that are untracked and match an ignore rule.
    pub fn ignored<'a>(&self, paths: impl IntoIterator<Item = &'a RepoPath>) -> Result<Vec<RepoPath>> {
        // Git searches its whole index for each path, so it is asked to only where a rule matches.
        let matching = self.check_ignore(&["--no-index"], paths)?;
        if matching.is_empty() { Ok(matching) } else { self.check_ignore(&[], &matching) }
    }

    fn check_ignore<'a>(
        &self,
        flags: &[&str],
        paths: impl IntoIterator<Item = &'a RepoPath>,
    ) -> Result<Vec<RepoPath>> {
        // Without the `./`, a name that starts with a colon would be read as pathspec magic.
        let input =
            paths.into_iter().flat_map(|path| [b"./", &*path.to_bytes(), b"\0"].concat()).collect::<Vec<_>>();
        let output = self.call([&["check-ignore", "-z", "--stdin"], flags].concat()).stdin(input).output()?;
        Ok(output
            .stdout
            .split(|byte| *byte == 0)
            .filter_map(|path| path.strip_prefix(b"./"))
            .map(RepoPath::from_bytes)
            .collect())
    }

    /// Edits the copy of a repository's config, so that it names no work tree and pushes to no remote.
    pub fn detach_config(&self, copy: &Path) -> Result<()> {
        let config = |args: &[&str]| {
            let file = ["config", "-z", "--file"].map(OsStr::new).into_iter().chain([copy.as_os_str()]);
            let call = self.call(file.chain(args.iter().map(OsStr::new)));
            call.whole(call.unlisted(launch::command(&self.root))?)
        };
        let keys = config(&["--includes", "--name-only", "--list"])?;
        for key in String::from_utf8_lossy(&keys).split('\0').collect::<BTreeSet<_>>() {
            if key == "core.worktree" {
                config(&["--unset-all", key])?;
            } else if let Some(remote) = key.strip_suffix(".url").filter(|key| key.starts_with("remote.")) {
                config(&["--replace-all", &format!("{remote}.pushurl"), NO_PUSH])?;
            }
        }
        // This catches a push to an address that is no named remote.
        config(&[&format!("url.{NO_PUSH}/.pushInsteadOf"), ""]).map(drop)
    }

    /// Runs `git update-index` on `paths`. The only call that writes to the repository.
    pub(super) fn update_index(
        &self,
        index: Option<&Path>,
        flags: &[&str],
        paths: &[RepoPath],
    ) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let args = [&["update-index"], flags, &["-z", "--stdin"]].concat();
        let call = self.call(args).stdin(terminated(paths)).index(index);
        let mut command = launch::command(&self.root);
        call::disarm_filters(&self.root, &mut command)?;
        call.whole(call.unlisted(command)?).map(drop)
    }
}

pub(super) fn terminated<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Vec<u8> {
    paths.into_iter().flat_map(|path| [&*path.to_bytes(), b"\0"].concat()).collect()
}
