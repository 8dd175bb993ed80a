//! One file for each agent that `init` can wire in.

pub mod claude;
mod codex;
mod cursor;
mod gemini;
mod opencode;
mod vscode;

use super::AgentProfile;

pub static AGENTS: &[&AgentProfile] = &[
    &claude::PROFILE,
    &codex::PROFILE,
    &cursor::PROFILE,
    &gemini::PROFILE,
    &opencode::PROFILE,
    &vscode::PROFILE,
];
