use std::fmt::Write;
use std::path::PathBuf;

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use super::{changes, output, scope};
use crate::base::{Exit, RepoPath, Result, text};
use crate::map::drift::{self, Detail, Drifted};
use crate::map::index::{Change, DirectoryStatus, Freshness, Index, Map, Way};

/// Show each directory's state, and the files that changed
///
/// An edit is graded `comments` if only comments or white space differ, `body` if its line still holds,
/// and `names` if it does not.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warlock status\n  warlock status src --json\n  warlock status --diff src/cache.rs"
)]
pub struct Args {
    /// The directory to report on; with --diff, it may be a file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print what changed since the pact, as a unified diff
    #[arg(long)]
    diff: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document<'a> {
    directories: Vec<Row<'a>>,
    changes: &'a [Drifted],
    pages: Way,
}

#[derive(Serialize)]
struct Row<'a> {
    path: &'a RepoPath,
    state: Freshness,
    hash: String,
    changed: Vec<&'a RepoPath>,
    folded: bool,
    model_lines: u32,
    /// Includes the repaired ones.
    builtin_lines: u32,
    repaired_lines: u32,
    /// The built-in ones that `pact --force` would write from a better reading.
    outdated_lines: u32,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, scope) = if args.diff { scope::open(Some(&args.path))? } else { Index::open(&args.path)? };
    let warnings = output::warnings();
    let map = Map::new(index.snapshot(&warnings)?);
    let concerning = concerning(&map, &scope);
    if concerning.is_empty() && map.snapshot().file(&scope).is_none() {
        map.snapshot().require(&scope)?;
    }
    let detail = if args.diff { Detail::Diffs } else { Detail::Grades };
    let mut changes = drift::grade(&index, &map, &concerning, detail, &warnings);
    changes.retain(|drifted| {
        drifted.change.path.is_within(&scope)
            || drifted.remark.is_some() && scope.is_within(&drifted.change.path)
    });
    if args.json {
        let directories = map.directories_within(&scope).map(|it| row(&map, it)).collect();
        output::print_json(&Document { directories, changes: &changes, pages: map.snapshot().way() })?;
    } else if args.diff {
        output::print(changes::diff(&changes))?;
    } else {
        output::print(table(&map, &scope, &changes))?;
    }
    Ok(Exit::Done)
}

/// The changes at or below `scope`, and that of a folded directory that holds it.
fn concerning<'a>(map: &'a Map, scope: &'a RepoPath) -> Vec<&'a Change> {
    let is_folded = |path: &RepoPath| map.directory(path).is_some_and(|directory| directory.folded);
    let fold = scope.ancestors().filter(is_folded).last();
    let of_fold =
        fold.iter().flat_map(|fold| map.changes().iter().filter(move |change| change.path == *fold));
    of_fold.chain(map.changes_within(scope)).collect()
}

fn row<'a>(map: &'a Map, directory: &'a DirectoryStatus) -> Row<'a> {
    let lines = directory.lines;
    Row {
        path: &directory.path,
        state: directory.state,
        hash: directory.hash.to_string(),
        changed: map.changes_within(&directory.path).map(|change| &change.path).collect(),
        folded: directory.folded,
        model_lines: lines.model,
        builtin_lines: lines.builtin + lines.measured + lines.repaired,
        repaired_lines: lines.repaired,
        outdated_lines: lines.outdated,
    }
}

fn table(map: &Map, scope: &RepoPath, changes: &[Drifted]) -> String {
    let dim = Style::new().dimmed();
    let colour = |state| match state {
        Freshness::Fresh => AnsiColor::Green.on_default(),
        Freshness::Stale => AnsiColor::Yellow.on_default(),
        Freshness::Unpacted => dim,
    };
    let mut table = String::new();
    let mut fold: Option<&RepoPath> = None;
    for directory in map.directories_within(scope) {
        // What lies inside a folded directory shares its line, and has nothing of its own to show.
        if fold.is_some_and(|fold| directory.path.is_within(fold)) {
            continue;
        }
        fold = directory.folded.then_some(&directory.path);
        let (style, state) = (colour(directory.state), directory.state.label());
        _ = write!(table, "{style}{state:8}{style:#}  {}", directory.path);
        _ = match remark(directory) {
            Some(remark) => writeln!(table, "  {dim}({remark}){dim:#}"),
            None => writeln!(table),
        };
    }
    let changes = changes::list(map, changes);
    let states = [Freshness::Fresh, Freshness::Stale, Freshness::Unpacted];
    let counts = states.map(|state| format!("{} {}", map.count(scope, state), state.label()));
    [table, changes, outdated(map, scope), counts.join(", ") + "\n"]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn outdated(map: &Map, scope: &RepoPath) -> String {
    let count: usize = map.directories_within(scope).map(|directory| directory.lines.outdated as usize).sum();
    if count == 0 {
        return String::new();
    }
    let lines = text::count(count, "built-in line");
    format!("`warlock pact --force` would improve {lines} that an earlier release wrote by keywords\n")
}

fn remark(directory: &DirectoryStatus) -> Option<String> {
    let lines = directory.lines;
    let authors =
        [(lines.model, "model"), (lines.builtin + lines.measured, "built-in"), (lines.repaired, "repaired")];
    let authors = authors.into_iter().filter(|(count, _)| *count > 0);
    let authors: Vec<String> =
        authors.map(|(count, author)| text::count(count as usize, &format!("{author} line"))).collect();
    if directory.folded {
        Some("folded".to_owned())
    } else {
        (!authors.is_empty()).then(|| authors.join(", "))
    }
}
