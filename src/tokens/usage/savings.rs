//! The savings ledger: tokens kept out of an agent's context, less all that warlock put in.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::query::{UsageQuery, day_of};
use crate::base::{Result, Warnings, ledger, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SavingKind {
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
    kind: SavingKind,
    source: String,
    tokens: u64,
}

impl ledger::Record for Entry {
    const FILE: &str = "savings.jsonl";
    const VERSION: u32 = 1;
}

/// `source` is a short label such as `cargo test` or `handoff`, never a whole command line.
/// A ledger that cannot be written is a warning, since the work itself is done.
pub fn record(project: &Path, kind: SavingKind, source: &str, tokens: usize, warnings: &Warnings) {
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
        warnings.add(format!("the savings ledger is missing an entry: {error}"));
    }
}

/// In estimated tokens.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Balance {
    pub removed: u64,
    pub expanded: u64,
    pub rerun: u64,
    pub injected: u64,
    /// What was removed, less the other three. It can be negative.
    pub net: i64,
}

impl Balance {
    fn add(&mut self, entry: &Entry) {
        let (column, sign) = match entry.kind {
            SavingKind::Removed => (&mut self.removed, 1),
            SavingKind::Expanded => (&mut self.expanded, -1),
            SavingKind::Rerun => (&mut self.rerun, -1),
            SavingKind::Injected => (&mut self.injected, -1),
        };
        *column = column.saturating_add(entry.tokens);
        self.net = self.net.saturating_add(sign * i64::try_from(entry.tokens).unwrap_or(i64::MAX));
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Savings {
    #[serde(flatten)]
    pub total: Balance,
    pub by_source: BTreeMap<String, Balance>,
}

impl Savings {
    pub(super) fn read(query: &UsageQuery, warnings: &Warnings) -> Result<Self> {
        let mut savings = Self::default();
        ledger::for_each(warnings, |entry: Entry| {
            if query.admits(day_of(entry.time), &entry.project) {
                savings.total.add(&entry);
                savings.by_source.entry(text::one_line(&entry.source)).or_default().add(&entry);
            }
        })?;
        Ok(savings)
    }
}
