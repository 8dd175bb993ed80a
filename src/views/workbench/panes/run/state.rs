//! What the Run pane holds.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::base::{Cancel, RepoPath, Result};
use crate::map::pact::{Progress, Report, Trouble};
use crate::views::workbench::pane_id::PaneId;
use crate::views::workbench::widgets::Browser;

pub const OVERTAKEN: &str = "files changed during the pact; pact again";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setback {
    SentBack,
    Repaired,
    Failed,
}

pub struct Run {
    pub scope: RepoPath,
    pub describer: String,
    pub is_unasked: bool,
    pub cancel: Cancel,
    pub started: Instant,
    pub progress: Progress,
    pub waiting: Option<String>,
    /// Until when the provider has asked for a pause, and what it said.
    pub throttled: Option<(Instant, String)>,
    /// A model's lines, the newest first.
    pub accepted: VecDeque<(RepoPath, String)>,
    /// Failures first, since they are what needs an answer.
    pub setbacks: Vec<(Setback, Trouble)>,
    /// The newest first.
    pub granted: VecDeque<RepoPath>,
    pub ended: Option<(Duration, Result<Report>)>,
    pub is_overtaken: bool,
}

#[derive(Default)]
pub struct RunPane {
    pub(super) run: Option<Run>,
    /// Counts runs, so that the clock of one does not go on into the next.
    pub(super) number: u64,
    pub(super) browser: Browser,
    /// The pane that a run took the place of.
    pub(super) displaced: Option<PaneId>,
}
