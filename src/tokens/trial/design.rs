//! What a trial is to run.

use std::path::PathBuf;
use std::time::Duration;

use super::tasks::TrialTask;
use crate::base::RepoPath;

#[derive(Clone, Debug)]
pub struct Arm {
    pub name: String,
    pub command: String,
}

pub struct Trial {
    /// The first is the baseline.
    pub arms: Vec<Arm>,
    pub tasks: Vec<TrialTask>,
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
