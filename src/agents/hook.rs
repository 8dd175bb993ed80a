//! The hooks, and the commands that run them. None runs before a tool does, so none can approve, refuse or
//! rewrite a command.

use serde::Serialize;

/// Ends the script if warlock is not installed. To sh, all from `#>` on is a comment. To PowerShell, all from
/// `<#` to `#>` is.
const GUARD: &str = "echo `# <#` >/dev/null; command -v warlock >/dev/null || exit 0 \
    #> >$null; if (!(gcm warlock -ea 0)) { exit }";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Hook {
    /// Shrink the output of each shell command that succeeds
    Shrink,
    /// Give the handoff to each new conversation
    Handoff,
    /// Refresh stale pages with the built-in describer when the agent stops
    Refresh,
}

impl Hook {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shrink => "shrink",
            Self::Handoff => "handoff",
            Self::Refresh => "refresh",
        }
    }

    pub(super) fn call(self) -> String {
        format!("warlock hook {}", self.name())
    }

    /// What the first release wrote, which only sh can run.
    pub(super) fn outdated_command(self) -> String {
        format!("if command -v warlock >/dev/null 2>&1; then {}; fi", self.call())
    }

    /// Also true of a command that its owner has reworded.
    pub(super) fn is_run_by(self, command: &str) -> bool {
        command.replace(['"', '\''], "").contains(&self.call())
    }
}

/// For settings that are shared with teammates who may not have warlock.
pub(super) fn guarded(call: &str) -> String {
    format!("{GUARD}\n{call}")
}
