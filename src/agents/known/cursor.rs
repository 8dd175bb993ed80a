//! Cursor. It has no shrink hook: only the result of an MCP tool can be replaced there.

use serde_json::json;

use crate::agents::Hook;
use crate::agents::profile::{
    AGENTS_FILE, AgentProfile, HOOK_SECONDS, HookSetup, Reads, ServerSetup, SettingsFile, SettingsFormat,
    Trigger,
};

pub static PROFILE: AgentProfile = AgentProfile {
    name: "cursor",
    label: "Cursor",
    approval: None,
    signs: &[".cursor/", ".cursorrules"],
    folders: &[".cursor"],
    reads: |_| Ok(Reads::files(&[AGENTS_FILE, "CLAUDE.md"])),
    server: ServerSetup {
        files: &[SettingsFile::new(".cursor/mcp.json", SettingsFormat::Jsonc)],
        key: "mcpServers",
        // It does not promise to start a server in the project.
        entry: || json!({"type": "stdio", "command": "warlock", "args": ["mcp", "${workspaceFolder}"]}),
    },
    hooks: Some(HookSetup {
        file: SettingsFile {
            name: ".cursor/hooks.json",
            syntax: SettingsFormat::Jsonc,
            blank: "{\n  \"version\": 1\n}\n",
        },
        triggers: &[
            Trigger { hook: Hook::Handoff, event: "sessionStart", matcher: None },
            Trigger { hook: Hook::Refresh, event: "stop", matcher: None },
        ],
        // It needs no guard, since a hook that fails holds nothing up.
        command: |hook| format!("{} --agent cursor", hook.call()),
        entry: |_, command| json!({"command": command, "timeout": HOOK_SECONDS}),
        context: |text| json!({"additional_context": text}),
        // The only reply that `stop` takes would start another turn.
        message: None,
        is_sender: Some(|event| event["cursor_version"].is_string()),
    }),
};
