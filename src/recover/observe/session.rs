//! The clock and the warnings of one capture.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::{Error, Result, text};
use crate::recover::limits::LIMITS;
use crate::recover::redact;
use crate::source::repo::Git;

pub struct Session {
    pub deadline: Instant,
    warnings: Mutex<BTreeSet<String>>,
}

impl Session {
    pub fn start() -> Self {
        Self { deadline: Instant::now() + Duration::from_secs(LIMITS.seconds), warnings: Mutex::default() }
    }

    pub fn warn(&self, warning: impl Display) {
        let warning = text::one_line(&redact::names(&warning.to_string()));
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning);
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Turns a failure into a warning, so that the rest of the dossier stands.
    pub fn attempt<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.warn(error)).ok()
    }

    /// Whether `work`, such as "comparing files", may go on.
    pub fn has_time_for(&self, work: &str) -> bool {
        let in_time = Instant::now() < self.deadline;
        if !in_time {
            self.warn(format!("Stopped {work} at the limit of {} s.", LIMITS.seconds));
        }
        in_time
    }

    /// Keeps the first `limit` items.
    pub fn limit<T>(&self, items: &mut Vec<T>, limit: usize, noun: &str) {
        if items.len() > limit {
            self.warn(format!("Read only {limit} of {}.", text::count(items.len(), noun)));
            items.truncate(limit);
        }
    }

    /// What git prints, as far as the last whole record if it prints too much.
    pub fn git(&self, git: &Git, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let timeout = self.deadline.saturating_duration_since(Instant::now()).max(Duration::from_secs(2));
        let mut output = git.call(args).cap(LIMITS.git_output_bytes).timeout(timeout).output()?;
        let verb = args[0].as_ref().display();
        if !output.success {
            return Err(Error::path(format!("`git {verb}` failed: {}", output.stderr)));
        }
        if output.truncated {
            let limit = text::size(LIMITS.git_output_bytes as u64);
            self.warn(format!(
                "Read only the first {limit} that `git {verb}` printed, so counts are too low."
            ));
            output
                .stdout
                .truncate(output.stdout.iter().rposition(|byte| matches!(byte, 0 | b'\n')).unwrap_or(0));
        }
        Ok(output.stdout)
    }

    /// No lines, with a warning, if git fails.
    pub fn git_lines(&self, git: &Git, args: &[&str]) -> Vec<String> {
        let output = self.attempt(self.git(git, args)).unwrap_or_default();
        String::from_utf8_lossy(&output).lines().map(str::to_owned).collect()
    }
}
