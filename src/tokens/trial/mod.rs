//! Runs the user's own commands in paired arms over a list of tasks, and says what the evidence shows.

mod analysis;
mod attempt;
mod copying;
mod history;
mod measure;
mod tasks;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

pub use analysis::{Comparison, Difference, Measures, Summary, Verdict};
pub use attempt::Attempt;
pub use tasks::Task;

use crate::base::config::Config;
use crate::base::{Cancel, Error, RepoPath, Result, Warnings};
use crate::map::index::Index;

#[derive(Clone, Debug)]
pub struct Arm {
    pub name: String,
    pub command: String,
}

pub struct Trial {
    /// The first is the baseline.
    pub arms: Vec<Arm>,
    pub tasks: Vec<Task>,
    /// The directory in whose copy the commands run.
    pub start: RepoPath,
    /// Run before each arm's command, and not measured.
    pub setup: Option<String>,
    pub repeats: usize,
    /// For each command.
    pub timeout: Duration,
    /// Where each command's output is kept.
    pub output: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Report {
    pub arms: Vec<Summary>,
    pub comparisons: Vec<Comparison>,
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
    ) -> Result<Report> {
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
        let arms = self.arms.iter().map(|arm| Summary::of(&arm.name, &attempts)).collect();
        let against = |baseline: &Arm| {
            self.arms.iter().skip(1).map(|arm| Comparison::of(&arm.name, &baseline.name, &attempts)).collect()
        };
        Ok(Report {
            arms,
            comparisons: self.arms.first().map(against).unwrap_or_default(),
            attempts,
            stopped,
        })
    }

    /// The arms take turns to go first, since whichever follows may find the provider's cache warm.
    fn schedule(&self) -> impl Iterator<Item = (&Task, usize, &Arm)> {
        let rounds = (0..self.repeats)
            .flat_map(|repeat| self.tasks.iter().enumerate().map(move |task| (task, repeat)));
        rounds.flat_map(|((position, task), repeat)| {
            let arms = self.arms.iter().cycle().skip(position + repeat).take(self.arms.len());
            arms.map(move |arm| (task, repeat + 1, arm))
        })
    }
}
