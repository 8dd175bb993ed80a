use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::output;
use crate::base::{Exit, RepoPath, Result, Warnings, files};
use crate::map::index::{Index, Snapshot};
use crate::search::lookup::{self, Limit, ShowRequest, Shown, ShownTargets};
use crate::source::repo;
use crate::views::budget;

/// Show symbols, sections, ranges of lines, outlines or pages
///
/// The first line of each says what follows and gives its hash. Pass that hash back with --known, and the
/// answer is one line for as long as the text stays the same. A target that fails costs none of the
/// others. Credentials are masked.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock show src/cache.rs --outline
  warlock show src/cache.rs#Cache.get src/pool.rs:10-40 README.md#Install
  warlock show src/server.rs#handle --focus timeout
  warlock show src
  warlock show . --budget 2000")]
pub struct Args {
    /// PATH, PATH#SYMBOL, PATH#HEADING or PATH:FIRST-LAST; a directory gives its page
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// List the symbols and their lines in place of the text
    #[arg(long)]
    outline: bool,
    /// Keep only the lines around this text, with the signature and the branches that lead to them
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["outline", "budget"])]
    focus: Option<String>,
    /// Put each line's number before it
    #[arg(long, short = 'n')]
    line_numbers: bool,
    /// The hash of an earlier answer; with several targets, one for each
    #[arg(long, value_name = "HASH", value_delimiter = ',')]
    known: Vec<String>,
    /// Cut each target's text after this many characters
    #[arg(long, value_name = "N")]
    max_chars: Option<NonZeroUsize>,
    /// For a directory, map all below it in this many tokens, such as 2000 or 8k
    #[arg(long, value_name = "TOKENS", value_parser = budget::parse, conflicts_with_all = ["outline", "max_chars"])]
    budget: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let [targets, known] =
        [&args.targets, &args.known].map(|list| list.iter().map(String::as_str).collect::<Vec<_>>());
    let mut reader = Reader { args: &args, warnings: output::warnings(), opened: BTreeMap::new() };
    let several = ShownTargets::gather(&targets, &known, |target, known| reader.show(target, known))?;
    match several.only().transpose()? {
        Some(shown) if args.json => output::print_json(shown),
        None if args.json => output::print_json(&several.json()),
        _ => output::print_exact(several.to_string()),
    }?;
    several.failure().map_or(Ok(Exit::Done), Err)
}

struct Reader<'a> {
    args: &'a Args,
    warnings: Warnings,
    /// By root, so that each repository is scanned once.
    opened: BTreeMap<PathBuf, (Index, Arc<Snapshot>)>,
}

impl Reader<'_> {
    fn show(&mut self, target: &str, known: Option<&str>) -> Result<Shown> {
        // A path that leaves the working directory, or enters a nested repository, is read in its own.
        let typed = Path::new(target);
        let leaves = typed.is_absolute() || typed.starts_with("..");
        let nested = nested_root(typed).filter(|_| !leaves);
        let start = typed.ancestors().find(|folder| leaves && folder.is_dir()).or(nested);
        let (index, from) = Index::open(start.unwrap_or(Path::new(".")))?;
        let below_start = start.and_then(|start| typed.strip_prefix(start).ok()?.to_str());
        let request = ShowRequest {
            target: below_start.map_or_else(|| target.to_owned(), |rest| format!("./{rest}")),
            known: known.map(str::to_owned),
            ..self.request(from)
        };
        let (index, snapshot) = match self.opened.entry(index.repo().root().to_owned()) {
            Entry::Occupied(opened) => opened.into_mut(),
            Entry::Vacant(place) => {
                let snapshot = index.snapshot(&self.warnings)?;
                place.insert((index, snapshot))
            }
        };
        let mut shown = lookup::show(index, snapshot, &request, &self.warnings)?;
        let is_elsewhere = !files::resolved(Path::new(".")).starts_with(index.repo().root());
        if nested.is_some() || is_elsewhere && self.args.targets.len() > 1 {
            shown.remarks.push(format!("in {}", index.repo().root().display()));
        }
        Ok(shown)
    }

    fn request(&self, from: RepoPath) -> ShowRequest {
        ShowRequest {
            from,
            outline: self.args.outline,
            focus: self.args.focus.clone(),
            numbered: self.args.line_numbers,
            budget: self.args.budget,
            limit: self.args.max_chars.map(|most| Limit::Characters(most.get())),
            ..ShowRequest::default()
        }
    }
}

/// The innermost repository below the working directory that a relative path enters, never through a link.
fn nested_root(typed: &Path) -> Option<&Path> {
    let here = files::resolved(Path::new("."));
    let is_nested = |folder: &&Path| {
        let real = files::resolved(folder);
        real != here && real == here.join(folder)
    };
    typed.ancestors().filter(|folder| repo::is_work_tree(folder)).find(is_nested)
}
