//! The accounts, as plain data. Text that came from a log is already printable.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use jiff::Timestamp;
use serde::Serialize;

use super::savings::Savings;
use crate::base::text;
use crate::model::Spent;

#[derive(Clone, Debug, Default, Serialize)]
pub struct UsageReport {
    pub totals: Tally,
    /// Oldest first, named `2026-01-05`. A day without calls has no row.
    pub days: Vec<TallyRow>,
    /// These four are sorted by cost and then by tokens, largest first.
    pub conversations: Vec<TallyRow>,
    pub models: Vec<TallyRow>,
    pub projects: Vec<TallyRow>,
    pub sources: Vec<TallyRow>,
    /// Largest first.
    pub tools: Vec<ToolTokens>,
    /// Costliest first.
    pub cache_busts: Vec<Bust>,
    pub savings: Savings,
    pub reading: LogCounts,
    pub prices_as_of: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    #[serde(flatten)]
    pub spent: Spent,
    /// The part of the output that was thinking.
    pub estimated_thinking: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.spent += other.spent;
        self.estimated_thinking = self.estimated_thinking.saturating_add(other.estimated_thinking);
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct TallyRow {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// For a conversation: where it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// For a conversation: the day of its first call.
    #[serde(skip)]
    pub began: Option<jiff::civil::Date>,
    /// For a conversation whose log has the subscription's meters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plan_shares: Vec<PlanShare>,
}

/// How far one of a subscription's meters rose during a conversation.
#[derive(Clone, Debug, Serialize)]
pub struct PlanShare {
    /// Some models have an allowance of their own.
    pub limit_id: String,
    pub window_minutes: u64,
    pub percent: f64,
}

impl PlanShare {
    /// The allowance that most models share, and the only one in a log that names none.
    pub(super) const MAIN_LIMIT: &str = "codex";

    /// `12% of 5 h`, or `3% of 7 d (codex_spark)`.
    pub fn label(&self) -> String {
        let window = match self.window_minutes {
            0 => "the cap".to_owned(),
            minutes if minutes >= 1439 => format!("{} d", minutes.div_ceil(1440)),
            minutes if minutes >= 59 => format!("{} h", minutes.div_ceil(60)),
            minutes => format!("{minutes} min"),
        };
        let limit =
            if self.limit_id == Self::MAIN_LIMIT { String::new() } else { format!(" ({})", self.limit_id) };
        format!("{:.0}% of {window}{limit}", self.percent)
    }
}

/// What one tool's results put into the context.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ToolTokens {
    pub name: String,
    pub results: u64,
    pub estimated_tokens: u64,
    /// Those tokens, counted again for each call that had them in its context.
    pub estimated_tokens_carried: u64,
}

/// A call that paid afresh for context which the one before it had cached.
#[derive(Clone, Debug, Serialize)]
pub struct Bust {
    pub time: Timestamp,
    pub conversation: String,
    pub model: String,
    pub tokens: u64,
    /// In dollars, over what a cache hit would have cost.
    pub cost: Option<f64>,
    pub idle_seconds: u64,
    pub likely_cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Idle,
    ModelChange,
    Compaction,
    Unknown,
}

impl Cause {
    pub fn label(self) -> &'static str {
        match self {
            Self::Idle => "idle past the TTL",
            Self::ModelChange => "model change",
            Self::Compaction => "compaction",
            Self::Unknown => "unknown",
        }
    }
}

/// What was read, and what could not be counted.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LogCounts {
    pub files: u64,
    pub bytes: u64,
    pub rows: u64,
    /// Rows about a call that was counted already.
    pub repeated_rows: u64,
    pub torn_rows: u64,
    pub unknown_rows: u64,
    /// How many of those had each `type`.
    pub unknown_types: BTreeMap<String, u64>,
}

impl LogCounts {
    /// Bounds what a file that is no log at all can add.
    const MAX_TYPES: usize = 20;

    pub(super) fn note_unknown(&mut self, kind: &str, rows: u64) {
        let kind = text::one_line(&text::clip(kind, 40));
        if self.unknown_types.len() < Self::MAX_TYPES || self.unknown_types.contains_key(&kind) {
            *self.unknown_types.entry(kind).or_default() += rows;
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.files += other.files;
        self.bytes += other.bytes;
        self.rows += other.rows;
        self.repeated_rows += other.repeated_rows;
        self.torn_rows += other.torn_rows;
        self.unknown_rows += other.unknown_rows;
        other.unknown_types.iter().for_each(|(kind, rows)| self.note_unknown(kind, *rows));
    }

    /// Such as `Read 3 logs (1.2 MB, 410 rows): 12 repeated rows counted once, 1 torn row skipped.`
    pub fn summary(&self) -> String {
        let count = |number: u64, noun| text::count(number as usize, noun);
        let kinds: Vec<&String> = self.unknown_types.keys().take(3).collect();
        let remarks = [
            (self.repeated_rows, format!("{} counted once", count(self.repeated_rows, "repeated row"))),
            (self.torn_rows, format!("{} skipped", count(self.torn_rows, "torn row"))),
            (
                self.unknown_rows,
                format!("{} skipped ({})", count(self.unknown_rows, "unknown row"), text::list(&kinds)),
            ),
        ];
        let remarks: Vec<String> =
            remarks.into_iter().filter(|(rows, _)| *rows > 0).map(|(_, remark)| remark).collect();
        let read = format!(
            "Read {} ({}, {})",
            count(self.files, "log"),
            text::size(self.bytes),
            count(self.rows, "row")
        );
        if remarks.is_empty() { format!("{read}.") } else { format!("{read}: {}.", remarks.join(", ")) }
    }
}
