//! `git status` as evidence.

use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::source::repo::{Status, StatusEntry};

pub const ARGS: [&str; 7] = [
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--ahead-behind",
    "--untracked-files=all",
    "--find-renames",
];

impl Status {
    pub fn head_record(&self) -> Evidence {
        Evidence::new(EvidenceSource::GitHead, "git status --porcelain=v2 --branch", &self.headers)
    }

    pub fn record(&self) -> Evidence {
        let rows: String = self.everywhere().map(|entry| entry.row() + "\n").collect();
        Evidence::new(
            EvidenceSource::GitStatus,
            "git status --short",
            if rows.is_empty() { "(nothing)" } else { &rows },
        )
    }
}

impl StatusEntry {
    /// Its own row, which a long status could cut off.
    pub fn record(&self) -> Evidence {
        Evidence::new(EvidenceSource::GitStatus, &format!("git status --short -- {}", self.path), &self.row())
    }
}
