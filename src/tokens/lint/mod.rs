//! What the instruction files cost a coding agent in every conversation, and what in them is dead.

mod agent;
mod claude;
mod codex;
mod finding;
mod gemini;
mod loaded;
mod loading;
mod markdown;
mod opencode;
mod references;
mod settings;
mod sources;

use clap::ValueEnum;
use serde::Serialize;

pub use agent::Agent;
pub use finding::Finding;
pub use loaded::Loaded;
pub use markdown::imports;

use self::sources::Start;
use crate::base::{RepoPath, Result, Warnings, folders, runtime};
use crate::map::index::Index;
use crate::model::Client;

pub struct LintOptions {
    /// Empty for all of them.
    pub agents: Vec<Agent>,
    /// Where the agent is started.
    pub directory: RepoPath,
    /// In tokens, for each agent.
    pub budget: u64,
    /// Whether files above the repository and in the user's home count.
    pub personal: bool,
}

#[derive(Serialize)]
pub struct LintReport {
    pub budget: u64,
    /// Only the agents that would load something.
    pub agents: Vec<Load>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Load {
    pub agent: Agent,
    pub tokens: u64,
    pub over_budget: bool,
    pub files: Vec<Loaded>,
}

impl LintReport {
    pub fn of(index: &Index, options: &LintOptions, warnings: &Warnings) -> Result<Self> {
        let (mut agents, mut findings) = (Vec::new(), Vec::new());
        let (root, personal) = (index.repo().root(), options.personal);
        let start = Start {
            root,
            directory: options.directory.under(root),
            home: folders::home()?,
            personal,
            warnings,
        };
        let is_wanted = |agent: &Agent| options.agents.is_empty() || options.agents.contains(agent);
        for agent in Agent::value_variants().iter().copied().filter(is_wanted) {
            let files = loading::load(agent, index.repo(), &start, &mut findings);
            if !files.is_empty() {
                agents.push(Load { agent, tokens: 0, over_budget: false, files });
            }
        }
        let files: Vec<&Loaded> = agents.iter().flat_map(|load| &load.files).collect();
        findings.extend(references::dead_in(&files, index, warnings)?);
        findings.sort();
        findings.dedup();
        let mut report = Self { budget: options.budget, agents, findings };
        report.add_up();
        Ok(report)
    }

    /// Replaces the estimates for Claude with Anthropic's counts, which sends it those files.
    pub fn count_exactly(&mut self, client: &Client) -> Result<()> {
        let loads = self.agents.iter_mut().filter(|load| load.agent == Agent::Claude);
        for file in loads.flat_map(|load| &mut load.files) {
            if let Some(text) = &file.text {
                // The API refuses a message of white space alone.
                file.tokens =
                    if text.trim().is_empty() { 0 } else { runtime::block_on(client.count_tokens(text))?? };
                file.estimated = false;
            }
        }
        self.add_up();
        Ok(())
    }

    fn add_up(&mut self) {
        for load in &mut self.agents {
            load.tokens = load.files.iter().map(|file| file.tokens).sum();
            load.over_budget = load.tokens > self.budget;
        }
    }
}
