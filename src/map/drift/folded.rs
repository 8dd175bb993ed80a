//! Which files have changed inside a folded directory, whose one receipt does not say.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::history::pathspec;
use super::kept::{self, Contents};
use crate::base::{Digest, RepoPath};
use crate::map::index::page::Stamp;
use crate::map::index::{self, Change, ChangeKind, Index, Snapshot};
use crate::source::repo::{Content, Git, PAGE_NAME};

/// The pact is looked for among so many of the last commits that touch the directory.
const COMMITS_SEARCHED: usize = 20;

/// `None` if neither the cache nor git knows what the directory held at the pact.
pub fn changes(index: &Index, snapshot: &Snapshot, folded: &Change) -> Option<Vec<Change>> {
    let (directory, stamp) = (&folded.path, folded.was?);
    let is_the_one = |contents: &Contents| index::subtree_stamp(directory, contents) == Some(stamp);
    let in_git = || {
        let git = index.repo().git()?;
        commits(git, directory)
            .iter()
            .filter_map(|commit| contents_at(git, snapshot, directory, commit))
            .find(is_the_one)
    };
    let mut pacted: BTreeMap<RepoPath, Digest> =
        kept::find(index, stamp).filter(is_the_one).or_else(in_git)?.into_iter().collect();
    let change = |path: &RepoPath, kind, was: Option<Digest>| Change {
        path: path.clone(),
        kind,
        holder: folded.holder.clone(),
        was: was.map(Stamp::of),
    };
    let mut changes = Vec::new();
    for file in snapshot.files_within(directory) {
        match pacted.remove(&file.path) {
            None => changes.push(change(&file.path, ChangeKind::Added, None)),
            Some(was) if was != file.digest => {
                changes.push(change(&file.path, ChangeKind::Edited, Some(was)))
            }
            Some(_) => {}
        }
    }
    changes.extend(pacted.iter().map(|(path, was)| change(path, ChangeKind::Removed, Some(*was))));
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    Some(changes)
}

fn commits(git: &Git, directory: &RepoPath) -> Vec<String> {
    let flags = ["rev-list", &format!("--max-count={COMMITS_SEARCHED}"), "HEAD", "--"].map(OsString::from);
    let ids = git.read(flags.into_iter().chain([pathspec(directory)])).unwrap_or_default();
    String::from_utf8_lossy(&ids).lines().map(str::to_owned).collect()
}

/// Starts from the files as they are now, so that only those which differ are read from git.
fn contents_at(git: &Git, snapshot: &Snapshot, directory: &RepoPath, commit: &str) -> Option<Contents> {
    let flags = ["diff-index", "-z", "--name-only", commit, "--"].map(OsString::from);
    let differing = git.read(flags.into_iter().chain([pathspec(directory)])).ok()?;
    let tracked = snapshot.files_within(directory).iter().filter(|file| file.tracked);
    let mut contents: BTreeMap<RepoPath, Digest> =
        tracked.map(|file| (file.path.clone(), file.digest)).collect();
    let mut objects = git.objects().ok()?;
    let paths = RepoPath::all_in(&differing);
    for path in paths.filter(|path| path.name() != PAGE_NAME && !snapshot.excludes(path)) {
        contents.remove(&path);
        if let Some(bytes) = objects.read([commit.as_bytes(), b":", &path.to_bytes()].concat()).ok()? {
            contents.insert(path.clone(), Content::from_bytes(&path, &bytes).digest);
        }
    }
    Some(contents.into_iter().collect())
}
