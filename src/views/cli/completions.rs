use clap_complete::Shell;

use super::output;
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

pub fn run(args: Args, mut root: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut root, "warlock", &mut script);
    output::print_exact(script).map(|()| Exit::Done)
}
