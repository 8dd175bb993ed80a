//! What must be known of an agent to wire it in and to answer its hooks.

use serde_json::{Value, json};

use super::Hook;
use crate::base::Result;
use crate::source::repo::Repo;

/// The instruction file that most agents read.
pub const AGENTS_FILE: &str = "AGENTS.md";
/// How long a hook may take.
pub const HOOK_SECONDS: u64 = 60;

pub struct AgentProfile {
    /// As `--agent` takes it, and as the block's marker stores it.
    pub name: &'static str,
    pub label: &'static str,
    /// What its user has yet to do before the agent takes the wiring up.
    pub approval: Option<&'static str>,
    /// Any of these in a repository shows that the agent is used there. A folder ends in `/`.
    pub(super) signs: &'static [&'static str],
    /// Those that wiring it may make, innermost first.
    pub(super) folders: &'static [&'static str],
    pub(super) reads: fn(&Repo) -> Result<Reads>,
    pub(super) server: ServerSetup,
    pub(super) hooks: Option<HookSetup>,
}

/// The instruction files that an agent loads at the root of one repository. They need not exist.
#[derive(Default)]
pub struct Reads {
    pub files: Vec<String>,
    /// It loads the first of these that exists, but only while there is no AGENTS.md.
    pub fallbacks: Vec<String>,
    /// What to make if none of its files exists.
    pub new_file: Option<&'static str>,
    /// How many `@imports` deep it goes.
    pub import_depth: usize,
    pub caveat: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SettingsFormat {
    Json,
    /// With comments and trailing commas.
    Jsonc,
    Toml,
}

#[derive(Clone, Copy)]
pub struct SettingsFile {
    pub name: &'static str,
    pub syntax: SettingsFormat,
    /// What a new one holds before warlock's entries.
    pub blank: &'static str,
}

pub struct ServerSetup {
    /// The first that exists is taken, or else the first.
    pub files: &'static [SettingsFile],
    /// The member that holds the servers by their names.
    pub key: &'static str,
    pub entry: fn() -> Value,
}

pub struct HookSetup {
    pub file: SettingsFile,
    pub triggers: &'static [Trigger],
    /// The shell command for a hook.
    pub command: fn(Hook) -> String,
    /// The item for the list at `hooks.EVENT`, given the trigger and its command.
    pub entry: fn(&Trigger, &str) -> Value,
    /// The reply that adds text to a new conversation.
    pub context: fn(&str) -> Value,
    /// The reply that tells the user something when the agent stops. Without one, it goes to stderr.
    pub message: Option<fn(&str) -> Value>,
    /// For an agent that runs Claude Code's hooks as well: whether an event comes from it.
    pub is_sender: Option<fn(&Value) -> bool>,
}

/// When an agent runs a hook.
pub struct Trigger {
    pub hook: Hook,
    pub event: &'static str,
    pub matcher: Option<&'static str>,
}

impl AgentProfile {
    pub(super) fn is_used_in(&self, repo: &Repo) -> bool {
        self.signs.iter().any(|sign| repo.root().join(sign).exists())
    }

    pub(super) fn settings_files(&self) -> impl Iterator<Item = SettingsFile> {
        self.server.files.iter().copied().chain(self.hooks.as_ref().map(|hooks| hooks.file))
    }
}

impl Reads {
    pub fn files(names: &[&str]) -> Self {
        Self { files: names.iter().map(|name| (*name).to_owned()).collect(), ..Self::default() }
    }
}

impl SettingsFile {
    pub const fn new(name: &'static str, syntax: SettingsFormat) -> Self {
        Self { name, syntax, blank: if matches!(syntax, SettingsFormat::Toml) { "" } else { "{}\n" } }
    }
}

impl HookSetup {
    pub fn triggers_of(&self, hook: Hook) -> impl Iterator<Item = &Trigger> {
        self.triggers.iter().filter(move |trigger| trigger.hook == hook)
    }
}

impl Trigger {
    /// One handler under the matcher, which is how most agents list their hooks. Each has its own unit of time.
    pub fn group(&self, command: &str, timeout: u64) -> Value {
        let handlers = json!([{"type": "command", "command": command, "timeout": timeout}]);
        match self.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": handlers}),
            None => json!({"hooks": handlers}),
        }
    }
}
