use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::output;
use crate::base::tokens::Tokenizer;
use crate::base::{Error, Exit, Result, text};
use crate::bundle::{Bundle, BundleSummary, Existing, FillMissing, LEVELS, Ladder, Origin};

/// Package a message with nine shorter versions of it
///
/// You write and review the versions; warlock checks them and writes one JSON file keyed "0" to "9".
/// It warns where a version is longer than the one before, or holds a name, path or number that the
/// message lacks. On any failure nothing is written.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  warlock bundle --message-file message.json --levels-file levels.txt --output brief.json
  warlock bundle verify brief.json --message-file message.json
  warlock bundle show brief.json --max-tokens 200"
)]
pub struct Args {
    #[command(flatten)]
    build: Option<Build>,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Args)]
struct Build {
    /// A JSON object whose "message" is level 0
    #[arg(long, value_name = "FILE")]
    message_file: PathBuf,
    /// Levels 1 to 9, each under a marker such as `--- 1 ---`, or as a JSON object
    #[arg(long, value_name = "FILE")]
    levels_file: PathBuf,
    /// Where to write the bundle
    #[arg(long, alias = "out", value_name = "FILE")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// What to do about a level that is not given
    #[arg(long, value_name = "POLICY", value_enum, default_value_t)]
    fill_missing: FillMissing,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check a bundle's levels and counts; exit 3 if they are wrong
    Verify {
        /// The bundle
        file: PathBuf,
        /// Also check that level 0 is this file's message
        #[arg(long, value_name = "FILE")]
        message_file: Option<PathBuf>,
    },
    /// Print one version exactly, or list all ten
    Show(Show),
}

#[derive(clap::Args)]
struct Show {
    /// The bundle
    file: PathBuf,
    /// Print this level, from 0 to 9
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..LEVELS as i64))]
    level: Option<u8>,
    /// Print the fullest version that fits
    #[arg(long, value_name = "N", conflicts_with = "level")]
    max_tokens: Option<usize>,
    /// How tokens are counted
    #[arg(long, value_enum, default_value_t)]
    tokenizer: Tokenizer,
}

pub fn run(args: Args) -> Result<Exit> {
    match (args.action, args.build) {
        (Some(Action::Verify { file, message_file }), _) => verify(&file, message_file.as_deref()),
        (Some(Action::Show(args)), _) => show(&args),
        (None, Some(args)) => build(&args),
        (None, None) => Err(Error::input("give --message-file, --levels-file and --output; see --help")),
    }?;
    Ok(Exit::Done)
}

fn build(args: &Build) -> Result<()> {
    let ladder = Ladder::load(&args.message_file, &args.levels_file, args.fill_missing)?;
    let summary =
        ladder.write(&args.output, if args.force { Existing::Replace } else { Existing::Refuse })?;
    for rung in &ladder.rungs {
        if let Origin::Filled { from } = rung.origin {
            output::note(format!("level {} repeats level {from}", rung.level));
        }
    }
    report(&ladder, &summary)
}

fn verify(file: &Path, message_file: Option<&Path>) -> Result<()> {
    let ladder = Ladder::open(file, message_file)?;
    report(&ladder, &BundleSummary::of(&ladder.bundle(Exit::CheckFailed)?, file))
}

fn report(ladder: &Ladder, summary: &BundleSummary) -> Result<()> {
    output::warnings().add_all(ladder.warnings());
    output::print_exact(format!("{:#}\n", serde_json::json!(summary)))
}

fn show(args: &Show) -> Result<()> {
    let bundle = Bundle::read(&args.file)?;
    let version = match (args.level, args.max_tokens) {
        (Some(level), _) => bundle.versions(args.tokenizer).nth(level.into()),
        (_, Some(max_tokens)) => bundle.fullest_within(max_tokens, args.tokenizer),
        (None, None) => return output::print(table(&bundle, args.tokenizer)),
    };
    let Some(version) = version else {
        let sizes = bundle.versions(args.tokenizer).filter(|version| !version.text.trim().is_empty());
        return Err(Error::input(match sizes.map(|version| version.tokens).min() {
            Some(least) => {
                format!("no version of {} fits; raise --max-tokens to {least}", args.file.display())
            }
            None => format!("every version of {} is empty; write them", args.file.display()),
        }));
    };
    if io::stdout().is_terminal() {
        output::print(format!("{}\n", text::printable(version.text.trim_end())))
    } else {
        output::print_exact(version.text)
    }
}

fn table(bundle: &Bundle, tokenizer: Tokenizer) -> String {
    let mut table = String::from("level  tokens  message\n");
    for version in bundle.versions(tokenizer) {
        let opening = text::one_line(version.text);
        _ = writeln!(table, "{:>5}  {:>6}  {}", version.level, version.tokens, text::clip(&opening, 64));
    }
    table
}
