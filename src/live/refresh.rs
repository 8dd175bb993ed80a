//! When pages are refreshed unasked, which ones, and out of what allowance.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::base::{Digest, Error, RepoPath, Result, Stop, text};
use crate::map::index::{DirectoryStatus, Freshness, Map};
use crate::map::pact::{Options, Report};
use crate::model::Settings;

/// How long edits must stop before the pages are refreshed.
pub const EDIT_PAUSE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A tree that has no page is given none.
    Stale,
    /// Whatever is not fresh.
    Everything,
}

/// What can make a failed pact go differently: the files, and how many pages cannot be written.
type Conditions = (Digest, usize);

pub struct Refresher {
    /// Its model's caps hold what is left of them, so that they cover all the refreshes together.
    options: Options,
    reach: Reach,
    /// Made by all the refreshes so far.
    calls: u64,
    last_edit: Option<Instant>,
    /// So that a failure is not tried, and paid for, again and again.
    tried: BTreeMap<RepoPath, Conditions>,
}

impl Refresher {
    pub fn new(options: Options, reach: Reach) -> Self {
        Self { options, reach, calls: 0, last_edit: None, tried: BTreeMap::new() }
    }

    pub fn model(&self) -> Option<&Settings> {
        self.options.model.as_ref()
    }

    pub fn note_edit(&mut self, now: Instant) {
        self.last_edit = Some(now);
    }

    pub fn edits_have_paused(&self, now: Instant) -> bool {
        self.last_edit.is_none_or(|edit| now >= edit + EDIT_PAUSE)
    }

    /// A pact of the whole scope, which the caller starts, counts as a try of all that is due.
    pub fn note_first(&mut self, map: &Map) {
        while self.next(map).is_some() {}
    }

    /// The next pact that `map` calls for.
    pub fn next(&mut self, map: &Map) -> Option<Options> {
        let is_due = |path: &RepoPath| {
            let state = map.directory(path).map(|directory| directory.state);
            path.is_within(&self.options.scope)
                && (state == Some(Freshness::Stale)
                    || state == Some(Freshness::Unpacted) && self.reach == Reach::Everything)
        };
        self.tried.retain(|path, _| is_due(path));
        let topmost = map.directories_within(&self.options.scope).filter(|directory| {
            is_due(&directory.path) && !directory.path.ancestors().any(|above| is_due(&above))
        });
        let (scope, conditions) = topmost
            .map(|directory| (directory.path.clone(), conditions(map, directory)))
            .find(|(path, conditions)| self.tried.get(path) != Some(conditions))?;
        self.tried.insert(scope.clone(), conditions);
        Some(Options { scope, ..self.options.clone() })
    }

    /// Takes what a run spent off the caps. Fails if refreshing must end: at a cap, a refused key or a cancel.
    pub fn settle(&mut self, report: &mut Report) -> Result<()> {
        let spent = report.spent.filter(|spent| spent.calls > 0);
        if let (Some(model), Some(spent)) = (&mut self.options.model, spent) {
            model.max_calls = model.max_calls.map(|left| left.saturating_sub(spent.calls));
            // An unknown cost may have been all that was left.
            model.max_cost = model.max_cost.map(|left| (left - spent.cost.unwrap_or(left)).max(0.0));
        }
        self.calls += spent.map_or(0, |spent| spent.calls);
        // The run knew only what was left of the cap.
        if let Some(cause) = report.stopped.as_mut().filter(|cause| cause.kind() == Stop::Cap) {
            let calls = text::count(self.calls as usize, "call");
            *cause = Error::stopped(
                Stop::Cap,
                format!("stopped at the cap, after {calls} in all; start it again to go on"),
            );
        }
        report.stopped.clone().map_or(Ok(()), Err)
    }
}

fn conditions(map: &Map, top: &DirectoryStatus) -> Conditions {
    let within = map.snapshot().directories().iter().filter(|directory| directory.path.is_within(&top.path));
    (top.hash, within.filter_map(|directory| directory.page.obstacle(&directory.path)).count())
}
