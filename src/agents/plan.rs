//! The edits that wire an agent in or out. All are worked out, and can be shown, before any is made.

use std::collections::BTreeSet;
use std::fs;

use clap::ValueEnum;

use super::block::{Block, Instructions};
use super::entries::{Entries, MCP_FILE, SETTINGS_FILE};
use super::{Edit, Hook, Scout, codebook, scout};
use crate::base::warnings::warn;
use crate::base::{Error, Result, folders, tokens};
use crate::index::Index;
use crate::repo::Repo;
use crate::usage::savings::{self, Kind};

const AGENTS_FILE: &str = "AGENTS.md";
const CLAUDE_FILE: &str = "CLAUDE.md";
/// The folders that wiring may make, innermost first.
const FOLDERS: [&str; 2] = [".claude/agents", ".claude"];

/// What is added only on request.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub terse: bool,
    pub guards: bool,
    pub codebook: bool,
    pub scout: Option<Scout>,
    pub hooks: Vec<Hook>,
}

impl Extras {
    fn is_empty(&self) -> bool {
        !self.terse && !self.guards && !self.codebook && self.scout.is_none() && self.hooks.is_empty()
    }
}

pub struct Plan<'a> {
    repo: &'a Repo,
    edits: Vec<Edit>,
    /// `None` if no block will be left.
    block: Option<Block>,
    found: BTreeSet<String>,
}

impl<'a> Plan<'a> {
    /// The block, the MCP entry and `extras`. Extras that were added before stay.
    pub fn add(index: &'a Index, extras: &Extras) -> Result<Self> {
        let mut plan = Self::start(index.repo())?;
        let first_time = plan.block.is_none();
        let block = plan.block.get_or_insert_default();
        block.terse |= extras.terse;
        block.guards |= extras.guards;
        if extras.codebook && block.codebook.is_none() {
            block.codebook = codebook::choose(index)?;
        }
        plan.edit_entries(MCP_FILE, |entries| entries.add_server(first_time))?;
        if !extras.hooks.is_empty() {
            plan.edit_entries(SETTINGS_FILE, |entries| {
                extras.hooks.iter().try_for_each(|hook| entries.add_hook(*hook))
            })?;
        }
        if let Some(scout) = &extras.scout {
            plan.edit_scout(Some(scout))?;
        }
        let is_empty = |folder: &&str| {
            fs::read_dir(plan.repo.root().join(folder)).is_ok_and(|mut it| it.next().is_none())
        };
        plan.found.extend(FOLDERS.into_iter().filter(is_empty).map(str::to_owned));
        plan.finish()
    }

    /// Only `extras`, or everything if none is named.
    pub fn remove(index: &'a Index, extras: &Extras) -> Result<Self> {
        let mut plan = Self::start(index.repo())?;
        let everything = extras.is_empty();
        plan.block = plan.block.filter(|_| !everything).map(|block| Block {
            terse: block.terse && !extras.terse,
            guards: block.guards && !extras.guards,
            codebook: block.codebook.filter(|_| !extras.codebook),
            ..block
        });
        if everything && plan.may_hold_warlock(MCP_FILE) {
            plan.edit_entries(MCP_FILE, |entries| {
                entries.remove_server();
                Ok(())
            })?;
        }
        let hooks = if everything { Hook::value_variants() } else { &extras.hooks };
        if !hooks.is_empty() && plan.may_hold_warlock(SETTINGS_FILE) {
            plan.edit_entries(SETTINGS_FILE, |entries| {
                hooks.iter().for_each(|hook| entries.remove_hook(*hook));
                Ok(())
            })?;
        }
        if (everything || extras.scout.is_some()) && plan.may_hold_warlock(scout::PATH) {
            plan.edit_scout(None)?;
        }
        plan.finish()
    }

    fn start(repo: &'a Repo) -> Result<Self> {
        if folders::home().is_ok_and(|home| home.canonicalize().is_ok_and(|home| home == repo.root())) {
            return Err(Error::path(
                "this is your home folder, whose agent settings are global; run init in a project",
            ));
        }
        let agents = Edit::open(repo, AGENTS_FILE)?;
        let block = Instructions::parse(&agents.path, agents.before.as_deref())?.block().cloned();
        let found = block.as_ref().map(|block| block.found.clone()).unwrap_or_default();
        Ok(Self { repo, edits: Vec::new(), block, found })
    }

    /// A file that is broken or out of reach, but was never wired, must not stand in the way of removal.
    fn may_hold_warlock(&self, name: &str) -> bool {
        match Edit::open(self.repo, name) {
            Ok(edit) => {
                edit.before.is_some_and(|content| memchr::memmem::find(&content, b"warlock").is_some())
            }
            Err(cause) => {
                warn(format!("skipped: {cause}"));
                false
            }
        }
    }

    fn edit_entries(
        &mut self,
        name: &'static str,
        change: impl FnOnce(&mut Entries) -> Result<()>,
    ) -> Result<()> {
        let mut entries = Entries::new(name, Edit::open(self.repo, name)?, &mut self.found)?;
        change(&mut entries)?;
        self.edits.push(entries.finish());
        Ok(())
    }

    fn edit_scout(&mut self, wanted: Option<&Scout>) -> Result<()> {
        let mut edit = Edit::open(self.repo, scout::PATH)?;
        if edit.before.as_deref().is_none_or(scout::is_untouched) {
            edit.after = wanted.map(|scout| scout.render(edit.before.as_deref())).transpose()?;
            self.edits.push(edit);
        } else {
            warn(format!("{} has been edited, so it stays as it is", scout::PATH));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Self> {
        let (mut agents, mut claude) =
            (Edit::open(self.repo, AGENTS_FILE)?, Edit::open(self.repo, CLAUDE_FILE)?);
        let in_agents = Instructions::parse(&agents.path, agents.before.as_deref())?;
        let in_claude = Instructions::parse(&claude.path, claude.before.as_deref())?;
        let for_agents = self.block.clone().map(|block| Block { found: self.found.clone(), ..block });
        // Claude Code reads AGENTS.md only where there is no CLAUDE.md, so a new one must import it. One that
        // exists gets the block itself, since an import would bring it the rest of AGENTS.md too.
        let for_claude = self.block.clone().filter(|_| !in_claude.imports_agents()).map(|block| {
            let import = claude.before.is_none() || in_claude.block().is_some_and(|block| block.import);
            if import {
                Block { import, ..Block::default() }
            } else {
                Block { found: BTreeSet::new(), ..block }
            }
        });
        let edited = |file: &Instructions, block: Option<Block>| {
            block.map_or_else(|| file.without_block(), |block| Some(file.with_block(&block)))
        };
        (agents.after, claude.after) = (edited(&in_agents, for_agents), edited(&in_claude, for_claude));
        if claude.path != agents.path {
            self.edits.insert(0, claude);
        }
        // The block records how to undo the rest, so it is the first to come and the last to go.
        self.edits.insert(if self.block.is_some() { 0 } else { self.edits.len() }, agents);
        self.edits.retain(Edit::is_change);
        Ok(self)
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// What the block will add to every conversation, as an estimate.
    pub fn block_tokens(&self) -> Option<usize> {
        self.block.as_ref().map(|block| tokens::estimate(&block.body()))
    }

    pub fn apply(&self) -> Result<()> {
        self.edits.iter().try_for_each(|edit| edit.check(self.repo))?;
        self.edits.iter().try_for_each(|edit| edit.apply(self.repo))?;
        let emptied = |folder: &&str| {
            let deletes_inside =
                |edit: &Edit| edit.after.is_none() && edit.path.as_str().starts_with(&format!("{folder}/"));
            !self.found.contains(*folder) && self.edits.iter().any(deletes_inside)
        };
        // This fails for a folder that holds anything.
        FOLDERS
            .into_iter()
            .filter(emptied)
            .for_each(|folder| _ = fs::remove_dir(self.repo.root().join(folder)));
        debit_block(self.repo);
        Ok(())
    }
}

/// Counts the block, if there is one, as read once more.
pub fn debit_block(repo: &Repo) {
    if let Some(tokens) = Plan::start(repo).ok().and_then(|plan| plan.block_tokens()) {
        savings::record(repo.root(), Kind::Injected, AGENTS_FILE, tokens);
    }
}
