//! Masks text on its way into a dossier. Whatever is compared, counted or given to git is the real text.

use crate::base::{RepoPath, secrets, text};

/// For what people and programs wrote: logs and messages. Line numbers do not change.
pub fn content(foreign: &str) -> String {
    text::printable(&secrets::mask_with_entropy(None, foreign)).into_owned()
}

/// Like [`content`], for the whole text of a file.
pub fn file(path: &RepoPath, real: &str) -> String {
    text::printable(&secrets::mask_with_entropy(Some(path.as_str()), real)).into_owned()
}

/// A lock file is full of checksums, so that looking random proves nothing.
pub fn lock_file(path: &RepoPath, real: &str) -> String {
    text::printable(&secrets::mask_file(path.as_str(), real)).into_owned()
}

/// For text that holds paths, branches and identifiers, which may look random and must stay as they are.
pub fn names(foreign: &str) -> String {
    text::printable(&secrets::mask(foreign)).into_owned()
}

/// The lines, counted from 1, that hold a credential of a known shape.
pub fn credential_lines(path: &RepoPath, real: &str) -> Vec<usize> {
    secrets::masked_lines(real, &secrets::mask_file(path.as_str(), real))
}

pub fn has_mask(shown: &str) -> bool {
    shown.contains(secrets::MASK)
}
