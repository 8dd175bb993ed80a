//! One arm's go at one task: set up, run, measure, check.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;

use super::workspace::{Template, WorkCopy};
use super::{Arm, Trial, TrialTask, measure};
use crate::base::config::Config;
use crate::base::{Error, ProcessGroup, Result, System, Warnings, secrets, text};
use crate::model::Spent;

/// File times come from a coarser clock than the system's.
const CLOCK_SLACK: Duration = Duration::from_secs(2);
/// Set by a git hook or an agent, these would turn the copy's commands on the user's repository.
const NAMES_THE_ORIGINAL: [&str; 12] = [
    "CLAUDE_PROJECT_DIR",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
    "OLDPWD",
];

#[derive(Clone, Debug, Serialize)]
pub struct Attempt {
    pub arm: String,
    pub task: usize,
    pub repeat: usize,
    /// The command ended in time, and the checker then exited 0.
    pub success: bool,
    pub timed_out: bool,
    /// The command's.
    pub exit_code: Option<i32>,
    pub seconds: f64,
    /// `None` where neither the output nor a log gave any counts.
    pub spent: Option<Spent>,
}

struct Runner<'a> {
    workspace: WorkCopy,
    task: &'a TrialTask,
    arm: &'a Arm,
    timeout: Duration,
    /// Each step's output goes to a file whose name starts like this.
    stem: PathBuf,
}

pub async fn make(
    trial: &Trial,
    template: &Template,
    config: &Config,
    task: &TrialTask,
    repeat: usize,
    arm: &Arm,
    warnings: &Warnings,
) -> Result<Attempt> {
    let workspace = template.instantiate(warnings)?;
    let stem = trial
        .output
        .as_deref()
        .unwrap_or(workspace.aside())
        .join(format!("{}-{repeat}-{}", task.number, arm.name));
    let runner = Runner { workspace, task, arm, timeout: trial.timeout, stem };
    if let Some(setup) = &trial.setup {
        let status = runner.run("setup", setup).await?;
        if !status.is_some_and(|status| status.success()) {
            return Err(runner.broken("setup", "--setup failed or timed out"));
        }
    }
    let (began, clock) = (SystemTime::now() - CLOCK_SLACK, Instant::now());
    let status = runner.run("command", &arm.command).await?;
    let seconds = clock.elapsed().as_secs_f64();
    let spent =
        measure::spent(&runner.file("command", "out"), &runner.workspace.tree, began, config, warnings)?;
    // A command that the shell cannot find would fail every task, and look like a result.
    let is_missing =
        |status: Option<ExitStatus>| status.is_some_and(|status| matches!(status.code(), Some(126 | 127)));
    if is_missing(status) && spent.is_none() {
        return Err(runner.broken("command", &format!("the command of arm {} cannot be run", arm.name)));
    }
    let checked = if status.is_some() { runner.run("check", &task.check).await? } else { None };
    // This does not end the trial, since the checker may be a program that the agent was to build.
    if is_missing(checked) {
        warnings.add_once("checker", runner.broken("check", "a checker cannot be run, so its attempt fails"));
    }
    Ok(Attempt {
        arm: arm.name.clone(),
        task: task.number,
        repeat,
        success: checked.is_some_and(|status| status.success()),
        timed_out: checked.is_none(),
        exit_code: status.and_then(|status| status.code()),
        seconds,
        spent,
    })
}

impl Runner<'_> {
    fn file(&self, step: &str, stream: &str) -> PathBuf {
        self.stem.with_extension(format!("{step}.{stream}"))
    }

    /// `None` is a timeout. Whatever the command left running is ended with it.
    async fn run(&self, step: &str, script: &str) -> Result<Option<ExitStatus>> {
        let create = |path: PathBuf| File::create(&path).map_err(|cause| Error::io("write", path, &cause));
        let [shell, script_flag] = System::HERE.shell();
        let mut command = tokio::process::Command::new(shell);
        command.args([script_flag, script]).current_dir(&self.workspace.start);
        command.stdin(self.task_as_input(&self.workspace.aside().join("task"))?);
        command.stdout(create(self.file(step, "out"))?).stderr(create(self.file(step, "err"))?);
        command.env("WARLOCK_TASK", &self.task.text).env("WARLOCK_TASK_NUMBER", self.task.number.to_string());
        command.env("WARLOCK_ARM", &self.arm.name).env("WARLOCK_OUTPUT", self.file("command", "out"));
        for name in NAMES_THE_ORIGINAL {
            command.env_remove(name);
        }
        let cannot_run = |cause| Error::io("run", shell, &cause);
        let (mut child, _group) = ProcessGroup::spawn(&mut command).map_err(cannot_run)?;
        tokio::time::timeout(self.timeout, child.wait()).await.ok().transpose().map_err(cannot_run)
    }

    fn task_as_input(&self, path: &Path) -> Result<File> {
        let written = fs::write(path, format!("{}\n", self.task.text));
        written.and_then(|()| File::open(path)).map_err(|cause| Error::io("write", path, &cause))
    }

    fn broken(&self, step: &str, problem: &str) -> Error {
        let errors = fs::read(self.file(step, "err")).unwrap_or_default();
        let errors = String::from_utf8_lossy(&errors);
        let last = errors.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it printed no error");
        Error::incomplete(format!(
            "{problem}: {}; try it by hand in a fresh clone",
            text::clip(&secrets::mask(last), 200)
        ))
    }
}
