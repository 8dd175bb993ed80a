//! OpenCode. It runs no hook commands, only plugins in JavaScript.

use serde_json::json;

use crate::agents::profile::{AGENTS_FILE, AgentProfile, Reads, ServerSetup, SettingsFile, SettingsFormat};

/// It adds this member to a file that lacks it.
const BLANK: &str = "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n";

pub static PROFILE: AgentProfile = AgentProfile {
    name: "opencode",
    label: "OpenCode",
    approval: None,
    signs: &[".opencode/", "opencode.json", "opencode.jsonc"],
    folders: &[],
    reads: |_| Ok(Reads { fallbacks: vec!["CLAUDE.md".to_owned()], ..Reads::files(&[AGENTS_FILE]) }),
    server: ServerSetup {
        files: &[
            SettingsFile { name: "opencode.json", syntax: SettingsFormat::Jsonc, blank: BLANK },
            SettingsFile { name: "opencode.jsonc", syntax: SettingsFormat::Jsonc, blank: BLANK },
        ],
        key: "mcp",
        entry: || json!({"type": "local", "command": ["warlock", "mcp"]}),
    },
    hooks: None,
};
