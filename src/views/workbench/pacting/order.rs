//! Carries out a pact that was agreed to, on the files as they are by then.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::PactingMsg;
use crate::base::{Cancel, Error, Result};
use crate::live;
use crate::map::index::{Freshness, Map};
use crate::map::pact::{JobEvent, Options, Plan, Progress, Report, Summary};
use crate::model::CapReached;
use crate::views::workbench::app;
use crate::views::workbench::effect::Tools;
use crate::views::workbench::journal::RefreshedBy;

/// The built-in describer finishes thousands of files a second, and the eye needs fewer reports.
const REPORT_EVERY: Duration = Duration::from_millis(40);

pub struct Order {
    pub options: Options,
    /// The plan that the user accepted, where a pact can cost money or a model's lines.
    pub agreed: Option<Summary>,
    /// By auto-refresh, which takes neither the screen nor the status line.
    pub is_unasked: bool,
}

pub struct Ending {
    pub outcome: Result<Report>,
    /// Nothing failed, but files changed meanwhile, so the directory is not fresh.
    pub is_overtaken: bool,
}

impl Order {
    pub fn carry_out(self, tools: &Tools, cancel: &Cancel) -> Ending {
        let run = || -> Result<(Report, bool)> {
            let plan = self.plan(tools)?;
            let report = self.run_on_record(&plan, tools, cancel)?;
            let is_stale = |snapshot| {
                Map::new(snapshot)
                    .directory(&plan.options().scope)
                    .is_some_and(|it| it.state == Freshness::Stale)
            };
            // A scan that fails is the watcher's to report.
            let is_overtaken = report.is_complete() && tools.snapshot().is_ok_and(is_stale);
            Ok((report, is_overtaken))
        };
        match run() {
            Ok((report, is_overtaken)) => Ending { outcome: Ok(report), is_overtaken },
            Err(cause) => Ending { outcome: Err(without_flags(cause)), is_overtaken: false },
        }
    }

    /// The journal keeps the pages from before, so that each new line can be set beside its old one.
    fn run_on_record(&self, plan: &Plan, tools: &Tools, cancel: &Cancel) -> Result<Report> {
        let before = Map::new(tools.snapshot()?);
        tools.journal().before_pact(&before, plan.options());
        let outcome = run(plan, tools, cancel);
        let headline = outcome.as_ref().map_or_else(ToString::to_string, Report::headline);
        let by = if self.is_unasked { RefreshedBy::AutoRefresh } else { RefreshedBy::Pact };
        tools.journal().after_pact(before.snapshot(), by, headline);
        outcome
    }

    fn plan(&self, tools: &Tools) -> Result<Plan> {
        let make = if self.is_unasked { live::unattended_plan } else { Plan::new };
        let mut plan = make(tools.index(), tools.snapshot()?, self.options.clone(), &tools.warnings())?;
        if let Some(agreed) = &self.agreed {
            let now = plan.summary();
            plan.hold_to(&now);
            if now.calls() > agreed.calls() || now.model_lines_replaced > agreed.model_lines_replaced {
                return Err(Error::incomplete(
                    "files changed and the plan has grown, so nothing was done; retry to see the new one",
                ));
            }
        }
        Ok(plan)
    }
}

fn run(plan: &Plan, tools: &Tools, cancel: &Cancel) -> Result<Report> {
    let next_report = Mutex::new(Instant::now());
    let report = plan.run(cancel, &|event| {
        if let JobEvent::Progress(Progress { done, total, spent: None, .. }) = event {
            let mut next_report = next_report.lock().unwrap_or_else(PoisonError::into_inner);
            if done < total && Instant::now() < *next_report {
                return;
            }
            *next_report = Instant::now() + REPORT_EVERY;
        }
        tools.post(app::Msg::Pacting(PactingMsg::Event(event)));
    })?;
    Ok(Report { stopped: report.stopped.clone().map(without_flags), ..report })
}

/// Here a cap is set in the plan, and not by a flag.
fn without_flags(cause: Error) -> Error {
    cause.worded(|cap: &CapReached| cap.with_names("the cap", "the cap of"))
}
