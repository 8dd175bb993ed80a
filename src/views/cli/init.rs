use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::styling::Style;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::{changes, output};
use crate::agents::{AGENTS, AgentProfile, Edit, Extras, Hook, Scout, Wired, Wiring};
use crate::base::{Exit, Result, text};
use crate::map::index::Index;

/// Wire coding agents in, inside this repository only
///
/// Gives each agent the MCP server, and a marked block of instructions that teaches it to use warlock. It shows
/// the change and asks first, keeps everything of yours, and can be repeated: the agents and extras that you
/// name are added to those already there.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock init
  warlock init --agent codex --agent cursor --hooks
  warlock init --terse --guards --scout
  warlock init --remove --agent cursor
  warlock init --remove --hooks=refresh
  warlock init --remove")]
pub struct Args {
    /// Any directory in the repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// An agent to wire; repeat it for more [default: claude, and any whose files are in the repository]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = agent_parser())]
    agent: Vec<&'static AgentProfile>,
    /// Undo the wiring, or only that of the agents or extras that are named
    #[arg(long)]
    remove: bool,
    /// Show the change and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Set up git alone: pages merge by union, fold up in reviews and stay out of ripgrep's results
    #[arg(long)]
    git: bool,
    /// Ask for terse replies, with code, errors and warnings in full
    #[arg(long, help_heading = "Extras")]
    terse: bool,
    /// Ask for edits in place of rewrites, and for claims that cite file and line
    #[arg(long, help_heading = "Extras")]
    guards: bool,
    /// Define aliases for long, frequent paths
    #[arg(long, help_heading = "Extras")]
    codebook: bool,
    /// Add a read-only subagent that searches on a cheap model
    #[arg(long, help_heading = "Extras")]
    scout: bool,
    /// The scout's model [default: haiku]
    #[arg(long, value_name = "MODEL", help_heading = "Extras")]
    scout_model: Option<String>,
    /// The scout's effort [default: low]
    #[arg(long, value_name = "LEVEL", value_parser = Scout::EFFORTS, help_heading = "Extras")]
    scout_effort: Option<String>,
    /// Add hooks: all that each agent supports, or those listed
    #[arg(long, value_name = "HOOK", num_args = 0.., value_delimiter = ',', require_equals = true, help_heading = "Extras")]
    hooks: Option<Vec<Hook>>,
}

pub fn agent_parser() -> impl TypedValueParser<Value = &'static AgentProfile> {
    let named = |name: String| AGENTS.iter().copied().find(|agent| agent.name == name).ok_or("it is unknown");
    PossibleValuesParser::new(AGENTS.iter().map(|agent| agent.name)).try_map(named)
}

impl Args {
    fn extras(&self) -> Extras {
        let scout = Scout { model: self.scout_model.clone(), effort: self.scout_effort.clone() };
        Extras {
            terse: self.terse,
            git: self.git,
            guards: self.guards,
            codebook: self.codebook,
            scout: (self.scout || scout.model.is_some() || scout.effort.is_some()).then_some(scout),
            hooks: match self.hooks.as_deref() {
                Some([]) => Hook::value_variants().to_vec(),
                listed => listed.unwrap_or_default().to_vec(),
            },
        }
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, _) = Index::open(&args.path)?;
    let warnings = output::warnings();
    let plan = if args.remove {
        Wiring::remove(&index, &args.agent, &args.extras(), &warnings)
    } else {
        Wiring::add(&index, &args.agent, &args.extras(), &warnings)
    }?;
    let files = text::count(plan.edits().len(), "file");
    let writes = !args.dry_run && !plan.edits().is_empty();
    if !args.json {
        output::print(preview(&plan))?;
    } else if writes && !args.yes && output::can_ask() {
        output::note(preview(&plan).trim_end());
    }
    if writes {
        if !args.yes && !output::confirm(&format!("Change {files} in {}?", index.repo().root().display()))? {
            output::note("Nothing was changed.");
            return Ok(Exit::Cancelled);
        }
        plan.apply()?;
    }
    if args.json {
        let edit = |edit: &Edit| json!({"path": edit.path, "action": edit.verb(), "diff": edit.diff()});
        let edits: Vec<_> = plan.edits().iter().map(edit).collect();
        let agent = |wired: &Wired| json!({"name": wired.agent.name, "instructions": wired.instructions, "hooks": wired.hooks});
        let agents: Vec<_> = plan.wired().iter().map(agent).collect();
        output::print_json(
            &json!({"edits": edits, "agents": agents, "block_tokens": plan.block_tokens(), "dry_run": args.dry_run}),
        )?;
    } else if writes {
        let approvals = plan.wired().iter().filter_map(|wired| wired.agent.approval).filter(|_| !args.remove);
        let approvals: String =
            approvals.map(|approval| format!("If you have not yet, {approval}.\n")).collect();
        output::print(format!("Changed {files}.\n{approvals}"))?;
    }
    Ok(Exit::Done)
}

fn preview(plan: &Wiring) -> String {
    if plan.edits().is_empty() {
        return "Nothing to change.\n".to_owned();
    }
    let cost = plan
        .block_tokens()
        .map(|tokens| format!("The block adds about {tokens} tokens to every conversation.\n"));
    plan.edits().iter().map(render).chain(plan.wired().iter().map(summary)).chain(cost).collect()
}

fn summary(wired: &Wired) -> String {
    let mut parts = vec!["the server".to_owned()];
    parts.extend(wired.instructions.then(|| "the block".to_owned()));
    if !wired.hooks.is_empty() {
        let names: Vec<&str> = wired.hooks.iter().map(|hook| hook.name()).collect();
        parts.push(format!("{} ({})", text::count(names.len(), "hook"), names.join(", ")));
    }
    format!("{} will have {}.\n", wired.agent.label, text::list(&parts))
}

fn render(edit: &Edit) -> String {
    let bold = Style::new().bold();
    format!(
        "{bold}{} {}{bold:#}\n{}\n",
        edit.verb(),
        edit.path,
        edit.diff().lines().map(changes::paint).collect::<String>()
    )
}
