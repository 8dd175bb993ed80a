//! A test run as it is stored: one file in the work tree's cache, replaced by each run.

use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::code::Stamps;
use crate::base::files::{self, Durability};
use crate::base::{Error, Result, folders};
use crate::map::index::Index;

/// A folder of its own, so that a view can watch it and hear nothing of the index.
const FOLDER: &str = "test-run";
/// Named by its version, so that no release meets another's.
const FILE: &str = "1.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Passed,
    Failed,
    Interrupted,
    /// It exited with 0, and its output does not show that tests ran and passed.
    Unclear,
}

/// All of its text is masked.
#[derive(Serialize, Deserialize)]
pub struct TestRun {
    /// As it would be typed at the root.
    pub command: String,
    pub ended_at: Timestamp,
    pub ending: Ending,
    /// None if a signal ended it.
    pub exit_code: Option<i32>,
    /// The line of its output that says how it ended.
    pub summary: Option<String>,
    pub failed: Vec<String>,
    pub written_during: Vec<String>,
    /// Those of other commands on the same code. This run may have left their tests out.
    #[serde(default)]
    pub earlier_failures: Vec<FailedRun>,
    /// As it was at the end.
    pub(super) code: Stamps,
}

#[derive(Serialize, Deserialize)]
pub struct FailedRun {
    pub command: String,
    pub failed: Vec<String>,
}

/// Wherever the work tree's last run may be.
pub fn files(index: &Index) -> Vec<PathBuf> {
    folders::caches().iter().map(|cache| cache.join(index.cache_name()).join(FOLDER).join(FILE)).collect()
}

impl TestRun {
    /// Only a change to the code, or the same command run to its end, takes a failure back.
    pub(super) fn inherit_failures(&mut self, previous: Self) {
        if previous.code != self.code {
            return;
        }
        let mut failures = previous.earlier_failures;
        if previous.ending == Ending::Failed && previous.written_during.is_empty() {
            failures.push(FailedRun { command: previous.command, failed: previous.failed });
        }
        let is_conclusive = matches!(self.ending, Ending::Passed | Ending::Failed);
        failures.retain(|failure| !is_conclusive || failure.command != self.command);
        self.earlier_failures = failures;
    }

    pub(super) fn save(&self, index: &Index) -> Result<()> {
        let path = folders::writable_cache(&index.cache_name().join(FOLDER))?.join(FILE);
        let bytes = serde_json::to_vec(self).expect("a test run is plain data");
        files::write_atomically(&path, &bytes, Durability::Rename)
            .map_err(|cause| Error::io("write", &path, &cause))
    }

    /// The later of those from inside and outside a sandbox.
    pub(super) fn load(index: &Index) -> Result<Option<Self>> {
        let present = files(index).into_iter().filter(|path| path.exists());
        let runs: Vec<Self> = present.map(|path| Self::read(&path)).collect::<Result<_>>()?;
        Ok(runs.into_iter().max_by_key(|run| run.ended_at))
    }

    fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        files::open_regular(path)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(|cause| Error::io("read", path, &cause))?;
        serde_json::from_slice(&bytes)
            .map_err(|_| Error::input(format!("{} is damaged; run the tests again", folders::shown(path))))
    }
}
