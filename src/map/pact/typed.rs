//! Keeps a copy of a page that somebody typed into, before the page is replaced or removed.

use crate::base::files::{self, Durability};
use crate::base::{Digest, Error, RepoPath, Result, folders};

/// Returns where the copy is, for a warning. It is named by its content, so no copy replaces another.
pub fn save(page: &RepoPath, bytes: &[u8]) -> Result<String> {
    let folder = folders::data()?.join("typed");
    let copy = folder.join(format!("{:.12}.md", Digest::of(bytes)));
    let shown = folders::shown(&copy);
    let saved = files::create_private_folder(&folder)
        .and_then(|()| files::write_atomically(&copy, bytes, Durability::Sync));
    match saved {
        Ok(()) => Ok(shown),
        Err(cause) => Err(Error::incomplete(format!(
            "{page} holds typed text, which cannot be saved as {shown}: {cause}; move that text elsewhere"
        ))),
    }
}
