//! What each hook does when an agent calls it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::known::{AGENTS, claude};
use super::profile::HookSetup;
use super::{AgentProfile, Edit, Handoff, Hook, placement, refresh, settings};
use crate::base::system::canonical;
use crate::base::{Error, Result, Warnings};
use crate::map::index::Index;
use crate::source::repo::Repo;
use crate::tokens::shrink::{self, Invocation};

impl Hook {
    /// The reply to `event`, if there is anything to say. With no `agent`, the hook is one of Claude Code's.
    pub fn answer(
        self,
        agent: Option<&AgentProfile>,
        event: &Value,
        warnings: &Warnings,
    ) -> Result<Option<Value>> {
        let owner = agent.unwrap_or(&claude::PROFILE);
        let setup = owner.hooks.as_ref().filter(|setup| setup.triggers_of(self).next().is_some());
        let setup = setup.ok_or_else(|| {
            Error::input(format!("{} has no {} hook; take it out of its settings", owner.label, self.name()))
        })?;
        let current = Path::new(event["cwd"].as_str().filter(|folder| !folder.is_empty()).unwrap_or("."));
        if self == Self::Shrink {
            return shrunk_result(event, current, warnings);
        }
        let (index, _) = Index::open(&project(current))?;
        let borrower = sender(event).filter(|_| agent.is_none());
        // It has called, or will call, its own hook for the same event.
        if borrower.is_some_and(|borrower| {
            self.is_installed(index.repo(), borrower) && self.is_installed(index.repo(), setup)
        }) {
            return Ok(None);
        }
        let protocol = borrower.unwrap_or(setup);
        if self == Self::Handoff {
            placement::debit_block(index.repo(), warnings);
            let snapshot = index.snapshot(warnings)?;
            let handoff = Handoff::write(&index, &snapshot, Handoff::DEFAULT_BUDGET, warnings)?;
            return Ok(Some((protocol.context)(&handoff.text)));
        }
        let Some(why) = refresh::refresh(&index, warnings)? else { return Ok(None) };
        if protocol.message.is_none() {
            warnings.add(format!("left pages stale: {why}"));
        }
        Ok(protocol.message.map(|message| message(&format!("warlock left pages stale: {why}"))))
    }

    fn is_installed(self, repo: &Repo, setup: &HookSetup) -> bool {
        Edit::open(repo, setup.file.name).is_ok_and(|file| settings::has_hook(&file, setup, self))
    }
}

/// The other agent that has run one of Claude Code's hooks.
fn sender(event: &Value) -> Option<&'static HookSetup> {
    let mut setups = AGENTS.iter().filter_map(|agent| agent.hooks.as_ref());
    setups.find(|setup| setup.is_sender.is_some_and(|is_sender| is_sender(event)))
}

/// The agent's current directory follows every `cd`, even into another repository. The project's stays
/// where the conversation began, even when the work has moved to another work tree of that project.
fn project(current: &Path) -> PathBuf {
    let Some(project) = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|set| !set.is_empty()) else {
        return current.to_owned();
    };
    let git_folder = |folder: &Path| {
        let (repo, _) = Repo::discover(folder).ok()?;
        canonical(&repo.git()?.common_dir()).ok()
    };
    let is_same = git_folder(current).is_some_and(|folder| Some(folder) == git_folder(project.as_ref()));
    if is_same { current.to_owned() } else { project.into() }
}

fn shrunk_result(event: &Value, folder: &Path, warnings: &Warnings) -> Result<Option<Value>> {
    let Some(command) = claude::finished_command(event) else { return Ok(None) };
    let invocation = Invocation::of_script(command, folder);
    // Nobody asked for this output to be shrunk, and an agent edits files by what it read of them.
    if invocation.reads_files() {
        return Ok(None);
    }
    claude::shortened(event, |output| shrink::shorten(output, &invocation, warnings))
}
