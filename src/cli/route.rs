use std::fmt::Write;
use std::io::{self, Read};
use std::path::PathBuf;

use clap::builder::styling::Style;
use serde::Serialize;

use super::output;
use crate::base::{Error, Exit, Result, text};
use crate::index::{Freshness, Index};
use crate::memory::{self, Note};
use crate::route::{Hit, Router};

/// No report is longer, and a runaway pipe must not fill the memory.
const STDIN_LIMIT: u64 = 16 << 20;

/// Find the files and symbols that a task most likely concerns
///
/// The task may be plain words, a bug report or a stack trace. It needs no pact, model or network, and
/// the answer reflects the files as they are now. Tests and docs rank below product code unless the task
/// asks for them.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock route the delay between retries grows too fast
  warlock route --top 3 --json -- '--max-count is ignored'
  cargo test 2>&1 | warlock route -")]
pub struct Args {
    /// The task; `-` reads it from stdin
    #[arg(required = true)]
    task: Vec<String>,
    /// How many files to list
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    /// Search only this directory [default: the whole repository]
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document<'a> {
    hits: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    hit: &'a Hit,
    notes: Vec<&'a Note>,
}

pub fn run(args: Args) -> Result<Exit> {
    let task = task_text(&args.task.join(" "))?;
    let (index, inside) = Index::open(args.path.as_deref().unwrap_or(".".as_ref()))?;
    let scope = args.path.map(|_| inside).unwrap_or_default();
    let snapshot = index.snapshot()?;
    let hits = Router::new(&index).route_within(&snapshot, &scope, &task, args.top as usize)?;
    let notes = memory::notes_on(&index, &snapshot, &hits.iter().map(|hit| &hit.path).collect::<Vec<_>>())?;
    let notes_on = |hit: &Hit| notes.iter().filter(|note| note.is_about(&hit.path)).collect();
    let rows: Vec<Row> = hits.iter().map(|hit| Row { hit, notes: notes_on(hit) }).collect();
    if args.json {
        output::print_json(&Document { hits: rows })?;
    } else if rows.is_empty() {
        output::note("no file holds a word of the task; try a name or a message that the code uses");
    } else {
        output::print(rows.iter().map(entry).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(Exit::Done)
}

/// The task as it was typed, or from stdin for `-`.
pub fn task_text(typed: &str) -> Result<String> {
    let mut task = typed.to_owned();
    if typed == "-" {
        let mut bytes = Vec::new();
        io::stdin()
            .take(STDIN_LIMIT)
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::io("read", "stdin", &cause))?;
        task = text::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes).into_owned());
    }
    if task.trim().is_empty() {
        return Err(Error::input("the task is empty; say in a few words what is to be done"));
    }
    Ok(task)
}

fn entry(Row { hit, notes }: &Row) -> String {
    let (bold, dim, colour) = (Style::new().bold(), Style::new().dimmed(), Style::new());
    let mut entry = format!("{bold}{}{bold:#}", hit.path);
    if hit.state != Freshness::Unpacted {
        _ = write!(entry, "  {colour}{}{colour:#}", hit.state.label());
    }
    _ = writeln!(entry, "\n  {}", hit.line);
    for symbol in &hit.symbols {
        let lines = format!("{}-{}", symbol.start, symbol.end);
        _ = writeln!(entry, "  {lines:>9}  {dim}{}{dim:#} {}", symbol.kind, symbol.name);
    }
    for note in notes {
        _ = writeln!(entry, "  note ({}): {}", note.state.label(), text::one_line(&note.text));
    }
    _ = writeln!(entry, "  {dim}{}{dim:#}", hit.why);
    entry
}
