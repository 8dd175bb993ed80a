//! The edits that wire agents in or out. All are worked out, and can be shown, before any is made.

use std::collections::BTreeSet;
use std::fs;

use clap::ValueEnum;

use super::block::Block;
use super::draft::Draft;
use super::known::{AGENTS, claude};
use super::placement::{self, Placement};
use super::{AgentProfile, Edit, Hook, Scout, codebook, git_setup, scout, settings};
use crate::base::system::canonical;
use crate::base::{Error, Result, Warnings, folders, text};
use crate::map::index::Index;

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

/// What one agent has once the plan is applied, besides the server.
pub struct Wired {
    pub agent: &'static AgentProfile,
    pub instructions: bool,
    pub hooks: Vec<Hook>,
}

pub struct Wiring<'a> {
    draft: Draft<'a>,
    wired: Vec<Wired>,
    /// The edit of the file that keeps the record. `None` if no block will be left.
    home: Option<Edit>,
    /// Those of the agents that go. They are removed if nothing is left in them.
    vacated_folders: Vec<&'static str>,
}

impl<'a> Wiring<'a> {
    /// Wires in the `named` agents, or else Claude Code and any whose files are here. What was added before stays.
    pub fn add(
        index: &'a Index,
        named: &[&'static AgentProfile],
        extras: &Extras,
        warnings: &'a Warnings,
    ) -> Result<Self> {
        let mut plan = Self::new(index, extras.git.then_some(true), warnings)?;
        if extras.git && extras.is_empty() && named.is_empty() {
            return Ok(plan);
        }
        let (mut placement, record) = plan.survey()?;
        let mut block = record.unwrap_or_default();
        block.terse |= extras.terse;
        block.guards |= extras.guards;
        if extras.codebook && block.codebook.is_none() {
            block.codebook = codebook::choose(index, &*index.snapshot(warnings)?, warnings);
        }
        let (repo, recorded) = (index.repo(), block.agents.clone());
        let asked = if named.is_empty() { &[&claude::PROFILE] } else { named };
        let is_asked = |agent: &AgentProfile| asked.iter().any(|other| other.name == agent.name);
        let is_used =
            |agent: &AgentProfile| is_asked(agent) || recorded.contains(agent.name) || agent.is_used_in(repo);
        placement.choose_home(&plan.draft, is_used)?;
        for agent in AGENTS.iter().copied() {
            let is_new = !recorded.contains(agent.name);
            let is_taken = is_asked(agent) || named.is_empty() && is_used(agent);
            if is_new && !is_taken {
                continue;
            }
            let mut draft = plan.draft.clone();
            let first_time = is_new && !placement.has_lost_record();
            let connected =
                if is_taken { connect(&mut draft, agent, first_time, &extras.hooks) } else { Ok(()) };
            match connected.and_then(|()| placement.reach(&draft, agent)) {
                Ok(instructions) => {
                    plan.draft = draft;
                    plan.note_wired(agent, instructions);
                    block.agents.insert(agent.name.to_owned());
                }
                // Nobody asked for this agent, so its files must not stand in the way of the others.
                Err(cause) if is_new && !is_asked(agent) => {
                    warnings.add(format!("{} is left out: {cause}", agent.label))
                }
                Err(cause) => return Err(cause),
            }
        }
        if let Some(scout) = &extras.scout {
            if !block.agents.contains(claude::PROFILE.name) {
                return Err(Error::input("the scout is a subagent of Claude Code; add --agent claude"));
            }
            plan.edit_scout(Some(scout))?;
        }
        named.iter().for_each(|agent| warn_of_missing_hooks(agent, &extras.hooks, warnings));
        plan.finish(&placement, Some(block))
    }

    /// Takes `extras`, or everything if none is named, from the `named` agents, or else from all.
    pub fn remove(
        index: &'a Index,
        named: &[&'static AgentProfile],
        extras: &Extras,
        warnings: &'a Warnings,
    ) -> Result<Self> {
        let mut plan = Self::new(index, extras.git.then_some(false), warnings)?;
        if extras.git && extras.is_empty() && named.is_empty() {
            return Ok(plan);
        }
        let (mut placement, record) = plan.survey()?;
        let mut agents = record.as_ref().map(|record| record.agents.clone()).unwrap_or_default();
        // An entry for an agent that `init` did not wire is the user's own.
        let was_wired = |agent: &&AgentProfile| {
            let is_default = record.is_none() && agent.name == claude::PROFILE.name;
            agents.contains(agent.name) || is_default || placement.has_lost_record()
        };
        let taken: Vec<_> = if named.is_empty() {
            AGENTS.iter().copied().filter(was_wired).collect()
        } else {
            named.to_vec()
        };
        let everything = extras.is_empty();
        let loses_claude = everything && taken.iter().any(|agent| agent.name == claude::PROFILE.name);
        if (loses_claude || extras.scout.is_some()) && plan.may_hold_warlock(scout::PATH) {
            plan.edit_scout(None)?;
        }
        for agent in &taken {
            plan.remove_hooks(agent, if everything { Hook::value_variants() } else { &extras.hooks })?;
            if everything {
                plan.disconnect(agent)?;
                agents.remove(agent.name);
            }
        }
        let is_over = agents.is_empty() || everything && named.is_empty();
        let Some(record) = record.filter(|_| !is_over) else { return plan.finish(&placement, None) };
        placement.choose_home(&plan.draft, |agent| {
            agents.contains(agent.name) || agent.is_used_in(index.repo())
        })?;
        for agent in AGENTS.iter().filter(|agent| agents.contains(agent.name)) {
            let instructions = placement.reach(&plan.draft, agent)?;
            plan.note_wired(agent, instructions);
        }
        let block = Block {
            terse: record.terse && !extras.terse,
            guards: record.guards && !extras.guards,
            codebook: record.codebook.filter(|_| !extras.codebook),
            agents,
            ..record
        };
        plan.finish(&placement, Some(block))
    }

    /// `git` says whether git's setup is wanted, if it is to change at all.
    fn new(index: &'a Index, git: Option<bool>, warnings: &'a Warnings) -> Result<Self> {
        let mut draft = Draft::new(index.repo(), warnings);
        if let Some(is_wanted) = git {
            draft.edits = git_setup::edits(index.repo(), is_wanted)?;
            draft.edits.retain(Edit::is_change);
        }
        Ok(Self { draft, wired: Vec::new(), home: None, vacated_folders: Vec::new() })
    }

    fn survey(&mut self) -> Result<(Placement, Option<Block>)> {
        let repo = self.draft.repo;
        self.draft.warnings.add_all(repo.caveats());
        if folders::home().is_ok_and(|home| canonical(&home).is_ok_and(|home| home == repo.root())) {
            return Err(Error::path(
                "this is your home folder, whose agent settings are global; run init in a project",
            ));
        }
        let placement = Placement::survey(&self.draft)?;
        let record = placement.record();
        self.draft.found = record.as_ref().map(|record| record.found.clone()).unwrap_or_default();
        Ok((placement, record))
    }

    fn note_wired(&mut self, agent: &'static AgentProfile, instructions: bool) {
        let mut hooks = Vec::new();
        if let Some(setup) = &agent.hooks
            && let Ok(file) = self.draft.open(setup.file.name)
        {
            hooks.extend(
                Hook::value_variants().iter().filter(|hook| settings::has_hook(&file, setup, **hook)),
            );
        }
        self.wired.push(Wired { agent, instructions, hooks });
    }

    fn may_hold_warlock(&self, name: &str) -> bool {
        if let Err(cause) = self.draft.open(name) {
            self.draft.warnings.add(format!("skipped: {cause}"));
        }
        self.draft.mentions(name, "warlock")
    }

    fn remove_hooks(&mut self, agent: &AgentProfile, hooks: &[Hook]) -> Result<()> {
        let is_wired = |name| !hooks.is_empty() && self.may_hold_warlock(name);
        let Some(setup) = agent.hooks.as_ref().filter(|setup| is_wired(setup.file.name)) else {
            return Ok(());
        };
        let warnings = self.draft.warnings;
        self.draft.edit_entries(setup.file, |entries| {
            hooks.iter().for_each(|hook| entries.remove_hook(setup, *hook, warnings));
            Ok(())
        })
    }

    /// Removes the server, and forgets what was found in the agent's files.
    fn disconnect(&mut self, agent: &AgentProfile) -> Result<()> {
        let warnings = self.draft.warnings;
        for file in agent.server.files {
            if self.may_hold_warlock(file.name) {
                self.draft.edit_entries(*file, |entries| {
                    entries.remove_server(&agent.server, warnings);
                    Ok(())
                })?;
            }
        }
        let found = &mut self.draft.found;
        self.vacated_folders.extend(agent.folders.iter().filter(|folder| !found.remove(**folder)));
        found.retain(|place| agent.settings_files().all(|file| !place.starts_with(file.name)));
        Ok(())
    }

    fn edit_scout(&mut self, wanted: Option<&Scout>) -> Result<()> {
        let mut edit = self.draft.open(scout::PATH)?;
        if edit.before.as_deref().is_none_or(scout::is_untouched) {
            edit.after = wanted.map(|scout| scout.render(edit.before.as_deref())).transpose()?;
            self.draft.put(edit);
        } else {
            self.draft.warnings.add(format!("{} has been edited, so it stays as it is", scout::PATH));
        }
        Ok(())
    }

    fn finish(mut self, placement: &Placement, block: Option<Block>) -> Result<Self> {
        let block = block.map(|block| Block { found: self.draft.found.clone(), ..block });
        let instructions = placement.edits(block.as_ref(), self.draft.warnings)?;
        self.home = instructions.first().filter(|_| block.is_some()).cloned();
        // The block records how to undo the rest, so it is the first to come and the last to go.
        if block.is_some() {
            self.draft.edits.splice(0..0, instructions);
        } else {
            self.draft.edits.extend(instructions.into_iter().rev());
        }
        self.draft.edits.retain(Edit::is_change);
        Ok(self)
    }

    pub fn edits(&self) -> &[Edit] {
        &self.draft.edits
    }

    pub fn wired(&self) -> &[Wired] {
        &self.wired
    }

    /// What the block will add to every conversation, as an estimate.
    pub fn block_tokens(&self) -> Option<usize> {
        self.home.as_ref().and_then(placement::block_tokens)
    }

    pub fn apply(&self) -> Result<()> {
        let repo = self.draft.repo;
        self.edits().iter().try_for_each(|edit| edit.check(repo))?;
        self.edits().iter().try_for_each(|edit| edit.apply(repo))?;
        // This fails for a folder that holds anything.
        self.emptied_folders().for_each(|folder| _ = fs::remove_dir(repo.root().join(folder)));
        if self.home.as_ref().is_some_and(Edit::is_change) {
            placement::debit_block(repo, self.draft.warnings);
        }
        Ok(())
    }

    /// Innermost first.
    fn emptied_folders(&self) -> impl Iterator<Item = &'static str> {
        let deleted = self.edits().iter().filter(|edit| edit.after.is_none());
        let above: BTreeSet<_> = deleted.flat_map(|edit| edit.path.ancestors()).collect();
        let lost_a_file = move |folder: &&str| above.iter().any(|other| other.as_str() == *folder);
        let staying = self.wired.iter().flat_map(|wired| wired.agent.folders).copied();
        let emptied = staying.filter(lost_a_file).filter(|folder| !self.draft.found.contains(*folder));
        self.vacated_folders.iter().copied().chain(emptied)
    }
}

/// Gives `agent` the server and `hooks`, and brings the hooks that it has up to date.
fn connect(draft: &mut Draft, agent: &AgentProfile, first_time: bool, hooks: &[Hook]) -> Result<()> {
    let root = draft.repo.root();
    let is_empty =
        |folder: &&&str| fs::read_dir(root.join(folder)).is_ok_and(|mut entries| entries.next().is_none());
    draft.found.extend(
        agent.folders.iter().filter(|_| first_time).filter(is_empty).map(|folder| (*folder).to_owned()),
    );

    let files = agent.server.files.iter();
    if let Some(file) =
        files.min_by_key(|file| (!draft.mentions(file.name, "\"warlock\""), !draft.is_present(file.name)))
    {
        draft.edit_entries(*file, |entries| entries.add_server(&agent.server, first_time))?;
    }

    let Some(setup) = &agent.hooks else { return Ok(()) };
    let is_wanted = setup.triggers.iter().any(|trigger| hooks.contains(&trigger.hook));
    let is_outdated = setup
        .triggers
        .iter()
        .any(|trigger| draft.mentions(setup.file.name, &trigger.hook.outdated_command()));
    if !is_wanted && !is_outdated {
        return Ok(());
    }
    draft.edit_entries(setup.file, |entries| {
        entries.upgrade_hooks(setup)?;
        hooks.iter().try_for_each(|hook| entries.add_hook(setup, *hook))
    })
}

fn warn_of_missing_hooks(agent: &AgentProfile, hooks: &[Hook], warnings: &Warnings) {
    let mut triggers = agent.hooks.iter().flat_map(|setup| setup.triggers);
    if !hooks.is_empty() && !triggers.any(|trigger| hooks.contains(&trigger.hook)) {
        let names: Vec<&str> = hooks.iter().map(|hook| hook.name()).collect();
        warnings.add(format!("{} has no hook for {}", agent.label, text::list(&names)));
    }
}
