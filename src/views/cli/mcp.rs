use std::env;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::output;
use crate::base::{Error, Exit, Result, files, folders};
use crate::map::index::Index;

const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";

/// Serve a coding agent over the Model Context Protocol
///
/// Speaks MCP on stdin and stdout, with the tools route, show, refs, impact, pack, recover and expand. They
/// only read: this repository, its other work trees and the repositories nested in it, and never an ignored
/// or secret file. An agent starts this command itself; `warlock init` writes the entry that tells it to.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock mcp
  warlock mcp ~/code/shop")]
pub struct Args {
    /// A directory in the repository to serve [default: $CLAUDE_PROJECT_DIR, or the working directory]
    path: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let project = env::var_os(PROJECT_VARIABLE).filter(|set| !set.is_empty());
    let (index, _) = match (&args.path, project) {
        (Some(path), _) => Index::open(path)?,
        (None, Some(project)) => Index::open(project.as_ref())
            .map_err(|cause| Error::new(cause.exit(), format!("{PROJECT_VARIABLE}: {cause}")))?,
        (None, None) => Index::open(Path::new("."))?,
    };
    let root = index.repo().root();
    let is_named = args.path.is_some_and(|path| path.is_absolute() && files::resolved(&path) == root);
    // A server that exits tells the model nothing, so this one starts and each call gives the remedy.
    let refusal = (holds_a_home(root) && !is_named).then(|| {
        Error::path(format!(
            "{} is or holds a home folder, so it is not served; start the agent in a project, or give the \
             project's absolute path after `warlock mcp` in the agent's settings",
            root.display()
        ))
    });
    refusal.iter().for_each(|refusal| output::warn(&refusal.to_string()));
    if std::io::stdin().is_terminal() {
        output::note(
            "Waiting for an MCP client on stdin; Ctrl-C stops. To wire an agent in, run `warlock init`.",
        );
    }
    crate::views::mcp::serve(index, refusal).map(|()| Exit::Done)
}

/// Agents that are started from a desktop run their servers in such a folder.
fn holds_a_home(root: &Path) -> bool {
    let is_home = folders::home().is_ok_and(|home| files::resolved(&home) == root);
    let is_top = |folder: &Path| folder.parent().is_none();
    let holds_all_homes =
        root.parent().is_some_and(is_top) && (root.ends_with("home") || root.ends_with("Users"));
    is_home || is_top(root) || holds_all_homes
}
