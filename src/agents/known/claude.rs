//! Claude Code. Several other agents took over the form of its hooks' replies.

use serde_json::{Value, json};

use crate::agents::block;
use crate::agents::hook::{self, Hook};
use crate::agents::profile::{
    AGENTS_FILE, AgentProfile, HOOK_SECONDS, HookSetup, Reads, ServerSetup, SettingsFile, SettingsFormat,
    Trigger,
};
use crate::base::{Result, Warnings};
use crate::source::repo::Repo;
use crate::tokens::lint::Agent;

const FILES: [&str; 2] = ["CLAUDE.md", ".claude/CLAUDE.md"];
const PERSONAL_FILE: &str = "CLAUDE.local.md";
const AFTER_TOOL: &str = "PostToolUse";
/// A result with one of these is partial, or is not text.
const UNSHRINKABLE: [&str; 4] = ["backgroundTaskId", "interrupted", "isImage", "persistedOutputPath"];

pub static PROFILE: AgentProfile = AgentProfile {
    name: "claude",
    label: "Claude Code",
    approval: None,
    signs: &[".claude/", FILES[0]],
    folders: &[".claude/agents", ".claude"],
    reads,
    server: ServerSetup {
        files: &[SettingsFile::new(".mcp.json", SettingsFormat::Json)],
        key: "mcpServers",
        // Otherwise it holds the tools back until the model searches for them, which it seldom does.
        entry: || json!({"command": "warlock", "args": ["mcp"], "alwaysLoad": true}),
    },
    hooks: Some(HookSetup {
        file: SettingsFile::new(".claude/settings.json", SettingsFormat::Json),
        triggers: &[
            Trigger { hook: Hook::Shrink, event: AFTER_TOOL, matcher: Some("Bash") },
            // A resumed conversation still holds the handoff that it began with.
            Trigger { hook: Hook::Handoff, event: "SessionStart", matcher: Some("startup|clear|compact") },
            Trigger { hook: Hook::Refresh, event: "Stop", matcher: None },
        ],
        command: |hook| hook::guarded(&hook.call()),
        entry: |trigger, command| trigger.group(command, HOOK_SECONDS),
        context,
        message: Some(message),
        is_sender: None,
    }),
};

/// It loads every AGENTS.md until it finds a CLAUDE.md. A new CLAUDE.md can import the one at the root, which
/// older versions need, but would switch off all the others.
fn reads(repo: &Repo) -> Result<Reads> {
    let import_depth = Agent::Claude.import_depth();
    let has_own_file = FILES.iter().any(|name| block::own_text(repo, name).is_some());
    if has_own_file || !loads_other_agents_files(repo)? {
        return Ok(Reads { new_file: Some(FILES[0]), import_depth, ..Reads::files(&FILES) });
    }
    let is_overruled = repo.root().join(PERSONAL_FILE).is_file() || lies_above(repo, FILES[0]);
    let caveat = is_overruled.then_some(
        "a CLAUDE.local.md, or a CLAUDE.md above the repository, keeps Claude Code from loading AGENTS.md; \
         import it there",
    );
    Ok(Reads { caveat, import_depth, ..Reads::files(&[AGENTS_FILE, FILES[0], FILES[1]]) })
}

fn loads_other_agents_files(repo: &Repo) -> Result<bool> {
    // What lies above the repository differs between machines, so it is no reason to delete a CLAUDE.md.
    let has_claude_file = repo.root().join(FILES[0]).exists() || lies_above(repo, FILES[0]);
    let loads_one_above = lies_above(repo, AGENTS_FILE) && !has_claude_file;
    if loads_one_above || repo.root().join(".claude").join(AGENTS_FILE).is_file() {
        return Ok(true);
    }
    let mut paths = repo.list(&Warnings::default())?.files.into_iter().map(|listed| listed.path);
    Ok(paths.any(|path| {
        path.name() == AGENTS_FILE && !path.directory().is_empty() && path.under(repo.root()).is_file()
    }))
}

fn lies_above(repo: &Repo, name: &str) -> bool {
    repo.root().ancestors().skip(1).any(|folder| folder.join(name).is_file())
}

pub fn context(text: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}})
}

pub fn message(text: &str) -> Value {
    json!({"systemMessage": text})
}

/// The shell command whose whole output is in `event`.
pub fn finished_command(event: &Value) -> Option<&str> {
    let is_set = |key: &&str| !matches!(event["tool_response"][key], Value::Null | Value::Bool(false));
    let is_whole = event["tool_name"] == "Bash" && !UNSHRINKABLE.iter().any(is_set);
    is_whole.then(|| event["tool_input"]["command"].as_str().unwrap_or_default())
}

/// The reply that replaces whichever streams `shorten` shortens. A replacement of another shape is ignored, so
/// every other member is passed back as it came.
pub fn shortened(event: &Value, shorten: impl Fn(&str) -> Result<Option<String>>) -> Result<Option<Value>> {
    let response = &event["tool_response"];
    let mut result = response.clone();
    for stream in ["stdout", "stderr"] {
        if let Some(output) = response[stream].as_str()
            && let Some(short) = shorten(output)?
        {
            result[stream] = short.into();
        }
    }
    let reply = json!({"hookSpecificOutput": {"hookEventName": AFTER_TOOL, "updatedToolOutput": result}});
    Ok((result != *response).then_some(reply))
}
