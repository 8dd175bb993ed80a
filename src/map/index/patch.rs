//! Brings a snapshot up to date from a few paths, where that gives what a scan would.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use super::look::{self, Seen};
use super::page::PageFile;
use super::snapshot::Snapshot;
use super::stat_cache::{FileShape, Held, Stat};
use super::tree::{self, FileKind};
use super::{fold, selection};
use crate::base::RepoPath;
use crate::source::repo::{Fingerprint, PAGE_NAME};

/// A scan reads on every core and fills the stat cache, so it is the better way to take in more.
const MOST_PATCHED: usize = 256;

/// What has happened in the work tree since a snapshot, as far as it is known by path.
#[derive(Default)]
pub struct Touched {
    /// Those that may have been written, made or removed, and that no rule ignores.
    pub files: BTreeSet<RepoPath>,
    /// Those in which anything was made or removed, whether or not it is ignored.
    pub directories: BTreeSet<RepoPath>,
}

enum Revision {
    None,
    Content(Fingerprint),
    Page(PageFile),
}

impl Touched {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.directories.is_empty()
    }

    pub fn is_too_many(&self) -> bool {
        self.files.len() > MOST_PATCHED
    }
}

impl Snapshot {
    /// `None` if it takes a scan: a file came or went, or what changed can decide what is mapped or folded.
    pub fn patched(&self, touched: &Touched) -> Option<Self> {
        if touched.is_too_many() {
            return None;
        }
        let revise = |path| Some((path, self.revision(path)?));
        let revisions: Vec<(&RepoPath, Revision)> =
            touched.files.iter().map(revise).collect::<Option<_>>()?;
        let mut patched = self.clone();
        let mut outdated = BTreeSet::new();
        for (path, revision) in revisions {
            let holder = || tree::position(&self.directories, path.directory());
            match revision {
                Revision::None => continue,
                Revision::Content(Fingerprint { digest, size, .. }) => {
                    let file = &mut patched.files[self.file_position(path)?];
                    (file.digest, file.size) = (digest, size);
                }
                Revision::Page(page) => patched.directories[holder()?].page = page,
            }
            outdated.extend(std::iter::successors(holder(), |at| self.directories[*at].parent));
        }
        // A directory comes before those in it, so this goes from the leaves up.
        for at in outdated.into_iter().rev() {
            patched.directories[at].hash = tree::hash_of(at, &patched.directories, &patched.files);
            patched.directories[at].is_current.take();
        }
        for at in touched.directories.iter().filter_map(|path| self.position(path)) {
            patched.directories[at].unmapped.take();
        }
        Some(patched)
    }

    fn revision(&self, path: &RepoPath) -> Option<Revision> {
        let reader = &self.layout.reader;
        if selection::is_rule_file(path) || fold::is_read_for_folds(path) || reader.blobs.contains_key(path) {
            return None;
        }
        let seen = look::on_disk(path, &reader.repo);
        if path.name() == PAGE_NAME {
            let standing = &self.directory(&path.parent()?)?.page;
            return match (standing, seen.ok()?) {
                (PageFile::Ours(old), Seen::Read(Held::Page(page), Some(stat)))
                    if stat.shape == FileShape::File
                        && old.titled_for_here
                        && page.written_here().is_some_and(|new| new.is_shared == old.is_shared) =>
                {
                    Some(Revision::Page(page))
                }
                _ => None,
            };
        }
        let Some(file) = self.file(path) else {
            // An editor's temporary file has come and gone.
            let is_gone = seen.is_err_and(|cause| cause.kind() == ErrorKind::NotFound);
            return (is_gone && !self.may_spell_otherwise(path)).then_some(Revision::None);
        };
        match (&file.kind, seen.ok()?) {
            (FileKind::Secret, Seen::Unread(FileKind::Secret)) => Some(Revision::None),
            (FileKind::Regular, Seen::Read(Held::File(now), Some(stat))) => {
                (now.script == file.script && stat.shape == FileShape::File).then_some(Revision::Content(now))
            }
            _ => None,
        }
    }

    /// Events name a file as the disk does, which on macOS may differ from git in case or in Unicode form.
    fn may_spell_otherwise(&self, path: &RepoPath) -> bool {
        let path = path.as_str();
        !path.is_ascii() || self.files.iter().any(|file| file.path.as_str().eq_ignore_ascii_case(path))
    }

    /// Whether a file with a second name has changed. No watch on its directory sees a write through that name.
    pub fn has_outdated_hard_link(&self) -> bool {
        let root = self.layout.reader.repo.root();
        let is_unchanged = |(path, stat): &(RepoPath, Option<Stat>)| {
            stat.is_some() && Stat::of(&path.under(root)).ok() == *stat
        };
        !self.layout.hard_links.iter().all(is_unchanged)
    }

    /// Whether the disk holds other bytes for this file than the snapshot knows.
    pub fn is_outdated_at(&self, path: &RepoPath) -> bool {
        let Some(file) = self.file(path).filter(|file| file.kind == FileKind::Regular) else { return false };
        let seen = look::on_disk(path, &self.layout.reader.repo);
        !matches!(seen, Ok(Seen::Read(Held::File(now), _)) if now.digest == file.digest)
    }
}
