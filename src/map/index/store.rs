//! A SQLite cache that is safe across processes, and that heals or steps aside when it is damaged.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode};

use crate::base::{Error, Result, files, warnings};

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Store {
    file: Result<PathBuf>,
    /// The value of SQLite's `synchronous`.
    syncing: &'static str,
    connection: Mutex<Option<Connection>>,
}

impl Store {
    /// For what costs only time to make again.
    pub fn rebuildable(file: Result<PathBuf>) -> Self {
        Self { file, syncing: "OFF", connection: Mutex::new(None) }
    }

    /// For what cost money: a power cut does not damage it.
    pub fn durable(file: Result<PathBuf>) -> Self {
        Self { file, syncing: "NORMAL", connection: Mutex::new(None) }
    }

    /// Runs `work`, which must create the tables that it needs. If the store turns out to be corrupt or
    /// unwritable, `work` runs again on an empty one.
    pub fn with<T>(&self, mut work: impl FnMut(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let mut attempt = |opened: rusqlite::Result<Connection>, slot: &mut Option<Connection>| {
            let mut connection = opened?;
            let done = work(&mut connection)?;
            *slot = Some(connection);
            Ok::<T, rusqlite::Error>(done)
        };
        let trouble = match &self.file {
            Ok(file) => {
                let mut outcome = attempt(slot.take().map_or_else(|| self.connect(file), Ok), &mut slot);
                if outcome.as_ref().is_err_and(is_damage) && discard(file) {
                    warnings::warn(format!("the cache {} was damaged and is being rebuilt", file.display()));
                    outcome = attempt(self.connect(file), &mut slot);
                }
                match outcome {
                    Ok(done) => return Ok(done),
                    Err(cause) => format!("cannot use {}: {cause}", file.display()),
                }
            }
            Err(cause) => cause.to_string(),
        };
        let in_memory = slot.take().map_or_else(Connection::open_in_memory, Ok);
        let done = attempt(in_memory, &mut slot)
            .map_err(|_| Error::incomplete(format!("{trouble}; run `warlock clean`")))?;
        warnings::warn_once(
            "no cache",
            format!("{trouble}; going on without a cache, which is slower and keeps no answer"),
        );
        Ok(done)
    }

    /// What `work` returns when a value fails its own check, which SQLite cannot see.
    pub fn damage() -> rusqlite::Error {
        rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT), None)
    }

    fn connect(&self, file: &Path) -> rusqlite::Result<Connection> {
        // If this fails, so does the open, with the same cause.
        _ = file.parent().map(files::create_private_folder);
        let connection = Connection::open(file)?;
        connection.busy_timeout(PATIENCE)?;
        let settings = format!("PRAGMA synchronous = {}; PRAGMA journal_mode = WAL", self.syncing);
        let started = Instant::now();
        // SQLite does not wait when two processes turn a new file to WAL at the same moment.
        while let Err(cause) = connection.execute_batch(&settings) {
            if cause.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > PATIENCE {
                return Err(cause);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(connection)
    }
}

fn is_damage(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn discard(file: &Path) -> bool {
    for companion in ["sqlite-wal", "sqlite-shm"] {
        _ = std::fs::remove_file(file.with_extension(companion));
    }
    std::fs::remove_file(file).is_ok()
}
