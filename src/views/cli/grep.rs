use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::{output, scope};
use crate::base::{Exit, Result};
use crate::search::lookup::{self, GrepRequest};
use crate::search::route::Router;

/// Search the mapped files for a regular expression
///
/// Lines are grouped by the symbol that encloses them, and product code comes first. The syntax is
/// ripgrep's. Finding nothing is no error.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warlock grep 'retry_\\w+\\(' src\n  warlock grep -C 3 -iF 'connection refused'"
)]
pub struct Args {
    /// What a line must match
    pattern: String,
    /// The file or directory to search [default: the whole repository]
    path: Option<PathBuf>,
    /// Match capitals and small letters alike
    #[arg(short, long)]
    ignore_case: bool,
    /// Take the pattern as plain text
    #[arg(short = 'F', long)]
    fixed_strings: bool,
    /// Match only whole words
    #[arg(short, long)]
    word_regexp: bool,
    /// Also give this many lines on either side of a match
    #[arg(short = 'C', long, value_name = "N", default_value = "0")]
    context: u8,
    /// Give this many above it [default: the context]
    #[arg(short = 'B', long, value_name = "N")]
    before_context: Option<u8>,
    /// Give this many below it [default: the context]
    #[arg(short = 'A', long, value_name = "N")]
    after_context: Option<u8>,
    /// Lines are always numbered; this is taken out of habit
    #[arg(short = 'n', long, hide = true)]
    line_number: bool,
    /// List at most this many lines
    #[arg(long, value_name = "N", default_value = "200")]
    limit: NonZeroUsize,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, scope) = scope::open(args.path.as_deref())?;
    let warnings = output::warnings();
    let request = GrepRequest {
        pattern: args.pattern,
        scope,
        ignores_case: args.ignore_case,
        is_literal: args.fixed_strings,
        whole_words: args.word_regexp,
        limit: args.limit.get(),
        before: args.before_context.unwrap_or(args.context).into(),
        after: args.after_context.unwrap_or(args.context).into(),
    };
    let matches = lookup::grep(&mut Router::new(&index), &index.snapshot(&warnings)?, &request, &warnings)?;
    if args.json {
        output::print_json(&matches)?;
    } else if let Some(advice) = matches.advice(&request.scope) {
        output::note(advice);
    } else {
        output::print_exact(matches.to_string())?;
    }
    Ok(Exit::Done)
}
