//! The state of a work tree's code, to compare with another.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::binary::encode;
use crate::base::{Digest, RepoPath, Result, Warnings};
use crate::map::index::{FileKind, Index, Snapshot, Stat};
use crate::recover::roles::is_code;
use crate::source::repo::{IGNORE_NAME, PAGE_NAME, Repo, Tracking};

/// For each file's path, a digest of its content or, if warlock does not read it, of its stat.
pub type Stamps = BTreeMap<String, String>;

/// Of all the code that git sees. Tests also run what the map leaves out: excluded files and submodules.
pub fn stamps(index: &Index, snapshot: &Snapshot) -> Result<Stamps> {
    let repo = index.repo();
    let (mut stamps, mut unread) = (Stamps::new(), Vec::new());
    for file in snapshot.files() {
        match file.kind {
            FileKind::Submodule => unread.extend(files_of_submodule(repo, &file.path)?),
            FileKind::Secret | FileKind::Unreadable(_) => unread.push(file.path.clone()),
            _ if is_code(&file.path) => _ = stamps.insert(file.path.as_str().to_owned(), stamp(file.digest)),
            _ => {}
        }
    }
    let paths = snapshot.files().iter().map(|file| &file.path);
    let has_rules = paths.chain(snapshot.ignored_rules()).any(|path| path.name() == IGNORE_NAME);
    if has_rules || repo.root().join(IGNORE_NAME).exists() {
        let listed = repo.list(&Warnings::default())?.files.into_iter().map(|entry| entry.path);
        unread.extend(listed.filter(|path| snapshot.excludes(path)));
    }
    for path in unread.iter().filter(|path| is_code(path) && path.name() != PAGE_NAME) {
        if let Ok(stat) = Stat::of(&path.under(repo.root())) {
            let stat = encode(&stat);
            stamps.insert(path.as_str().to_owned(), stamp(Digest::of(stat)));
        }
    }
    Ok(stamps)
}

fn stamp(digest: Digest) -> String {
    format!("{digest:.16}")
}

fn files_of_submodule(repo: &Repo, folder: &RepoPath) -> Result<Vec<RepoPath>> {
    let on_disk = folder.under(repo.root());
    let opened = Repo::discover(&on_disk).ok().filter(|(inner, _)| inner.root() == on_disk);
    let Some((inner, _)) = opened else { return Ok(Vec::new()) };
    let mut paths = Vec::new();
    for entry in inner.list(&Warnings::default())?.files {
        match entry.tracking {
            Tracking::Submodule => paths.extend(files_of_submodule(&inner, &entry.path)?),
            _ => paths.push(entry.path),
        }
    }
    Ok(paths.iter().map(|path| folder.join(path.as_str())).collect())
}

/// Unlike its content, a file's stat shows an edit that was undone, as by `git stash` and `git stash pop`.
pub fn stats(root: &Path, stamps: &Stamps) -> Vec<Option<Stat>> {
    stamps.keys().map(|path| Stat::of(&RepoPath::from_stored(path).under(root)).ok()).collect()
}

/// The files that were edited or added, and then those that are gone.
pub fn differences<'a>(old: &'a Stamps, new: &'a Stamps) -> impl Iterator<Item = &'a str> {
    let written = new.iter().filter(|(path, stamp)| old.get(*path) != Some(stamp)).map(|(path, _)| path);
    written.chain(old.keys().filter(|path| !new.contains_key(*path))).map(String::as_str)
}
