//! Directories, derived from a sorted list of files.

use super::page::Stamp;
use super::{Directory, File, FileKind, PageFile};
use crate::base::{Digest, Hasher, RepoPath};

/// In pre-order. Folds, hashes and pages are filled in afterwards.
pub fn build(files: &[File]) -> Vec<Directory> {
    let unhashed = Digest::of([]);
    let new = |path, parent, first: usize| Directory {
        path,
        parent,
        children: Vec::new(),
        files: Vec::new(),
        subtree: first..first,
        folded: false,
        away: parent.is_some(),
        hash: unhashed,
        page: PageFile::Absent,
    };
    let mut directories = vec![new(RepoPath::root(), None, 0)];
    let mut open = vec![0];
    for (at, file) in files.iter().enumerate() {
        while open.len() > 1 && !file.path.is_within(&directories[open[open.len() - 1]].path) {
            open.pop();
        }
        let path = file.path.as_str();
        for (slash, _) in path.match_indices('/').skip(open.len() - 1) {
            let (parent, child) = (open[open.len() - 1], directories.len());
            directories.push(new(RepoPath::from_stored(&path[..slash]), Some(parent), at));
            directories[parent].children.push(child);
            open.push(child);
        }
        directories[open[open.len() - 1]].files.push(at);
        for holder in &open {
            directories[*holder].subtree.end = at + 1;
            directories[*holder].away &= file.kind == FileKind::Away;
        }
    }
    directories
}

/// The order of directories: that of their paths with a final slash.
pub fn order(a: &str, b: &str) -> std::cmp::Ordering {
    fn slashed(path: &str) -> impl Iterator<Item = u8> {
        path.bytes().chain((!path.is_empty()).then_some(b'/'))
    }
    let shared = a.len().min(b.len());
    a.as_bytes()[..shared]
        .cmp(&b.as_bytes()[..shared])
        .then_with(|| slashed(a).skip(shared).cmp(slashed(b).skip(shared)))
}

pub fn position(directories: &[Directory], path: &str) -> Option<usize> {
    directories.binary_search_by(|directory| order(directory.path.as_str(), path)).ok()
}

/// Hashes each directory over the receipts of its files and the hashes of its children.
pub fn hash(directories: &mut [Directory], files: &[File]) {
    for at in (0..directories.len()).rev() {
        let mut hasher = Hasher::new("subtree");
        for file in directories[at].files.iter().map(|file| &files[*file]) {
            hasher.add(file.path.name()).add(file.stamp().to_bytes());
        }
        hasher.add("/");
        for child in directories[at].children.iter().map(|child| &directories[*child]) {
            hasher.add(child.path.name()).add(Stamp::of(child.hash).to_bytes());
        }
        directories[at].hash = hasher.finish();
    }
}
