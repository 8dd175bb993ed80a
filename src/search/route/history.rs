//! What recent commits said and which files they touched, cached by commit.

use std::fs;

use foldhash::HashMap;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::terms::{Lexicon, Term, stable_hash};
use crate::base::binary::encode;
use crate::base::{RepoPath, Result, secrets, text};
use crate::map::index::Store;
use crate::source::repo::Git;

const SCHEMA: &str =
    "CREATE TABLE IF NOT EXISTS route_history_1 (id INTEGER PRIMARY KEY, history BLOB NOT NULL)";
pub const DEPTH: usize = 3000;
/// A commit that touches more is a sweep, whose message says nothing about any one file.
const WIDEST_COMMIT: usize = 30;
const MESSAGE_LIMIT: usize = 600;

/// A commit as git reports it.
pub struct Logged {
    pub id: String,
    /// Empty for the first commit.
    pub parent: String,
    pub message: String,
    /// Each path with its status letter, such as `M` or `A`.
    pub changes: Vec<(u8, RepoPath)>,
}

/// The ids of the newest commits that lead to `tip`, newest first, without merges.
pub fn ancestry(git: &Git, tip: &str) -> Result<Vec<String>> {
    let ids = git.read(["rev-list", "--no-merges", &format!("--max-count={DEPTH}"), tip, "--"])?;
    Ok(String::from_utf8_lossy(&ids).lines().map(Into::into).collect())
}

pub fn log(git: &Git, ids: &[&str]) -> Result<Vec<Logged>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let flags =
        ["log", "-z", "--no-walk=unsorted", "--stdin", "--no-renames", "--name-status", "--encoding=UTF-8"];
    let output = git
        .call(flags.into_iter().chain(["--format=%x00%H%x00%P%x00%B"]))
        .stdin(ids.join("\n") + "\n")
        .read()?;
    let mut fields = output.split(|byte| *byte == 0).skip(1);
    let lossy = |field| String::from_utf8_lossy(field).into_owned();
    let mut commits = Vec::new();
    while let (Some(id), Some(parent), Some(message)) = (fields.next(), fields.next(), fields.next()) {
        let mut changes = Vec::new();
        // An empty field opens the next commit.
        while let Some(status) = fields.next().and_then(|status| status.last()) {
            changes.extend(fields.next().map(|path| (*status, RepoPath::from_bytes(path))));
        }
        commits.push(Logged {
            id: lossy(id),
            parent: lossy(parent),
            message: without_trailers(&lossy(message)),
            changes,
        });
    }
    Ok(commits)
}

fn without_trailers(message: &str) -> String {
    let is_trailer = |line: &&str| {
        line.split_once(':')
            .is_some_and(|(key, _)| !key.contains(' ') && key.to_ascii_lowercase().ends_with("-by"))
    };
    message.lines().filter(|line| !is_trailer(line)).collect::<Vec<_>>().join("\n").trim().to_owned()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Commit {
    #[serde(with = "postcard::fixint::le")]
    id: u64,
    /// The distinct terms of the first line, and then those that only the rest of the message has.
    pub terms: Vec<Term>,
    pub title_terms: usize,
    /// Each file's path, and its name alone, by which it is found after a move.
    pub files: Vec<(Term, Term)>,
}

impl Commit {
    fn of(logged: &Logged, lexicon: &mut Lexicon) -> Self {
        let mut commit =
            Self { id: stable_hash(&logged.id), terms: Vec::new(), title_terms: 0, files: Vec::new() };
        if logged.changes.len() > WIDEST_COMMIT || logged.parent.is_empty() {
            return commit;
        }
        let kept = logged.changes.iter().filter(|(status, _)| *status != b'D');
        commit.files = kept.map(|(_, path)| (Term::exact(path.as_str()), Term::exact(path.name()))).collect();
        let message = secrets::mask(&logged.message);
        for (number, line) in text::clip(&message, MESSAGE_LIMIT).lines().enumerate() {
            lexicon.each_identifier(line, |identifier| {
                for term in identifier.terms() {
                    if !commit.terms.contains(&term) {
                        commit.terms.push(term);
                    }
                }
            });
            if number == 0 {
                commit.title_terms = commit.terms.len();
            }
        }
        commit
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    tip: String,
    /// Stands for where a shallow clone's history is cut, which a fetch moves without moving the tip.
    cut: u64,
    /// Newest first.
    pub commits: Vec<Commit>,
}

impl History {
    /// Becomes the history of `tip`, asking git only about commits that are not in the store.
    pub fn follow(&mut self, git: &Git, store: &Store, tip: &str) -> Result<()> {
        if self.tip.is_empty() {
            let stored: Option<Vec<u8>> = store.with(SCHEMA, |connection| {
                connection.query_row("SELECT history FROM route_history_1", [], |row| row.get(0)).optional()
            })?;
            *self = stored.and_then(|encoded| postcard::from_bytes(&encoded).ok()).unwrap_or_default();
        }
        let cut = stable_hash(&fs::read_to_string(git.common_dir().join("shallow")).unwrap_or_default());
        if self.tip == tip && self.cut == cut {
            return Ok(());
        }
        // Until the end this is an empty history, so that a failure is not met again on every keystroke.
        let old = std::mem::replace(self, Self { tip: tip.to_owned(), cut, commits: Vec::new() });
        let kept = old.commits.into_iter().filter(|_| old.cut == cut);
        let mut known: HashMap<u64, Commit> = kept.map(|commit| (commit.id, commit)).collect();
        let ids = ancestry(git, tip)?;
        let unknown: Vec<&str> =
            ids.iter().map(String::as_str).filter(|id| !known.contains_key(&stable_hash(id))).collect();
        let mut lexicon = Lexicon::default();
        let fresh = log(git, &unknown)?.into_iter().map(|logged| Commit::of(&logged, &mut lexicon));
        known.extend(fresh.map(|commit| (commit.id, commit)));
        self.commits = ids.iter().filter_map(|id| known.remove(&stable_hash(id))).collect();
        let encoded = encode(self);
        store.with(SCHEMA, |connection| {
            connection.execute("INSERT OR REPLACE INTO route_history_1 VALUES (0, ?)", [&encoded]).map(drop)
        })
    }
}
