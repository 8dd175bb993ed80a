//! Runs async work for callers that block.

use super::{Cancel, Error, Result};

/// Tokio starts another whenever none is idle yet, which on a busy machine is far more often than work needs.
const MOST_BLOCKING_THREADS: usize = 16;

/// Threads that block on the same one take turns to drive it.
pub struct Runtime(Option<tokio::runtime::Runtime>);

impl Runtime {
    pub fn new() -> Result<Self> {
        let built = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(MOST_BLOCKING_THREADS)
            .enable_all()
            .build();
        let refused =
            |cause| Error::incomplete(format!("cannot start a runtime: {cause}; check `ulimit -n`"));
        Ok(Self(Some(built.map_err(refused)?)))
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("only dropping takes the runtime").block_on(work)
    }

    pub fn block_on_unless<T>(&self, cancel: &Cancel, work: impl Future<Output = T>) -> Result<T> {
        self.block_on(cancel.run_until_cancelled(work)).ok_or_else(Error::cancelled)
    }
}

/// Waits for no abandoned work, such as a name lookup that hangs past the timeout that gave up on it.
impl Drop for Runtime {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

/// Runs one piece of work to its end.
pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T> {
    Ok(Runtime::new()?.block_on(work))
}
