//! What changed since the pact, as `status` and `check` print it.

use std::fmt::Write;

use clap::builder::styling::{AnsiColor, Style};

use crate::base::{RepoPath, text};
use crate::map::drift::{Drift, Drifted};
use crate::map::index::{ChangeKind, Map};

/// Of the files in one folded directory, a list names this many.
const FOLDED_FILES_LISTED: usize = 10;

/// One line for each thing that makes a page stale.
pub fn list(map: &Map, changes: &[Drifted]) -> String {
    let mut list = String::new();
    for fold in changes.chunk_by(|_, next| next.folded_in.is_some()) {
        let shown: Vec<&Drifted> = fold.iter().filter(|drifted| drifted.moved_to.is_none()).collect();
        list.extend(shown.iter().take(1 + FOLDED_FILES_LISTED).map(|drifted| row(map, drifted)));
        if let Some(more @ 1..) = shown.len().checked_sub(1 + FOLDED_FILES_LISTED) {
            _ = writeln!(list, "  and {more} more, which `warlock status --diff` shows");
        }
    }
    list
}

fn row(map: &Map, drifted: &Drifted) -> String {
    let spell = |path: &RepoPath| format!("{path}{}", if map.directory(path).is_some() { "/" } else { "" });
    let (indent, path) = (if drifted.folded_in.is_some() { "  " } else { "" }, spell(&drifted.change.path));
    if let Some(from) = &drifted.moved_from {
        return format!("{indent}{:10}  {from} → {path}\n", "moved");
    }
    let style =
        if drifted.drift == Drift::Names { AnsiColor::Yellow.on_default() } else { Style::new().dimmed() };
    let grade = match (drifted.change.kind, drifted.remark) {
        (ChangeKind::Edited, Some(why)) if drifted.drift == Drift::Unknown => {
            format!("  {style}(unknown: {why}){style:#}")
        }
        (ChangeKind::Edited, _) => format!("  {style}({}){style:#}", drifted.drift.label()),
        _ => String::new(),
    };
    format!("{indent}{:10}  {path}{grade}\n", drifted.change.kind.label())
}

/// What has no diff is told in a line that starts with `#`, which `git apply` and `patch` pass over.
pub fn diff(changes: &[Drifted]) -> String {
    let mut text = String::new();
    for drifted in changes.iter().filter(|drifted| drifted.moved_to.is_none()) {
        let Drifted { change, drift, moved_from, remark, .. } = drifted;
        let what = moved_from.as_ref().map_or_else(
            || format!("{}, {}", change.kind.label(), drift.label()),
            |from| format!("moved from {from}"),
        );
        let remark = remark.map(|why| format!("; no diff, since {why}")).unwrap_or_default();
        let bold = Style::new().bold();
        _ = writeln!(text, "{bold}# {}: {what}{remark}{bold:#}", change.path);
        text.extend(text::printable(drifted.diff.as_deref().unwrap_or_default()).lines().map(paint));
    }
    text
}

pub fn paint(line: &str) -> String {
    let style = match line.chars().next() {
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        _ => Style::new().dimmed(),
    };
    format!("{style}{line}{style:#}\n")
}
