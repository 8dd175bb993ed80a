//! The file or directory to which a search is narrowed.

use std::path::Path;

use crate::base::{RepoPath, Result};
use crate::map::index::Index;

/// Opens the repository that holds `path`. Without one, the scope is all of the repository here.
pub fn open(path: Option<&Path>) -> Result<(Index, RepoPath)> {
    let folder = path.into_iter().flat_map(Path::ancestors).find(|folder| folder.is_dir());
    let (index, _) = Index::open(folder.unwrap_or(Path::new(".")))?;
    let scope = path.map_or(Ok(RepoPath::root()), |path| index.repo().locate(path))?;
    Ok((index, scope))
}

/// The working directory, or the root if that lies outside the repository.
pub fn here(index: &Index) -> RepoPath {
    index.repo().locate(Path::new(".")).unwrap_or_default()
}
