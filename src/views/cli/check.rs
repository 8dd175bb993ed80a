use std::path::PathBuf;

use serde_json::json;

use super::{changes, output};
use crate::base::{Exit, RepoPath, Result, text};
use crate::map::drift::{self, Detail};
use crate::map::holding;
use crate::map::index::{Change, Freshness, Index, Map, Way};

/// Exit 3 if a page needs rewriting: the gate for CI and git hooks
///
/// It also fails if the directory holds no page at all. It prints the files that changed and the command
/// that mends them, needs no model and no cache, and writes nothing in the repository. Shared pages pass
/// while their lines hold and none is missing, whether or not this machine has read the latest edits.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warlock check\n  warlock check --staged\n  warlock check src --require-model"
)]
pub struct Args {
    /// The directory to check
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Check what is about to be committed
    #[arg(long)]
    staged: bool,
    /// Fail for any edit that no pass has read, even where pages are shared
    #[arg(long)]
    require_fresh: bool,
    /// Also fail where a line was written without asking a model
    #[arg(long)]
    require_model: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, scope) = Index::open(&args.path)?;
    let warnings = output::warnings();
    let map =
        Map::new(if args.staged { index.staged_snapshot(&warnings)? } else { index.snapshot(&warnings)? });
    let mut changes: Vec<&Change> = map.changes_within(&scope).collect();
    let asks_if_lines_hold = map.snapshot().way() == Way::Shared && !args.require_fresh;
    let unwritten = if map.snapshot().way() == Way::Shared {
        holding::pages_never_written(&map, &scope)
    } else {
        Vec::new()
    };
    changes.extend(&unwritten);
    if asks_if_lines_hold {
        changes = holding::broken(&map, &changes);
    }
    let stale = map.count(&scope, Freshness::Stale);
    // A page that is missing or left over makes stale only what is above it, which may lie outside the scope.
    let has_changes = changes.iter().any(|change| change.path != scope);
    let has_pages = stale > 0 || has_changes || map.count(&scope, Freshness::Fresh) > 0;
    let unasked =
        map.directories_within(&scope).filter(|directory| args.require_model && directory.lines.builtin > 0);
    let unasked: Vec<_> = unasked.collect();
    let is_stale = stale > 0 && !(asks_if_lines_hold && changes.is_empty());
    let passed = has_pages && !is_stale && !has_changes && unasked.is_empty();
    let mut changes = drift::grade(&index, &map, &changes, Detail::Grades, &warnings);
    let mend = mend(&args, &scope, !unasked.is_empty());

    if args.json {
        let builtin: Vec<&RepoPath> = unasked.iter().map(|directory| &directory.path).collect();
        changes.retain(|drifted| drifted.folded_in.is_none());
        let mend = (!passed).then_some(mend);
        output::print_json(
            &json!({"passed": passed, "changes": changes, "builtin_directories": builtin, "mend": mend}),
        )?;
    } else if passed && stale > 0 {
        let stale = text::count(stale, "directory");
        output::print(format!(
            "Every line holds. `warlock pact` would read the edits in {stale}, and leave the lines as they are.\n"
        ))?;
    } else if passed {
        let fresh = text::count(map.count(&scope, Freshness::Fresh), "directory");
        output::print(match map.count(&scope, Freshness::Unpacted) {
            0 => format!("{fresh} fresh.\n"),
            unpacted => format!("{fresh} fresh, and {unpacted} unpacted, whose files are not checked.\n"),
        })?;
    } else if has_pages {
        let builtin = unasked
            .iter()
            .map(|it| format!("{:10}  {}\n", "built-in", it.path.join(crate::source::repo::PAGE_NAME)));
        output::print(format!(
            "{}{}\nTo mend this, run: {mend}\n",
            changes::list(&map, &changes),
            builtin.collect::<String>()
        ))?;
    } else {
        output::print(format!("{scope} holds no page.\n\nTo write them, run: {mend}\n"))?;
    }
    Ok(if passed { Exit::Done } else { Exit::CheckFailed })
}

fn mend(args: &Args, scope: &RepoPath, needs_model: bool) -> String {
    let path = text::printable(&args.path.to_string_lossy()).into_owned();
    let mut command = vec!["warlock", "pact"];
    command.extend((path != "." || !scope.is_root()).then_some(path.as_str()));
    command.extend(args.staged.then_some("--staged"));
    command
        .extend(needs_model.then_some(["--provider", "PROVIDER", "--model", "MODEL"]).into_iter().flatten());
    shell_words::join(command)
}
