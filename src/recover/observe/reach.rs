//! Asks `impact` and the resolver what the work has left behind, and which tests it reaches.

use std::sync::Arc;

use super::imports::Imports;
use super::session::Session;
use super::version::FileVersion;
use super::work::WorkFile;
use crate::base::{RepoPath, Warnings};
use crate::map::index::{Index, Snapshot};
use crate::search::impact::{self, FileChange, ImpactRequest, Stranded};
use crate::search::route::Router;
use crate::search::workspace::Workspace;
use crate::source::outline;
use crate::source::outline::part::Part;
use crate::source::repo::Content;

const TASK: &str = "looking for callers";

#[derive(Default)]
pub struct Reach {
    /// The uses that no longer fit what they use.
    pub stranded: Vec<Stranded>,
    pub imports: Imports,
    /// The likeliest first.
    pub tests: Vec<RepoPath>,
}

pub fn find(session: &Session, index: &Index, snapshot: &Arc<Snapshot>, work: &[WorkFile]) -> Reach {
    let is_own_source = |file: &&WorkFile| {
        outline::is_source(file.path()) && !file.entry.conflicted && file.part != Part::Foreign
    };
    let sources: Vec<&WorkFile> = work.iter().filter(is_own_source).collect();
    let content = |version: &FileVersion| {
        version.exists.then(|| Content::from_bytes(&version.path, version.text.as_str().as_bytes()))
    };
    let compare = |file: &&WorkFile| {
        let (old, new) = (content(&file.overall.old), content(file.now()));
        session.attempt(FileChange::between(index, file.path(), old.as_ref(), new.as_ref()))
    };
    let edited = sources.iter().filter(|file| !file.overall.is_empty());
    let mut changes: Vec<FileChange> =
        edited.take_while(|_| session.has_time_for(TASK)).filter_map(compare).collect();
    let departure = |file: &&WorkFile| {
        let old = file
            .vacated()
            .filter(|old| file.now().has_packages() && old.directory() != file.path().directory())?;
        session.attempt(FileChange::between(index, old, content(&file.overall.old).as_ref(), None))
    };
    // An import of a package names no file, so a move shows as the loss of what the file declared there.
    changes.extend(sources.iter().take_while(|_| session.has_time_for(TASK)).filter_map(departure));
    if sources.is_empty() || !session.has_time_for(TASK) {
        return Reach::default();
    }
    let (mut router, warnings) = (Router::new(index), Warnings::default());
    let stranded = session.attempt(impact::stranded(&mut router, snapshot, &changes, &warnings));
    let follow = |workspace: &Workspace| Imports::follow(workspace, &sources);
    let imports =
        session.attempt(router.search(snapshot, &warnings, |corpus| {
            Workspace::with(index, snapshot, corpus, &warnings, follow)
        }));
    let mut tests = Vec::new();
    if !changes.is_empty() && session.has_time_for(TASK) {
        let found = impact::of_changes(&mut router, snapshot, &changes, &ImpactRequest::default(), &warnings);
        tests.extend(session.attempt(found).into_iter().flat_map(|found| found.tests).map(|test| test.path));
    }
    warnings.take().into_iter().for_each(|warning| session.warn(warning));
    Reach { stranded: stranded.unwrap_or_default(), imports: imports.unwrap_or_default(), tests }
}
