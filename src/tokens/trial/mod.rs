//! Runs the user's own commands in paired arms over a list of tasks, and says what the evidence shows.

mod analysis;
mod attempt;
mod copying;
mod design;
mod history;
mod measure;
mod tasks;
mod workspace;

use serde::Serialize;

pub use analysis::{ArmComparison, ArmSummary, Difference, Measures, TrialVerdict};
pub use attempt::Attempt;
pub use design::{Arm, Trial};
pub use tasks::TrialTask;

use crate::base::config::Config;
use crate::base::{Cancel, Error, Result, Warnings};
use crate::map::index::Index;

#[derive(Serialize)]
pub struct TrialReport {
    pub arms: Vec<ArmSummary>,
    pub comparisons: Vec<ArmComparison>,
    pub attempts: Vec<Attempt>,
    /// Why the trial ended early.
    pub stopped: Option<Error>,
}

impl Trial {
    pub fn attempts(&self) -> usize {
        self.arms.len() * self.tasks.len() * self.repeats
    }

    /// One attempt at a time, each in its own copy of the work tree. However the trial ends, the attempts
    /// that finished are reported.
    pub async fn run(
        &self,
        index: &Index,
        config: &Config,
        cancel: &Cancel,
        warnings: &Warnings,
        on_attempt: impl Fn(&Attempt),
    ) -> Result<TrialReport> {
        let template =
            workspace::Template::capture(index, &*index.snapshot(warnings)?, &self.start, warnings)?;
        let (mut attempts, mut stopped) = (Vec::new(), None);
        for (task, repeat, arm) in self.schedule() {
            let attempt = cancel
                .run_until_cancelled(attempt::make(self, &template, config, task, repeat, arm, warnings))
                .await;
            match attempt.unwrap_or_else(|| Err(Error::cancelled())) {
                Ok(attempt) => {
                    on_attempt(&attempt);
                    attempts.push(attempt);
                }
                Err(error) => {
                    stopped = Some(error);
                    break;
                }
            }
        }
        let arms = self.arms.iter().map(|arm| ArmSummary::of(&arm.name, &attempts)).collect();
        let against = |baseline: &Arm| {
            self.arms
                .iter()
                .skip(1)
                .map(|arm| ArmComparison::of(&arm.name, &baseline.name, &attempts))
                .collect()
        };
        Ok(TrialReport {
            arms,
            comparisons: self.arms.first().map(against).unwrap_or_default(),
            attempts,
            stopped,
        })
    }

    /// The arms take turns to go first, since whichever follows may find the provider's cache warm.
    fn schedule(&self) -> impl Iterator<Item = (&TrialTask, usize, &Arm)> {
        let rounds = (0..self.repeats)
            .flat_map(|repeat| self.tasks.iter().enumerate().map(move |task| (task, repeat)));
        rounds.flat_map(|((position, task), repeat)| {
            let arms = self.arms.iter().cycle().skip(position + repeat).take(self.arms.len());
            arms.map(move |arm| (task, repeat + 1, arm))
        })
    }
}
