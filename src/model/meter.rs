//! Writes each of a run's calls into the usage ledger, and keeps their total.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use super::ledger::Outcome;
use super::{Call, Failure, Pass, Prices, Provider, Settings, Spent, Usage};
use crate::base::{Warnings, ledger};

pub struct Meter {
    pub run: String,
    pub project: String,
    provider: Provider,
    prices: Prices,
    spent: Mutex<Spent>,
    warnings: Warnings,
}

/// A call's row. It is written when dropped, so that a call which is cancelled in flight is recorded too.
pub struct PendingRow<'a> {
    meter: &'a Meter,
    pub call: Call,
    /// What the latest request is taken to have used, unless it is settled.
    presumed: Option<Usage>,
}

impl Meter {
    pub fn new(settings: &Settings, project: &Path, warnings: &Warnings) -> Self {
        Self {
            run: format!("warlock-{:012x}", fastrand::u64(..1 << 48)),
            project: project.to_string_lossy().into_owned(),
            provider: settings.provider,
            prices: settings.prices.clone(),
            spent: Mutex::default(),
            warnings: warnings.clone(),
        }
    }

    pub fn spent(&self) -> Spent {
        *self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cost(&self, model: &str, usage: &Usage) -> Option<f64> {
        self.prices.of(model).map(|price| price.cost(usage))
    }

    pub fn entry(&self, pass: Pass, model: &str) -> PendingRow<'_> {
        let call = Call {
            time: jiff::Timestamp::now(),
            run: self.run.clone(),
            project: self.project.clone(),
            provider: self.provider,
            model: model.to_owned(),
            pass,
            usage: Usage::default(),
            estimated: false,
            cost: self.cost(model, &Usage::default()),
            attempts: 0,
            outcome: Outcome::Cancelled,
            batch_item: None,
        };
        PendingRow { meter: self, call, presumed: None }
    }
}

impl PendingRow<'_> {
    pub fn begin_attempt(&mut self, presumed: Usage) {
        self.charge_unsettled();
        self.call.attempts += 1;
        self.presumed = Some(presumed);
    }

    pub fn settle(&mut self, usage: Usage, cost: Option<f64>) {
        self.presumed = None;
        self.call.usage += usage;
        self.call.cost = self.call.cost.into_iter().chain(cost).reduce(|a, b| a + b);
    }

    pub fn conclude(&mut self, answer: &Result<Value, Failure>) {
        self.call.outcome = match answer {
            Ok(_) => Outcome::Answered,
            Err(Failure::Unusable(_)) => Outcome::Unusable,
            Err(Failure::Declined(_)) => Outcome::Declined,
            Err(_) => Outcome::Failed,
        };
    }

    fn charge_unsettled(&mut self) {
        if let Some(usage) = self.presumed {
            self.call.estimated = true;
            self.settle(usage, self.meter.cost(&self.call.model, &usage));
        }
    }
}

impl Drop for PendingRow<'_> {
    fn drop(&mut self) {
        if self.call.attempts == 0 {
            return;
        }
        self.charge_unsettled();
        *self.meter.spent.lock().unwrap_or_else(PoisonError::into_inner) += self.call.spent();
        if let Err(error) = ledger::append(&self.call) {
            self.meter.warnings.add(format!("calls are missing from the usage ledger: {error}"));
        }
    }
}
