//! What this machine has read under shared lines that it left as they were. Losing it turns them yellow.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::page::{Renewal, Stamp};
use crate::base::binary::encode;
use crate::base::files::{self, Durability};
use crate::base::{Error, Result};

/// Enough for a few contents of each file, as on the branches that one switches between.
const KEPT_FOR_EACH_FILE: usize = 4;
const FEWEST_KEPT: usize = 20_000;

#[derive(Default)]
pub struct Renewals {
    all: HashSet<Renewal>,
    /// By line, what it was last renewed for.
    latest: HashMap<Stamp, Stamp>,
}

/// Its name is its version. It has a folder to itself, so that a watcher hears of nothing else.
pub fn file(cache_folder: &Path) -> PathBuf {
    cache_folder.join("renewals/1")
}

/// Oldest first. Damage can only lose renewals: a changed one matches no line.
fn read(file: &Path) -> Vec<Renewal> {
    fs::read(file).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default()
}

impl Renewals {
    pub fn load(file: &Path) -> Self {
        let renewals = read(file);
        let latest = renewals.iter().map(|renewal| (renewal.line, renewal.stamp)).collect();
        Self { all: renewals.into_iter().collect(), latest }
    }

    pub fn contains(&self, renewal: Renewal) -> bool {
        self.all.contains(&renewal)
    }

    pub fn latest(&self, line: Stamp) -> Option<Stamp> {
        self.latest.get(&line).copied()
    }
}

/// The caller holds the repository's turn to pact.
pub fn record(file: &Path, new: &[Renewal], mapped_files: usize) -> Result<()> {
    let again: HashSet<&Renewal> = new.iter().collect();
    let mut renewals = read(file);
    renewals.retain(|old| !again.contains(old));
    renewals.extend(new);
    let kept = FEWEST_KEPT.max(KEPT_FOR_EACH_FILE * mapped_files);
    let bytes = encode(&renewals[renewals.len().saturating_sub(kept)..]);
    let made = file.parent().map_or(Ok(()), files::create_private_folder);
    made.and_then(|()| files::write_atomically(file, &bytes, Durability::Rename))
        .map_err(|cause| Error::io("write", file, &cause))
}
