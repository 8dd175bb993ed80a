//! What each hook does when the agent calls it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Handoff;
use super::{Hook, plan, refresh};
use crate::base::{Result, Warnings};
use crate::map::index::Index;
use crate::source::repo::Repo;
use crate::tokens::shrink::{self, Invocation};

/// A result with one of these is partial, or is not text.
const UNSHRINKABLE: [&str; 4] = ["backgroundTaskId", "interrupted", "isImage", "persistedOutputPath"];

impl Hook {
    /// The reply to the agent's `event`, if there is anything to say.
    pub fn answer(self, event: &Value, warnings: &Warnings) -> Result<Option<Value>> {
        let current = Path::new(event["cwd"].as_str().unwrap_or("."));
        let reply = |key: &str, value: Value| json!({"hookSpecificOutput": {"hookEventName": self.event(), key: value}});
        let open = || Index::open(&project(current)).map(|(index, _)| index);
        Ok(match self {
            Self::Shrink => {
                shrunk_result(event, current, warnings)?.map(|result| reply("updatedToolOutput", result))
            }
            Self::Handoff => {
                let index = open()?;
                plan::debit_block(index.repo(), warnings);
                let snapshot = index.snapshot(warnings)?;
                let handoff = Handoff::write(&index, &snapshot, Handoff::DEFAULT_BUDGET, warnings)?;
                Some(reply("additionalContext", handoff.text.into()))
            }
            Self::Refresh => refresh::refresh(&open()?, warnings)?
                .map(|why| json!({"systemMessage": format!("warlock left pages stale: {why}")})),
        })
    }
}

/// The agent's current directory follows every `cd`, even into another repository. The project's stays
/// where the conversation began, even when the work has moved to another work tree of that project.
fn project(current: &Path) -> PathBuf {
    let Some(project) = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|set| !set.is_empty()) else {
        return current.to_owned();
    };
    let git_folder = |folder: &Path| {
        let (repo, _) = Repo::discover(folder).ok()?;
        repo.git()?.common_dir().canonicalize().ok()
    };
    let is_same = git_folder(current).is_some_and(|folder| Some(folder) == git_folder(project.as_ref()));
    if is_same { current.to_owned() } else { project.into() }
}

/// The agent ignores a replacement of another shape, so every other member is passed back as it came.
fn shrunk_result(event: &Value, folder: &Path, warnings: &Warnings) -> Result<Option<Value>> {
    let response = &event["tool_response"];
    let command = event["tool_input"]["command"].as_str().unwrap_or_default();
    let invocation = Invocation::of_script(command, folder);
    let is_set = |key: &&str| !matches!(response[key], Value::Null | Value::Bool(false));
    // Nobody asked for this output to be shrunk, and an agent edits files by what it read of them.
    if event["tool_name"] != "Bash" || UNSHRINKABLE.iter().any(is_set) || invocation.reads_files() {
        return Ok(None);
    }
    let mut result = response.clone();
    for stream in ["stdout", "stderr"] {
        if let Some(output) = response[stream].as_str()
            && let Some(shrunk) = shrink::shorten(output, &invocation, warnings)?
        {
            result[stream] = shrunk.into();
        }
    }
    Ok((result != *response).then_some(result))
}
