//! Facts in the store. A path has one row for its file and one for the version that it was compared with.

use rusqlite::{OptionalExtension, TransactionBehavior, params};

use crate::base::{Digest, Hasher, RepoPath, Result};
use crate::map::index::Store;
use crate::source::names::{self, Facts};
use crate::source::outline;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS name_facts_1 (id INTEGER PRIMARY KEY, key BLOB NOT NULL, facts BLOB NOT NULL)";

#[derive(Clone, Copy)]
pub enum Age {
    Present,
    Former,
}

/// Where facts are kept, and what they must have been made from.
pub struct Row {
    id: i64,
    key: Digest,
}

impl Row {
    pub fn new(path: &RepoPath, age: Age, content: Digest) -> Self {
        let place = Hasher::new("facts").add(path.as_str()).add([age as u8]).finish();
        let editions = format!("{}/{}", outline::EDITION, names::EDITION);
        let key = Hasher::new("facts").add(place.as_bytes()).add(content.as_bytes()).add(editions).finish();
        Self { id: place.prefix() as i64, key }
    }

    pub fn load(&self, store: &Store) -> Result<Option<Facts>> {
        let bytes = store.with(SCHEMA, |connection| {
            let mut select =
                connection.prepare_cached("SELECT facts FROM name_facts_1 WHERE id = ? AND key = ?")?;
            select.query_row(params![self.id, self.key.as_bytes()], |row| row.get(0)).optional()
        })?;
        Ok(bytes.map(Facts::from_bytes))
    }
}

pub fn save(store: &Store, rows: &[(&Row, &Facts)]) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    store.with(SCHEMA, |connection| {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (row, facts) in rows {
            let mut insert =
                transaction.prepare_cached("INSERT OR REPLACE INTO name_facts_1 VALUES (?, ?, ?)")?;
            insert.execute(params![row.id, row.key.as_bytes(), facts.as_bytes()])?;
        }
        transaction.commit()
    })
}

/// The facts of one masked text, whose content has this digest.
pub fn facts_of(store: &Store, path: &RepoPath, age: Age, content: Digest, text: &str) -> Result<Facts> {
    let row = Row::new(path, age, content);
    if let Some(facts) = row.load(store)? {
        return Ok(facts);
    }
    let facts = names::read(path, text, None);
    save(store, &[(&row, &facts)])?;
    Ok(facts)
}
