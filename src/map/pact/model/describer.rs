//! A model as the describer: it asks, checks, sends back, and repairs.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::Value;

use super::batch::{Lane, Missed};
use super::prompt::{self, Refusal};
use super::replies::{self, Replies};
use crate::base::runtime::Runtime;
use crate::base::{Cancel, Error, RepoPath, Result, Stop};
use crate::map::describe::check::{Checked, Checker, Fault};
use crate::map::index::Author;
use crate::map::pact::answers::PaidLine;
use crate::map::pact::builtin;
use crate::map::pact::describer::{
    Describer, DirectoryAnswer, DirectoryQuestion, PassInput, Setback, Written,
};
use crate::map::pact::plan::Plan;
use crate::map::pact::report::{JobEvent, Journal, Report};
use crate::model::{Client, Failure, Pass, Request, Settings, Spent};

const TRIES: usize = 3;
/// So many passes in a row without one readable reply mean that the model cannot do the job.
const UNREADABLE_LIMIT: usize = 8;

pub struct ModelDescriber<'a> {
    plan: &'a Plan,
    settings: &'a Settings,
    replies: Replies<'a>,
    journal: &'a Journal<'a>,
    cancel: &'a Cancel,
    client: Client,
    runtime: Runtime,
    missed_by_batch: OnceLock<Missed>,
    files_paid_for: AtomicUsize,
    passes: AtomicUsize,
    passed_at_once: AtomicUsize,
    unreadable_in_a_row: AtomicUsize,
}

impl<'a> ModelDescriber<'a> {
    pub fn new(
        plan: &'a Plan,
        settings: &'a Settings,
        journal: &'a Journal<'a>,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        Ok(Self {
            plan,
            settings,
            replies: Replies::new(plan, settings),
            journal,
            cancel,
            client: Client::new(settings, plan.index.repo().root(), &plan.warnings)?,
            runtime: Runtime::new()?,
            missed_by_batch: OnceLock::new(),
            files_paid_for: AtomicUsize::new(0),
            passes: AtomicUsize::new(0),
            passed_at_once: AtomicUsize::new(0),
            unreadable_in_a_row: AtomicUsize::new(0),
        })
    }

    /// What has to be settled before any call.
    pub fn begin(&self) -> Result<()> {
        self.plan.answers.probe();
        self.check_answers_can_be_kept()?;
        self.replies.begin();
        Ok(())
    }

    pub fn prepare(&self) -> Result<()> {
        self.begin()?;
        let Self { plan, replies, journal, cancel, client, runtime, .. } = self;
        let missed = Lane::new(plan, replies, journal, cancel, client, runtime).settle()?;
        self.missed_by_batch.get_or_init(|| missed);
        Ok(())
    }

    /// With no store to save them in, only the pages can keep answers, and a full disk takes neither.
    fn check_answers_can_be_kept(&self) -> Result<()> {
        match self.plan.answers.unsaved() {
            Some(cause) if !self.plan.can_write_pages() => Err(cause.clone()),
            _ => Ok(()),
        }
    }

    pub fn conclude(&self, report: &Report) {
        if report.is_complete() {
            self.replies.end();
        }
    }

    pub fn spent(&self) -> Spent {
        self.client.spent()
    }

    pub fn first_try(&self) -> Option<f64> {
        let passes = self.passes.load(Relaxed);
        (passes > 0).then(|| self.passed_at_once.load(Relaxed) as f64 / passes as f64)
    }

    fn call(&self, request: &Request) -> Result<Result<Value, Failure>> {
        self.check_answers_can_be_kept()?;
        let tell = |throttle| self.journal.tell(JobEvent::Throttled(throttle));
        self.runtime.block_on_unless(self.cancel, self.client.ask_and_tell(request, &tell))
    }

    /// The inner error is a reply that could not be read.
    fn ask(&self, request: &Request) -> Result<Result<Value, String>, Setback> {
        let missed = || self.missed_by_batch.get()?.get(&replies::question(request));
        let said = match (self.replies.saved(request), missed()) {
            (Some(saved), _) => saved,
            (None, Some(why)) => {
                return Err(Setback::Failed(format!("its batch gave no answer: {why}; pact again")));
            }
            (None, None) => match self.call(request).map_err(Setback::Stop)? {
                Ok(answer) => self.replies.save(request, Ok(answer)),
                Err(Failure::Declined(why)) => self.replies.save(request, Err(why)),
                Err(Failure::Unusable(why)) => return Ok(Err(why)),
                Err(Failure::Call(why)) => return Err(Setback::Failed(why)),
                Err(end) => return Err(Setback::Stop(end.into())),
            },
        };
        let remedy = "choose another model, add the file to .warlockignore, or ask again with --force";
        said.map(Ok).map_err(|why| Setback::Failed(format!("{why}; {remedy}")))
    }

    /// Asks until `judge` finds no fault. Returns the faults that were left after the last try, if any.
    fn converse(
        &self,
        path: &RepoPath,
        first: &Request,
        mut judge: impl FnMut(&Value) -> Vec<Refusal>,
    ) -> Result<Option<String>, Setback> {
        let (mut request, mut readable) = (first.clone(), false);
        let mut tried = 0;
        let faults = loop {
            let refusals = match self.ask(&request)? {
                Ok(reply) => {
                    readable = true;
                    judge(&reply)
                }
                Err(faults) => vec![Refusal { faults, draft: String::new() }],
            };
            let faults =
                refusals.iter().map(|refusal| refusal.faults.as_str()).collect::<Vec<_>>().join("; ");
            tried += 1;
            if refusals.is_empty() || tried == TRIES {
                break faults;
            }
            self.journal.trouble(JobEvent::SentBack, path, faults);
            request = prompt::sent_back(first, tried, &refusals);
            if tried + 1 == TRIES && self.settings.can_escalate() {
                request.pass = Pass::Escalation;
            }
        };
        self.passes.fetch_add(1, Relaxed);
        self.passed_at_once.fetch_add(usize::from(tried == 1), Relaxed);
        if readable {
            self.unreadable_in_a_row.store(0, Relaxed);
            Ok(Some(faults).filter(|faults| !faults.is_empty()))
        } else if self.unreadable_in_a_row.fetch_add(1, Relaxed) + 1 < UNREADABLE_LIMIT {
            Err(Setback::Failed(faults))
        } else {
            Err(Setback::Stop(Error::stopped(
                Stop::Provider,
                format!("{UNREADABLE_LIMIT} passes in a row got no usable reply: {faults}"),
            )))
        }
    }

    /// Only the replies are saved, so that another model can still be asked.
    pub fn ask_for_line(&self, reading: &PassInput) -> Result<Written, Setback> {
        let request = prompt::file(reading, self.settings);
        if self.replies.saved(&request).is_none() {
            let files = self.files_paid_for.fetch_add(1, Relaxed) + 1;
            self.plan.check_agreed(files).map_err(Setback::Stop)?;
        }
        let checker = reading.checker();
        let mut accepted = None;
        let judge = |reply: &Value| {
            if let Some(standing) = reading.standing.as_ref().filter(|_| reply["keep"] == true) {
                accepted.get_or_insert(Checked::trusted(&standing.prose));
            }
            review(&checker, &reply["line"], "the line", &mut accepted)
        };
        if let Some(faults) = self.converse(&reading.path, &request, judge)? {
            self.journal.trouble(JobEvent::Repaired, &reading.path, faults);
        }
        Ok(or_repaired(accepted, || builtin::file(reading, &self.plan.warnings)))
    }
}

impl Describer for ModelDescriber<'_> {
    fn file(&self, reading: &PassInput) -> Result<Written, Setback> {
        let written = self.ask_for_line(reading)?;
        if written.author == Author::Model {
            let (path, prose) = (reading.path.clone(), written.prose.as_str().to_owned());
            self.journal.tell(JobEvent::Accepted { path, prose });
        }
        let line = PaidLine { prose: written.prose.as_str().to_owned(), author: written.author };
        let answers = &self.plan.answers;
        answers.tolerate(answers.save_lines(&[(reading.subject(), reading.path.clone(), line)]));
        Ok(written)
    }

    fn directory(&self, question: &DirectoryQuestion) -> Result<DirectoryAnswer, Setback> {
        let shown = prompt::directory(question, self.settings);
        let standing = question.standing.as_ref().filter(|standing| standing.author == Author::Model);
        let purpose_checker = Checker::of_directory(&shown.listing);
        let mut purpose = None;
        let mut lines: BTreeMap<&str, Option<Checked>> =
            shown.asked.iter().map(|child| (prompt::name_of(child), None)).collect();
        let judge = |reply: &Value| {
            if let Some(standing) = standing.filter(|_| reply["keep"] == true) {
                purpose.get_or_insert(standing.prose.clone());
            }
            let mut faults = review(&purpose_checker, &reply["purpose"], "the purpose", &mut purpose);
            for (place, child) in shown.asked.iter().enumerate() {
                let (name, checker) = (prompt::name_of(child), Checker::of_directory(child));
                let (drafts, label) = (&reply["directories"], prompt::label(name));
                let draft = drafts.get(prompt::slot(place)).unwrap_or(&drafts[&label]);
                let what = format!("the line for {label}");
                faults.extend(review(&checker, draft, &what, lines.entry(name).or_default()));
            }
            faults
        };
        if let Some(faults) = self.converse(&question.listing.path, &shown.request, judge)? {
            self.journal.trouble(JobEvent::Repaired, &question.listing.path, faults);
        }
        let children = question.children.iter().map(|child| {
            let name = child.name.as_str();
            let written = match lines.remove(name) {
                Some(accepted) => or_repaired(accepted, || child.purpose.clone()),
                None => child.purpose.clone(),
            };
            (name.to_owned(), written)
        });
        let children = children.collect();
        let purpose = match standing {
            // Better than a repair, since it passed once and its names still check.
            Some(standing) if purpose.is_none() => standing.clone(),
            _ => or_repaired(purpose, || builtin::purpose(question, &self.plan.warnings)),
        };
        Ok(DirectoryAnswer { purpose, children })
    }
}

/// Fills `accepted` if the draft passes, and else names its faults. What was accepted earlier stays.
fn review(checker: &Checker<'_>, draft: &Value, what: &str, accepted: &mut Option<Checked>) -> Vec<Refusal> {
    if accepted.is_some() {
        return Vec::new();
    }
    let draft = draft.as_str().unwrap_or_default();
    let checked = checker
        .check(draft)
        .and_then(|prose| if prompt::is_parroted(draft) { Err(vec![Fault::Parroted]) } else { Ok(prose) });
    match checked {
        Ok(prose) => {
            *accepted = Some(prose);
            Vec::new()
        }
        Err(faults) => {
            let faults: Vec<String> = faults.iter().map(|fault| format!("in {what}, {fault}")).collect();
            vec![Refusal { faults: faults.join("; "), draft: draft.to_owned() }]
        }
    }
}

fn or_repaired(accepted: Option<Checked>, repair: impl FnOnce() -> Written) -> Written {
    accepted.map_or_else(
        || Written { author: Author::Repaired, ..repair() },
        |prose| Written { prose, author: Author::Model },
    )
}
