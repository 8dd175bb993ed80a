use std::io::IsTerminal;
use std::path::PathBuf;

use super::output;
use crate::base::{Exit, Result};
use crate::map::index::Index;

/// Serve a coding agent over the Model Context Protocol
///
/// Speaks MCP on stdin and stdout, with the tools route, show, refs, pack, recover and expand. They only
/// read, and never outside the repository or from an ignored or secret file. An agent starts this command
/// itself; `warlock init` writes the entry that tells it to.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock mcp
  warlock mcp ~/code/shop")]
pub struct Args {
    /// A directory in the repository to serve
    #[arg(default_value = ".")]
    path: PathBuf,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, _) = Index::open(&args.path)?;
    if std::io::stdin().is_terminal() {
        output::note(
            "Waiting for an MCP client on stdin; Ctrl-C stops. To wire an agent in, run `warlock init`.",
        );
    }
    crate::views::mcp::serve(index).map(|()| Exit::Done)
}
