//! A program that reads a prompt on stdin and prints its reply.

use std::process::{ExitStatus, Stdio};

use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::base::{ProcessGroup, system};
use crate::model::Settings;
use crate::model::fault::{Fault, Next, quote};
use crate::model::prompt::Prompt;
use crate::model::reply::{REPLY_LIMIT, Reply};

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    stderr: String,
}

impl Finished {
    pub fn fault(&self, program: &str) -> Fault {
        // The cause may stand above a closing hint, and some programs print it on stdout.
        let said = if self.stderr.trim().is_empty() { &self.stdout } else { &self.stderr };
        let lines: Vec<&str> = said.lines().filter(|line| !line.trim().is_empty()).collect();
        let last: Vec<String> =
            lines[lines.len().saturating_sub(3)..].iter().map(|line| quote(line)).collect();
        let last = if last.is_empty() { quote("") } else { last.join("; ") };
        let message = format!("{program} ended with {}: {last}", self.status);
        // A shell's codes for a program that is missing or cannot be run.
        if matches!(self.status.code(), Some(126 | 127)) {
            Fault::fatal(message)
        } else {
            Fault::maybe_billed(Next::FailCall, message)
        }
    }
}

pub async fn ask(settings: &Settings, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
    let folder = empty_folder()?;
    let mut command = command(settings, &folder);
    command.env("WARLOCK_REQUEST_MODEL", &prompt.tier.model);
    command.env("WARLOCK_REQUEST_SCHEMA", prompt.request.schema.to_string());
    command.envs(prompt.tier.effort.map(|effort| ("WARLOCK_REQUEST_EFFORT", effort.to_string())));
    let input = format!("{}\n\n{}\n", prompt.request.system, prompt.user_with_schema());
    let finished = run(command, &input, settings).await?;
    if !finished.status.success() {
        return Err(finished.fault(&settings.address()));
    }
    Ok(Reply { text: finished.stdout, ..Reply::default() })
}

/// An agent program that started inside a repository would obey its hooks and settings.
pub fn empty_folder() -> Result<TempDir, Fault> {
    tempfile::tempdir()
        .map_err(|cause| Fault::fatal(format!("cannot make a temporary folder: {cause}; check TMPDIR")))
}

pub fn command(settings: &Settings, folder: &TempDir) -> Command {
    let mut command = Command::new(system::executable(settings.address()));
    command.args(settings.program.iter().skip(1)).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub async fn run(mut command: Command, input: &str, settings: &Settings) -> Result<Finished, Fault> {
    let program = settings.address();
    let cannot_run = |cause| {
        Fault::fatal(format!(
            "cannot run {program}: {cause}; install it, or give --provider-command its full path"
        ))
    };
    let (mut child, group) = ProcessGroup::spawn(&mut command).map_err(cannot_run)?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async {
        if let Some(mut stdin) = stdin {
            // A program may answer without reading all of its input.
            _ = stdin.write_all(input.as_bytes()).await;
        }
        Ok(())
    };
    let work = async {
        let ((), stdout, stderr) = tokio::try_join!(feed, read_bounded(stdout), read_bounded(stderr))?;
        Ok(Finished { status: child.wait().await.map_err(cannot_run)?, stdout, stderr })
    };
    let timed_out = |_| Fault::timed_out(&program, settings.timeout);
    let finished = tokio::time::timeout(settings.timeout, work).await.map_err(timed_out)??;
    group.release();
    Ok(finished)
}

async fn read_bounded(pipe: Option<impl AsyncRead + Unpin>) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        let read = pipe.take(REPLY_LIMIT as u64 + 1).read_to_end(&mut bytes).await;
        read.map_err(|cause| {
            Fault::maybe_billed(Next::Retry, format!("cannot read the program's output: {cause}"))
        })?;
    }
    if bytes.len() > REPLY_LIMIT {
        return Err(Fault::oversize(REPLY_LIMIT));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
