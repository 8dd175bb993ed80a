use std::num::NonZeroUsize;
use std::path::Path;

use super::output;
use crate::base::{Exit, Result};
use crate::map::index::Index;
use crate::search::lookup::{self, Limit, ShowRequest};
use crate::views::budget;

/// Show one symbol, section, range of lines, outline or page
///
/// The first line says what follows and gives its hash. Pass that hash back with --known, and the
/// answer is one line for as long as the text stays the same. Credentials are masked.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warlock show src/cache.rs --outline\n  warlock show src/cache.rs#Cache.get\n  \
                        warlock show src/cache.rs:10-40\n  warlock show README.md#Install\n  warlock show src\n  warlock show . --budget 2000"
)]
pub struct Args {
    /// PATH, PATH#SYMBOL, PATH#HEADING or PATH:FIRST-LAST; a directory gives its page
    target: String,
    /// List the symbols and their lines in place of the text
    #[arg(long)]
    outline: bool,
    /// Put each line's number before it
    #[arg(long, short = 'n')]
    line_numbers: bool,
    /// The hash of an earlier answer
    #[arg(long, value_name = "HASH")]
    known: Option<String>,
    /// Cut the text after this many characters
    #[arg(long, value_name = "N")]
    max_chars: Option<NonZeroUsize>,
    /// For a directory, map all below it in this many tokens, such as 2000 or 8k
    #[arg(long, value_name = "TOKENS", value_parser = budget::parse, conflicts_with_all = ["outline", "max_chars"])]
    budget: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    // A path that leaves the working directory may lie in another repository.
    let typed = Path::new(&args.target);
    let leaves = typed.is_absolute() || typed.starts_with("..");
    let start = typed.ancestors().find(|folder| leaves && folder.is_dir());
    let (index, from) = Index::open(start.unwrap_or(Path::new(".")))?;
    let below_start = start.and_then(|start| typed.strip_prefix(start).ok()?.to_str());
    let request = ShowRequest {
        target: below_start.map_or_else(|| args.target.clone(), |rest| format!("./{rest}")),
        from,
        outline: args.outline,
        numbered: args.line_numbers,
        known: args.known,
        budget: args.budget,
        limit: args.max_chars.map(|most| Limit::Characters(most.get())),
    };
    let warnings = output::warnings();
    let shown = lookup::show(&index, &index.snapshot(&warnings)?, &request, &warnings)?;
    if args.json { output::print_json(&shown) } else { output::print_exact(shown.to_string()) }?;
    Ok(Exit::Done)
}
