use std::path::PathBuf;

use serde_json::json;

use super::output;
use crate::base::{Exit, Result, text};
use crate::map::index::Index;

/// Remove warlock's pages at and below a directory
///
/// A WARLOCK.md that somebody else wrote is left alone. A model's lines stay in the cache, so a later
/// pact with a model does not pay for them again.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warlock unpact .\n  warlock unpact src/legacy")]
pub struct Args {
    /// The directory whose pages go
    path: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, scope) = Index::open(&args.path)?;
    let warnings = output::warnings();
    let snapshot = index.snapshot(&warnings)?;
    let removed = crate::map::pact::unpact(&index, &snapshot, &scope, &warnings)?;
    if args.json {
        output::print_json(&json!({"pages_removed": removed}))?
    } else {
        output::print(format!("{} removed.\n", text::count(removed, "page")))?
    }
    Ok(Exit::Done)
}
