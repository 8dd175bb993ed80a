//! How much a recovery reads. Whatever a limit skips becomes a warning in the dossier.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    /// Changed files that are read and compared.
    pub files: usize,
    pub file_bytes: u64,
    /// Directories between the root and an untracked file that is read.
    pub depth: usize,
    /// Documents and manifests that are read, of each.
    pub documents: usize,
    /// The branch's own commits, and stashes.
    pub commits: usize,
    pub record_bytes: usize,
    pub evidence_bytes: usize,
    /// Unchanged text that is searched for uses of changed names.
    pub search_bytes: u64,
    pub git_output_bytes: usize,
    pub seconds: u64,
}

pub const LIMITS: Limits = Limits {
    files: 200,
    file_bytes: 1 << 20,
    depth: 16,
    documents: 40,
    commits: 50,
    record_bytes: 32 << 10,
    evidence_bytes: 4 << 20,
    search_bytes: 256 << 20,
    git_output_bytes: 16 << 20,
    seconds: 30,
};
