//! The files of a task, each with its notes.

use std::sync::Arc;

use serde::Serialize;

use super::check_scope;
use super::notes::{self, NoteLines};
use crate::base::{RepoPath, Result, Warnings, secrets};
use crate::map::index::Snapshot;
use crate::map::notes::Note;
use crate::search::route::{Hit, Router};

pub const NO_HITS: &str = "no file holds a word of the task; try a name or a message that the code uses";

#[derive(Serialize)]
pub struct NotedHit {
    #[serde(flatten)]
    pub hit: Hit,
    pub notes: Vec<Note>,
}

pub fn hits(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    scope: &RepoPath,
    task: &str,
    top: usize,
    warnings: &Warnings,
) -> Result<Vec<NotedHit>> {
    check_scope(router.index(), snapshot, scope)?;
    let hits = router.route(snapshot, scope, task, top, warnings)?;
    let notes =
        notes::on(router.index(), snapshot, &hits.iter().map(|hit| &hit.path).collect::<Vec<_>>(), warnings);
    let noted = |hit: Hit| NotedHit {
        notes: notes.iter().filter(|note| note.is_about(&hit.path)).cloned().collect(),
        hit,
    };
    Ok(hits.into_iter().map(noted).collect())
}

/// The text of a reply. Only a path, or the closing remark, starts a line.
pub fn hits_text(hits: &[NotedHit]) -> String {
    let (mut lines, mut note_lines) = (Vec::new(), NoteLines::default());
    for NotedHit { hit, notes } in hits {
        lines.push(hit.to_string());
        lines.extend(note_lines.next(notes).iter().map(|line| format!("  {line}")));
    }
    if hits.iter().flat_map(|noted| &noted.hit.lines).any(|quoted| quoted.text.contains(secrets::MASK)) {
        lines.push(format!("[{}]", secrets::NOTICE));
    }
    lines.join("\n")
}
