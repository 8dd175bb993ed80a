//! One snapshot of the repository, its pages and their freshness.

mod bulk;
mod fold;
mod look;
mod map;
pub mod page;
mod patch;
mod pattern;
mod reader;
mod renewals;
mod rules;
mod scan;
mod selection;
mod snapshot;
mod sparse;
mod stat_cache;
mod store;
mod tree;
mod way;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use map::{Change, ChangeKind, DirectoryStatus, Freshness, Map};
pub use page::{Author, Page, PageFile};
pub use patch::Touched;
pub use snapshot::Snapshot;
pub use stat_cache::Stat;
pub use store::Store;
pub use tree::{Directory, File, FileKind, subtree_stamp};
pub use way::{Way, hide_pages};

use self::page::Renewal;
use self::renewals::Renewals;
use self::scan::{ScanOptions, ScanSource};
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
        let name = cache_name(&repo);
        let store = Store::located_by(move || {
            // If neither cache can be written now, the usual one is tried again later.
            let usual = |_| folders::cache().map(|cache| cache.join(&name));
            Ok(folders::writable_cache(&name).or_else(usual)?.join("index.sqlite"))
        });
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
        Ok(folders::cache()?.join(self.cache_name()))
    }

    /// That folder's path within a cache, the usual or the spare one.
    pub fn cache_name(&self) -> PathBuf {
        cache_name(&self.repo)
    }

    /// The files as they are now. Only those whose stat changed are read again.
    pub fn snapshot(&self, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        self.scan(ScanSource::Working, None, warnings)
    }

    /// The files and pages that are about to be committed.
    pub fn staged_snapshot(&self, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        self.scan(ScanSource::Staged, None, warnings)
    }

    /// As it would be if the pages were kept in `way`, for a pact that changes the way.
    pub fn snapshot_as(&self, way: Way, staged: bool, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        self.scan(if staged { ScanSource::Staged } else { ScanSource::Working }, Some(way), warnings)
    }

    /// A pact may change this file and no page, and so turn the tree green.
    pub fn renewals_file(&self) -> Result<PathBuf> {
        Ok(renewals::file(&self.cache_folder()?))
    }

    pub fn record_renewals(&self, new: &[Renewal], snapshot: &Snapshot) -> Result<()> {
        renewals::record(&self.renewals_file()?, new, snapshot.files().len())
    }

    fn scan(&self, tree: ScanSource, way: Option<Way>, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        let renewals = || self.renewals_file().map(|file| Renewals::load(&file)).unwrap_or_default();
        let choice = ScanOptions { tree, way, renewals: &renewals };
        let snapshot = self.store.operation(warnings, || scan::scan(&self.repo, &self.store, choice))?;
        warnings.add_all(snapshot.warnings());
        Ok(Arc::new(snapshot))
    }
}

fn cache_name(repo: &Repo) -> PathBuf {
    let identity = Digest::of(repo.root().as_os_str().as_encoded_bytes());
    Path::new("repositories").join(format!("{identity:.16}"))
}
