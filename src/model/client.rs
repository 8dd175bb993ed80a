//! Puts one question to a model, within the run's caps and pauses, until it is answered or given up on.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::budget::Budget;
use super::fault::Fault;
use super::http::Http;
use super::ledger::Outcome;
use super::meter::{Meter, PendingRow};
use super::pacing::Pacing;
use super::prompt::Prompt;
use super::providers::{Transport, anthropic};
use super::reply::Reply;
use super::retry::{Retries, ThrottleListener};
use super::{Failure, Pass, Request, Settings, Spent, Usage, reply};
use crate::base::{Hasher, Result, Warnings, text};

pub struct Client {
    pub(super) settings: Settings,
    pub(super) budget: Budget,
    pub(super) pacing: Pacing,
    pub(super) meter: Meter,
    pub(super) warnings: Warnings,
    pub(super) transport: Transport,
    /// Models that turned out to think though no effort was set.
    thinkers: Mutex<HashSet<String>>,
}

impl Client {
    /// Reads the key, and connects to nothing. `project` labels the ledger's rows.
    pub fn new(settings: &Settings, project: &Path, warnings: &Warnings) -> Result<Self> {
        Ok(Self {
            budget: Budget::new(settings.max_calls, settings.max_cost),
            pacing: Pacing::default(),
            meter: Meter::new(settings, project, warnings),
            transport: Transport::new(settings, warnings)?,
            warnings: warnings.clone(),
            thinkers: Mutex::default(),
            settings: settings.clone(),
        })
    }

    pub fn spent(&self) -> Spent {
        self.meter.spent()
    }

    /// Answers with an object that has at least one of the schema's properties, each of the right type.
    /// Dropping the future abandons the call.
    pub async fn ask(&self, request: &Request) -> Result<Value, Failure> {
        self.ask_and_tell(request, &|_| {}).await
    }

    /// As [`Self::ask`], and `tell` hears of each pause that the provider asks for.
    pub async fn ask_and_tell(
        &self,
        request: &Request,
        tell: ThrottleListener<'_>,
    ) -> Result<Value, Failure> {
        let model = &self.settings.tier(request.pass).model;
        let mut lead = None;
        if self.transport.caches_prefixes() {
            lead = self.pacing.lead(Hasher::new("prefix").add(model).add(&request.system).finish()).await;
        }
        let mut entry = self.meter.entry(request.pass, model);
        let answer = self.converse(request, &mut entry, tell).await;
        entry.conclude(&answer);
        if let Some(seen) = &mut lead {
            **seen = entry.call.outcome != Outcome::Failed;
        }
        answer
    }

    /// Anthropic's own count for `text` as one message. It is free, so no cap applies.
    pub async fn count_tokens(&self, text: &str) -> Result<u64, Failure> {
        let (http, model) = (self.anthropic("count tokens")?, &self.settings.tier(Pass::Other).model);
        let mut retries = self.retries();
        loop {
            match anthropic::count_tokens(http, model, text).await {
                Ok(count) => return Ok(count),
                Err(fault) => retries.after(fault).await?,
            }
        }
    }

    async fn converse(
        &self,
        request: &Request,
        entry: &mut PendingRow<'_>,
        tell: ThrottleListener<'_>,
    ) -> Result<Value, Failure> {
        let mut retries = self.retries().telling(tell);
        loop {
            let prompt = self.prompt(request);
            let reply = match self.attempt(&prompt, entry).await? {
                Ok(reply) => reply,
                Err(fault) => {
                    retries.after(fault).await?;
                    continue;
                }
            };
            self.pacing.note_answer();
            if let Some(read) =
                reply.usage.map(|usage| usage.prompt()).filter(|read| reply::was_truncated(request, *read))
            {
                let evidence =
                    format!("the server cut the prompt, reading only {} of its tokens", text::grouped(read));
                retries.after(Fault::too_long(&evidence)).await?;
            }
            if reply.shows_thinking() {
                self.thinkers().insert(prompt.tier.model.clone());
            }
            let answer = reply.answer(&request.schema);
            let lacked_room = reply.cut_off && self.prompt(request).max_tokens > prompt.max_tokens;
            if answer.is_ok() || !lacked_room {
                return answer;
            }
        }
    }

    /// Sends one request. The outer error means that it was not sent, because the run has ended.
    async fn attempt(
        &self,
        prompt: &Prompt<'_>,
        entry: &mut PendingRow<'_>,
    ) -> Result<Result<Reply, Fault>, Failure> {
        self.pacing.wait_out_pause().await?;
        let reservation =
            self.budget.reserve(self.worst_cost(prompt)).await.map_err(|cap| self.pacing.end(cap))?;
        // A cap that refused another call leaves this one its place.
        if let Err(fatal @ Failure::Fatal(_)) = self.pacing.wait_out_pause().await {
            return Err(fatal);
        }
        entry.begin_attempt(prompt.estimate(None));
        let sent = self.transport.send(&self.settings, prompt).await;
        let (usage, cost) = match &sent {
            Ok(reply) => {
                let counted = reply.usage.filter(|usage| usage.total() > 0);
                entry.call.estimated |= counted.is_none();
                let whole_reply = (!reply.cut_off).then_some(reply.text.as_str());
                let usage = counted.unwrap_or_else(|| prompt.estimate(whole_reply));
                (usage, reply.cost.or_else(|| self.meter.cost(&prompt.tier.model, &usage)))
            }
            Err(fault) if fault.may_be_billed => return Ok(sent),
            Err(_) => (Usage::default(), None),
        };
        entry.settle(usage, cost);
        reservation.settle(cost.unwrap_or(0.0));
        Ok(sent)
    }

    fn prompt<'a>(&'a self, request: &'a Request) -> Prompt<'a> {
        let tier = self.settings.tier(request.pass);
        Prompt::new(request, tier, self.thinkers().contains(&tier.model))
    }

    fn thinkers(&self) -> MutexGuard<'_, HashSet<String>> {
        self.thinkers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn worst_cost(&self, prompt: &Prompt<'_>) -> f64 {
        self.meter.cost(&prompt.tier.model, &prompt.worst_case()).unwrap_or(0.0)
    }

    pub(super) fn retries(&self) -> Retries<'_> {
        Retries::new(&self.settings, &self.pacing, &self.warnings)
    }

    pub(super) fn anthropic(&self, to_do: &str) -> Result<&Http, Failure> {
        match &self.transport {
            Transport::Anthropic(http) => Ok(http),
            _ => Err(Failure::Fatal(format!("only Anthropic's API can {to_do}; use --provider anthropic"))),
        }
    }
}
