use super::output;
use crate::base::{Exit, Result};
use crate::tokens::shrink::{self, ExpandQuery, LineRange};

/// Print the original of output that `warlock run` shrank
///
/// Without options, gives all of it byte for byte. What is read back is debited in the savings ledger.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock expand 3fa9c1d2e4b0
  warlock expand 3fa9c1d2e4b0 --lines 120-180
  warlock expand 3fa9c1d2e4b0 --grep 'rounds_half' --context 5")]
pub struct Args {
    /// From the last line of the shrunk output
    handle: String,
    /// Only these lines: 10-40, 10- or 10
    #[arg(long, value_name = "RANGE")]
    lines: Option<LineRange>,
    /// Only lines that match this regular expression, with their numbers
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    grep: Option<String>,
    /// Also this many lines around each match
    #[arg(long, short = 'C', value_name = "N", requires = "grep", default_value_t = 0)]
    context: usize,
}

pub fn run(args: Args) -> Result<Exit> {
    let selection = ExpandQuery {
        lines: args.lines,
        pattern: args.grep,
        context: args.context,
        ..ExpandQuery::default()
    };
    shrink::expand(&args.handle, &selection, &mut std::io::stdout(), &output::warnings()).map(|()| Exit::Done)
}
