//! Gemini CLI. It has no shrink hook: a result that is replaced there reaches the model as an error.

use serde_json::json;

use super::claude;
use crate::agents::hook::{self, Hook};
use crate::agents::profile::{
    AgentProfile, HOOK_SECONDS, HookSetup, Reads, ServerSetup, SettingsFile, SettingsFormat, Trigger,
};
use crate::base::Result;
use crate::source::repo::Repo;
use crate::tokens::lint::Agent;

const FILE: &str = "GEMINI.md";
const SETTINGS: SettingsFile = SettingsFile::new(".gemini/settings.json", SettingsFormat::Jsonc);

pub static PROFILE: AgentProfile = AgentProfile {
    name: "gemini",
    label: "Gemini CLI",
    approval: None,
    signs: &[".gemini/", FILE],
    folders: &[".gemini"],
    reads,
    server: ServerSetup {
        files: &[SETTINGS],
        key: "mcpServers",
        entry: || json!({"command": "warlock", "args": ["mcp"]}),
    },
    hooks: Some(HookSetup {
        file: SETTINGS,
        triggers: &[
            // These matchers are not patterns.
            Trigger { hook: Hook::Handoff, event: "SessionStart", matcher: Some("startup") },
            Trigger { hook: Hook::Handoff, event: "SessionStart", matcher: Some("clear") },
            Trigger { hook: Hook::Refresh, event: "AfterAgent", matcher: None },
        ],
        // It would take a shell's "not found" for an order to redo the turn.
        command: |hook| hook::guarded(&format!("{} --agent gemini", hook.call())),
        entry: |trigger, command| trigger.group(command, HOOK_SECONDS * 1000),
        context: claude::context,
        message: Some(claude::message),
        is_sender: None,
    }),
};

/// A new file imports AGENTS.md, since to set `context.fileName` would replace each user's own list.
fn reads(repo: &Repo) -> Result<Reads> {
    let files = [vec![FILE.to_owned()], Agent::Gemini.names_set_in(repo.root())].concat();
    Ok(Reads { files, new_file: Some(FILE), import_depth: Agent::Gemini.import_depth(), ..Reads::default() })
}
