use std::io::Read;

use super::{init, output};
use crate::agents::{AgentProfile, Hook};
use crate::base::{Error, Exit, Result, text};

/// Answer one of the hooks that `init --hooks` installs
///
/// Reads the agent's event as JSON on stdin, and prints the reply if there is one. It works on the project
/// in CLAUDE_PROJECT_DIR, or else in the event's `cwd`. Any failure exits 1, which blocks no agent.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '{}' | warlock hook handoff
  echo '{}' | warlock hook handoff --agent cursor")]
pub struct Args {
    /// Which hook
    #[arg(value_enum)]
    hook: Hook,
    /// Whose hook it is, which decides the form of the reply [default: claude]
    #[arg(long, value_name = "NAME", value_parser = init::agent_parser())]
    agent: Option<&'static AgentProfile>,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut input = Vec::new();
    std::io::stdin()
        .read_to_end(&mut input)
        .map_err(|cause| Error::input(format!("cannot read the event: {cause}")))?;
    // PowerShell may put a byte order mark before it.
    let event = serde_json::from_str(&text::decode(&input).unwrap_or_default()).map_err(|cause| {
        Error::input(format!("the hook's input is not JSON: {cause}; let the agent call it"))
    })?;
    // To an agent, exit 2 is an order to block or to go on working. Exit 1 only shows the message.
    let reply = args.hook.answer(args.agent, &event, &output::warnings()).map_err(Error::input)?;
    reply.map_or(Ok(()), |reply| output::print_exact(format!("{reply}\n")))?;
    Ok(Exit::Done)
}
