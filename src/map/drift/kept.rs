//! What a pact read and git does not have, kept in the cache so that a later change can be shown.

use foldhash::HashSet;
use rayon::prelude::*;
use rusqlite::OptionalExtension;
use serde::de::DeserializeOwned;

use super::version::Version;
use crate::base::binary::encode;
use crate::base::{Digest, RepoPath, Result};
use crate::map::index::page::Stamp;
use crate::map::index::{Directory, File, Index, Snapshot};
use crate::source::repo::Content;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS pacted_1 (id INTEGER PRIMARY KEY AUTOINCREMENT, stamp BLOB UNIQUE, value BLOB)";
const DROP_THE_OLDEST: &str = "DELETE FROM pacted_1 WHERE id IN
    (SELECT id FROM (SELECT id, sum(length(value)) OVER (ORDER BY id DESC) AS total FROM pacted_1) WHERE total > ?)";
const MOST_BYTES: u64 = 64 << 20;
/// Keeping so few files takes less time than asking git which of them it has.
const FEW: usize = 64;

/// The files of a folded directory, sorted by path.
pub type Contents = Vec<(RepoPath, Digest)>;

/// Keeps `files`, and the list and the files of each of `folded`, unless the last commit holds them.
pub fn keep(index: &Index, snapshot: &Snapshot, files: &[&File], folded: &[&Directory]) -> Result<()> {
    let within = |directory: &Directory| &snapshot.files()[directory.subtree.clone()];
    let mut files: Vec<&File> =
        files.iter().copied().chain(folded.iter().flat_map(|it| within(it))).collect();
    let uncommitted = if files.len() > FEW { uncommitted(index) } else { None };
    let is_lacking =
        |file: &File| !file.tracked || uncommitted.as_ref().is_none_or(|paths| paths.contains(&file.path));
    let mut room = MOST_BYTES;
    files.retain(|file| {
        let is_kept = is_lacking(file) && file.size <= Content::SIZE_LIMIT.min(room);
        room -= if is_kept { file.size } else { 0 };
        is_kept
    });
    let row = |file: &&File| {
        snapshot.read(file).ok().map(|content| (Stamp::of(content.digest), encode(&Version::of(&content))))
    };
    let mut rows: Vec<(Stamp, Vec<u8>)> = if files.len() > FEW {
        files.par_iter().filter_map(row).collect()
    } else {
        files.iter().filter_map(row).collect()
    };
    let lacks_a_file =
        |directory: &Directory| uncommitted.iter().flatten().any(|path| path.is_within(&directory.path));
    for directory in folded.iter().filter(|it| within(it).iter().any(is_lacking) || lacks_a_file(it)) {
        let contents: Contents =
            within(directory).iter().map(|file| (file.path.clone(), file.digest)).collect();
        rows.push((Stamp::of(directory.hash), encode(&contents)));
    }
    save(index, &rows)
}

/// The tracked paths that may differ from the last commit. `None` if there is none.
fn uncommitted(index: &Index) -> Option<HashSet<RepoPath>> {
    let paths = index.repo().git()?.read(["diff-index", "-z", "--name-only", "HEAD", "--"]).ok()?;
    Some(RepoPath::all_in(&paths).collect())
}

fn save(index: &Index, rows: &[(Stamp, Vec<u8>)]) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    index.store().with(SCHEMA, |connection| {
        let transaction = connection.transaction()?;
        let mut is_due = false;
        for (stamp, value) in rows {
            let mut insert =
                transaction.prepare_cached("REPLACE INTO pacted_1 (stamp, value) VALUES (?, ?)")?;
            is_due |= insert.insert((stamp.to_bytes(), value))? % FEW as i64 == 0;
        }
        if is_due {
            transaction.execute(DROP_THE_OLDEST, [MOST_BYTES as i64])?;
        }
        transaction.commit()
    })
}

/// A [`Version`] by a file's stamp, or [`Contents`] by a folded directory's.
pub fn find<T: DeserializeOwned>(index: &Index, stamp: Stamp) -> Option<T> {
    let query = "SELECT value FROM pacted_1 WHERE stamp = ?";
    let found = index.store().with(SCHEMA, |connection| {
        connection.query_row(query, [stamp.to_bytes()], |row| row.get::<_, Vec<u8>>(0)).optional()
    });
    postcard::from_bytes(&found.ok()??).ok()
}
