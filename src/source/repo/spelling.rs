//! One file under two spellings. On macOS and Windows the disk finds a name in any case, and on macOS in any Unicode
//! form, while git and so the map know it by one.

use std::ffi::OsStr;
use std::path::Path;

use super::{Git, Repo};
use crate::base::RepoPath;

impl Repo {
    /// `path` as git lists it, or as it is if git lists no such path.
    pub(super) fn as_git_spells(&self, path: RepoPath) -> RepoPath {
        let git = self.git().filter(|git| !path.is_root() && ignores_case(git));
        git.and_then(|git| listed_spelling(git, &path)).unwrap_or(path)
    }
}

fn ignores_case(git: &Git) -> bool {
    git.dir().join("head").exists()
}

fn listed_spelling(git: &Git, path: &RepoPath) -> Option<RepoPath> {
    // Git on macOS puts its arguments into the Unicode form that it lists.
    let pathspec = path.under(Path::new("")).into_os_string();
    let pathspec = [OsStr::new(":(icase,literal)"), &pathspec].join(OsStr::new(""));
    let flags = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"].map(OsStr::new);
    let rows = git.read(flags.into_iter().chain([pathspec.as_os_str()])).ok()?;

    let depth = path.as_str().split('/').count();
    let leading_parts = |row: &[u8]| {
        let parts: Vec<&[u8]> = row.split(|byte| *byte == b'/').take(depth).collect();
        RepoPath::from_bytes(&parts.join(&b'/'))
    };
    let spellings: Vec<RepoPath> =
        rows.split(|byte| *byte == 0).filter(|row| !row.is_empty()).map(leading_parts).collect();
    if spellings.contains(path) { None } else { spellings.into_iter().next() }
}
