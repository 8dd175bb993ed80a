use std::path::PathBuf;

use super::output;
use super::table::Table;
use crate::base::config::Config;
use crate::base::text::{self, grouped};
use crate::base::{Error, Exit, Result};
use crate::map::index::Index;
use crate::model::{Client, Flags, Provider, Settings};
use crate::tokens::lint::{Agent, LintOptions, LintReport, Load};

/// Total the instruction files that a coding agent always loads
///
/// Follows their imports, and flags paths and names in them that the repository no longer has.
/// Exits 3 if any agent's total is over the budget.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock lint
  warlock lint services/api --agent claude,codex --budget 3000 --strict
  warlock lint --exact --model claude-sonnet-5")]
pub struct Args {
    /// The directory in which the agent is started
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Only these agents [default: all]
    #[arg(long, value_name = "AGENT", value_delimiter = ',')]
    agent: Vec<Agent>,
    /// The most tokens that one agent may load
    #[arg(long, value_name = "TOKENS", default_value_t = 5000)]
    budget: u64,
    /// Also exit 3 for a dead path, name or import
    #[arg(long)]
    strict: bool,
    /// Leave out your own files, in your home and above the repository
    #[arg(long)]
    repo_only: bool,
    /// Send Claude's files to Anthropic's token counter, which is free but needs a key
    #[arg(long)]
    exact: bool,
    /// The model whose tokenizer counts [default: the configured one]
    #[arg(long, requires = "exact")]
    model: Option<String>,
    /// Where Anthropic's API is
    #[arg(long, value_name = "URL", requires = "exact")]
    base_url: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let flags = Flags {
        provider: Some(Provider::Anthropic),
        model: args.model,
        base_url: args.base_url,
        ..Flags::default()
    };
    let warnings = output::warnings();
    let counter = if args.exact { Settings::resolve(&flags, &Config::load()?, &warnings)? } else { None };
    let (index, directory) = Index::open(&args.path)?;
    let mut report = LintReport::of(
        &index,
        &LintOptions { agents: args.agent, directory, budget: args.budget, personal: !args.repo_only },
        &warnings,
    )?;
    if let Some(settings) = counter {
        report.count_exactly(&Client::new(&settings, index.repo().root(), &warnings)?)?;
    }
    if args.json { output::print_json(&report) } else { output::print(render(&report)) }?;
    let over: Vec<&str> =
        report.agents.iter().filter(|load| load.over_budget).map(|load| load.agent.label()).collect();
    let failure = if !over.is_empty() {
        format!(
            "over the budget for {}; move what is seldom needed out of these files, or raise --budget",
            text::list(&over)
        )
    } else if args.strict && !report.findings.is_empty() {
        format!(
            "{} in the instruction files; correct or remove those lines",
            text::count(report.findings.len(), "finding")
        )
    } else {
        return Ok(Exit::Done);
    };
    Err(Error::new(Exit::CheckFailed, failure))
}

fn render(report: &LintReport) -> String {
    if report.agents.is_empty() {
        return "No agent loads an instruction file here.\n".to_owned();
    }
    let mut parts: Vec<String> = report.agents.iter().map(|load| files(load, report.budget)).collect();
    if !report.findings.is_empty() {
        let lines = report
            .findings
            .iter()
            .map(|finding| format!("{}:{}: {}\n", finding.path, finding.line, finding.message()));
        parts.push(lines.collect());
    }
    parts.join("\n")
}

fn files(load: &Load, budget: u64) -> String {
    let estimated = load.files.iter().any(|file| file.estimated);
    let mut table =
        Table::new(&[if estimated { ">Tokens (estimate)" } else { ">Tokens" }, load.agent.label()]);
    for file in &load.files {
        let origin = file
            .imported_by
            .as_ref()
            .map(|importer| format!(" (imported by {importer})"))
            .unwrap_or_default();
        table.add([grouped(file.tokens), format!("{}{origin}", file.path)]);
    }
    let verdict = if load.over_budget { "over" } else { "within" };
    table.add([grouped(load.tokens), format!("in all, {verdict} the budget of {}", grouped(budget))]);
    table.to_string()
}
