//! VS Code, with its own agent or Copilot's. It has no shrink hook: its own agent cannot replace a result.

use serde_json::{Value, json};

use super::claude;
use crate::agents::hook::{self, Hook};
use crate::agents::profile::{
    AGENTS_FILE, AgentProfile, HOOK_SECONDS, HookSetup, Reads, ServerSetup, SettingsFile, SettingsFormat,
    Trigger,
};

const FILE: &str = ".github/copilot-instructions.md";

pub static PROFILE: AgentProfile = AgentProfile {
    name: "vscode",
    label: "VS Code",
    approval: None,
    signs: &[".vscode/", FILE, ".github/instructions/"],
    folders: &[".vscode", ".github/hooks", ".github"],
    reads: |_| Ok(Reads::files(&[AGENTS_FILE, FILE, "CLAUDE.md"])),
    server: ServerSetup {
        files: &[SettingsFile::new(".vscode/mcp.json", SettingsFormat::Jsonc)],
        key: "servers",
        entry: || json!({"type": "stdio", "command": "warlock", "args": ["mcp"]}),
    },
    hooks: Some(HookSetup {
        file: SettingsFile {
            name: ".github/hooks/warlock.json",
            syntax: SettingsFormat::Jsonc,
            blank: "{\n  \"version\": 1\n}\n",
        },
        triggers: &[
            Trigger { hook: Hook::Handoff, event: "SessionStart", matcher: None },
            Trigger { hook: Hook::Refresh, event: "Stop", matcher: None },
        ],
        command: |hook| hook::guarded(&format!("{} --agent vscode", hook.call())),
        entry: |_, command| json!({"type": "command", "command": command, "timeout": HOOK_SECONDS}),
        context,
        message: Some(claude::message),
        is_sender: Some(|event| event["source"] == "new"),
    }),
};

/// Its own agent reads the member where Claude Code does, and Copilot's reads it at the top.
fn context(text: &str) -> Value {
    let mut reply = claude::context(text);
    reply["additionalContext"] = text.into();
    reply
}
