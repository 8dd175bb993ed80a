//! The batch lane. A batch only fills the saved replies: the run that follows reads each file again and
//! checks each line as usual, so a file edited meanwhile simply finds no reply.

use std::time::Duration;

use foldhash::HashSet;
use rayon::prelude::*;

use super::ModelDescriber;
use crate::base::{Digest, Error, Hasher, Result, text, warnings};
use crate::model::{Batch, Failure, Request};
use crate::pact::answers::SentBatch;
use crate::pact::file_pass::Need;
use crate::pact::{Batching, JobEvent};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

impl ModelDescriber<'_> {
    /// Collects what earlier runs sent, even without `--batch`, so that nothing is bought twice.
    pub(super) fn settle_batches(&self) -> Result<()> {
        let mut pending = self.collect()?;
        if self.plan.options.batching == Batching::Off && pending.is_empty() {
            return Ok(());
        }
        let in_flight: HashSet<&String> = pending.iter().flat_map(|batch| &batch.requests).collect();
        let (awaited, unsent): (Vec<_>, Vec<_>) =
            self.unanswered().into_iter().partition(|(key, _)| in_flight.contains(key));
        if self.plan.options.batching == Batching::Off {
            return if awaited.is_empty() { Ok(()) } else { Err(still_running(awaited.len())) };
        }
        pending.extend(self.submit(&unsent)?);
        let mut pause = FIRST_PAUSE;
        while !pending.is_empty() {
            let files = pending.iter().map(|batch| batch.requests.len()).sum();
            if self.plan.options.batching == Batching::Leave {
                return Err(still_running(files));
            }
            if pause == FIRST_PAUSE {
                let files = text::count(files, "file");
                let note =
                    format!("waiting for a batch of {files}; you may stop, and a later pact collects it");
                self.journal.tell(JobEvent::Waiting(note));
            }
            self.wait_for(async { tokio::time::sleep(pause).await })?;
            pause = LONGEST_PAUSE.min(pause * 2);
            pending = self.collect()?;
        }
        Ok(())
    }

    fn lane(&self) -> Digest {
        let root = self.plan.index.repo().root().as_os_str().as_encoded_bytes();
        Hasher::new("lane").add(root).add(self.settings.address()).finish()
    }

    /// A file that cannot be read is left for the run to report.
    fn unanswered(&self) -> Vec<(String, Request)> {
        let files: Vec<_> = self.plan.files_to_describe().collect();
        let request = |&(job, file): &(&_, &_)| match self.plan.need(job, file).ok()? {
            Need::Pass(reading) => self.replies.unanswered(&reading).ok()?,
            Need::Measured(_) | Need::Reused(_) => None,
        };
        files.par_iter().filter_map(request).map(|request| (self.replies.key(&request), request)).collect()
    }

    fn submit(&self, mut unsent: &[(String, Request)]) -> Result<Vec<SentBatch>> {
        let mut sent = Vec::new();
        while !unsent.is_empty() && !self.cancel.is_cancelled() {
            // Not cancellable, since a batch whose id is lost is paid for and never collected.
            let submitted = match self.runtime.block_on(self.client.submit_batch(unsent)) {
                Err(Failure::Capped(_)) if !sent.is_empty() => break,
                submitted => submitted?,
            };
            let (taken, rest) = unsent.split_at(submitted.taken);
            let batch =
                SentBatch { id: submitted.id, requests: taken.iter().map(|(key, _)| key.clone()).collect() };
            self.plan.answers.save_batch(self.lane(), &batch)?;
            sent.push(batch);
            unsent = rest;
        }
        Ok(sent)
    }

    /// Saves the replies of the batches that have ended, and returns the others.
    fn collect(&self) -> Result<Vec<SentBatch>> {
        let mut pending = Vec::new();
        for batch in self.plan.answers.batches(self.lane())? {
            let mut unanswered = batch.requests.len();
            match self.wait_for(self.client.collect_batch(&batch.id))?? {
                Batch::Pending => {
                    pending.push(batch);
                    continue;
                }
                Batch::Gone => {}
                Batch::Done(results) => {
                    for (key, reply) in
                        results.into_iter().filter_map(|(key, reply)| Some((key, reply.ok()?)))
                    {
                        self.replies.save(&key, reply)?;
                        unanswered = unanswered.saturating_sub(1);
                    }
                }
            }
            if unanswered > 0 {
                let files = text::count(unanswered, "file");
                warnings::warn(format!(
                    "batch {} has no usable answer for {files}, which will be asked for again",
                    batch.id
                ));
            }
            self.plan.answers.forget_batch(&batch.id)?;
        }
        Ok(pending)
    }
}

fn still_running(files: usize) -> Error {
    let files = text::count(files, "file");
    Error::incomplete(format!(
        "a batch of {files} is still running; `warlock pact --batch` waits for it and goes on"
    ))
}
