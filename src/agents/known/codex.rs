//! Codex. It has no shrink hook: the text that replaces a result there takes the exit code away with it.

use serde_json::json;

use super::claude;
use crate::agents::profile::{
    AGENTS_FILE, AgentProfile, HOOK_SECONDS, HookSetup, Reads, ServerSetup, SettingsFile, SettingsFormat,
    Trigger,
};
use crate::agents::{Hook, block};
use crate::base::Result;
use crate::source::repo::Repo;
use crate::tokens::lint::Agent;

const OVERRIDE: &str = "AGENTS.override.md";
/// It passes a server no other variables than a few of its choosing, and these say where notes and caches are.
const VARIABLES: [&str; 3] = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];

pub static PROFILE: AgentProfile = AgentProfile {
    name: "codex",
    label: "Codex",
    approval: Some("trust the project in Codex, and any hooks with /hooks"),
    signs: &[".codex/", OVERRIDE],
    folders: &[".codex"],
    reads,
    server: ServerSetup {
        files: &[SettingsFile::new(".codex/config.toml", SettingsFormat::Toml)],
        key: "mcp_servers",
        entry: || json!({"command": "warlock", "args": ["mcp"], "env_vars": VARIABLES}),
    },
    hooks: Some(HookSetup {
        file: SettingsFile::new(".codex/hooks.json", SettingsFormat::Json),
        triggers: &[
            Trigger { hook: Hook::Handoff, event: "SessionStart", matcher: Some("startup|clear|compact") },
            Trigger { hook: Hook::Refresh, event: "Stop", matcher: None },
        ],
        // It needs no guard, since each user approves each hook.
        command: |hook| format!("{} --agent codex", hook.call()),
        entry: |trigger, command| trigger.group(command, HOOK_SECONDS),
        context: claude::context,
        message: Some(claude::message),
        is_sender: None,
    }),
};

/// It takes one file from a folder.
fn reads(repo: &Repo) -> Result<Reads> {
    if block::own_text(repo, OVERRIDE).is_some_and(|text| !text.is_empty()) {
        return Ok(Reads::files(&[OVERRIDE]));
    }
    Ok(Reads { fallbacks: Agent::Codex.names_set_in(repo.root()), ..Reads::files(&[AGENTS_FILE, OVERRIDE]) })
}
