//! One snapshot of the repository, its pages and their freshness.

mod fold;
mod look;
mod map;
pub mod page;
mod patch;
mod reader;
mod scan;
mod selection;
mod snapshot;
mod sparse;
mod stat_cache;
mod store;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use map::{Change, ChangeKind, DirectoryStatus, Freshness, Map};
pub use page::{Author, Page, PageFile};
pub use patch::Touched;
pub use snapshot::Snapshot;
pub use store::Store;
pub use tree::{Directory, File, FileKind};

use self::scan::Tree;
use crate::base::{Digest, RepoPath, Result, Warnings, folders};
use crate::source::repo::Repo;

/// A repository and its cache. Cheap to clone.
#[derive(Clone)]
pub struct Index {
    repo: Arc<Repo>,
    store: Arc<Store>,
}

impl Index {
    /// Opens the repository that holds the directory `path`, and says where `path` lies in it.
    pub fn open(path: &Path) -> Result<(Self, RepoPath)> {
        let (repo, inside) = Repo::discover(path)?;
        let store = Store::at(cache_folder(&repo).map(|folder| folder.join("index.sqlite")));
        Ok((Self { repo: Arc::new(repo), store: Arc::new(store) }, inside))
    }

    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Where everything that is cached about this repository is kept.
    pub fn cache_folder(&self) -> Result<PathBuf> {
        cache_folder(&self.repo)
    }

    /// The files as they are now. Only those whose stat changed are read again.
    pub fn snapshot(&self, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        self.scan(Tree::Working, warnings)
    }

    /// The files and pages that are about to be committed.
    pub fn staged_snapshot(&self, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        self.scan(Tree::Staged, warnings)
    }

    fn scan(&self, tree: Tree, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        let snapshot = self.store.operation(warnings, || scan::scan(&self.repo, &self.store, tree))?;
        warnings.add_all(snapshot.warnings());
        Ok(Arc::new(snapshot))
    }
}

fn cache_folder(repo: &Repo) -> Result<PathBuf> {
    let identity = Digest::of(repo.root().as_os_str().as_encoded_bytes());
    Ok(folders::cache()?.join("repositories").join(format!("{identity:.16}")))
}
