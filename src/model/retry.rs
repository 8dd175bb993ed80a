//! How often, and after what wait, one call is sent again.

use std::time::Duration;

use super::fault::{Fault, Next};
use super::pacing::Pacing;
use super::{Failure, Settings};
use crate::base::{Warnings, text};

const FIRST_BACKOFF: Duration = Duration::from_millis(400);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A provider that asks for a longer wait has ended the run.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// For a fault that may be billed, or takes a timeout to show.
const COSTLY_RETRIES: u32 = 2;
const GIVE_UP_AFTER_FAILURES: usize = 12;

/// A provider has asked for a pause, which every call of the run keeps.
#[derive(Clone, Debug)]
pub struct Throttle {
    /// What the provider said.
    pub reason: String,
    pub pause: Duration,
}

pub type ThrottleListener<'a> = &'a (dyn Fn(Throttle) + Sync);

pub struct Retries<'a> {
    tell: ThrottleListener<'a>,
    settings: &'a Settings,
    pacing: &'a Pacing,
    warnings: &'a Warnings,
    failures: u32,
}

impl<'a> Retries<'a> {
    pub fn new(settings: &'a Settings, pacing: &'a Pacing, warnings: &'a Warnings) -> Self {
        Self { tell: &|_| {}, settings, pacing, warnings, failures: 0 }
    }

    pub fn telling(self, tell: ThrottleListener<'a>) -> Self {
        Self { tell, ..self }
    }

    /// Waits until the request is worth sending again, or says why it is not.
    pub async fn after(&mut self, fault: Fault) -> Result<(), Failure> {
        self.failures += u32::from(fault.next != Next::Resend);
        let may_retry = self.failures <= self.allowed(&fault);
        let Fault { message, next, .. } = fault;
        let end_run = |message| Err(self.pacing.end(Failure::Fatal(message)));
        match next {
            Next::Resend => Ok(()),
            Next::Pause(Some(wait)) if wait > LONGEST_PAUSE => {
                let minutes = text::count(wait.as_secs().div_ceil(60) as usize, "minute");
                end_run(format!("{message}; run it again in {minutes}, as it asks"))
            }
            Next::Pause(wait) if may_retry => self.pause_all(message, wait.unwrap_or(self.backoff())).await,
            Next::Retry | Next::Reconnect if may_retry => self.pacing.sleep(self.backoff()).await,
            Next::Reconnect | Next::EndRun => end_run(message),
            Next::FailPrompt => Err(Failure::Call(message)),
            Next::Retry | Next::Pause(_) | Next::FailCall => match self.pacing.note_failure() {
                ..GIVE_UP_AFTER_FAILURES => Err(Failure::Call(message)),
                many => end_run(format!("{many} calls in a row failed; the last: {message}")),
            },
        }
    }

    fn allowed(&self, fault: &Fault) -> u32 {
        let retries = self.settings.retries;
        match fault.next {
            next if fault.may_be_billed || next == Next::Reconnect => retries.min(COSTLY_RETRIES),
            // With many workers under one rate limit, a call can lose the race several times in a row.
            Next::Pause(_) => retries.saturating_mul(2),
            _ => retries,
        }
    }

    async fn pause_all(&self, reason: String, pause: Duration) -> Result<(), Failure> {
        (self.tell)(Throttle { reason, pause });
        if pause.as_secs() >= 5 {
            let address = self.settings.address();
            self.warnings.add(format!("{address} is limiting the rate of calls, so the run waits"));
        }
        self.pacing.pause_all(pause);
        self.pacing.wait_out_pause().await
    }

    /// Doubles with each failure; half of it is jitter.
    fn backoff(&self) -> Duration {
        let doubled = FIRST_BACKOFF.saturating_mul(2_u32.saturating_pow(self.failures.saturating_sub(1)));
        doubled.min(LONGEST_BACKOFF).mul_f64(0.5 + fastrand::f64() / 2.0)
    }
}
