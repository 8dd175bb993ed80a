//! The command line: one file per command, each of which parses, calls and renders.

mod bundle;
mod changes;
mod check;
mod clean;
mod completions;
mod doctor;
mod eval;
mod expand;
mod grep;
mod handoff;
mod hook;
mod impact;
mod init;
mod lint;
mod man;
mod mcp;
mod note;
mod output;
mod pack;
mod pact;
mod recover;
mod refs;
mod route;
mod run;
mod scope;
mod show;
mod status;
mod table;
mod trial;
mod ui;
mod unpact;
mod usage;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::base::{Error, Exit, Result, near, text};

/// Keeps a map of a repository which can be trusted
///
/// With no command, opens the full-screen workbench.
#[derive(Parser)]
#[command(name = "warlock", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
struct Cli {
    /// The directory to open in the workbench
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Pact(pact::Args),
    Unpact(unpact::Args),
    Status(status::Args),
    Check(check::Args),
    Route(route::Args),
    Show(show::Args),
    Refs(refs::Args),
    Grep(grep::Args),
    Impact(impact::Args),
    Eval(eval::Args),
    Pack(pack::Args),
    Bundle(bundle::Args),
    Recover(recover::Args),
    Ui(ui::Args),
    Run(run::Args),
    Expand(expand::Args),
    Usage(usage::Args),
    Lint(lint::Args),
    Trial(trial::Args),
    Note(note::Args),
    Handoff(handoff::Args),
    Init(init::Args),
    Hook(hook::Args),
    Mcp(mcp::Args),
    Doctor(doctor::Args),
    Clean(clean::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Pact(args) => pact::run(args),
            Self::Unpact(args) => unpact::run(args),
            Self::Status(args) => status::run(args),
            Self::Check(args) => check::run(args),
            Self::Route(args) => route::run(args),
            Self::Show(args) => show::run(args),
            Self::Refs(args) => refs::run(args),
            Self::Grep(args) => grep::run(args),
            Self::Impact(args) => impact::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Pack(args) => pack::run(args),
            Self::Bundle(args) => bundle::run(args),
            Self::Recover(args) => recover::run(args),
            Self::Ui(args) => ui::run(args),
            Self::Run(args) => run::run(args),
            Self::Expand(args) => expand::run(args),
            Self::Usage(args) => usage::run(args),
            Self::Lint(args) => lint::run(args),
            Self::Trial(args) => trial::run(args),
            Self::Note(args) => note::run(args),
            Self::Handoff(args) => handoff::run(args),
            Self::Init(args) => init::run(args),
            Self::Hook(args) => hook::run(args),
            Self::Mcp(args) => mcp::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Clean(args) => clean::run(args),
            Self::Completions(args) => completions::run(args, Cli::command()),
            Self::Man(args) => man::run(args, Cli::command()),
        }
    }
}

pub fn main() -> ExitCode {
    let outcome = reject_mistyped_command().and_then(|()| match Cli::try_parse() {
        Ok(Cli { command: Some(command), .. }) => command.run(),
        Ok(Cli { command: None, path }) => crate::views::workbench::run(&path),
        Err(refusal) => explain(&refusal),
    });
    let exit = outcome.unwrap_or_else(|error| {
        output::note(format!("warlock: {error}"));
        error.exit()
    });
    ExitCode::from(exit.code())
}

/// clap would take `warlock stauts` for the workbench's PATH.
fn reject_mistyped_command() -> Result<()> {
    let Some(word) = env::args_os().nth(1).and_then(|word| word.into_string().ok()) else { return Ok(()) };
    if Command::has_subcommand(&word) || word == "help" || word.starts_with('-') || Path::new(&word).exists()
    {
        return Ok(());
    }
    let cli = Cli::command();
    let names = cli.get_subcommands().filter(|command| !command.is_hide_set()).map(clap::Command::get_name);
    let near = near::closest(&word, names.map(|name| (name.to_owned(), name)));
    if near.is_empty() && env::args_os().len() == 2 {
        return Ok(());
    }
    let advice = near::advice(&near, "see --help");
    Err(Error::input(format!("there is no command `{}`; {advice}", text::clip(&word, 60))))
}

/// clap exits 2 and writes a paragraph; here bad arguments exit 1 and get one line.
fn explain(refusal: &clap::Error) -> Result<Exit> {
    let rendered = refusal.render();
    match refusal.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            output::print(rendered.ansi()).map(|()| Exit::Done)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Err(Error::input("this command needs more arguments; see --help"))
        }
        _ => {
            let rendered = rendered.to_string();
            let is_cause = |part: &&str| !part.starts_with("Usage:") && !part.starts_with("For more");
            let causes: Vec<&str> = rendered.split("\n\n").map(str::trim).take_while(is_cause).collect();
            Err(Error::input(format!("{}; see --help", causes.join("; ").trim_start_matches("error: "))))
        }
    }
}
