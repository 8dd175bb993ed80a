use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output};
use crate::base::{Exit, Result};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock completions bash > ~/.local/share/bash-completion/completions/warlock
  warlock completions zsh > ~/.zfunc/_warlock
  warlock completions fish > ~/.config/fish/completions/warlock.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "warlock", &mut script);
    output::print_exact(script).map(|()| Exit::Done)
}
