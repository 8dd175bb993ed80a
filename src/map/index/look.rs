//! Finds out what one listed path holds.

use std::io::{self, ErrorKind};

use super::page::{self, PageFile};
use super::reader::FileReader;
use super::stat_cache::{FileShape, Held, Stat};
use super::tree::FileKind;
use crate::base::{Error, RepoPath, files, secrets};
use crate::source::repo::{Fingerprint, Listed, PAGE_NAME, Repo, Tracking};

pub enum Seen {
    Gone,
    /// With the stat from just before, if it was read from the disk.
    Read(Held, Option<Stat>),
    Unread(FileKind),
}

pub fn at(entry: &Listed, reader: &FileReader) -> Seen {
    let path = &entry.path;
    let unreadable = |cause: Error| match path.name() {
        PAGE_NAME => Seen::Read(Held::Page(PageFile::Unreadable(cause.to_string().into())), None),
        _ => Seen::Unread(FileKind::Unreadable(cause.into())),
    };
    match &entry.tracking {
        Tracking::Submodule => Seen::Unread(FileKind::Submodule),
        Tracking::Staged { .. } if secrets::is_never_opened(path.name()) => Seen::Unread(FileKind::Secret),
        Tracking::Staged { link, .. } => match reader.blob(path) {
            Ok(Some(target)) if *link && path.name() != PAGE_NAME => {
                Seen::Read(Held::Link(Fingerprint::of_bytes(&target)), None)
            }
            Ok(bytes) => Seen::Read(hold(path, &bytes.unwrap_or_default()), None),
            Err(cause) => unreadable(cause),
        },
        tracking => match on_disk(path, &reader.repo) {
            Ok(seen) => seen,
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                match tracking {
                    Tracking::Sparse(_) if path.name() != PAGE_NAME => Seen::Unread(FileKind::Away),
                    _ => Seen::Gone,
                }
            }
            Err(cause) => unreadable(Error::io("read", path.to_string(), &cause)),
        },
    }
}

pub fn on_disk(path: &RepoPath, repo: &Repo) -> io::Result<Seen> {
    // The stat comes before the read, so an edit between them leaves an entry that never matches.
    let stat = Stat::of(&path.under(repo.root()))?;
    let on_disk = repo.unlinked(path)?;
    let held = match stat.shape {
        FileShape::File | FileShape::HardLink if path.name() == PAGE_NAME => {
            hold(path, &repo.read_raw(path)?)
        }
        _ if path.name() == PAGE_NAME => Held::Page(PageFile::Foreign),
        FileShape::Directory => return Ok(Seen::Gone),
        _ if secrets::is_never_opened(path.name()) => return Ok(Seen::Unread(FileKind::Secret)),
        FileShape::Link => {
            Held::Link(Fingerprint::of_bytes(std::fs::read_link(on_disk)?.as_os_str().as_encoded_bytes()))
        }
        FileShape::File | FileShape::HardLink | FileShape::PipeOrDevice => {
            Held::File(Fingerprint::of(files::open_regular(&on_disk)?)?)
        }
    };
    Ok(Seen::Read(held, Some(stat)))
}

fn hold(path: &RepoPath, bytes: &[u8]) -> Held {
    match path.parent() {
        Some(directory) if path.name() == PAGE_NAME => Held::Page(page::recognise(&directory, bytes)),
        _ => Held::File(Fingerprint::of_bytes(bytes)),
    }
}
