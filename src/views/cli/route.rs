use std::io::{self, Read};
use std::path::PathBuf;

use clap::builder::styling::Style;
use serde_json::json;

use super::{output, scope};
use crate::base::{Error, Exit, Result, text};
use crate::search::lookup;
use crate::search::route::Router;

/// No report is longer, and a runaway pipe must not fill the memory.
const STDIN_LIMIT: u64 = 16 << 20;

/// Find the files, symbols and lines that a task most likely concerns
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
    /// Search only this file or directory [default: the whole repository]
    #[arg(long)]
    path: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let task = task_text(&args.task.join(" "))?;
    let (index, scope) = scope::open(args.path.as_deref())?;
    let warnings = output::warnings();
    let snapshot = index.snapshot(&warnings)?;
    let hits =
        lookup::hits(&mut Router::new(&index), &snapshot, &scope, &task, args.top as usize, &warnings)?;
    if args.json {
        output::print_json(&json!({"hits": hits}))?;
    } else if hits.is_empty() {
        output::note(lookup::NO_HITS);
    } else {
        output::print(lookup::hits_text(&hits).lines().map(styled).collect::<String>())?;
    }
    Ok(Exit::Done)
}

/// The task as it was typed, or from stdin for `-`.
pub fn task_text(typed: &str) -> Result<String> {
    let mut task = typed.to_owned();
    if typed == "-" {
        let mut bytes = Vec::new();
        io::stdin()
            .take(STDIN_LIMIT + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::io("read", "stdin", &cause))?;
        if bytes.len() as u64 > STDIN_LIMIT {
            return Err(Error::input(format!(
                "the task is over {}; give the part that matters",
                text::size(STDIN_LIMIT)
            )));
        }
        task = text::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes).into_owned());
    }
    if task.trim().is_empty() {
        return Err(Error::input("the task is empty; say in a few words what is to be done"));
    }
    Ok(task)
}

fn styled(line: &str) -> String {
    let style = if line.starts_with(' ') { Style::new() } else { Style::new().bold() };
    format!("{style}{line}{style:#}\n")
}
