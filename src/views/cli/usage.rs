use std::path::PathBuf;

use jiff::civil::Date;

use super::output;
use super::table::Table;
use crate::base::config::Config;
use crate::base::system::canonical;
use crate::base::text::{self, grouped};
use crate::base::{Cancel, Error, Exit, Result};
use crate::model::dollars;
use crate::tokens::usage::savings::{Balance, Savings};
use crate::tokens::usage::{self, Bust, Tally, TallyRow, UsageQuery, UsageReport, UsageSource};

/// Show where a coding agent's tokens and money go
///
/// Reads the logs of Claude Code and Codex, and warlock's own ledgers. Costs are list prices, which a
/// subscription does not charge. Nothing is written or sent anywhere.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock usage --since 7d
  warlock usage --by conversation --project .
  warlock usage --logs ./saved-logs --json")]
pub struct Args {
    /// Read this folder or file in place of the agents' own logs; may be repeated
    #[arg(long, value_name = "DIR")]
    logs: Vec<PathBuf>,
    /// The tables to show; JSON holds them all
    #[arg(long, value_name = "GROUP", value_delimiter = ',', default_value = "day,model")]
    by: Vec<Group>,
    /// The first day to count: a date such as 2026-01-05, `today`, or `7d` for the last 7 days
    #[arg(long, value_name = "DAY", value_parser = day)]
    since: Option<Date>,
    /// The last day to count
    #[arg(long, value_name = "DAY", value_parser = day)]
    until: Option<Date>,
    /// Only conversations that began in or below this folder
    #[arg(long, value_name = "PATH")]
    project: Option<PathBuf>,
    /// Only this program's calls
    #[arg(long)]
    source: Option<UsageSource>,
    /// Rows in each table; 0 shows all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Group {
    Day,
    Conversation,
    Model,
    Project,
    Source,
}

fn day(typed: &str) -> Result<Date, &'static str> {
    let days = if typed == "today" {
        Some(1)
    } else {
        typed.strip_suffix('d').and_then(|days| days.parse::<i64>().ok())
    };
    let back = |days: i64| {
        jiff::ZonedDateTime::now().date().checked_sub(jiff::Span::new().try_days(days - 1).ok()?).ok()
    };
    let date = days.filter(|days| *days > 0).map_or_else(|| typed.parse().ok(), back);
    date.ok_or("use a date such as 2026-01-05, `today`, or a number of days such as 7d")
}

pub fn run(args: Args) -> Result<Exit> {
    if args.since.zip(args.until).is_some_and(|(since, until)| since > until) {
        return Err(Error::input("--since is after --until; swap them"));
    }
    // A project may be long deleted and still be in the logs.
    let locate = |path: &PathBuf| {
        canonical(path)
            .or_else(|_| std::path::absolute(path))
            .map_err(|cause| Error::io("find", path, &cause))
    };
    let query = UsageQuery {
        project: args.project.as_ref().map(locate).transpose()?,
        logs: args.logs.clone(),
        since: args.since,
        until: args.until,
        source: args.source,
        written_after: None,
    };
    let report = UsageReport::gather(&query, &Config::load()?, &Cancel::new(), &output::warnings())?;
    if args.json {
        return output::print_json(&report).map(|()| Exit::Done);
    }
    let top = if args.top == 0 { usize::MAX } else { args.top };
    let mut parts = if report.totals.spent.calls == 0 {
        vec![nothing_found(&report, &query)?]
    } else {
        args.by.iter().map(|group| accounts(&report, *group, top)).collect()
    };
    parts.extend([
        tools(&report, top),
        busts(&report.cache_busts, top),
        savings(&report.savings),
        notes(&report),
    ]);
    parts.retain(|part| !part.is_empty());
    output::print(parts.join("\n")).map(|()| Exit::Done)
}

fn nothing_found(report: &UsageReport, query: &UsageQuery) -> Result<String> {
    if report.reading.files > 0 || !query.logs.is_empty() {
        return Ok("No calls match.\n".to_owned());
    }
    let folders: Vec<String> =
        usage::default_folders()?.iter().map(|(_, folder)| folder.display().to_string()).collect();
    Ok(format!("No calls. There are no logs in {}; name a folder with --logs.\n", text::list(&folders)))
}

fn accounts(report: &UsageReport, group: Group, top: usize) -> String {
    let (noun, all): (_, &[TallyRow]) = match group {
        Group::Day => ("Day", &report.days),
        Group::Conversation => ("Conversation", &report.conversations),
        Group::Model => ("Model", &report.models),
        Group::Project => ("Project", &report.projects),
        Group::Source => ("Source", &report.sources),
    };
    let hidden = all.len().saturating_sub(top);
    let shown = all.iter().skip(if group == Group::Day { hidden } else { 0 }).take(top);
    let mut table = Table::new(&[
        noun,
        ">Calls",
        ">Input",
        ">Cache write",
        ">Cache read",
        ">Output",
        ">Cost",
        "Plan",
        "Project",
    ]);
    let cells = |name: &str, tally: &Tally| {
        let counts = [
            tally.spent.calls,
            tally.spent.usage.input,
            tally.spent.usage.cache_write,
            tally.spent.usage.cache_read,
            tally.spent.usage.output,
        ];
        [name.to_owned()].into_iter().chain(counts.map(grouped)).chain([tally.spent.cost_label()])
    };
    for row in shown {
        let shares: Vec<String> = row.plan_shares.iter().map(|share| share.label()).collect();
        table.add(
            cells(&row.name, &row.tally).chain([shares.join(", "), row.project.clone().unwrap_or_default()]),
        );
    }
    let total = if hidden > 0 { format!("All {}", grouped(all.len() as u64)) } else { "Total".to_owned() };
    table.add(cells(&total, &report.totals));
    table.to_string()
}

fn tools(report: &UsageReport, top: usize) -> String {
    let all: u64 = report.tools.iter().map(|tool| tool.estimated_tokens).sum();
    let mut table =
        Table::new(&["Tool", ">Results", ">Tokens (est.)", ">Share", ">Carried into later calls"]);
    for tool in report.tools.iter().take(top) {
        table.add([
            tool.name.clone(),
            grouped(tool.results),
            grouped(tool.estimated_tokens),
            percent(tool.estimated_tokens, all),
            grouped(tool.estimated_tokens_carried),
        ]);
    }
    if report.tools.is_empty() { String::new() } else { table.to_string() }
}

fn busts(busts: &[Bust], top: usize) -> String {
    let mut table =
        Table::new(&["Cache bust", "Conversation", ">Tokens", ">Extra cost", ">Idle", "Likely cause"]);
    for bust in busts.iter().take(top) {
        table.add([
            bust.local_time(),
            bust.conversation.clone(),
            grouped(bust.tokens),
            dollars(bust.cost),
            format!("{} min", bust.idle_seconds / 60),
            bust.likely_cause.label().to_owned(),
        ]);
    }
    let tokens = busts.iter().fold(0_u64, |sum, bust| sum.saturating_add(bust.tokens));
    let cost = busts.iter().filter_map(|bust| bust.cost).reduce(|a, b| a + b);
    table.add([
        format!("All {}", grouped(busts.len() as u64)),
        String::new(),
        grouped(tokens),
        dollars(cost),
    ]);
    if busts.is_empty() { String::new() } else { table.to_string() }
}

fn savings(savings: &Savings) -> String {
    let mut table =
        Table::new(&["Saved tokens (est.)", ">Removed", ">Expanded", ">Re-run", ">Injected", ">Net"]);
    let mut add = |name: &str, balance: &Balance| {
        let net =
            format!("{}{}", if balance.net < 0 { "-" } else { "" }, grouped(balance.net.unsigned_abs()));
        let counts = [balance.removed, balance.expanded, balance.rerun, balance.injected].map(grouped);
        table.add([name.to_owned()].into_iter().chain(counts).chain([net]));
    };
    savings.by_source.iter().for_each(|(source, balance)| add(source, balance));
    add("Total", &savings.total);
    if savings.by_source.is_empty() { String::new() } else { table.to_string() }
}

fn notes(report: &UsageReport) -> String {
    let Tally { estimated_thinking: thinking, spent } = report.totals;
    let unpriced: Vec<&String> =
        report.models.iter().filter(|row| row.tally.spent.unpriced_calls > 0).map(|row| &row.name).collect();
    let notes = [
        (
            thinking > 0,
            format!(
                "Thinking, estimated: {} tokens, {} of the output.",
                grouped(thinking),
                percent(thinking, spent.usage.output)
            ),
        ),
        (
            spent.estimated_calls > 0,
            format!(
                "Estimated, since the provider gave no counts: {}.",
                text::count(spent.estimated_calls as usize, "call")
            ),
        ),
        (
            spent.calls > spent.unpriced_calls,
            format!("Costs are at the list prices of {}.", report.prices_as_of),
        ),
        (
            !unpriced.is_empty(),
            format!(
                "Unpriced, and in no cost: {}. Add them under [prices] in the config.",
                text::list(&unpriced)
            ),
        ),
        (report.reading.files > 0, report.reading.summary()),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note + "\n").collect()
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}
