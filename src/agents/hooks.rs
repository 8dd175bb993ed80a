//! Claude Code's hooks. None runs before a tool does, so none can approve, refuse or rewrite a command.

use std::path::Path;

use serde_json::{Value, json};

use super::plan;
use crate::base::{Cancel, Error, Result};
use crate::index::{Directory, Freshness, Index, Map, PageFile};
use crate::memory::Handoff;
use crate::pact;
use crate::shrink::{self, Invocation};

/// A result with one of these is partial, or is not text.
const UNSHRINKABLE: [&str; 4] = ["backgroundTaskId", "interrupted", "isImage", "persistedOutputPath"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Hook {
    /// Shrink the output of each shell command that succeeds
    Shrink,
    /// Give the handoff to each new conversation
    Handoff,
    /// Refresh stale pages with the built-in describer when the agent stops
    Refresh,
}

impl Hook {
    pub(super) fn event(self) -> &'static str {
        match self {
            Self::Shrink => "PostToolUse",
            Self::Handoff => "SessionStart",
            Self::Refresh => "Stop",
        }
    }

    /// The settings file is shared with teammates who may not have warlock.
    pub(super) fn command(self) -> String {
        let name = match self {
            Self::Shrink => "shrink",
            Self::Handoff => "handoff",
            Self::Refresh => "refresh",
        };
        format!("if command -v warlock >/dev/null 2>&1; then warlock hook {name}; fi")
    }

    pub(super) fn entry(self) -> Value {
        let handlers = json!([{"type": "command", "command": self.command(), "timeout": 60}]);
        match self {
            Self::Shrink => json!({"matcher": "Bash", "hooks": handlers}),
            // A resumed conversation still holds the handoff that it began with.
            Self::Handoff => json!({"matcher": "startup|clear|compact", "hooks": handlers}),
            Self::Refresh => json!({"hooks": handlers}),
        }
    }

    /// The reply to the agent's `event`, if anything is to change.
    pub fn answer(self, event: &Value) -> Result<Option<Value>> {
        let folder = Path::new(event["cwd"].as_str().unwrap_or("."));
        let reply = |key: &str, value: Value| json!({"hookSpecificOutput": {"hookEventName": self.event(), key: value}});
        match self {
            Self::Shrink => {
                Ok(shrunk_result(event, folder)?.map(|result| reply("updatedToolOutput", result)))
            }
            Self::Handoff => {
                let (index, _) = Index::open(folder)?;
                plan::debit_block(index.repo());
                Ok(Some(reply(
                    "additionalContext",
                    Handoff::write(&index, Handoff::DEFAULT_BUDGET)?.text.into(),
                )))
            }
            Self::Refresh => refresh(&Index::open(folder)?.0).map(|()| None),
        }
    }
}

/// The agent ignores a replacement of another shape, so every other member is passed back as it came.
fn shrunk_result(event: &Value, folder: &Path) -> Result<Option<Value>> {
    let response = &event["tool_response"];
    let invocation =
        Invocation::of_script(event["tool_input"]["command"].as_str().unwrap_or_default(), folder);
    let is_set = |key: &&str| !matches!(response[key], Value::Null | Value::Bool(false));
    // Nobody asked for this output to be shrunk, and an agent edits files by what it read of them.
    if event["tool_name"] != "Bash" || UNSHRINKABLE.iter().any(is_set) || invocation.reads_files() {
        return Ok(None);
    }
    let mut result = response.clone();
    for stream in ["stdout", "stderr"] {
        if let Some(output) = response[stream].as_str()
            && let Some(shrunk) = shrink::shorten(output, &invocation)?
        {
            result[stream] = shrunk.into();
        }
    }
    Ok((result != *response).then_some(result))
}

/// Mends what somebody pacted and nothing else. It never calls a model, so a hook cannot spend.
fn refresh(index: &Index) -> Result<()> {
    let map = Map::new(index.snapshot()?);
    let mut scopes = Vec::new();
    for (Directory { path, page, .. }, status) in map.snapshot().directories().iter().zip(map.directories()) {
        let covered = scopes.last().is_some_and(|scope| path.is_within(scope));
        if !covered && matches!(page, PageFile::Ours(_)) && status.state == Freshness::Stale {
            scopes.push(path.clone());
        }
    }
    for scope in scopes {
        let report = pact::Plan::new(index, pact::Options { scope, ..Default::default() })?
            .run(&Cancel::new(), &|_| {})?;
        if let Some(trouble) = report.failed.first() {
            return Err(Error::incomplete(format!(
                "cannot refresh {}: {}; run `warlock pact`",
                trouble.path, trouble.reason
            )));
        }
        report.stopped.map_or(Ok(()), Err)?;
    }
    Ok(())
}
