//! Asks the resolver which uses the work has left behind.

use std::sync::Arc;

use super::session::Session;
use super::version::FileVersion;
use super::work::WorkFile;
use crate::base::Warnings;
use crate::map::index::{Index, Snapshot};
use crate::recover::dossier::Verb;
use crate::search::impact::{self, FileChange, Stranded};
use crate::search::route::Router;
use crate::source::outline;
use crate::source::outline::part::Part;
use crate::source::repo::Content;

const TASK: &str = "looking for callers";

pub fn find(session: &Session, index: &Index, snapshot: &Arc<Snapshot>, work: &[WorkFile]) -> Vec<Stranded> {
    let can_strand = |file: &WorkFile| {
        file.overall.symbols.iter().any(|edit| {
            edit.verb == Verb::Removed || edit.verb == Verb::Changed && edit.symbol.kind.is_callable()
        })
    };
    let is_own_source = |file: &&WorkFile| {
        outline::is_source(file.path()) && !file.entry.conflicted && file.part != Part::Foreign
    };
    let sources: Vec<&WorkFile> =
        work.iter().filter(is_own_source).filter(|file| !file.overall.is_empty()).collect();
    if !sources.iter().any(|file| can_strand(file)) {
        return Vec::new();
    }
    let compare = |file: &&WorkFile| {
        let content = |version: &FileVersion| {
            version.exists.then(|| Content::from_bytes(file.path(), version.text.as_str().as_bytes()))
        };
        session.attempt(FileChange::between(
            index,
            file.path(),
            content(&file.overall.old).as_ref(),
            content(file.now()).as_ref(),
        ))
    };
    let changes: Vec<FileChange> =
        sources.iter().take_while(|_| session.has_time_for(TASK)).filter_map(compare).collect();
    if !session.has_time_for(TASK) {
        return Vec::new();
    }
    let warnings = Warnings::default();
    let stranded = session.attempt(impact::stranded(&mut Router::new(index), snapshot, &changes, &warnings));
    warnings.take().into_iter().for_each(|warning| session.warn(warning));
    stranded.unwrap_or_default()
}
