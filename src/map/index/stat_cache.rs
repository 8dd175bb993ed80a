//! Remembers what each file held for as long as its stat stays the same.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::{PageFile, Store};
use crate::base::binary::encode;
use crate::base::{Digest, RepoPath, Result, sqlite};
use crate::source::repo::Fingerprint;

/// The name changes with the layout of [`StatEntry`] or the meaning of a page summary.
const CREATE: &str = "CREATE TABLE IF NOT EXISTS stats_3 (id INTEGER PRIMARY KEY, digest BLOB, entries BLOB)";
const SECOND: i64 = 1_000_000_000;
/// Windows gives only a modification time, which a copy or an archive sets back. So no stat there ever settles.
const NO_CHANGE_TIME: i64 = i64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stat {
    pub shape: FileShape,
    size: u64,
    #[serde(with = "postcard::fixint::le")]
    modified: i64,
    /// The inode's change time, which no program can set back, or [`NO_CHANGE_TIME`].
    #[serde(with = "postcard::fixint::le")]
    changed: i64,
    inode: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileShape {
    File,
    Link,
    Directory,
    PipeOrDevice,
    /// A regular file that has another name too.
    HardLink,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Held {
    File(Fingerprint),
    Link(Fingerprint),
    Page(PageFile),
}

#[derive(Serialize, Deserialize)]
pub struct StatEntry {
    pub path: RepoPath,
    pub stat: Stat,
    pub held: Held,
}

impl Stat {
    pub fn of(path: &Path) -> std::io::Result<Self> {
        let metadata = fs::symlink_metadata(path)?;
        let shape = match metadata.file_type() {
            kind if kind.is_file() && has_other_names(&metadata) => FileShape::HardLink,
            kind if kind.is_file() => FileShape::File,
            kind if kind.is_symlink() => FileShape::Link,
            kind if kind.is_dir() => FileShape::Directory,
            _ => FileShape::PipeOrDevice,
        };
        let modified = metadata.modified().map_or(0, nanoseconds);
        let (changed, inode) = identity(&metadata).unwrap_or((NO_CHANGE_TIME, 0));
        Ok(Self { shape, size: metadata.len(), modified, changed, inode })
    }

    /// A file changed within one tick of the file system's clock could change again with the same stat.
    pub fn had_settled_by(&self, moment: SystemTime) -> bool {
        let coarse_clock = self.changed % SECOND == 0;
        let tick = if coarse_clock { Duration::from_secs(3) } else { Duration::from_millis(100) };
        self.changed < nanoseconds(moment - tick)
    }
}

fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> Option<(i64, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.ctime().checked_mul(SECOND)? + metadata.ctime_nsec(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(_: &Metadata) -> Option<(i64, u64)> {
    None
}

#[cfg(unix)]
fn has_other_names(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// Sorted by path. The entries are one row, since every scan wants all of them.
pub fn load(store: &Store) -> Result<Vec<StatEntry>> {
    store.with(CREATE, |connection| {
        let read = |row: &rusqlite::Row<'_>| {
            let (digest, entries) = (row.get_ref(0)?.as_blob()?, row.get_ref(1)?.as_blob()?);
            let intact = Digest::of(entries).as_bytes() == digest;
            intact.then(|| postcard::from_bytes(entries).ok()).flatten().ok_or_else(sqlite::damage)
        };
        Ok(connection
            .query_row("SELECT digest, entries FROM stats_3", [], read)
            .optional()?
            .unwrap_or_default())
    })
}

pub fn save(store: &Store, entries: &[StatEntry]) -> Result<()> {
    let bytes = encode(entries);
    let digest = Digest::of(&bytes);
    store.with(CREATE, |connection| {
        connection.execute("REPLACE INTO stats_3 VALUES (1, ?, ?)", (digest.as_bytes(), &bytes)).map(drop)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stat_with_no_change_time_vouches_for_nothing() {
        let old = |changed| Stat { shape: FileShape::File, size: 1, modified: 1, changed, inode: 0 };
        assert!(old(1).had_settled_by(SystemTime::now()));
        assert!(!old(NO_CHANGE_TIME).had_settled_by(SystemTime::now()));
    }
}
