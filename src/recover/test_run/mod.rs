//! The last test run that `warlock run` saw in a work tree, and the code that it ran on.

mod code;
mod command;
mod record;
mod watch;

pub use record::{Ending, FailedRun, TestRun, files as test_run_files};
pub use watch::TestWatch;

use crate::base::{RepoPath, Result};
use crate::map::index::{Index, Snapshot};

pub struct LastTestRun {
    pub run: TestRun,
    pub changed_since: Vec<RepoPath>,
}

impl LastTestRun {
    pub fn read(index: &Index, snapshot: &Snapshot) -> Result<Option<Self>> {
        let Some(run) = TestRun::load(index)? else { return Ok(None) };
        let now = code::stamps(index, snapshot)?;
        let changed_since = code::differences(&run.code, &now).map(RepoPath::from_stored).collect();
        Ok(Some(Self { run, changed_since }))
    }
}
