//! One question to a model, with all that surrounds it: caps, retries, pauses and the ledger.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;

use super::budget::Budget;
use super::http::Http;
use super::ledger::Outcome;
use super::pacing::{self, Pacing};
use super::providers::{Fault, Prompt, Reply, Transport, anthropic};
use super::{Call, Effort, Failure, Pass, Request, Settings, Spent, Usage, reply};
use crate::base::{Hasher, Result, ledger, text, tokens, warnings};

/// A provider that asks for a longer wait has ended the run.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const GIVE_UP_AFTER_FAILURES: usize = 12;

pub struct Client {
    pub(super) settings: Settings,
    pub(super) budget: Budget,
    pub(super) pacing: Pacing,
    transport: Transport,
    project: String,
    run: String,
    state: Mutex<State>,
}

pub(super) struct State {
    spent: Spent,
    /// Models that turned out to think though no effort was set.
    thinkers: HashSet<String>,
    /// What was set aside for each batch that this client submitted.
    pub batch_holds: HashMap<String, f64>,
}

/// A call's row. It is written when dropped, so that a call which is cancelled in flight is recorded too.
pub(super) struct Entry<'a> {
    client: &'a Client,
    pub call: Call,
}

impl Client {
    /// Reads the key, and connects to nothing. `project` labels the ledger's rows.
    pub fn new(settings: &Settings, project: &Path) -> Result<Self> {
        let spent = Spent { cost: Some(0.0), ..Spent::default() };
        Ok(Self {
            budget: Budget::new(settings.max_calls, settings.max_cost),
            pacing: Pacing::default(),
            transport: Transport::new(settings)?,
            project: project.to_string_lossy().into_owned(),
            run: format!("warlock-{:012x}", fastrand::u64(..1 << 48)),
            state: Mutex::new(State { spent, thinkers: HashSet::new(), batch_holds: HashMap::new() }),
            settings: settings.clone(),
        })
    }

    pub fn spent(&self) -> Spent {
        let spent = self.state().spent;
        let nothing_known = spent.calls == 0 && self.settings.unpriced_model().is_some();
        Spent { cost: spent.cost.filter(|_| !nothing_known), ..spent }
    }

    /// Answers with an object that has at least one of the schema's properties, each of the right type.
    /// Dropping the future abandons the call.
    pub async fn ask(&self, request: &Request) -> Result<Value, Failure> {
        let model = &self.settings.tier(request.pass).model;
        let mut lead = None;
        if self.transport.caches_prefixes() {
            lead = self.pacing.lead(Hasher::new("prefix").add(model).add(&request.system).finish()).await;
        }
        let mut entry = self.entry(request.pass, model);
        let answer = self.converse(request, &mut entry).await;
        entry.conclude(&answer);
        if let Some(seen) = &mut lead {
            **seen = entry.call.outcome != Outcome::Failed;
        }
        answer
    }

    /// Anthropic's own count for `text` as one message. It is free, so no cap applies.
    pub async fn count_tokens(&self, text: &str) -> Result<u64, Failure> {
        let (http, model) = (self.anthropic("count tokens")?, &self.settings.tier(Pass::Other).model);
        let mut failures = 0;
        loop {
            match anthropic::count_tokens(http, model, text).await {
                Ok(count) => return Ok(count),
                Err(fault) => self.recover(fault, &mut failures).await?,
            }
        }
    }

    async fn converse(&self, request: &Request, entry: &mut Entry<'_>) -> Result<Value, Failure> {
        let mut failures = 0;
        loop {
            let prompt = self.prompt(request, false);
            let reply = match self.attempt(&prompt, entry).await? {
                Ok(reply) => reply,
                Err(fault) => {
                    self.recover(fault, &mut failures).await?;
                    continue;
                }
            };
            self.pacing.note_answer();
            if let Some(read) =
                reply.usage.map(|usage| usage.prompt()).filter(|read| reply::was_truncated(request, *read))
            {
                let evidence =
                    format!("the server cut the prompt, reading only {} of its tokens", text::grouped(read));
                self.recover(Fault::too_long(&evidence), &mut failures).await?;
            }
            if reply.shows_thinking() {
                self.state().thinkers.insert(prompt.tier.model.clone());
            }
            let answer = reply.answer(&request.schema);
            let lacked_room = reply.cut_off && self.prompt(request, false).max_tokens > prompt.max_tokens;
            if answer.is_ok() || !lacked_room {
                return answer;
            }
        }
    }

    /// Sends one request. The outer error means that it was not sent, because the run has ended.
    async fn attempt(
        &self,
        prompt: &Prompt<'_>,
        entry: &mut Entry<'_>,
    ) -> Result<Result<Reply, Fault>, Failure> {
        self.pacing.wait_out_pause().await?;
        let reservation =
            self.budget.reserve(self.worst_case(prompt)).await.map_err(|cap| self.pacing.end(cap))?;
        // A cap that refused another call leaves this one its place.
        if let Err(fatal @ Failure::Fatal(_)) = self.pacing.wait_out_pause().await {
            return Err(fatal);
        }
        entry.call.attempts += 1;
        let sent = self.transport.send(&self.settings, prompt).await;
        match &sent {
            Ok(reply) => {
                let estimate = |text: &str| tokens::estimate(text) as u64;
                let usage = reply.usage.filter(|usage| usage.total() > 0).unwrap_or_else(|| {
                    entry.call.estimated = true;
                    let input = estimate(&prompt.request.system) + estimate(&prompt.request.user);
                    Usage { input, output: estimate(&reply.text), ..Usage::default() }
                });
                let cost = reply.cost.or_else(|| self.cost(&prompt.tier.model, &usage));
                entry.add(usage, cost);
                reservation.settle(cost.unwrap_or(0.0));
            }
            Err(fault) if fault.may_be_billed() => drop(reservation),
            Err(_) => reservation.settle(0.0),
        }
        Ok(sent)
    }

    /// Waits until the request is worth sending again, or says why it is not.
    pub(super) async fn recover(&self, fault: Fault, failures: &mut u32) -> Result<(), Failure> {
        *failures += u32::from(!matches!(fault, Fault::Adapted));
        let (retries, backoff) = (self.settings.retries, pacing::backoff(*failures));
        match fault {
            Fault::Adapted => Ok(()),
            Fault::Busy { message, wait: Some(wait), .. } if wait > LONGEST_PAUSE => {
                let minutes = text::count(wait.as_secs().div_ceil(60) as usize, "minute");
                Err(self
                    .pacing
                    .end(Failure::Fatal(format!("{message}; run it again in {minutes}, as it asks"))))
            }
            // With many workers under one rate limit, a call can lose the race several times in a row.
            Fault::Busy { wait, slow_down, .. }
                if (slow_down || wait.is_some()) && *failures <= retries.saturating_mul(2) =>
            {
                let pause = wait.unwrap_or(backoff);
                if pause.as_secs() >= 5 {
                    warnings::warn(format!(
                        "{} is limiting the rate of calls, so the run waits",
                        self.settings.address()
                    ));
                }
                self.pacing.pause_all(pause);
                self.pacing.wait_out_pause().await
            }
            Fault::Busy { .. } if *failures <= retries => self.pacing.sleep(backoff).await,
            // Each of these may be billed, or takes a timeout to fail.
            Fault::Lost(_) | Fault::Unreachable(_) if *failures <= retries.min(2) => {
                self.pacing.sleep(backoff).await
            }
            Fault::Fatal(message) | Fault::Missing(message) | Fault::Unreachable(message) => {
                Err(self.pacing.end(Failure::Fatal(message)))
            }
            Fault::TooLong(message) => Err(Failure::Call(message)),
            Fault::Busy { message, .. }
            | Fault::Lost(message)
            | Fault::Refused(message)
            | Fault::Failed(message) => match self.pacing.note_failure() {
                ..GIVE_UP_AFTER_FAILURES => Err(Failure::Call(message)),
                many => Err(self
                    .pacing
                    .end(Failure::Fatal(format!("{many} calls in a row failed; the last: {message}")))),
            },
        }
    }

    /// `only_chance` leaves room to think unless that is switched off, for a call that cannot be repeated.
    pub(super) fn prompt<'a>(&'a self, request: &'a Request, only_chance: bool) -> Prompt<'a> {
        let tier = self.settings.tier(request.pass);
        let room_to_think = match tier.effort {
            Some(Effort::High) => 16_384,
            Some(Effort::Medium) => 8192,
            Some(Effort::Low) => 4096,
            None if only_chance => 4096,
            _ if self.state().thinkers.contains(&tier.model) => 4096,
            _ => 0,
        };
        Prompt { request, tier, max_tokens: request.max_output_tokens.saturating_add(room_to_think) }
    }

    /// Takes a token for every two bytes, written to the cache, and a reply that fills its limit.
    pub(super) fn worst_case(&self, prompt: &Prompt<'_>) -> f64 {
        let Request { system, user, schema, .. } = prompt.request;
        let (shared, own) = (system.len() as u64 / 2, (user.len() + schema.to_string().len()) as u64 / 2);
        let usage =
            Usage { input: own, cache_write: shared, output: prompt.max_tokens.into(), ..Usage::default() };
        self.cost(&prompt.tier.model, &usage).unwrap_or(0.0)
    }

    pub(super) fn cost(&self, model: &str, usage: &Usage) -> Option<f64> {
        self.settings.prices.of(model).map(|price| price.cost(usage))
    }

    pub(super) fn anthropic(&self, to_do: &str) -> Result<&Http, Failure> {
        match &self.transport {
            Transport::Anthropic(http) => Ok(http),
            _ => Err(Failure::Fatal(format!("only Anthropic's API can {to_do}; use --provider anthropic"))),
        }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn entry(&self, pass: Pass, model: &str) -> Entry<'_> {
        let call = Call {
            time: jiff::Timestamp::now(),
            run: self.run.clone(),
            project: self.project.clone(),
            provider: self.settings.provider,
            model: model.to_owned(),
            pass,
            usage: Usage::default(),
            estimated: false,
            cost: self.cost(model, &Usage::default()),
            attempts: 0,
            outcome: Outcome::Cancelled,
            batch_item: None,
        };
        Entry { client: self, call }
    }
}

impl Entry<'_> {
    pub fn add(&mut self, usage: Usage, cost: Option<f64>) {
        self.call.usage += usage;
        self.call.cost = cost.map(|cost| cost + self.call.cost.unwrap_or(0.0));
    }

    pub fn conclude(&mut self, answer: &Result<Value, Failure>) {
        self.call.outcome = match answer {
            Ok(_) => Outcome::Answered,
            Err(Failure::Unusable(_)) => Outcome::Unusable,
            Err(_) => Outcome::Failed,
        };
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        if self.call.attempts == 0 {
            return;
        }
        self.client.state().spent.add(&self.call);
        if let Err(error) = ledger::append(&self.call) {
            warnings::warn(format!("calls are missing from the usage ledger: {error}"));
        }
    }
}
