//! What the names on one line of code stand for.

use std::sync::Arc;

use crate::base::{RepoPath, Result, Warnings};
use crate::map::index::Snapshot;
use crate::search::route::Router;
use crate::search::workspace::Workspace;
use crate::source::names::{Project, Resolver};

/// For each of `names`, the file and the line of its declaration, if the code says which one it means.
pub fn definitions(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    (path, line): (&RepoPath, usize),
    names: &[&str],
    warnings: &Warnings,
) -> Result<Vec<Option<(RepoPath, usize)>>> {
    let index = &router.index().clone();
    let resolve = |workspace: &Workspace| {
        let resolver = Resolver::new(workspace);
        let meaning = |name: &&str| {
            let meanings = resolver.meanings(workspace.file(path.as_str())?, name);
            let (_, declared) = meanings.into_iter().find(|(used_at, _)| *used_at == line)?;
            Some((workspace.path(declared.file).clone(), declared.line()))
        };
        Ok(names.iter().map(meaning).collect())
    };
    router.search(snapshot, warnings, |corpus| Workspace::with(index, snapshot, corpus, warnings, resolve))
}
