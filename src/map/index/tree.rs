//! Files, and the directories that a sorted list of them gives.

use std::fs::FileType;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::page::{PageFile, Stamp};
use crate::base::{Digest, Error, Hasher, RepoPath, directory_order};
use crate::source::repo::PAGE_NAME;

#[derive(Clone, Debug)]
pub struct File {
    pub path: RepoPath,
    pub kind: FileKind,
    pub digest: Digest,
    pub size: u64,
    /// False only for a file that git has not been told about.
    pub tracked: bool,
    /// It starts with `#!`.
    pub script: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    Regular,
    Secret,
    Link,
    Submodule,
    /// Left out by a sparse checkout, and not read.
    Away,
    /// Left out by a sparse checkout, and read from its blob.
    FromGit,
    Unreadable(Box<Error>),
}

#[derive(Clone, Debug)]
pub struct Directory {
    pub path: RepoPath,
    /// Positions in [`Snapshot::directories`].
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Positions in [`Snapshot::files`] of the files directly inside, and of all at or below.
    pub files: Vec<usize>,
    pub subtree: Range<usize>,
    /// It has no page: it is one line on a page above.
    pub folded: bool,
    /// It holds one subdirectory and nothing else, so where pages are shared, the line above names both.
    pub chained: bool,
    /// A sparse checkout left out everything in it.
    pub away: bool,
    /// The Merkle root of the receipts that its files would get now.
    pub hash: Digest,
    pub page: PageFile,
    /// These two are worked out on demand, and a patch keeps them where they still hold.
    pub(super) is_current: OnceLock<bool>,
    pub(super) unmapped: OnceLock<Arc<[Unmapped]>>,
}

/// An entry of a directory that is not on the map.
pub type Unmapped = (RepoPath, FileType);

impl File {
    pub fn stamp(&self) -> Stamp {
        Stamp::of(self.digest)
    }
}

impl Directory {
    pub fn page_path(&self) -> RepoPath {
        self.path.join(PAGE_NAME)
    }

    /// Why warlock must leave what stands in its page's place alone, if it must.
    pub fn obstacle(&self) -> Option<String> {
        match self.page {
            PageFile::Absent | PageFile::Ours(_) => None,
            _ => self.page.obstacle(&self.page_path()),
        }
    }

    pub fn wants_page(&self) -> bool {
        !self.folded && !self.away && !self.chained
    }

    /// What its parent's line for it must stand for, where that can be known.
    pub fn wanted_stamp(&self) -> Option<Stamp> {
        match &self.page {
            PageFile::Ours(summary) => summary.purpose,
            _ => (self.folded && !self.away).then(|| Stamp::of(self.hash)),
        }
    }
}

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
        chained: false,
        is_current: OnceLock::new(),
        unmapped: OnceLock::new(),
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

pub fn chain(directories: &mut [Directory]) {
    for at in 1..directories.len() {
        let Directory { files, children, .. } = &directories[at];
        directories[at].chained =
            files.is_empty() && matches!(children[..], [only] if !directories[only].folded);
    }
}

/// The stamp that `directory` would have if it held these files, which are sorted by path.
pub fn subtree_stamp(directory: &RepoPath, contents: &[(RepoPath, Digest)]) -> Option<Stamp> {
    let file = |(path, digest): &(RepoPath, Digest)| File {
        path: path.clone(),
        kind: FileKind::Regular,
        digest: *digest,
        size: 0,
        tracked: true,
        script: false,
    };
    let files: Vec<File> = contents.iter().map(file).collect();
    let mut directories = build(&files);
    hash(&mut directories, &files);
    position(&directories, directory.as_str()).map(|at| Stamp::of(directories[at].hash))
}

pub fn position(directories: &[Directory], path: &str) -> Option<usize> {
    directories.binary_search_by(|directory| directory_order(directory.path.as_str(), path)).ok()
}

pub fn hash(directories: &mut [Directory], files: &[File]) {
    for at in (0..directories.len()).rev() {
        directories[at].hash = hash_of(at, directories, files);
    }
}

/// Over the receipts of a directory's files and the hashes of its children.
pub fn hash_of(at: usize, directories: &[Directory], files: &[File]) -> Digest {
    let mut hasher = Hasher::new("subtree");
    for file in directories[at].files.iter().map(|file| &files[*file]) {
        hasher.add(file.path.name()).add(file.stamp().to_bytes());
    }
    hasher.add("/");
    for child in directories[at].children.iter().map(|child| &directories[*child]) {
        hasher.add(child.path.name()).add(Stamp::of(child.hash).to_bytes());
    }
    hasher.finish()
}
