//! A pact that nobody asked for or watches, so it does only what needs no decision.

use crate::base::{Cancel, Error, RepoPath, Result, Warnings};
use crate::map::index::{Author, Change, ChangeKind, Freshness, Index, Map, PageFile};
use crate::map::pact;
use crate::recover;
use crate::source::repo::PAGE_NAME;

/// Keeps every page at or above `path` as it is.
struct Hold {
    path: RepoPath,
    /// Follows the path, and ends in the remedy.
    why: &'static str,
}

/// Never calls a model, so a hook cannot spend. Says why, if it left a page stale.
pub fn refresh(index: &Index, warnings: &Warnings) -> Result<Option<String>> {
    let map = Map::new(index.snapshot(warnings)?);
    let directories = map.snapshot().directories().iter().zip(map.directories());
    let stale = directories.filter(|(directory, status)| {
        matches!(directory.page, PageFile::Ours(_)) && status.state == Freshness::Stale
    });
    let stale: Vec<&RepoPath> = stale.map(|(directory, _)| &directory.path).collect();
    if stale.is_empty() {
        return Ok(None);
    }
    // Git refuses to go on, or to abort, over a page that has changed under it.
    if let Some(command) = recover::operation_in_progress(index) {
        return Ok(Some(format!("git {command} is in progress; run `warlock pact` when it is done")));
    }
    let holds = holds(&map);
    let (mut covered, mut reason) = (None, None);
    for scope in stale {
        match holds.iter().find(|hold| hold.path.is_within(scope)) {
            Some(Hold { path, why }) => reason = reason.or_else(|| Some(format!("`{path}` {why}"))),
            None if covered.is_some_and(|above| scope.is_within(above)) => {}
            None => {
                pact(index, scope, warnings)?;
                covered = Some(scope);
            }
        }
    }
    Ok(reason)
}

fn holds(map: &Map) -> Vec<Hold> {
    let root = RepoPath::root();
    let unpacted = map
        .changes_within(&root)
        .filter_map(|change| unpacted(map, change))
        .map(|path| Hold { path, why: "was unpacted; pact it again, or list it in .warlockignore" });
    let paid = map.directories().iter().filter(|directory| {
        directory.state == Freshness::Stale && directory.lines.model + directory.lines.repaired > 0
    });
    let paid = paid.map(|directory| Hold {
        path: directory.path.clone(),
        why: "was described by a model; run `warlock pact` with that model",
    });
    let untracked = map.changes_within(&root).filter_map(|change| untracked(map, change)).map(|path| Hold {
        path,
        why: "is untracked, and a page that lists it would be stale in CI; `git add` it, or ignore it",
    });
    let damaged = map.changes_within(&root).filter_map(|change| edited_by_hand(map, change)).map(|path| {
        Hold { path, why: "was edited by hand; move that text elsewhere, and run `warlock pact`" }
    });
    unpacted.chain(paid).chain(damaged).chain(untracked).collect()
}

/// A page with somebody's text in it, which this change would have written anew or removed.
fn edited_by_hand(map: &Map, change: &Change) -> Option<RepoPath> {
    let page = match change.kind {
        ChangeKind::DamagedPage | ChangeKind::LeftoverPage => change.path.clone(),
        ChangeKind::Removed => change.path.join(PAGE_NAME),
        _ => return None,
    };
    map.snapshot().read_page(&page)?.has_stray_text.then_some(page)
}

/// The page above still speaks for the directory, which it does not for one that is new or was folded.
fn unpacted(map: &Map, change: &Change) -> Option<RepoPath> {
    let directory = change.path.parent().filter(|_| change.kind == ChangeKind::MissingPage)?;
    let above = map.page(&directory.parent()?)?;
    (above.directory(directory.name(), None)?.author != Author::Measured).then_some(directory)
}

/// An untracked file that this change would bring onto a page.
fn untracked(map: &Map, change: &Change) -> Option<RepoPath> {
    let snapshot = map.snapshot();
    let files = match (change.kind, snapshot.file(&change.path)) {
        (ChangeKind::Added, Some(file)) => std::slice::from_ref(file),
        (ChangeKind::Added | ChangeKind::Edited, None) => snapshot.files_within(&change.path),
        (ChangeKind::MissingPage, _) => snapshot.files_within(&change.path.parent()?),
        _ => &[],
    };
    files.iter().find(|file| !file.tracked).map(|file| file.path.clone())
}

fn pact(index: &Index, scope: &RepoPath, warnings: &Warnings) -> Result<()> {
    let options = pact::Options { scope: scope.clone(), ..Default::default() };
    let report =
        pact::Plan::new(index, index.snapshot(warnings)?, options, warnings)?.run(&Cancel::new(), &|_| {})?;
    if let Some(trouble) = report.failed.first() {
        return Err(Error::incomplete(format!(
            "cannot refresh {}: {}; run `warlock pact`",
            trouble.path, trouble.reason
        )));
    }
    report.stopped.map_or(Ok(()), Err)
}
