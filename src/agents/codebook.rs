//! Short aliases for the long directory paths that come up most often.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::{RepoPath, Warnings, text};
use crate::map::index::{Index, Snapshot};

const OPENING: &str = "In replies, but never in code, commands or tool calls, you may shorten these paths:";
const ALIASES: usize = 6;
const COMMITS: &str = "--max-count=500";
const LEAST_CHARACTERS_SAVED: usize = 10;
/// An alias costs its definition in every conversation, so a rarer path does not earn one.
const LEAST_MENTIONS: usize = 5;

/// One line, or `None` where no path would earn its alias.
pub fn choose(index: &Index, snapshot: &Snapshot, warnings: &Warnings) -> Option<String> {
    let mut mentions = touched_lately(index);
    if mentions.is_empty() {
        mentions = snapshot.files().iter().map(|file| file.path.clone()).collect();
    }
    let mut counts: BTreeMap<RepoPath, usize> = BTreeMap::new();
    mentions
        .iter()
        .filter_map(RepoPath::parent)
        .for_each(|directory| *counts.entry(directory).or_default() += 1);
    // A path is foreign text on its way into an agent's instructions.
    let is_plain =
        |path: &RepoPath| path.as_str().chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    let mut ranked: Vec<_> = counts
        .into_iter()
        .filter(|(path, count)| {
            *count >= LEAST_MENTIONS && is_plain(path) && snapshot.directory(path).is_some()
        })
        .map(|(path, count)| (alias(&path), path, count))
        .filter(|(alias, path, _)| path.as_str().len() >= alias.len() + LEAST_CHARACTERS_SAVED)
        .collect();
    ranked.sort_by_key(|(alias, path, count)| Reverse(count * (path.as_str().len() - alias.len())));
    let mut chosen = BTreeMap::new();
    for (alias, path, _) in ranked {
        if chosen.len() < ALIASES {
            chosen.entry(alias).or_insert(path);
        }
    }
    if chosen.is_empty() {
        warnings.add("no path here is long and frequent enough to earn an alias, so there is no codebook");
        return None;
    }
    let entries: Vec<String> = chosen.iter().map(|(alias, path)| format!("{alias} = `{path}`")).collect();
    Some(format!("{OPENING} {}.", entries.join(", ")))
}

/// The codebook in a block's text, where a formatter may have wrapped it.
pub fn find(block: &str) -> Option<String> {
    let block = text::one_line(block);
    let from_opening = &block[block.find(OPENING)?..];
    // A path may itself begin with a dot.
    let ends = from_opening.match_indices("`.").filter(|(at, _)| !from_opening[..*at].ends_with(' '));
    ends.map(|(at, end)| from_opening[..at + end.len()].to_owned()).next()
}

/// A repository without commits has no history to ask.
fn touched_lately(index: &Index) -> Vec<RepoPath> {
    let log = ["log", COMMITS, "--no-merges", "--no-renames", "--name-only", "--format=", "-z"];
    let names = index.repo().git().and_then(|git| git.read(log).ok()).unwrap_or_default();
    RepoPath::all_in(&names).collect()
}

/// The last part that says something: `%flags` for `crates/core/flags`, `%printer` for `crates/printer/src`.
fn alias(path: &RepoPath) -> String {
    let telling = path.as_str().rsplit('/').find(|part| !["src", "lib", "source"].contains(part));
    format!("%{}", telling.unwrap_or(path.name()))
}
