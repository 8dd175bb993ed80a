//! The batch lane. A batch only fills the saved replies: the run that follows reads each file again and
//! checks each line as usual, so a file edited meanwhile simply finds no reply.

use std::time::Duration;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde_json::Value;

use super::replies::{Replies, question};
use crate::base::runtime::Runtime;
use crate::base::{Cancel, Error, Result, Stop, text};
use crate::map::pact::file_pass::Need;
use crate::map::pact::plan::Plan;
use crate::map::pact::report::Journal;
use crate::map::pact::{Batching, JobEvent};
use crate::model::{Batch, BatchState, Client, Failure, Request, Upload};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Why a batch gave nothing for a question. These are not asked at full price behind the user's back.
pub(super) type Missed = HashMap<String, String>;

pub(super) struct Lane<'a> {
    plan: &'a Plan,
    replies: &'a Replies<'a>,
    journal: &'a Journal<'a>,
    cancel: &'a Cancel,
    client: &'a Client,
    runtime: &'a Runtime,
    /// Those that hold a file of this run.
    running: Vec<Batch>,
    missed: Missed,
}

impl<'a> Lane<'a> {
    pub fn new(
        plan: &'a Plan,
        replies: &'a Replies<'a>,
        journal: &'a Journal<'a>,
        cancel: &'a Cancel,
        client: &'a Client,
        runtime: &'a Runtime,
    ) -> Self {
        Self {
            plan,
            replies,
            journal,
            cancel,
            client,
            runtime,
            running: Vec::new(),
            missed: Missed::default(),
        }
    }

    /// Collects what earlier runs sent, even without `--batch`, so that nothing is bought twice.
    pub fn settle(mut self) -> Result<Missed> {
        let (earlier, batching) = (self.plan.answers.batches(), self.plan.options.batching);
        if batching == Batching::Off && earlier.is_empty() {
            return Ok(self.missed);
        }
        let mut wanted = self.unanswered();
        self.take_up(earlier, &wanted)?;
        if batching == Batching::Off {
            return if self.running.is_empty() { Ok(Missed::default()) } else { Err(self.still_running()) };
        }
        let in_flight: HashSet<&String> = self.running.iter().flat_map(|batch| &batch.requests).collect();
        wanted.retain(|(question, request)| {
            !in_flight.contains(question) && self.replies.saved(request).is_none()
        });
        self.plan.check_agreed(wanted.len())?;
        self.buy(&wanted).map(|()| self.missed)
    }

    /// A file that cannot be read is left for the run to report.
    fn unanswered(&self) -> Vec<(String, Request)> {
        let Self { plan, replies, .. } = *self;
        let files: Vec<_> = plan.files_to_describe().collect();
        let request = |&(job, file): &(&_, &_)| match plan.need(job, file).ok()? {
            Need::Pass(reading) => replies.unanswered(&reading),
            Need::Measured(_) | Need::Reused(_) | Need::Renewed(..) => None,
        };
        files.par_iter().filter_map(request).map(|request| (question(&request), request)).collect()
    }

    /// A batch is known by its questions, so it follows a repository that moved, and serves a clone.
    fn take_up(&mut self, earlier: Vec<Batch>, wanted: &[(String, Request)]) -> Result<()> {
        let wanted: HashSet<&String> = wanted.iter().map(|(question, _)| question).collect();
        let root = self.plan.index.repo().root().to_string_lossy();
        for mut batch in earlier {
            let is_wanted = batch.requests.iter().any(|question| wanted.contains(question));
            if batch.has_expired() {
                self.plan
                    .warnings
                    .add(format!("{} is given up: the provider keeps results for 29 days", batch.name()));
                self.plan.answers.forget_batch(&batch)?;
            } else if is_wanted && self.replies.takes_from(&batch.tier) {
                if self.is_running(&mut batch)? {
                    self.running.push(batch);
                }
            } else if batch.project == root
                && let Err(cause) = self.is_running(&mut batch)
            {
                self.plan.warnings.add(cause);
            }
        }
        Ok(())
    }

    /// A cap sets aside each request's worst case, so what a batch leaves of it may pay for another.
    fn buy(&mut self, mut unsent: &[(String, Request)]) -> Result<()> {
        loop {
            while !unsent.is_empty() {
                match self.wait_for(self.client.prepare_batch(unsent))? {
                    Err(Failure::Capped(_)) if !self.running.is_empty() => break,
                    prepared => {
                        let (batch, upload) = prepared?;
                        unsent = &unsent[batch.requests.len()..];
                        self.send(batch, &upload)?;
                    }
                }
            }
            if self.running.is_empty() {
                return Ok(());
            }
            self.wait()?;
        }
    }

    fn send(&mut self, mut batch: Batch, upload: &Upload) -> Result<()> {
        let Self { plan, client, runtime, cancel, .. } = *self;
        if cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        // Saved first and not cancellable, since a batch that is lost sight of is paid for in vain.
        plan.answers.save_batch(&batch)?;
        match runtime.block_on(client.send_batch(upload)) {
            Ok(id) => batch.id = id,
            Err(failure) => return plan.answers.forget_batch(&batch).and(Err(failure.into())),
        }
        plan.answers.save_batch(&batch)?;
        self.missed.extend(batch.requests.iter().map(|question| (question.clone(), "no result".to_owned())));
        if batch.id.is_some() || self.is_running(&mut batch)? {
            self.running.push(batch);
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        if self.plan.options.batching == Batching::Leave {
            return Err(self.still_running());
        }
        let note =
            format!("waiting for a batch of {}; you may stop, and a later pact collects it", self.files());
        self.journal.tell(JobEvent::Waiting(note));
        let mut pause = FIRST_PAUSE;
        while !self.running.is_empty() {
            self.wait_for(async { tokio::time::sleep(pause).await })?;
            pause = LONGEST_PAUSE.min(pause * 2);
            for mut batch in std::mem::take(&mut self.running) {
                if self.is_running(&mut batch)? {
                    self.running.push(batch);
                }
            }
        }
        Ok(())
    }

    /// Saves the replies of a batch that has ended, and only then forgets it.
    fn is_running(&mut self, batch: &mut Batch) -> Result<bool> {
        let Self { plan, client, .. } = *self;
        let (known_as, taken) = (batch.id.clone(), plan.answers.batch_ids());
        let state = self.wait_for(client.collect_batch(batch, &taken));
        if batch.id != known_as {
            plan.answers.save_batch(batch)?;
        }
        match state?? {
            BatchState::Running => return Ok(true),
            BatchState::NeverTaken => {}
            BatchState::Ended(results) => self.keep(batch, results)?,
            BatchState::OutOfReach(_) if plan.options.abandon_batches => {
                self.plan
                    .warnings
                    .add(format!("{} is given up, so its files are paid for again", batch.name()));
            }
            BatchState::OutOfReach(why) => {
                let (name, files) = (batch.name(), text::count(batch.requests.len(), "file"));
                let message = format!(
                    "cannot collect {name} of {files}: {why}, or pass --abandon-batches to pay again"
                );
                return Err(Error::stopped(Stop::BatchOutOfReach, message));
            }
        }
        plan.answers.forget_batch(batch).map(|()| false)
    }

    fn keep(&mut self, batch: &Batch, results: Vec<(String, Result<Value, Failure>)>) -> Result<()> {
        let (mut unanswered, mut first_reason) = (batch.requests.len(), None);
        for (question, result) in results {
            let said = match result {
                Ok(answer) => Ok(answer),
                Err(Failure::Declined(why)) => Err(why),
                Err(failure) => {
                    first_reason.get_or_insert_with(|| format!(": {failure}"));
                    match failure {
                        // Like any line that is sent back, it goes as an ordinary call.
                        Failure::Unusable(_) => self.missed.remove(&question),
                        _ => self.missed.insert(question, failure.to_string()),
                    };
                    continue;
                }
            };
            self.replies.save_batched(&batch.tier, &question, said)?;
            unanswered = unanswered.saturating_sub(1);
        }
        if unanswered > 0 {
            let (files, reason) = (text::count(unanswered, "file"), first_reason.unwrap_or_default());
            self.plan.warnings.add(format!("{} has no usable answer for {files}{reason}", batch.name()));
        }
        Ok(())
    }

    fn wait_for<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.runtime.block_on_unless(self.cancel, work)
    }

    fn files(&self) -> String {
        text::count(self.running.iter().map(|batch| batch.requests.len()).sum(), "file")
    }

    fn still_running(&self) -> Error {
        let files = self.files();
        let message =
            format!("a batch of {files} is still running; `warlock pact --batch` waits for it and goes on");
        Error::stopped(Stop::BatchRunning, message)
    }
}
