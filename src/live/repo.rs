//! A repository that is kept open for hours: it answers from memory, and never with an old answer.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::watcher::{Update, Watcher};
use crate::base::{RepoPath, Result, Warnings};
use crate::map::index::{Index, Snapshot};
use crate::search::route::Router;

pub struct LiveRepo {
    index: Index,
    router: Mutex<Router>,
    watcher: OnceLock<Watcher>,
    last_snapshot: Mutex<Option<Arc<Snapshot>>>,
}

impl LiveRepo {
    /// Reads and watches nothing until it is first asked.
    pub fn new(index: Index) -> Self {
        let router = Mutex::new(Router::new(&index));
        Self { router, index, watcher: OnceLock::new(), last_snapshot: Mutex::default() }
    }

    /// Calls `subscriber` on another thread, once as soon as it can and again after every change. The
    /// subscriber must not ask this repository for a snapshot.
    pub fn with_subscriber(index: Index, subscriber: impl FnMut(Update) + Send + 'static) -> Self {
        let watcher = Watcher::start(&index, Some(Box::new(subscriber)));
        Self { watcher: watcher.into(), ..Self::new(index) }
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The files as they are now: no change that was made before this call is missing.
    pub fn snapshot(&self, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        let update = self.watcher().ask()?;
        warnings.add_all(update.warnings);
        *self.last_snapshot.lock().unwrap_or_else(PoisonError::into_inner) = update.snapshot.clone().ok();
        update.snapshot
    }

    /// The one that was last handed out, for a word about an answer that was just given.
    pub fn last_snapshot(&self) -> Option<Arc<Snapshot>> {
        self.last_snapshot.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Runs `work` on the files as they are now, and again after a scan if a file that its answer quotes
    /// has changed in a way that no watch sees, as a file that is mounted into a container does.
    pub fn answer<T>(
        &self,
        warnings: &Warnings,
        work: impl Fn(&Arc<Snapshot>) -> Result<T>,
        quoted: impl Fn(&T) -> Vec<&RepoPath>,
    ) -> Result<T> {
        let snapshot = self.snapshot(warnings)?;
        let answer = work(&snapshot)?;
        let mut paths = quoted(&answer);
        paths.dedup();
        if !paths.into_iter().any(|path| snapshot.is_outdated_at(path)) {
            return Ok(answer);
        }
        self.rescan();
        work(&self.snapshot(warnings)?)
    }

    /// A call that panicked may have left the router half updated, so it is made anew.
    pub fn router(&self) -> MutexGuard<'_, Router> {
        self.router.lock().unwrap_or_else(|poisoned| {
            self.router.clear_poison();
            let mut router = poisoned.into_inner();
            *router = Router::new(&self.index);
            router
        })
    }

    /// From now on a change to `file` causes an update too, wherever it lies and whatever ignores it.
    pub fn follow(&self, file: PathBuf) {
        self.watcher().follow(file);
    }

    /// For when something may have changed that no watch sees.
    pub fn rescan(&self) {
        self.watcher().rescan();
    }

    fn watcher(&self) -> &Watcher {
        self.watcher.get_or_init(|| Watcher::start(&self.index, None))
    }
}
