//! All files share one queue, and whoever finishes a directory's last part grants it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::builtin::Builtin;
use super::describer::{Describer, Setback};
use super::file_pass::Need;
use super::model::ModelDescriber;
use super::plan::{PageJob, Plan};
use super::report::{JobEvent, Journal, Progress};
use crate::base::{Cancel, Error, RepoPath, Result};
use crate::map::index::page::{Line, Stamp};
use crate::map::index::{Author, Page};

enum Task {
    File {
        job: usize,
        file: usize,
    },
    /// For a directory that waits for nothing.
    Page {
        job: usize,
    },
}

/// What a directory has received from below.
#[derive(Default)]
struct Parts {
    awaited: usize,
    lines: Vec<Line>,
    pages: Vec<Page>,
    blocked: bool,
}

pub(super) struct Queue<'a> {
    plan: &'a Plan,
    journal: &'a Journal<'a>,
    cancel: &'a Cancel,
    builtin: Builtin<'a>,
    model: Option<&'a ModelDescriber<'a>>,
    tasks: Vec<Task>,
    next_task: AtomicUsize,
    done: AtomicUsize,
    total: usize,
    /// Both by job.
    parents: Vec<Option<usize>>,
    parts: Vec<Mutex<Parts>>,
    granted: Mutex<Vec<usize>>,
}

impl<'a> Queue<'a> {
    pub fn new(
        plan: &'a Plan,
        journal: &'a Journal<'a>,
        cancel: &'a Cancel,
        model: Option<&'a ModelDescriber<'a>>,
    ) -> Self {
        let mut job_of = vec![None; plan.snapshot.directories().len()];
        plan.jobs.iter().enumerate().for_each(|(at, job)| job_of[job.directory] = Some(at));
        let parents: Vec<_> =
            plan.jobs.iter().map(|job| job_of[plan.snapshot.holder_of(plan.directory(job))?]).collect();
        let mut awaited: Vec<usize> = plan.jobs.iter().map(|job| job.to_describe.len()).collect();
        parents.iter().flatten().for_each(|parent| awaited[*parent] += 1);

        let mut tasks = Vec::new();
        for (job, PageJob { to_describe, .. }) in plan.jobs.iter().enumerate() {
            tasks.extend(to_describe.iter().map(|file| Task::File { job, file: *file }));
            tasks.extend((awaited[job] == 0).then_some(Task::Page { job }));
        }
        Self {
            plan,
            journal,
            cancel,
            builtin: Builtin(&plan.warnings),
            model,
            tasks,
            next_task: AtomicUsize::new(0),
            done: AtomicUsize::new(0),
            total: plan.files_to_describe().count() + plan.jobs.len(),
            parents,
            parts: awaited
                .into_iter()
                .map(|awaited| Mutex::new(Parts { awaited, ..Parts::default() }))
                .collect(),
            granted: Mutex::default(),
        }
    }

    /// Returns the directories that were granted.
    pub fn work(self) -> Vec<&'a PageJob> {
        let cores = || {
            self.plan
                .options
                .threads
                .unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
        };
        let workers = self.plan.options.model.as_ref().map_or_else(cores, |model| model.jobs);
        self.tell_progress(0);
        thread::scope(|scope| {
            for _ in 1..workers.min(self.tasks.len()) {
                if let Err(cause) = thread::Builder::new().spawn_scoped(scope, || self.serve()) {
                    self.plan.warnings.add(format!("running fewer than {workers} jobs at once: {cause}"));
                    break;
                }
            }
            self.serve();
        });
        locked(&self.granted).iter().map(|job| &self.plan.jobs[*job]).collect()
    }

    fn describer(&self) -> &dyn Describer {
        self.model.map_or(&self.builtin, |model| model)
    }

    fn may_go_on(&self) -> bool {
        if self.cancel.is_cancelled() {
            self.journal.stop(Error::cancelled());
        }
        !self.journal.has_stopped()
    }

    fn serve(&self) {
        while let Some(task) =
            self.tasks.get(self.next_task.fetch_add(1, Relaxed)).filter(|_| self.may_go_on())
        {
            let mut ready = match *task {
                Task::Page { job } => Some(job),
                Task::File { job, file } => {
                    let path = &self.plan.snapshot.files()[file].path;
                    let line = self.settle(path, self.describe(&self.plan.jobs[job], file).map(Some));
                    self.deliver(job, |parts| line.map(|line| parts.lines.push(line)))
                }
            };
            while let Some(job) = ready.filter(|_| self.may_go_on()) {
                let page = self.settle(&self.plan.directory(&self.plan.jobs[job]).path, self.grant(job));
                ready = self.parents[job]
                    .and_then(|parent| self.deliver(parent, |parts| page.map(|page| parts.pages.push(page))));
            }
        }
    }

    /// Hands a directory one of its parts, or `None` for one that failed. Returns it once it has them all.
    fn deliver(&self, job: usize, add: impl FnOnce(&mut Parts) -> Option<()>) -> Option<usize> {
        let mut parts = locked(&self.parts[job]);
        parts.blocked |= add(&mut parts).is_none();
        parts.awaited -= 1;
        (parts.awaited == 0).then_some(job)
    }

    fn settle<T>(&self, path: &RepoPath, outcome: Result<Option<T>, Setback>) -> Option<T> {
        match &outcome {
            Ok(_) => {}
            Err(Setback::Failed(reason)) => {
                self.journal.trouble(JobEvent::Failed, path, reason);
                // No page above a failure is written, so nothing would keep the answers for those.
                if let Some(cause) = self.plan.answers.unsaved() {
                    self.journal.stop(cause.clone());
                }
            }
            Err(Setback::Stop(cause)) => self.journal.stop(cause.clone()),
        }
        if !matches!(outcome, Err(Setback::Stop(_))) {
            self.tell_progress(self.done.fetch_add(1, Relaxed) + 1);
        }
        outcome.ok().flatten()
    }

    fn tell_progress(&self, done: usize) {
        let (spent, first_try) =
            (self.model.map(ModelDescriber::spent), self.model.and_then(ModelDescriber::first_try));
        self.journal.tell(JobEvent::Progress(Progress { done, total: self.total, spent, first_try }));
    }

    fn describe(&self, job: &PageJob, file: usize) -> Result<Line, Setback> {
        let file = &self.plan.snapshot.files()[file];
        match self.plan.need(job, file)? {
            Need::Measured(line) => Ok(line),
            Need::Reused(line) => {
                self.journal.report().reused += 1;
                Ok(line)
            }
            Need::Renewed(line, stamp) => Ok(self.renew(job, &line, stamp)),
            Need::Pass(reading) => {
                let written = self.describer().file(&reading)?;
                if let Some(line) =
                    reading.standing.as_ref().filter(|line| line.prose == written.prose.as_str())
                {
                    return Ok(self.renew(job, line, reading.stamp));
                }
                let replaces = written.author == Author::Builtin && self.plan.had_paid_line(job, &file.path);
                let mut report = self.journal.report();
                report.file_passes += 1;
                report.model_lines_replaced += usize::from(replaces);
                drop(report);
                Ok(reading.line(&written))
            }
        }
    }

    fn renew(&self, job: &PageJob, line: &Line, stamp: Stamp) -> Line {
        let mut report = self.journal.report();
        report.file_passes += 1;
        report.renewed += 1;
        self.plan.carry(job, line, stamp)
    }

    /// `None` over a failed child, whose own failure is the one reported.
    fn grant(&self, at: usize) -> Result<Option<Page>, Setback> {
        let job = &self.plan.jobs[at];
        let Parts { lines, pages, blocked, .. } = std::mem::take(&mut *locked(&self.parts[at]));
        if let Some(obstacle) = &job.obstacle {
            return Err(Setback::Failed(obstacle.clone()));
        }
        if blocked {
            return Ok(None);
        }
        let page = match &job.standing {
            Some(standing)
                if !job.differs && pages.iter().all(|child| self.plan.speaks_for(standing, child)) =>
            {
                standing.clone()
            }
            _ => {
                let draft = self.plan.draft(job, lines, &pages)?;
                let passes = usize::from(draft.needs_pass());
                let describer = if self.plan.asks_a_model(job) { self.describer() } else { &self.builtin };
                let page = self.plan.complete(job, draft, describer)?;
                let written = self.plan.write(job, &page)?;
                let mut report = self.journal.report();
                report.directory_passes += passes;
                report.pages_written += usize::from(written);
                locked(&self.granted).push(at);
                page
            }
        };
        self.journal.tell(JobEvent::Granted(page.path.clone()));
        Ok(Some(page))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
