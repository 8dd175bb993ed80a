use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::{output, scope};
use crate::base::{Exit, Result};
use crate::search::lookup;
use crate::search::route::Router;

/// List where a name is declared and used
///
/// It matches whole names in code, never in comments or documents. It goes by spelling and not by
/// type, so unrelated things with one name are listed together. Finding nothing is no error.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warlock refs next_delay\n  warlock refs Backoff.reset src/net --json")]
pub struct Args {
    /// A name, alone or after its type or module
    name: String,
    /// The file or directory to search [default: the whole repository]
    path: Option<PathBuf>,
    /// List at most this many
    #[arg(long, value_name = "N", default_value = "200")]
    limit: NonZeroUsize,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, scope) = scope::open(args.path.as_deref())?;
    let warnings = output::warnings();
    let snapshot = index.snapshot(&warnings)?;
    let references =
        lookup::refs(&mut Router::new(&index), &snapshot, &args.name, &scope, args.limit.get(), &warnings)?;
    match references.advice(&scope) {
        _ if args.json => output::print_json(&references)?,
        Some(advice) => output::note(advice),
        None => output::print_exact(references.to_string())?,
    }
    Ok(Exit::Done)
}
