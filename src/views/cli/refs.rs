use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::{output, scope};
use crate::base::{Exit, Result};
use crate::search::lookup::{self, RefsRequest};
use crate::search::route::Router;

/// List who uses a declaration, what overrides it and what it calls
///
/// Names are resolved through scopes, imports, declared types and inheritance. A use that the code does
/// not settle is listed as possible, and one of another declaration is counted and left out. A bare name
/// lists every line of code that holds it, grouped by declaration. Finding nothing is no error.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock refs 'src/net/backoff.rs#Backoff.reset'
  warlock refs Backoff.reset src/net --json
  warlock refs next_delay")]
pub struct Args {
    /// A name, alone or after its type or module, or path#Type.name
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
    let request = RefsRequest { name: args.name, from: scope::here(&index), scope, limit: args.limit.get() };
    let references =
        lookup::refs(&mut Router::new(&index), &index.snapshot(&warnings)?, &request, &warnings)?;
    match references.advice(&request.scope) {
        _ if args.json => output::print_json(&references)?,
        Some(advice) => output::note(advice),
        None => output::print_exact(references.to_string())?,
    }
    Ok(Exit::Done)
}
