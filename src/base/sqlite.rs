//! Opens a SQLite file so that several processes can share it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode};

use super::files;

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub enum Syncing {
    /// For what costs only time to make again.
    Never,
    /// For what cost money: a power cut does not damage it.
    AtCheckpoints,
}

pub fn open(file: &Path, syncing: Syncing) -> rusqlite::Result<Connection> {
    // If this fails, so does the open, with the same cause.
    _ = file.parent().map(files::create_private_folder);
    let connection = Connection::open(file)?;
    connection.busy_timeout(PATIENCE)?;
    let settings = match syncing {
        Syncing::Never => "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL",
        Syncing::AtCheckpoints => "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL",
    };
    let started = Instant::now();
    // SQLite does not wait when two processes turn a new file to WAL at the same moment.
    while let Err(cause) = connection.execute_batch(settings) {
        if cause.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > PATIENCE {
            return Err(cause);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(connection)
}

pub fn is_damage(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// The error for a value that fails its own check, which SQLite cannot see.
pub fn damage() -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT), None)
}

/// The write-ahead log and its index, which belong with `file`.
pub fn companions(file: &Path) -> [PathBuf; 2] {
    ["sqlite-wal", "sqlite-shm"].map(|extension| file.with_extension(extension))
}

pub fn remove(file: &Path) -> io::Result<()> {
    for companion in companions(file) {
        _ = std::fs::remove_file(companion);
    }
    std::fs::remove_file(file)
}
