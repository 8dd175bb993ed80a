//! Everything that was paid for, saved as it arrives. It is keyed by content, so clones share it.

use std::path::PathBuf;
use std::sync::OnceLock;

use rusqlite::{OptionalExtension, Params};

use super::vault::{self, Vault};
use crate::base::{Digest, Error, Hasher, RepoPath, Result, Warnings, folders};
use crate::map::index::page::{Line, Stamp};
use crate::map::index::{Author, Page};
use crate::model::Batch;

const CREATE: &str = "
    CREATE TABLE IF NOT EXISTS lines_1 (subject BLOB, path TEXT, prose TEXT, repaired INTEGER, PRIMARY KEY (subject, path));
    CREATE TABLE IF NOT EXISTS replies_1 (number INTEGER PRIMARY KEY AUTOINCREMENT, request TEXT UNIQUE, reply TEXT);
    CREATE TABLE IF NOT EXISTS forced_1 (run BLOB PRIMARY KEY, after INTEGER);
    CREATE TABLE IF NOT EXISTS batches_2 (ticket TEXT PRIMARY KEY, batch TEXT);
    CREATE TABLE IF NOT EXISTS collected_1 (id TEXT PRIMARY KEY);";

pub struct Answers {
    vault: Vault,
    warnings: Warnings,
    /// Why an answer that was just paid for could not be saved.
    unsaved: OnceLock<Error>,
}

/// A line that a model was asked for.
#[derive(Clone)]
pub struct PaidLine {
    pub prose: String,
    pub author: Author,
}

impl From<&Line> for PaidLine {
    fn from(line: &Line) -> Self {
        Self { prose: line.prose.clone(), author: line.author }
    }
}

/// The subject of a line that is known only by its receipt.
pub fn content_subject(stamp: Stamp) -> Digest {
    Hasher::new("content").add(stamp.to_bytes()).finish()
}

/// A purpose's stamp covers only names, which unrelated projects share, so the contents are added.
pub fn purpose_subject(page: &Page, stamp: Stamp) -> Digest {
    let stamps = page.files.iter().chain(&page.directories).map(|line| line.stamp);
    let mut subject = Hasher::new("purpose");
    stamps.chain([stamp]).for_each(|stamp| _ = subject.add(stamp.to_bytes()));
    subject.finish()
}

pub fn answers_folder() -> Result<PathBuf> {
    Ok(folders::cache()?.join("answers"))
}

/// The batches of every repository that were sent and are not yet collected.
pub fn uncollected_batches(warnings: &Warnings) -> Vec<Batch> {
    Answers::open(warnings).batches()
}

impl Answers {
    /// Touches the disk only once it is used.
    pub fn open(warnings: &Warnings) -> Self {
        let file = answers_folder().map(|folder| folder.join("answers.sqlite"));
        Self {
            vault: Vault::at(file, CREATE, warnings),
            warnings: warnings.clone(),
            unsaved: OnceLock::new(),
        }
    }

    /// Finds out before the first call whether its answer could be saved.
    pub fn probe(&self) {
        self.tolerate(self.execute("PRAGMA user_version = 0", []));
    }

    /// Once this is set, an answer lasts only if its page is written.
    pub fn unsaved(&self) -> Option<&Error> {
        self.unsaved.get()
    }

    /// For a save that a run can do without, for as long as its pages take the answers.
    pub fn tolerate(&self, saved: Result<()>) {
        if let Err(cause) = saved {
            self.warnings.add_once(vault::TOPIC, &cause);
            self.unsaved.get_or_init(|| cause);
        }
    }

    fn execute(&self, sql: &str, parameters: impl Params + Copy) -> Result<()> {
        self.vault.write(|connection| connection.execute(sql, parameters).map(drop))
    }

    /// Each with the path that it was written for.
    pub fn lines(&self, subject: Digest) -> Vec<(String, PaidLine)> {
        let read = |row: &rusqlite::Row<'_>| {
            let author = if row.get(2)? { Author::Repaired } else { Author::Model };
            Ok((row.get(0)?, PaidLine { prose: row.get(1)?, author }))
        };
        self.vault.read(|connection| {
            let sql = "SELECT path, prose, repaired FROM lines_1 WHERE subject = ? ORDER BY repaired, path";
            connection.prepare(sql)?.query_map([subject.as_bytes()], read)?.collect()
        })
    }

    pub fn save_lines(&self, lines: &[(Digest, RepoPath, PaidLine)]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        self.vault.write(|connection| {
            let transaction = connection.transaction()?;
            for (subject, path, line) in lines {
                let row = (subject.as_bytes(), path.as_str(), &line.prose, line.author == Author::Repaired);
                transaction.execute("REPLACE INTO lines_1 VALUES (?, ?, ?, ?)", row)?;
            }
            transaction.commit()
        })
    }

    /// Keeps the paid lines that are about to leave a page.
    pub fn rescue(&self, page: &Page, is_leaving: impl Fn(&Line) -> bool) -> Result<()> {
        let row = |line: &Line| {
            if line.name.is_empty() {
                (purpose_subject(page, line.stamp), page.path.clone(), line.into())
            } else {
                (content_subject(line.stamp), page.path.join(&line.name), line.into())
            }
        };
        let leaving = page.lines().filter(|line| line.author.was_paid() && is_leaving(line));
        self.save_lines(&leaving.map(row).collect::<Vec<_>>())
    }

    /// A reply saved later than the one numbered `after`.
    pub fn reply(&self, request: &str, after: i64) -> Option<serde_json::Value> {
        let sql = "SELECT reply FROM replies_1 WHERE request = ? AND number > ?";
        let reply: Option<String> = self
            .vault
            .read(|connection| connection.query_row(sql, (request, after), |row| row.get(0)).optional());
        serde_json::from_str(&reply?).ok()
    }

    pub fn save_reply(&self, request: &str, reply: &serde_json::Value) -> Result<()> {
        self.execute("REPLACE INTO replies_1 (request, reply) VALUES (?, ?)", (request, &reply.to_string()))
    }

    pub fn last_reply(&self) -> i64 {
        let sql = "SELECT coalesce(max(number), 0) FROM replies_1";
        self.vault.read(|connection| connection.query_row(sql, [], |row| row.get(0)))
    }

    /// The number of the last reply from before a forced run. It is remembered until that run completes,
    /// so that one which was interrupted resumes and does not start over.
    pub fn forced_after(&self, run: Digest) -> Option<i64> {
        let sql = "SELECT after FROM forced_1 WHERE run = ?";
        self.vault.read(|connection| connection.query_row(sql, [run.as_bytes()], |row| row.get(0)).optional())
    }

    pub fn begin_forced(&self, run: Digest, after: i64) -> Result<()> {
        self.execute("REPLACE INTO forced_1 VALUES (?, ?)", (run.as_bytes(), after))
    }

    pub fn end_forced(&self, run: Digest) -> Result<()> {
        self.execute("DELETE FROM forced_1 WHERE run = ?", [run.as_bytes()])
    }

    /// Oldest first.
    pub fn batches(&self) -> Vec<Batch> {
        let rows: Vec<String> = self.vault.read(|connection| {
            let mut query = connection.prepare("SELECT batch FROM batches_2")?;
            query.query_map([], |row| row.get(0))?.collect()
        });
        let unread =
            |cause| self.warnings.add(format!("a saved batch cannot be read, and is left out: {cause}"));
        let mut batches: Vec<Batch> =
            rows.iter().filter_map(|row| serde_json::from_str(row).map_err(unread).ok()).collect();
        batches.sort_by_key(|batch| batch.time);
        batches
    }

    pub fn save_batch(&self, batch: &Batch) -> Result<()> {
        let row = serde_json::to_string(batch).map_err(Error::incomplete)?;
        self.execute("REPLACE INTO batches_2 VALUES (?, ?)", (&batch.ticket, &row))
    }

    /// Of every batch that was ever ours, so that none is mistaken for one that is unconfirmed.
    pub fn batch_ids(&self) -> Vec<String> {
        let collected: Vec<String> = self.vault.read(|connection| {
            let mut query = connection.prepare("SELECT id FROM collected_1")?;
            query.query_map([], |row| row.get(0))?.collect()
        });
        self.batches().into_iter().filter_map(|batch| batch.id).chain(collected).collect()
    }

    pub fn forget_batch(&self, batch: &Batch) -> Result<()> {
        batch.id.iter().try_for_each(|id| self.execute("REPLACE INTO collected_1 VALUES (?)", [id]))?;
        self.execute("DELETE FROM batches_2 WHERE ticket = ?", [&batch.ticket])
    }
}
