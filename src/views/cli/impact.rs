use std::num::NonZeroUsize;

use super::{output, scope};
use crate::base::{Exit, Result};
use crate::search::impact::{self, ImpactRequest};
use crate::search::route::Router;

/// Say what a change reaches, and which tests to run
///
/// Lists the symbols that changed, the callers that a removal or a new signature leaves behind, the other
/// callers and overrides, and then the tests with the command that runs just those. With no target it
/// examines the uncommitted change.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock impact
  warlock impact --base main --json
  warlock impact Backoff.reset src/net/pool.rs")]
pub struct Args {
    /// A file, a name, Type.name or path#Type.name
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Examine all that has changed since this branch left REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// List at most this many symbols, and as many uses [default: 40, and 1000 with --json]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, _) = scope::open(None)?;
    let warnings = output::warnings();
    let limit = args.limit.map_or(if args.json { 1000 } else { 40 }, NonZeroUsize::get);
    let request = ImpactRequest { targets: args.targets, base: args.base, from: scope::here(&index), limit };
    let impact = impact::impact(&mut Router::new(&index), &index.snapshot(&warnings)?, &request, &warnings)?;
    if args.json { output::print_json(&impact) } else { output::print_exact(impact.to_string()) }?;
    Ok(Exit::Done)
}
