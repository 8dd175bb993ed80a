//! Looks at the code before and after a command that may run tests, and stores how they ended.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::code::{self, Stamps};
use super::command::{self, RunsTests};
use super::record::{Ending, TestRun};
use crate::base::{RepoPath, Result, Warnings, text};
use crate::map::index::{Index, Snapshot, Stat};
use crate::recover::redact;
use crate::recover::roles::is_manifest;
use crate::recover::verdict::{self, TestOutcome};
use crate::source::outline;
use crate::tokens::shrink::{Finished, Invocation};

const LONGEST_COMMAND: usize = 200;
const MOST_NAMED: usize = 1000;
/// What `timeout` exits with, and a shell whose command was interrupted, killed or terminated.
const STOPPED: [i32; 4] = [124, 130, 137, 143];

pub struct TestWatch<'a> {
    invocation: &'a Invocation,
    index: Index,
    folder: RepoPath,
    stamps: Stamps,
    stats: Vec<Option<Stat>>,
}

impl<'a> TestWatch<'a> {
    /// None, at no cost, for a command that runs no tests. Without git, nothing bounds the files to look at.
    pub fn begin(invocation: &'a Invocation, warnings: &Warnings) -> Option<Self> {
        if command::runs_tests(invocation) == RunsTests::No {
            return None;
        }
        let (index, folder) = Index::open(invocation.folder()).ok()?;
        let root = index.repo().root();
        if index.repo().git().is_none() || !command::stays_within(invocation, root) {
            return None;
        }
        let stamps = index.snapshot(&Warnings::default()).and_then(|now| code::stamps(&index, &now));
        let warn = |cause: &_| warnings.add(format!("a test run will not be remembered: {cause}"));
        let stamps = stamps.inspect_err(warn).ok()?;
        Some(Self { stats: code::stats(root, &stamps), invocation, folder, stamps, index })
    }

    pub fn end(self, finished: &Finished, warnings: &Warnings) {
        if let Err(cause) = self.remember(finished) {
            warnings.add(format!("this test run is not remembered: {cause}"));
        }
    }

    fn remember(&self, finished: &Finished) -> Result<()> {
        let output = verdict::plain(&String::from_utf8_lossy(&finished.tail));
        let lines: Vec<&str> = output.lines().collect();
        let is_sure = command::runs_tests(self.invocation) == RunsTests::Yes;
        if !is_sure && !lines.iter().any(|line| verdict::is_a_runners(line)) {
            return Ok(());
        }
        let failed: BTreeSet<String> = lines.iter().filter_map(|line| verdict::failed_test(line)).collect();
        let (ending, summary) = self.ending(finished, &lines, !failed.is_empty());
        let snapshot = self.index.snapshot(&Warnings::default())?;
        let code = code::stamps(&self.index, &snapshot)?;
        let mut run = TestRun {
            command: self.command(),
            ended_at: Timestamp::now(),
            exit_code: finished.status.code(),
            failed: failed.into_iter().take(MOST_NAMED).collect(),
            written_during: self.written(&snapshot, &code),
            ending,
            summary,
            code,
            earlier_failures: Vec::new(),
        };
        // Running the tests again is the remedy for a damaged record.
        if let Ok(Some(previous)) = TestRun::load(&self.index) {
            run.inherit_failures(previous);
        }
        run.save(&self.index)
    }

    /// A pass needs both the exit status and the output to say so.
    fn ending(&self, finished: &Finished, lines: &[&str], names_failures: bool) -> (Ending, Option<String>) {
        // The status of `pytest | tail` is not the tests'.
        let has_own_status = self.invocation.commands().count() == 1;
        let shows_all = finished.is_whole && !command::filters_output(self.invocation);
        let Some(status) = finished.status.code() else { return (Ending::Interrupted, None) };
        let was_stopped =
            STOPPED.contains(&status) || lines.iter().any(|line| verdict::tells_of_an_interruption(line));
        match verdict::verdict(lines).0 {
            TestOutcome::Failed(line) => {
                let may_be_a_log = status == 0 && has_own_status && !names_failures;
                (if may_be_a_log { Ending::Unclear } else { Ending::Failed }, Some(line))
            }
            TestOutcome::Passed(line) if status == 0 && (has_own_status || shows_all) => {
                (Ending::Passed, Some(line))
            }
            TestOutcome::Passed(_) | TestOutcome::Unclear => match (was_stopped, status) {
                (true, _) => (Ending::Interrupted, None),
                (false, 0) => (Ending::Unclear, None),
                (false, _) => (Ending::Failed, None),
            },
        }
    }

    fn command(&self) -> String {
        let mut command = self.invocation.typed().to_owned();
        if !self.folder.is_root() {
            command = format!("cd {} && {command}", shell_words::quote(self.folder.as_str()));
        }
        text::clip(&text::one_line(&redact::content(&command)), LONGEST_COMMAND).into_owned()
    }

    /// The files that were written since the run began, less the reports and the like that it made.
    fn written(&self, snapshot: &Snapshot, now: &Stamps) -> Vec<String> {
        let is_output = |path: &str| {
            let file = snapshot.file(&RepoPath::from_stored(path));
            !self.stamps.contains_key(path)
                && file
                    .is_some_and(|it| !it.tracked && !outline::is_source(&it.path) && !is_manifest(&it.path))
        };
        let mut written: BTreeSet<&str> =
            code::differences(&self.stamps, now).filter(|path| !is_output(path)).collect();
        let stats = code::stats(self.index.repo().root(), &self.stamps);
        for (path, (before, after)) in self.stamps.keys().zip(self.stats.iter().zip(&stats)) {
            written.extend((before != after).then_some(path.as_str()));
        }
        written.into_iter().map(str::to_owned).collect()
    }
}
