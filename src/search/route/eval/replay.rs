//! A ranker for any commit of a repository's past.

use tempfile::TempDir;

use super::past::Past;
use crate::base::{Error, Result, Warnings};
use crate::map::index::Store;
use crate::search::route::catalog::Catalog;
use crate::search::route::corpus::Corpus;
use crate::search::route::history::History;
use crate::search::route::rank::Ranker;
use crate::source::repo::Git;

pub struct Replay<'a> {
    git: &'a Git,
    warnings: &'a Warnings,
    pub past: Past,
    catalog: Catalog,
    history: History,
    /// A store of its own, so that the index of the present is not churned by the past.
    store: Store,
    _folder: TempDir,
}

impl<'a> Replay<'a> {
    pub fn new(git: &'a Git, warnings: &'a Warnings) -> Result<Self> {
        let folder =
            tempfile::tempdir().map_err(|cause| Error::io("create", "a temporary folder", &cause))?;
        Ok(Self {
            git,
            warnings,
            past: Past::new(git, warnings)?,
            catalog: Catalog::default(),
            history: History::default(),
            store: Store::at(Ok(folder.path().join("eval.sqlite"))),
            _folder: folder,
        })
    }

    pub fn go_to(&mut self, commit: &str) -> Result<()> {
        let Self { git, warnings, past, catalog, history, store, .. } = self;
        past.go_to(git, commit)?;
        let (indexed, followed) = rayon::join(
            || catalog.refresh(store, &past.sources, &|source| past.read(source), warnings),
            || history.follow(git, store, commit),
        );
        indexed.and(followed)
    }

    pub fn ranker(&self) -> Ranker<'_> {
        let corpus = Corpus { store: &self.store, catalog: &self.catalog, sources: &self.past.sources };
        Ranker { corpus, history: &self.history }
    }
}
