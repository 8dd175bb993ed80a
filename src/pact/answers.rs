//! Everything that was paid for, saved as it arrives. It is keyed by content, so clones share it.

use std::path::PathBuf;

use rusqlite::{Connection, OptionalExtension, Params};

use crate::base::{Digest, Hasher, RepoPath, Result, folders};
use crate::index::page::{Line, Stamp};
use crate::index::{Author, Store};

const CREATE: &str = "
    CREATE TABLE IF NOT EXISTS lines_1 (subject BLOB, path TEXT, prose TEXT, repaired INTEGER, PRIMARY KEY (subject, path));
    CREATE TABLE IF NOT EXISTS replies_1 (number INTEGER PRIMARY KEY AUTOINCREMENT, request TEXT UNIQUE, reply TEXT);
    CREATE TABLE IF NOT EXISTS forced_1 (run BLOB PRIMARY KEY, after INTEGER);
    CREATE TABLE IF NOT EXISTS batches_1 (id TEXT PRIMARY KEY, lane BLOB, requests TEXT);";

pub struct Answers(Store);

/// A file's line that a model was asked for.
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

pub struct SentBatch {
    pub id: String,
    pub requests: Vec<String>,
}

/// The subject of a line that is known only by its receipt.
pub fn content_subject(stamp: Stamp) -> Digest {
    Hasher::new("content").add(stamp.to_bytes()).finish()
}

pub fn answers_folder() -> Result<PathBuf> {
    Ok(folders::cache()?.join("answers"))
}

impl Answers {
    /// Touches the disk only once it is used.
    pub fn open() -> Self {
        Self(Store::durable(answers_folder().map(|folder| folder.join("answers.sqlite"))))
    }

    fn with<T>(&self, mut work: impl FnMut(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.0.with(|connection| connection.execute_batch(CREATE).and_then(|()| work(connection)))
    }

    fn execute(&self, sql: &str, parameters: impl Params + Copy) -> Result<()> {
        self.with(|connection| connection.execute(sql, parameters).map(drop))
    }

    /// Where several files had this subject, the line written for `path` wins.
    pub fn line(&self, subject: Digest, path: &RepoPath) -> Result<Option<PaidLine>> {
        let sql =
            "SELECT prose, repaired FROM lines_1 WHERE subject = ? ORDER BY path = ? DESC, repaired, path";
        let read = |row: &rusqlite::Row<'_>| {
            Ok(PaidLine {
                prose: row.get(0)?,
                author: if row.get(1)? { Author::Repaired } else { Author::Model },
            })
        };
        self.with(|connection| {
            connection.query_row(sql, (subject.as_bytes(), path.as_str()), read).optional()
        })
    }

    pub fn save_lines(&self, lines: &[(Digest, RepoPath, PaidLine)]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        self.with(|connection| {
            let transaction = connection.transaction()?;
            for (subject, path, line) in lines {
                let row = (subject.as_bytes(), path.as_str(), &line.prose, line.author == Author::Repaired);
                transaction.execute("REPLACE INTO lines_1 VALUES (?, ?, ?, ?)", row)?;
            }
            transaction.commit()
        })
    }

    /// Keeps the paid ones among file lines that are about to leave the page of `directory`.
    pub fn rescue<'a>(&self, directory: &RepoPath, lines: impl Iterator<Item = &'a Line>) -> Result<()> {
        let row = |line: &Line| (content_subject(line.stamp), directory.join(&line.name), line.into());
        self.save_lines(&lines.filter(|line| line.author.was_paid()).map(row).collect::<Vec<_>>())
    }

    /// A reply saved later than the one numbered `after`.
    pub fn reply(&self, request: &str, after: i64) -> Result<Option<serde_json::Value>> {
        let sql = "SELECT reply FROM replies_1 WHERE request = ? AND number > ?";
        let reply: Option<String> =
            self.with(|connection| connection.query_row(sql, (request, after), |row| row.get(0)).optional())?;
        Ok(reply.and_then(|reply| serde_json::from_str(&reply).ok()))
    }

    pub fn save_reply(&self, request: &str, reply: &serde_json::Value) -> Result<()> {
        self.execute("REPLACE INTO replies_1 (request, reply) VALUES (?, ?)", (request, &reply.to_string()))
    }

    /// The number of the last reply from before a forced run. It is remembered until that run completes,
    /// so that one which was interrupted resumes and does not start over.
    pub fn forced_after(&self, run: Digest) -> Result<i64> {
        let sql = "SELECT coalesce((SELECT after FROM forced_1 WHERE run = ?), (SELECT max(number) FROM replies_1), 0)";
        self.with(|connection| connection.query_row(sql, [run.as_bytes()], |row| row.get(0)))
    }

    pub fn begin_forced(&self, run: Digest, after: i64) -> Result<()> {
        self.execute("REPLACE INTO forced_1 VALUES (?, ?)", (run.as_bytes(), after))
    }

    pub fn end_forced(&self, run: Digest) -> Result<()> {
        self.execute("DELETE FROM forced_1 WHERE run = ?", [run.as_bytes()])
    }

    /// `lane` stands for a repository and a provider's address.
    pub fn batches(&self, lane: Digest) -> Result<Vec<SentBatch>> {
        let read = |row: &rusqlite::Row<'_>| {
            let requests = row.get_ref(1)?.as_str()?.split(' ').map(str::to_owned).collect();
            Ok(SentBatch { id: row.get(0)?, requests })
        };
        self.with(|connection| {
            let mut query =
                connection.prepare("SELECT id, requests FROM batches_1 WHERE lane = ? ORDER BY id")?;
            query.query_map([lane.as_bytes()], read)?.collect()
        })
    }

    pub fn save_batch(&self, lane: Digest, batch: &SentBatch) -> Result<()> {
        self.execute(
            "REPLACE INTO batches_1 VALUES (?, ?, ?)",
            (&batch.id, lane.as_bytes(), &batch.requests.join(" ")),
        )
    }

    pub fn forget_batch(&self, id: &str) -> Result<()> {
        self.execute("DELETE FROM batches_1 WHERE id = ?", [id])
    }
}
