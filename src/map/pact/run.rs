//! Carries out a plan: waits for its turn, works through the queue, then tidies up and stages.

use std::fs::{self, File, TryLockError};
use std::thread;
use std::time::Duration;

use super::model::ModelDescriber;
use super::plan::{PageJob, Plan};
use super::queue::Queue;
use super::report::{JobEvent, Journal, Report};
use super::unpact;
use crate::base::{Cancel, Error, RepoPath, Result, folders, text};
use crate::map::drift;
use crate::map::index::{self, PageFile};

use crate::source::repo::Git;

/// A younger temporary file may belong to a live process with another cache folder.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);

impl Plan {
    /// Blocks until the run ends. An `Err` means that it could not start; all else is in the report.
    pub fn run(&self, cancel: &Cancel, on_event: &(dyn Fn(JobEvent) + Sync)) -> Result<Report> {
        let journal = Journal::new(on_event);
        journal.report().reused = self.lines_kept;
        let model =
            self.options.model.as_ref().map(|settings| ModelDescriber::new(self, settings, &journal, cancel));
        let model = model.transpose()?;
        let _turn = self.take_turn(&journal, cancel)?;
        self.clear_abandoned();
        journal.report().pages = self.way();
        index::hide_pages(self.index.repo(), self.hides_pages())?;

        if let Some(Err(cause)) = model.as_ref().map(ModelDescriber::prepare) {
            journal.stop(cause);
        }
        let granted = Queue::new(self, &journal, cancel, model.as_ref()).work();
        if let Err(cause) = self.record_renewals() {
            self.warnings.add(format!("{cause}; the lines that still hold stay yellow here"));
        }
        if let Err(cause) = self.keep_what_was_read(&granted) {
            self.warnings.add(format!("{cause}; a later change may have no diff"));
        }
        if let Err(cause) = self.finish(&journal, &granted) {
            journal.stop(Error::incomplete(cause));
        }
        let mut report = std::mem::take(&mut *journal.report());
        report.failed.sort_by(|a, b| a.path.cmp(&b.path));
        if let Some(model) = &model {
            report.spent = Some(model.spent());
            model.conclude(&report);
        }
        Ok(report)
    }

    /// Two pacts at once would do no damage, but would pay for the same lines.
    fn take_turn(&self, journal: &Journal<'_>, cancel: &Cancel) -> Result<Option<File>> {
        let folder = folders::writable_cache(&self.index.cache_name());
        let Some(lock) = folder.ok().and_then(|folder| File::create(folder.join("pact.lock")).ok()) else {
            if self.options.model.is_some() {
                self.warnings
                    .add("the cache takes no lock, so a second pact at once would pay for the same lines");
            }
            return Ok(None);
        };
        let mut told = false;
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            if cancel.is_cancelled() {
                return Err(Error::cancelled());
            }
            if !std::mem::replace(&mut told, true) {
                journal.tell(JobEvent::Waiting("waiting for another pact of this repository".to_owned()));
            }
            thread::sleep(Duration::from_millis(50));
        }
        Ok(Some(lock))
    }

    fn clear_abandoned(&self) {
        for path in self.snapshot.abandoned().iter().filter_map(|path| self.index.repo().unlinked(path).ok())
        {
            let age = fs::symlink_metadata(&path).ok().and_then(|file| file.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > ABANDONED_AFTER) {
                _ = fs::remove_file(path);
            }
        }
    }

    fn keep_what_was_read(&self, granted: &[&PageJob]) -> Result<()> {
        let files: Vec<_> =
            granted.iter().flat_map(|job| &job.to_describe).map(|at| &self.snapshot.files()[*at]).collect();
        let mut folded = Vec::new();
        for job in granted {
            let was_read = |name: &str, stamp| {
                job.standing.as_ref().is_some_and(|page| {
                    page.directory(name, stamp)
                        .zip(stamp)
                        .is_some_and(|(line, stamp)| self.snapshot.vouches(&page.path, line, stamp))
                })
            };
            let entries = self.snapshot.page_entries(self.directory(job));
            folded.extend(
                entries
                    .filter(|(name, child)| {
                        child.folded && !child.away && !was_read(name, child.wanted_stamp())
                    })
                    .map(|(_, child)| child),
            );
        }
        drift::keep(&self.index, &self.snapshot, &files, &folded)
    }

    fn finish(&self, journal: &Journal<'_>, granted: &[&PageJob]) -> Result<()> {
        let repo = self.index.repo();
        let mut touched: Vec<RepoPath> = granted.iter().map(|job| self.directory(job).page_path()).collect();
        // After a stop, a leftover page may still hold the only copy of a moved file's line.
        for page in self.removals.iter().filter(|_| !journal.has_stopped()) {
            let allowed = (self.guard)(&self.index);
            match allowed.and_then(|()| unpact::remove_page(repo, &self.answers, page, &self.warnings)) {
                Ok(removed) => journal.report().pages_removed += usize::from(removed),
                Err(cause) => journal.trouble(JobEvent::Failed, page, cause),
            }
            touched.push(page.clone());
        }
        let Some(git) = repo.git() else { return Ok(()) };
        if self.hides_pages() {
            return self.check_hidden(git, granted);
        }
        self.warn_of_untracked(granted);
        for rules in self.snapshot.ignored_rules().iter().filter(|_| !granted.is_empty()) {
            self.warnings
                .add(format!("git ignores {rules}, so CI will map other files; add it with `git add -f`"));
        }
        let new_pages = granted
            .iter()
            .map(|job| self.directory(job))
            .filter(|directory| directory.page == PageFile::Absent);
        let new_pages: Vec<RepoPath> = new_pages.map(|directory| directory.page_path()).collect();
        let ignored = if new_pages.is_empty() { new_pages } else { git.ignored(&new_pages)? };
        if !ignored.is_empty() {
            let pages = text::count(ignored.len(), "page");
            let named = text::up_to(1, &ignored);
            self.warnings.add(format!(
                "git ignores {pages} ({named}), which CI will not see; add `!WARLOCK.md` to .gitignore"
            ));
        }
        if self.options.staged && !touched.is_empty() {
            touched.retain(|page| !ignored.contains(page));
            repo.stage(&touched)?;
        }
        Ok(())
    }

    /// A `.gitignore` outranks `info/exclude`.
    fn check_hidden(&self, git: &Git, granted: &[&PageJob]) -> Result<()> {
        let new = granted
            .iter()
            .map(|job| self.directory(job))
            .filter(|directory| directory.page == PageFile::Absent);
        let new: Vec<RepoPath> = new.map(|directory| directory.page_path()).collect();
        if !new.is_empty() && git.ignored(&new)?.len() < new.len() {
            self.warnings.add("a rule in .gitignore shows local pages to git; remove `!WARLOCK.md` from it");
        }
        Ok(())
    }

    fn warn_of_untracked(&self, granted: &[&PageJob]) {
        let files = self.snapshot.files();
        let described = granted.iter().flat_map(|job| &job.to_describe).map(|at| &files[*at]);
        let folded = granted
            .iter()
            .flat_map(|job| self.snapshot.children(self.directory(job)))
            .filter(|child| child.folded);
        let untracked = described
            .chain(folded.flat_map(|child| &files[child.subtree.clone()]))
            .filter(|file| !file.tracked);
        let mut untracked: Vec<&RepoPath> = untracked.map(|file| &file.path).collect();
        untracked.sort();
        if !untracked.is_empty() {
            let files = text::count(untracked.len(), "untracked file");
            let named = text::up_to(1, untracked);
            self.warnings.add(format!(
                "described {files} ({named}); commit such files with the pages, or CI will find those stale"
            ));
        }
    }
}
