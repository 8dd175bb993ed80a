//! The edits that wire an agent in or out. All are worked out, and can be shown, before any is made.

use std::collections::BTreeSet;
use std::fs;

use clap::ValueEnum;

use super::block::{Block, Instructions};
use super::entries::{Entries, MCP_FILE, SETTINGS_FILE};
use super::{Edit, Hook, Scout, claude_file, codebook, git_setup, scout};
use crate::base::{Error, Result, Warnings, folders, tokens};
use crate::map::index::Index;
use crate::source::repo::Repo;
use crate::tokens::usage::savings::{self, SavingKind};

const AGENTS_FILE: &str = "AGENTS.md";
const CODEX_OVERRIDE: &str = "AGENTS.override.md";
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
    pub git: bool,
}

impl Extras {
    /// Whether none is for an agent.
    fn is_empty(&self) -> bool {
        !self.terse && !self.guards && !self.codebook && self.scout.is_none() && self.hooks.is_empty()
    }
}

pub struct Wiring<'a> {
    repo: &'a Repo,
    edits: Vec<Edit>,
    /// `None` if no block will be left.
    block: Option<Block>,
    found: BTreeSet<String>,
    /// The instruction file that holds the record, and those of Claude Code.
    agents: Edit,
    claude: Vec<Edit>,
    warnings: &'a Warnings,
}

impl<'a> Wiring<'a> {
    /// Sets up git alone, or undoes that.
    fn for_git(index: &'a Index, is_wanted: bool, warnings: &'a Warnings) -> Result<Self> {
        let mut edits = git_setup::edits(index.repo(), is_wanted)?;
        edits.retain(Edit::is_change);
        let (repo, found) = (index.repo(), FOLDERS.map(str::to_owned).into());
        Ok(Self { repo, edits, block: None, found, agents: Edit::none(), claude: Vec::new(), warnings })
    }

    /// The block, the MCP entry and `extras`. Extras that were added before stay.
    pub fn add(index: &'a Index, extras: &Extras, warnings: &'a Warnings) -> Result<Self> {
        if extras.git && extras.is_empty() {
            return Self::for_git(index, true, warnings);
        }
        let mut plan = Self::start(index.repo(), warnings)?;
        if extras.git {
            plan.edits.extend(git_setup::edits(plan.repo, true)?);
        }
        let has_block = |file: &Edit| Instructions::of(file).is_ok_and(|it| it.block().is_some());
        let first_time = plan.block.is_none() && !plan.claude.iter().any(has_block);
        let block = plan.block.get_or_insert_default();
        block.terse |= extras.terse;
        block.guards |= extras.guards;
        if extras.codebook && block.codebook.is_none() {
            block.codebook = codebook::choose(index, &*index.snapshot(warnings)?, warnings);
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
            first_time && fs::read_dir(plan.repo.root().join(folder)).is_ok_and(|mut it| it.next().is_none())
        };
        plan.found.extend(FOLDERS.into_iter().filter(is_empty).map(str::to_owned));
        if plan.repo.root().join(CODEX_OVERRIDE).is_file() {
            warnings.add(format!(
                "Codex reads {CODEX_OVERRIDE} in place of {AGENTS_FILE}; copy the advice there"
            ));
        }
        plan.finish()
    }

    /// Only `extras`, or everything if none is named.
    pub fn remove(index: &'a Index, extras: &Extras, warnings: &'a Warnings) -> Result<Self> {
        if extras.git && extras.is_empty() {
            return Self::for_git(index, false, warnings);
        }
        let mut plan = Self::start(index.repo(), warnings)?;
        if extras.git {
            plan.edits.extend(git_setup::edits(plan.repo, false)?);
        }
        let everything = extras.is_empty();
        plan.block = plan.block.filter(|_| !everything).map(|block| Block {
            terse: block.terse && !extras.terse,
            guards: block.guards && !extras.guards,
            codebook: block.codebook.filter(|_| !extras.codebook),
            ..block
        });
        if everything && plan.may_hold_warlock(MCP_FILE) {
            plan.edit_entries(MCP_FILE, |entries| {
                entries.remove_server(warnings);
                Ok(())
            })?;
        }
        let hooks = if everything { Hook::value_variants() } else { &extras.hooks };
        if !hooks.is_empty() && plan.may_hold_warlock(SETTINGS_FILE) {
            plan.edit_entries(SETTINGS_FILE, |entries| {
                hooks.iter().for_each(|hook| entries.remove_hook(*hook, warnings));
                Ok(())
            })?;
        }
        if (everything || extras.scout.is_some()) && plan.may_hold_warlock(scout::PATH) {
            plan.edit_scout(None)?;
        }
        plan.finish()
    }

    fn start(repo: &'a Repo, warnings: &'a Warnings) -> Result<Self> {
        warnings.add_all(repo.caveats());
        if folders::home().is_ok_and(|home| home.canonicalize().is_ok_and(|home| home == repo.root())) {
            return Err(Error::path(
                "this is your home folder, whose agent settings are global; run init in a project",
            ));
        }
        let agents = Edit::open(repo, AGENTS_FILE)?;
        let block = Instructions::of(&agents)?.block().cloned();
        let found = block.as_ref().map(|block| block.found.clone()).unwrap_or_default();
        Ok(Self {
            repo,
            edits: Vec::new(),
            block,
            found,
            agents,
            claude: claude_file::open_all(repo, warnings)?,
            warnings,
        })
    }

    /// A file that is broken or out of reach, but was never wired, must not stand in the way of removal.
    fn may_hold_warlock(&self, name: &str) -> bool {
        match Edit::open(self.repo, name) {
            Ok(edit) => {
                edit.before.is_some_and(|content| memchr::memmem::find(&content, b"warlock").is_some())
            }
            Err(cause) => {
                self.warnings.add(format!("skipped: {cause}"));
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
            self.warnings.add(format!("{} has been edited, so it stays as it is", scout::PATH));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Self> {
        let block = self.block.clone().map(|block| Block { found: self.found.clone(), ..block });
        let for_claude = match &block {
            Some(block) => claude_file::place(self.repo, &self.claude, &self.agents.path, block)?,
            None => None,
        };
        for file in self.claude.iter().filter(|file| file.path != self.agents.path) {
            let block =
                for_claude.as_ref().filter(|(holder, _)| *holder == file.path).map(|(_, block)| block);
            self.edits.insert(0, with_block(file, block, self.warnings)?);
        }
        self.agents = with_block(&self.agents, block.as_ref(), self.warnings)?;
        // The block records how to undo the rest, so it is the first to come and the last to go.
        self.edits.insert(if self.block.is_some() { 0 } else { self.edits.len() }, self.agents.clone());
        self.edits.retain(Edit::is_change);
        Ok(self)
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// What the block will add to every conversation, as an estimate.
    pub fn block_tokens(&self) -> Option<usize> {
        block_tokens(&self.agents)
    }

    pub fn apply(&self) -> Result<()> {
        self.edits.iter().try_for_each(|edit| edit.check(self.repo))?;
        self.edits.iter().try_for_each(|edit| edit.apply(self.repo))?;
        let emptied = |folder: &&str| {
            let deletes_inside =
                |edit: &Edit| edit.after.is_none() && edit.path.as_str().starts_with(&format!("{folder}/"));
            !self.found.contains(*folder) && (self.block.is_none() || self.edits.iter().any(deletes_inside))
        };
        // This fails for a folder that holds anything.
        FOLDERS
            .into_iter()
            .filter(emptied)
            .for_each(|folder| _ = fs::remove_dir(self.repo.root().join(folder)));
        if self.agents.is_change() {
            debit_block(self.repo, self.warnings);
        }
        Ok(())
    }
}

/// The edit that gives `file` this block, or none.
fn with_block(file: &Edit, block: Option<&Block>, warnings: &Warnings) -> Result<Edit> {
    let instructions = Instructions::of(file)?;
    if instructions.is_edited() {
        let outcome = match block {
            Some(_) => "its text stays as it is; to have it written anew, move your text out and empty it",
            None => "any lines in it that are not warlock's stay",
        };
        warnings.add(format!("the block in {} has been edited, so {outcome}", file.path));
    }
    let after =
        block.map_or_else(|| instructions.without_block(), |block| Some(instructions.with_block(block)));
    Ok(Edit { after, ..file.clone() })
}

fn block_tokens(file: &Edit) -> Option<usize> {
    Instructions::parse(&file.path, file.after.as_deref()).ok()?.block_text().map(tokens::estimate)
}

/// Counts the block, if there is one, as read once more.
pub fn debit_block(repo: &Repo, warnings: &Warnings) {
    if let Some(tokens) = Edit::open(repo, AGENTS_FILE).ok().as_ref().and_then(block_tokens) {
        savings::record(repo.root(), SavingKind::Injected, AGENTS_FILE, tokens, warnings);
    }
}
