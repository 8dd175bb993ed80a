use std::collections::BTreeMap;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::output;
use crate::base::tokens::Tokenizer;
use crate::base::{Error, Exit, RepoPath, Result, Warnings, files, text};
use crate::bundle::Bundle;
use crate::map::index::Index;
use crate::search::pack::{self, PackRequest};
use crate::search::route::Router;
use crate::views::{budget, clipboard};

/// A brief takes at most one part in this many of the budget.
const BRIEF_SHARE: usize = 5;

/// Pack the code that a task needs into a token budget
///
/// Writes Markdown, best file first: the functions that matter in full, their neighbours as signatures,
/// and further files as one line. The whole output never exceeds the budget, secrets are masked, and
/// the same input gives the same bytes.
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    infer_long_args = true,
    after_help = "Examples:
  warlock pack --path . --task 'retries never back off' --budget 8000 --copy
  warlock pack --path src --task - --budget 20000 --out pack.md --manifest pack.json < report.txt
  warlock pack --path . --task 'review this change' --budget 8000 --diff --include README.md"
)]
pub struct Args {
    /// The directory to pack; paths in the output are relative to it
    #[arg(long, value_name = "DIR")]
    path: PathBuf,
    /// The task in plain words, a bug report or a stack trace; `-` reads it from stdin
    #[arg(long, allow_hyphen_values = true)]
    task: String,
    /// The most tokens that the output may hold
    #[arg(long, value_name = "TOKENS", allow_negative_numbers = true, value_parser = budget::parse)]
    budget: usize,
    /// Write the pack to this file, replacing it, and not to stdout
    #[arg(long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a JSON account of every file under the path
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// How tokens are counted
    #[arg(long, value_enum, default_value_t)]
    tokenizer: Tokenizer,
    /// Pack this file or directory first, whatever its rank; may be repeated
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Leave out this file or directory; may be repeated
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,
    /// Add the uncommitted changes, in up to two fifths of the budget
    #[arg(long)]
    diff: bool,
    /// Add who uses the leading symbols and which tests reach them, in up to a fifth of the budget
    #[arg(long)]
    callers: bool,
    /// Open with the fullest version in this bundle that fits a fifth of the budget
    #[arg(long, value_name = "FILE")]
    brief: Option<PathBuf>,
    /// Send the pack to the clipboard and not to stdout
    #[arg(long)]
    copy: bool,
    /// Also pack what .gitignore and .warlockignore leave out
    #[arg(long)]
    no_ignore: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let task = super::route::task_text(&args.task)?;
    refuse_clashes(&args)?;
    let (index, scope) = Index::open(&args.path)?;
    let locate_all = |paths: &[PathBuf]| -> Result<Vec<RepoPath>> {
        paths.iter().map(|path| locate(&index, &scope, &args.path, path)).collect()
    };
    let outputs = args.out.iter().chain(&args.manifest).filter_map(|path| index.repo().locate(path).ok());
    let warnings = output::warnings();
    let request = PackRequest {
        tokenizer: args.tokenizer,
        pinned: locate_all(&args.include)?,
        dropped: locate_all(&args.exclude)?,
        outputs: outputs.collect(),
        brief: args.brief.as_deref().map(|file| brief(file, &args, &warnings)).transpose()?.flatten(),
        diff: args.diff,
        callers: args.callers,
        no_ignore: args.no_ignore,
        scope: scope.clone(),
        ..PackRequest::new(task, args.budget)
    };
    let pack = pack::build(&mut Router::new(&index), &index.snapshot(&warnings)?, &request, &warnings)?;

    match &args.out {
        Some(file) => files::save(file, pack.text.as_bytes())?,
        None if args.copy => {}
        None if io::stdout().is_terminal() => output::print_exact(&*text::printable_source(&pack.text))?,
        None => output::print_exact(&pack.text)?,
    }
    match &args.manifest {
        Some(file) => files::save(file, pack.manifest(index.repo(), &request).as_bytes())?,
        None => output::note(pack.summary()),
    }
    if args.copy {
        output::note(format!("copied to {}", clipboard::copy(&pack.text)?));
    }
    Ok(Exit::Done)
}

fn refuse_clashes(args: &Args) -> Result<()> {
    let named = [("--brief", &args.brief), ("--out", &args.out), ("--manifest", &args.manifest)];
    let mut flags = BTreeMap::new();
    for (flag, file) in named.into_iter().filter_map(|(flag, file)| Some((flag, file.as_ref()?))) {
        if let Some(other) = flags.insert(files::resolved(file), flag) {
            return Err(Error::input(format!("{other} and {flag} name the same file; give each its own")));
        }
    }
    Ok(())
}

/// As the output spells it, or else from the working directory.
fn locate(index: &Index, scope: &RepoPath, packed: &Path, typed: &Path) -> Result<RepoPath> {
    let found =
        [packed.join(typed), typed.to_owned()].into_iter().find(|path| fs::symlink_metadata(path).is_ok());
    let found = found.ok_or_else(|| Error::io("open", typed, &io::ErrorKind::NotFound.into()))?;
    index.repo().locate(&found).ok().filter(|path| path.is_within(scope)).ok_or_else(|| {
        Error::path(format!("{} is outside {}; name a path inside it", typed.display(), packed.display()))
    })
}

fn brief(file: &Path, args: &Args, warnings: &Warnings) -> Result<Option<String>> {
    let bundle = Bundle::read(file)?;
    let version = bundle.fullest_within(args.budget / BRIEF_SHARE, args.tokenizer);
    if version.is_none() {
        warnings
            .add(format!("no version in {} fits a fifth of the budget; raise the budget", file.display()));
    }
    Ok(version.map(|version| version.text.to_owned()))
}
