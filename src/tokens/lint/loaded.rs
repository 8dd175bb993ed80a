//! One instruction file that an agent loads.

use serde::Serialize;

use crate::base::RepoPath;

#[derive(Serialize)]
pub struct Loaded {
    pub path: String,
    pub tokens: u64,
    pub estimated: bool,
    pub imported_by: Option<String>,
    /// Masked. `None` for a file that is measured by its size and never opened.
    #[serde(skip)]
    pub(super) text: Option<String>,
    #[serde(skip)]
    pub(super) in_repository: Option<RepoPath>,
}
