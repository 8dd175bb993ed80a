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

/// Any number of calls. Every JSON document gives tokens and cost in this shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spent {
    pub calls: u64,
    #[serde(flatten)]
    pub usage: Usage,
    /// In dollars, of the calls that have a price. `None` if there are calls and none has.
    pub cost: Option<f64>,
    pub unpriced_calls: u64,
    /// Those whose tokens no provider counted.
    pub estimated_calls: u64,
}

impl Spent {
    pub fn on_one_call(usage: Usage, cost: Option<f64>) -> Self {
        Self { calls: 1, usage, cost, unpriced_calls: cost.is_none().into(), estimated_calls: 0 }
    }

    /// `None` if any call is unpriced.
    pub fn whole_cost(&self) -> Option<f64> {
        self.cost.filter(|_| self.unpriced_calls == 0)
    }

    /// `$1.20`, `unpriced`, or `$1.20+` where only some calls have a price.
    pub fn cost_label(&self) -> String {
        dollars(self.cost) + if self.cost == self.whole_cost() { "" } else { "+" }
    }
}

impl Default for Spent {
    fn default() -> Self {
        Self { calls: 0, usage: Usage::default(), cost: Some(0.0), unpriced_calls: 0, estimated_calls: 0 }
    }
}

impl AddAssign for Spent {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.usage += other.usage;
        self.unpriced_calls += other.unpriced_calls;
        self.estimated_calls += other.estimated_calls;
        let cost = self.cost.unwrap_or(0.0) + other.cost.unwrap_or(0.0);
        self.cost = (cost > 0.0 || self.calls == 0 || self.unpriced_calls < self.calls).then_some(cost);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Answered,
    Unusable,
    Declined,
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
    /// The provider gave no counts for some attempt, so `usage` holds a guess.
    pub estimated: bool,
    pub cost: Option<f64>,
    pub attempts: u32,
    pub outcome: Outcome,
    /// Names a batch's answer, which may be fetched more than once but is paid for once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch_item: Option<String>,
}

impl Call {
    pub fn spent(&self) -> Spent {
        Spent { estimated_calls: self.estimated.into(), ..Spent::on_one_call(self.usage, self.cost) }
    }
}

impl Record for Call {
    const FILE: &str = "usage.jsonl";
    const VERSION: u32 = 1;
}

/// `$12.34`, `$0.0042`, `-$0.50` or `unpriced`.
pub fn dollars(amount: impl Into<Option<f64>>) -> String {
    let Some(amount) = amount.into() else { return "unpriced".to_owned() };
    let (sign, size) = (if amount < 0.0 { "-" } else { "" }, amount.abs());
    if size > 0.0 && size < 0.00005 {
        return format!("{sign}<$0.0001");
    }
    let places = if size > 0.0 && size < 0.1 { 4 } else { 2 };
    format!("{sign}${size:.places$}")
}
