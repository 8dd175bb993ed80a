//! The one policy for refreshing pages unasked: when, which ones, and out of what allowance.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::holds::{Hold, Holds, Mandate};
use crate::base::{Digest, Error, RepoPath, Result, Stop, Warnings, text};
use crate::map::index::{DirectoryStatus, Freshness, Index, Map, Snapshot};
use crate::map::pact::{Options, Plan, Report};
use crate::model::Settings;

/// How long edits must stop before the pages are refreshed.
pub const EDIT_PAUSE: Duration = Duration::from_millis(1500);

pub enum RefreshStep {
    Pact(Box<Options>),
    /// Nothing more can be refreshed, for a reason that the user has not been told yet.
    Held(Hold),
    Idle,
}

/// What can make a failed pact go differently: the files, and how many pages cannot be written.
type Conditions = (Digest, usize);

pub struct Refresher {
    /// Its model's caps hold what is left of them, so that they cover all the refreshes together.
    options: Options,
    mandate: Mandate,
    may_replace_paid_lines: bool,
    /// The whole scope is due once even if it is fresh, since a model may have built-in lines to replace.
    owes_whole_scope: bool,
    told: Option<Hold>,
    /// Made by all the refreshes so far.
    calls: u64,
    last_edit: Option<Instant>,
    /// So that a failure is not tried, and paid for, again and again.
    tried: BTreeMap<RepoPath, Conditions>,
}

impl Refresher {
    pub fn new(options: Options, mandate: Mandate) -> Self {
        Self {
            may_replace_paid_lines: options.model.is_some(),
            owes_whole_scope: mandate == Mandate::Everything,
            options,
            mandate,
            told: None,
            calls: 0,
            last_edit: None,
            tried: BTreeMap::new(),
        }
    }

    /// The user has accepted a plan of the whole scope, which the caller carries out. That counts as a try of
    /// all that is due, and as consent to this describer replacing a model's lines.
    pub fn after_accepted_plan(mut self, map: &Map) -> Self {
        self.may_replace_paid_lines = true;
        let due = self.due(map).map(|directory| (directory.path.clone(), conditions(map, directory)));
        self.tried = due.collect();
        self
    }

    /// Looks for the holds on `map`. It reads files, so a view may want to call it on another thread.
    pub fn hold_finder(&self) -> impl Fn(&Index, &Map) -> Holds + use<> {
        let Self { mandate, may_replace_paid_lines, .. } = *self;
        move |index, map| Holds::find(index, map, mandate, may_replace_paid_lines)
    }

    pub fn holds(&self, index: &Index, map: &Map) -> Holds {
        self.hold_finder()(index, map)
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

    /// The topmost directory that is due, free of holds and not yet tried as it is now.
    pub fn next(&mut self, map: &Map, holds: &Holds) -> RefreshStep {
        let due: Vec<&DirectoryStatus> = self.due(map).collect();
        // A hold may be what made the last try fail, so its end is worth another.
        let is_still_due = |path: &RepoPath| due.iter().any(|directory| directory.path == *path);
        self.tried.retain(|path, _| is_still_due(path) && holds.on(path).is_none());
        let (mut covered, mut held) = (None, None);
        for directory in due {
            let scope = &directory.path;
            if covered.is_some_and(|above| scope.is_within(above)) {
                continue;
            }
            if let Some(hold) = holds.on(scope) {
                held.get_or_insert(hold);
                continue;
            }
            covered = Some(scope);
            let conditions = conditions(map, directory);
            if self.tried.insert(scope.clone(), conditions) != Some(conditions) {
                self.owes_whole_scope &= *scope != self.options.scope;
                return RefreshStep::Pact(Box::new(Options { scope: scope.clone(), ..self.options.clone() }));
            }
        }
        let told = std::mem::replace(&mut self.told, held.cloned());
        held.filter(|hold| told.as_ref() != Some(hold)).cloned().map_or(RefreshStep::Idle, RefreshStep::Held)
    }

    /// A folded directory is never due by itself: a pact of it would be one of the page above.
    fn due<'a>(&self, map: &'a Map) -> impl Iterator<Item = &'a DirectoryStatus> {
        map.directories().iter().filter(|directory| {
            let is_wanting = match directory.state {
                Freshness::Stale => true,
                Freshness::Unpacted => self.mandate == Mandate::Everything,
                Freshness::Fresh => self.owes_whole_scope && directory.path == self.options.scope,
            };
            is_wanting
                && !directory.folded
                && !directory.away
                && directory.path.is_within(&self.options.scope)
        })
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

/// A run can take long, so this one writes no page once a git operation has begun.
pub fn unattended_plan(
    index: &Index,
    snapshot: Arc<Snapshot>,
    options: Options,
    warnings: &Warnings,
) -> Result<Plan> {
    let mut plan = Plan::new(index, snapshot, options, warnings)?;
    plan.guard_writes(|index| Hold::of_git(index).map_or(Ok(()), |hold| Err(Error::incomplete(hold))));
    Ok(plan)
}

fn conditions(map: &Map, top: &DirectoryStatus) -> Conditions {
    let within = map.snapshot().directories().iter().filter(|directory| directory.path.is_within(&top.path));
    (top.hash, within.filter_map(|directory| directory.page.obstacle(&directory.path)).count())
}
