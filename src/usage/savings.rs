//! The savings ledger: tokens kept out of an agent's context, less all that warlock put in.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::{ledger, warnings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Left out of a command's output. The only credit.
    Removed,
    /// Read back with `expand`.
    Expanded,
    /// Shown by a command that was run again because its shortened output was not enough.
    Rerun,
    /// Added by warlock: a handoff, an instruction block, a notice.
    Injected,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    time: jiff::Timestamp,
    project: String,
    kind: Kind,
    source: String,
    tokens: u64,
}

impl ledger::Record for Entry {
    const FILE: &str = "savings.jsonl";
    const VERSION: u32 = 1;
}

/// `source` is a short label such as `cargo test` or `handoff`, never a whole command line.
/// A ledger that cannot be written is a warning, since the work itself is done.
pub fn record(project: &Path, kind: Kind, source: &str, tokens: usize) {
    let project = project.to_string_lossy().into_owned();
    let entry = Entry {
        time: jiff::Timestamp::now(),
        project,
        kind,
        source: source.to_owned(),
        tokens: tokens as u64,
    };
    if tokens > 0
        && let Err(error) = ledger::append(&entry)
    {
        warnings::warn(format!("the savings ledger is missing an entry: {error}"));
    }
}
