//! Lets a few calls work at once. Each takes a thread and memory, and a client may send hundreds together.

use tokio::sync::Semaphore;

use crate::base::{Cancel, Error, Result};

const WORKING: usize = 4;
const WAITING: usize = 1000;

pub struct Queue {
    workers: Semaphore,
    places: Semaphore,
}

impl Queue {
    pub fn new() -> Self {
        Self { workers: Semaphore::new(WORKING), places: Semaphore::new(WORKING + WAITING) }
    }

    /// Runs `work` on a thread once its turn has come, unless the client has given up on it by then.
    pub async fn run<T: Send + 'static>(
        &self,
        cancel: &Cancel,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Ok(_place) = self.places.try_acquire() else {
            return Err(Error::incomplete(format!(
                "{WAITING} calls are waiting; ask again once they are answered"
            )));
        };
        let _turn = cancel.run_until_cancelled(self.workers.acquire()).await.ok_or_else(Error::cancelled)?;
        tokio::task::spawn_blocking(work).await.map_err(Error::incomplete)?
    }
}
