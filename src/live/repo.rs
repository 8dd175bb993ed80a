//! A repository that is kept open for hours.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::base::{Result, Warnings};
use crate::map::index::{Index, Snapshot};
use crate::search::route::Router;

pub struct LiveRepo {
    index: Index,
    router: Mutex<Router>,
}

impl LiveRepo {
    pub fn new(index: Index) -> Self {
        Self { router: Mutex::new(Router::new(&index)), index }
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The files as they are now: no change that was made before this call is missing.
    pub fn snapshot(&self, warnings: &Warnings) -> Result<Arc<Snapshot>> {
        self.index.snapshot(warnings)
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
}
