//! Lines that outlast a change: shared ones while they hold, and paid ones while the way is changed.

use std::sync::PoisonError;

use super::plan::{PageJob, Plan};
use crate::base::{RepoPath, Result};
use crate::map::index::page::{Line, Renewal, Stamp};
use crate::map::index::{Page, Way};

impl Plan {
    pub(super) fn is_shared(&self) -> bool {
        self.snapshot.way() == Way::Shared
    }

    /// Whether a line that holds may stay, although what it stands for has changed.
    pub(super) fn may_carry(&self, job: &PageJob, line: &Line) -> bool {
        (self.is_shared() || job.changes_way) && self.options.keeps(line)
    }

    /// Whether a model has a say in that. Changing the way costs no call.
    pub(super) fn asks_a_model(&self, job: &PageJob) -> bool {
        self.options.model.is_some() && !job.changes_way
    }

    /// The line as it stays for `stamp`. A shared page is left alone, and this machine notes the renewal.
    pub(super) fn carry(&self, job: &PageJob, line: &Line, stamp: Stamp) -> Line {
        if job.changes_way {
            return Line { stamp, ..line.clone() };
        }
        let renewal = Renewal { line: line.key(&self.directory(job).path), stamp };
        self.renewals.lock().unwrap_or_else(PoisonError::into_inner).push(renewal);
        line.clone()
    }

    /// Whether the page's line for a subdirectory stands for the purpose that `child` has.
    pub(super) fn speaks_for(&self, page: &Page, child: &Page) -> bool {
        let stamp = child.purpose().map(|purpose| Page::child_stamp(&purpose.prose));
        let name: RepoPath = child.path.relative_to(&page.path).unwrap_or_default();
        let line = page.directory(name.as_str(), stamp);
        line.zip(stamp).is_some_and(|(line, stamp)| self.snapshot.vouches(&page.path, line, stamp))
    }

    pub(super) fn record_renewals(&self) -> Result<()> {
        let renewals = self.renewals.lock().unwrap_or_else(PoisonError::into_inner);
        if renewals.is_empty() { Ok(()) } else { self.index.record_renewals(&renewals, &self.snapshot) }
    }
}
