//! What a run tells its view as it goes, and what it did in the end.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use crate::base::{Error, RepoPath, text};
use crate::map::index::Way;
use crate::model::{Spent, Throttle};

#[derive(Clone, Debug)]
pub enum JobEvent {
    Progress(Progress),
    /// The run is held up, by another pact or by a batch.
    Waiting(String),
    Throttled(Throttle),
    /// A model's line for a file has passed its checks.
    Accepted {
        path: RepoPath,
        prose: String,
    },
    SentBack(Trouble),
    Repaired(Trouble),
    Failed(Trouble),
    /// This directory's page is in place.
    Granted(RepoPath),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Files and directories.
    pub done: usize,
    pub total: usize,
    pub spent: Option<Spent>,
    /// The share of a model's passes that were accepted at the first try.
    pub first_try: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Trouble {
    pub path: RepoPath,
    pub reason: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub file_passes: usize,
    pub directory_passes: usize,
    /// File lines that needed no pass.
    pub reused: usize,
    pub sent_back: usize,
    pub repaired: usize,
    pub failed: Vec<Trouble>,
    pub pages_written: usize,
    pub pages_removed: usize,
    pub model_lines_replaced: usize,
    /// The file passes after which a shared line still held.
    pub renewed: usize,
    pub pages: Way,
    /// `None` for the built-in describer.
    pub spent: Option<Spent>,
    /// Why the run ended early.
    pub stopped: Option<Error>,
}

impl Report {
    pub fn is_complete(&self) -> bool {
        self.failed.is_empty() && self.stopped.is_none()
    }

    /// One line, such as `5 pages written, 4 files described, 12 lines kept`.
    pub fn headline(&self) -> String {
        let parts = [
            (self.pages_written, "page", "written"),
            (self.pages_removed, "page", "removed"),
            (self.file_passes - self.renewed, "file", "described"),
            (self.renewed, "line", "renewed"),
            (self.reused, "line", "kept"),
            (self.model_lines_replaced, "model line", "replaced"),
            (self.sent_back, "line", "sent back"),
            (self.repaired, "line", "repaired"),
            (self.failed.len(), "path", "failed"),
        ];
        let said = parts.iter().enumerate().filter(|(at, (number, ..))| *at == 0 || *number > 0);
        let said = said.map(|(_, (number, noun, verb))| format!("{} {verb}", text::count(*number, noun)));
        let cost = self
            .spent
            .map(|spent| format!("{} ({})", text::count(spent.calls as usize, "call"), spent.cost_label()));
        said.chain(cost).collect::<Vec<_>>().join(", ")
    }
}

/// Counts what the workers do, and passes it on to the view.
pub(super) struct Journal<'a> {
    report: Mutex<Report>,
    on_event: &'a (dyn Fn(JobEvent) + Sync),
}

impl<'a> Journal<'a> {
    pub fn new(on_event: &'a (dyn Fn(JobEvent) + Sync)) -> Self {
        Self { report: Mutex::default(), on_event }
    }

    pub fn report(&self) -> MutexGuard<'_, Report> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn tell(&self, event: JobEvent) {
        match &event {
            JobEvent::SentBack(_) => self.report().sent_back += 1,
            JobEvent::Repaired(_) => self.report().repaired += 1,
            JobEvent::Failed(trouble) => self.report().failed.push(trouble.clone()),
            _ => {}
        }
        (self.on_event)(event);
    }

    pub fn trouble(&self, kind: fn(Trouble) -> JobEvent, path: &RepoPath, reason: impl ToString) {
        self.tell(kind(Trouble { path: path.clone(), reason: text::one_line(&reason.to_string()) }));
    }

    /// The first cause stands.
    pub fn stop(&self, cause: Error) {
        self.report().stopped.get_or_insert(cause);
    }

    pub fn has_stopped(&self) -> bool {
        self.report().stopped.is_some()
    }
}
