//! A directory's page for a reader: no receipts, and a flag on each line that can no longer be trusted.

use std::fmt::Write;

use super::shown::{Shown, View};
use crate::base::{RepoPath, text};
use crate::map::index::page::Line;
use crate::map::index::{ChangeKind, Freshness, Map};

pub fn render(map: &Map, path: &RepoPath) -> Shown {
    let snapshot = map.snapshot();
    let (Some(status), Some(directory)) = (map.directory(path), snapshot.directory(path)) else {
        return Default::default();
    };
    let shown =
        |view, text| Shown { path: path.clone(), view, state: Some(status.state), text, ..Shown::default() };
    let files =
        snapshot.files_in(directory).map(|file| (&file.path, format!(" ({})", text::size(file.size))));
    let entries =
        files.chain(snapshot.page_entries(directory).map(|(_, child)| (&child.path, "/".to_owned())));
    let name = |entry: &RepoPath| entry.relative_to(path).unwrap_or_default();
    let Some(page) = map.page(path).filter(|_| !status.folded) else {
        return shown(
            View::Listing,
            entries.map(|(entry, after)| format!("{}{after}\n", name(entry))).collect(),
        );
    };
    let flag = |line: &Line| {
        let entry = path.join(&line.name);
        let cause = match (snapshot.file(&entry), map.directory(&entry)) {
            _ if line.name.is_empty() => {
                let relists = |kind| !matches!(kind, ChangeKind::Edited);
                map.changes_within(path)
                    .any(|change| change.holder == *path && relists(change.kind))
                    .then_some("entries changed")?
            }
            (Some(_), _) if line.size.is_some() => {
                map.changes_within(&entry).next().map(|change| change.kind.label())?
            }
            (_, Some(child)) if line.size.is_none() => {
                let is_stale = child.state != Freshness::Fresh || map.changes_within(&entry).next().is_some();
                is_stale.then_some("changed below")?
            }
            _ => "removed",
        };
        Some(format!("stale: {cause}"))
    };
    let mut text = page.render_plain(flag).replace("\n\n- ", "\n- ");
    let is_listed = |entry: &RepoPath| {
        page.files_named(entry.name()).next().is_some()
            || page.directory(name(entry).as_str(), None).is_some()
    };
    let unlisted: Vec<String> = entries
        .filter(|(entry, _)| !is_listed(entry))
        .map(|(entry, after)| format!("{}{after}", name(entry)))
        .collect();
    if !unlisted.is_empty() {
        _ = writeln!(text, "\nNot on the page: {}", unlisted.join(", "));
    }
    if !page.intact {
        text += "\nThe page is damaged; only the lines whose receipts hold are shown.\n";
    }
    shown(View::Page, text)
}
