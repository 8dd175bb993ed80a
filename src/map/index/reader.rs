//! Reads a snapshot's paths from where their content is: the disk, or git.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::{Error, RepoPath, Result};
use crate::source::repo::{Objects, Repo};

pub struct FileReader {
    pub repo: Arc<Repo>,
    /// For the paths whose content is not the one on disk.
    pub blobs: BTreeMap<RepoPath, Box<str>>,
    objects: Mutex<Option<Objects>>,
}

impl FileReader {
    pub fn new(repo: Arc<Repo>) -> Self {
        Self { repo, blobs: BTreeMap::new(), objects: Mutex::new(None) }
    }

    /// One of warlock's own files, or a setting that it looks up.
    pub fn raw(&self, path: &RepoPath) -> std::io::Result<Vec<u8>> {
        self.blob(path).map_err(std::io::Error::other)?.map_or_else(|| self.repo.read_raw(path), Ok)
    }

    pub fn blob(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        let (Some(id), Some(git)) = (self.blobs.get(path), self.repo.git()) else { return Ok(None) };
        let mut slot = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let mut objects = slot.take().map_or_else(|| git.objects(), Ok)?;
        let bytes = objects.read(id.as_bytes())?;
        *slot = Some(objects);
        let absent =
            || Error::path(format!("{path} is not in this partial clone; add it to the sparse checkout"));
        bytes.ok_or_else(absent).map(Some)
    }
}
