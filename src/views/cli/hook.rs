use super::output;
use crate::agents::Hook;
use crate::base::{Error, Exit, Result};

/// Answer one of the hooks that `init --hooks` installs
///
/// Reads the agent's event as JSON on stdin, and prints the reply if there is one. It works on the project
/// in CLAUDE_PROJECT_DIR, or else in the event's `cwd`. Any failure exits 1, which blocks no agent.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '{}' | warlock hook handoff")]
pub struct Args {
    /// Which hook
    #[arg(value_enum)]
    hook: Hook,
}

pub fn run(args: Args) -> Result<Exit> {
    let event = serde_json::from_reader(std::io::stdin().lock()).map_err(|cause| {
        Error::input(format!("the hook's input is not JSON: {cause}; let the agent call it"))
    })?;
    // To an agent, exit 2 is an order to block or to go on working. Exit 1 only shows the message.
    let reply = args.hook.answer(&event, &output::warnings()).map_err(Error::input)?;
    reply.map_or(Ok(()), |reply| output::print_exact(format!("{reply}\n")))?;
    Ok(Exit::Done)
}
