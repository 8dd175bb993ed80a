use std::path::PathBuf;

use super::output;
use crate::agents::Handoff;
use crate::base::{Exit, Result};
use crate::map::index::Index;

/// Print what the next conversation needs to know
///
/// The recovery summary with the last test run, the stale pacts and the notes share a token budget, and each
/// says what it leaves out. The handoff is debited in the savings ledger.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock handoff
  warlock handoff --budget 300")]
pub struct Args {
    /// Any directory in the repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The most tokens to print, at four characters each
    #[arg(long, value_name = "N", default_value_t = Handoff::DEFAULT_BUDGET)]
    budget: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, _) = Index::open(&args.path)?;
    let warnings = output::warnings();
    let handoff = Handoff::write(&index, &index.snapshot(&warnings)?, args.budget, &warnings)?;
    if args.json { output::print_json(&handoff) } else { output::print(handoff.text) }?;
    Ok(Exit::Done)
}
