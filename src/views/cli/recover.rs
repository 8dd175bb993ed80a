use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};

use super::output;
use crate::base::config::Config;
use crate::base::{Exit, Result};
use crate::map::index::Index;
use crate::recover::{CaptureOptions, ClaimKind, Dossier, Emphasis, Interpreter, ScreenSize};

/// Say where interrupted work stands, and what to do next
///
/// Reads git's state, the changed files and any test logs. Facts cite their evidence, guesses are marked
/// as such, and what cannot be known is said. Nothing in the repository is written or run.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock recover
  warlock recover --test-log pytest.log
  warlock recover --report markdown > ../recovery.md
  warlock recover --ai --ai-model qwen3:4b")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    report: Report,
    /// The same as --report json
    #[arg(long, conflicts_with = "report")]
    json: bool,
    /// Add a short narrative from an Ollama on this machine
    #[arg(long)]
    ai: bool,
    /// The model to ask [default: the configured Ollama model, or qwen3:4b]
    #[arg(long, value_name = "MODEL", requires = "ai")]
    ai_model: Option<String>,
    /// Ollama's address, which must be loopback [default: $OLLAMA_HOST, or http://127.0.0.1:11434]
    #[arg(long, value_name = "URL", requires = "ai")]
    ai_url: Option<String>,
    /// How long to wait for the model
    #[arg(long, value_name = "SECONDS", default_value = "25", value_parser = seconds, requires = "ai")]
    ai_timeout: Duration,
}

/// What `recover` and `ui` look at.
#[derive(clap::Args)]
pub struct Subject {
    /// Examine only the changes in this directory [default: the current one]
    path: Option<PathBuf>,
    /// The saved output of a test run; may be repeated
    #[arg(long = "test-log", value_name = "FILE")]
    test_logs: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Report {
    /// One screen, next steps first
    #[default]
    Text,
    /// Everything, for people
    Markdown,
    /// Everything, for programs
    Json,
}

impl Subject {
    pub fn open(self) -> Result<(Index, CaptureOptions)> {
        let (index, scope) = Index::open(&self.path.unwrap_or_else(|| ".".into()))?;
        Ok((index, CaptureOptions { scope, test_logs: self.test_logs, awaits_logs: false }))
    }
}

fn seconds(typed: &str) -> Result<Duration, &'static str> {
    let seconds = typed.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0 and at most 86400")
}

pub fn run(args: Args) -> Result<Exit> {
    let warnings = output::warnings();
    let interpreter =
        || Interpreter::new(args.ai_model, args.ai_url, args.ai_timeout, &Config::load()?, &warnings);
    let interpreter = args.ai.then(interpreter).transpose()?;
    let (index, options) = args.subject.open()?;
    let mut dossier = Dossier::capture(&index, &index.snapshot(&warnings)?, &options)?;
    if let Some(interpreter) = interpreter {
        interpreter.interpret(&mut dossier, index.repo().root(), &warnings);
    }
    match if args.json { Report::Json } else { args.report } {
        Report::Text => output::print(styled(&dossier)),
        Report::Markdown => output::print_exact(dossier.markdown()),
        Report::Json => output::print_exact(dossier.json()),
    }?;
    Ok(Exit::Done)
}

fn styled(dossier: &Dossier) -> String {
    let size = std::io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    let screen = size.filter(|(columns, rows)| *columns >= 40 && *rows >= 12).map_or_else(
        ScreenSize::default,
        |(columns, rows)| {
            // The last row is the prompt's.
            ScreenSize { columns: usize::from(columns).min(140), rows: usize::from(rows - 1) }
        },
    );
    let mut lines = dossier.screen(ScreenSize { rows: screen.rows - 1, ..screen });
    lines.push((
        Emphasis::Quiet,
        "Everything, with its evidence: --report markdown, or `warlock ui`.".to_owned(),
    ));
    let paint = |(tone, line): (Emphasis, String)| {
        let style = match tone {
            Emphasis::Headline => Style::new().bold(),
            Emphasis::Heading(None) => AnsiColor::Magenta.on_default().bold(),
            Emphasis::Heading(Some(ClaimKind::Fact)) => AnsiColor::Green.on_default().bold(),
            Emphasis::Heading(Some(ClaimKind::Inference)) => AnsiColor::Yellow.on_default().bold(),
            Emphasis::Heading(Some(ClaimKind::Unknown)) => AnsiColor::Blue.on_default().bold(),
            Emphasis::Plain => Style::new(),
            Emphasis::Quiet => Style::new().dimmed(),
        };
        format!("{style}{line}{style:#}\n")
    };
    lines.into_iter().map(paint).collect()
}
