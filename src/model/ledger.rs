//! What calls used and cost: as a running total, and as the rows of the usage ledger.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::{Pass, Provider};
use crate::base::ledger::Record;

/// Tokens by class. No token is in two of the first four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Neither read from a cache nor written to one.
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour, at a higher price.
    pub cache_write_1h: u64,
}

impl Usage {
    pub fn prompt(&self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }

    pub fn total(&self) -> u64 {
        self.prompt().saturating_add(self.output)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.cache_write_1h = self.cache_write_1h.saturating_add(other.cache_write_1h);
    }
}

/// One client's calls so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spent {
    pub calls: u64,
    pub usage: Usage,
    /// In dollars. `None` if a model that answered is unpriced.
    pub cost: Option<f64>,
}

impl Spent {
    pub(super) fn add(&mut self, call: &Call) {
        self.calls += 1;
        self.usage += call.usage;
        self.cost = self.cost.zip(call.cost).map(|(so_far, cost)| so_far + cost);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Answered,
    Unusable,
    Failed,
    Cancelled,
}

/// One row of the usage ledger. It holds no prompt, answer or key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub time: jiff::Timestamp,
    /// Shared by the calls of one run.
    pub run: String,
    pub project: String,
    pub provider: Provider,
    pub model: String,
    pub pass: Pass,
    pub usage: Usage,
    /// The provider gave no counts, so `usage` comes from the length of the text.
    pub estimated: bool,
    pub cost: Option<f64>,
    pub attempts: u32,
    pub outcome: Outcome,
    /// Names a batch's answer, which may be fetched more than once but is paid for once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch_item: Option<String>,
}

impl Record for Call {
    const FILE: &str = "usage.jsonl";
    const VERSION: u32 = 1;
}
