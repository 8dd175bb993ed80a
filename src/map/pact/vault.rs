//! The file that holds what was paid for. Unlike a cache it has no stand-in, and is never deleted.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rusqlite::Connection;
use rusqlite::types::Value;

use crate::base::sqlite::{self, Syncing};
use crate::base::{Error, Result, Warnings, text};

/// Past a damaged block, this many row numbers are tried one by one before the rest is given up.
const LONGEST_GAP: i64 = 20_000;

/// One warning stands for every failure to use the file.
pub const TOPIC: &str = "answers";

pub struct Vault {
    file: Result<PathBuf>,
    schema: &'static str,
    connection: Mutex<Option<Connection>>,
    warnings: Warnings,
}

impl Vault {
    /// Touches the disk only once it is used.
    pub fn at(file: Result<PathBuf>, schema: &'static str, warnings: &Warnings) -> Self {
        Self { file, schema, connection: Mutex::default(), warnings: warnings.clone() }
    }

    /// Finds nothing where the file does not exist, so that merely looking needs no room on the disk, and
    /// nothing but a warning where it cannot be used.
    pub fn read<T: Default>(&self, work: impl FnMut(&mut Connection) -> rusqlite::Result<T>) -> T {
        if !self.file.as_ref().is_ok_and(|file| file.exists()) {
            return T::default();
        }
        self.write(work).inspect_err(|cause| self.warnings.add_once(TOPIC, cause)).unwrap_or_default()
    }

    /// If the file turns out to be damaged, `work` runs again on what could be rescued from it.
    pub fn write<T>(&self, mut work: impl FnMut(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let file = self.file.as_ref().map_err(Error::clone)?;
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let mut attempt = || {
            let mut connection = slot.take().map_or_else(|| self.open(file), Ok)?;
            let done = work(&mut connection)?;
            *slot = Some(connection);
            Ok(done)
        };
        let mut outcome = attempt();
        if outcome.as_ref().is_err_and(sqlite::is_damage) {
            self.rescue(file)?;
            outcome = attempt();
        }
        outcome.map_err(|cause| unusable(file, &cause))
    }

    fn open(&self, file: &Path) -> rusqlite::Result<Connection> {
        let connection = sqlite::open(file, Syncing::AtCheckpoints)?;
        connection.execute_batch(self.schema)?;
        Ok(connection)
    }

    /// Sets the damaged file aside, and copies every row that can still be read into a new one.
    fn rescue(&self, file: &Path) -> Result<()> {
        let moment = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f");
        let aside = file.with_file_name(format!("damaged-{moment}.sqlite"));
        fs::rename(file, &aside).map_err(|cause| Error::io("set aside", file, &cause))?;
        for (from, to) in sqlite::companions(file).iter().zip(sqlite::companions(&aside)) {
            _ = fs::rename(from, to);
        }
        let copied = self.open(file).and_then(|mut new| copy_readable_rows(&aside, &mut new));
        let rows = text::count(copied.map_err(|cause| unusable(file, &cause))?, "record");
        let aside = aside.display();
        self.warnings
            .add(format!("the saved answers were damaged: rescued {rows}, and kept the file as {aside}"));
        Ok(())
    }
}

fn unusable(file: &Path, cause: &rusqlite::Error) -> Error {
    Error::incomplete(format!(
        "cannot keep a model's answers in {}: {cause}; free some space, or set XDG_CACHE_HOME to a folder that you can write",
        file.display()
    ))
}

fn copy_readable_rows(damaged: &Path, new: &mut Connection) -> rusqlite::Result<usize> {
    let Ok(old) = Connection::open(damaged) else { return Ok(0) };
    // This lets SQLite read a file that is shorter than its header says.
    _ = old.execute_batch("PRAGMA writable_schema = ON");
    let transaction = new.transaction()?;
    let tables: Vec<String> = transaction
        .prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")?
        .query_map([], |row| row.get(0))?
        .collect::<rusqlite::Result<_>>()?;
    let mut copied = 0;
    for table in tables {
        for values in readable_rows(&old, &table) {
            let places = vec!["?"; values.len()].join(", ");
            let insert = format!("INSERT OR IGNORE INTO {table} VALUES ({places})");
            copied += transaction.prepare_cached(&insert)?.execute(rusqlite::params_from_iter(values))?;
        }
    }
    transaction.commit()?;
    Ok(copied)
}

/// A read fails at a damaged block, and is taken up again at the first row number beyond it.
fn readable_rows(old: &Connection, table: &str) -> Vec<Vec<Value>> {
    let query = format!("SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid");
    let Ok(mut query) = old.prepare(&query) else { return Vec::new() };
    let columns = query.column_count();
    let (mut found, mut next, mut last_read) = (Vec::new(), 1, 0);
    while next - last_read <= LONGEST_GAP {
        let read = query.query([next]).and_then(|mut rows| {
            while let Some(row) = rows.next()? {
                last_read = row.get(0)?;
                found.push((1..columns).map(|column| row.get(column)).collect::<rusqlite::Result<_>>()?);
            }
            Ok(())
        });
        if read.is_ok() {
            break;
        }
        next = next.max(last_read) + 1;
    }
    found
}
