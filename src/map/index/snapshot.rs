//! The repository at one moment: its files, its directories and what their pages record.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::page::{self, Page, Stamp, Summary};
use super::selection::Exclusions;
use crate::base::{Digest, Error, RepoPath, Result};
use crate::source::repo::{Content, Objects, PAGE_NAME, Repo};

pub struct Snapshot {
    pub(super) reader: Reader,
    pub(super) files: Vec<File>,
    pub(super) directories: Vec<Directory>,
    pub(super) leftover_pages: Vec<RepoPath>,
    pub(super) excluded_pages: Vec<RepoPath>,
    pub(super) abandoned: Vec<RepoPath>,
    pub(super) ignored_rules: Vec<RepoPath>,
    pub(super) deleted: Vec<RepoPath>,
    pub(super) exclusions: Exclusions,
}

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
    /// A sparse checkout left out everything in it.
    pub away: bool,
    /// The Merkle root of the receipts that its files would get now.
    pub hash: Digest,
    pub page: PageFile,
}

/// What stands at a directory's `WARLOCK.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageFile {
    #[default]
    Absent,
    Ours(Summary),
    /// Somebody's own file, or a link.
    Foreign,
    /// Of a format that this release does not know.
    Newer,
    Unreadable(Box<str>),
}

impl File {
    pub fn stamp(&self) -> Stamp {
        Stamp::of(self.digest)
    }
}

impl Directory {
    pub fn page_path(&self) -> RepoPath {
        self.path.join(PAGE_NAME)
    }

    pub fn wants_page(&self) -> bool {
        !self.folded && !self.away
    }

    /// What its parent's line for it must stand for, where that can be known.
    pub fn wanted_stamp(&self) -> Option<Stamp> {
        match &self.page {
            _ if self.away => None,
            _ if self.folded => Some(Stamp::of(self.hash)),
            PageFile::Ours(summary) => summary.purpose,
            _ => None,
        }
    }
}

impl PageFile {
    /// Why warlock must leave the file at `path` alone, if it must.
    pub fn obstacle(&self, path: &RepoPath) -> Option<String> {
        match self {
            Self::Absent | Self::Ours(_) => None,
            Self::Foreign => {
                Some(format!("{path} was not written by warlock; rename it, or fold its directory"))
            }
            Self::Newer => Some(format!("{path} was written by a newer warlock; upgrade warlock")),
            Self::Unreadable(cause) => Some(cause.to_string()),
        }
    }
}

impl Snapshot {
    /// Sorted by path. Pages are not among them.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn file(&self, path: &RepoPath) -> Option<&File> {
        self.files.binary_search_by(|file| file.path.cmp(path)).ok().map(|at| &self.files[at])
    }

    /// Every file at or below a directory.
    pub fn files_within(&self, directory: &RepoPath) -> &[File] {
        self.directory(directory).map_or(&[], |directory| &self.files[directory.subtree.clone()])
    }

    pub fn files_in<'a>(&'a self, directory: &'a Directory) -> impl Iterator<Item = &'a File> {
        directory.files.iter().map(|at| &self.files[*at])
    }

    pub fn children<'a>(&'a self, directory: &'a Directory) -> impl Iterator<Item = &'a Directory> {
        directory.children.iter().map(|at| &self.directories[*at])
    }

    /// The root comes first, and each directory is followed by all those below it.
    pub fn directories(&self) -> &[Directory] {
        &self.directories
    }

    pub fn position(&self, path: &RepoPath) -> Option<usize> {
        super::tree::position(&self.directories, path.as_str())
    }

    pub fn directory(&self, path: &RepoPath) -> Option<&Directory> {
        self.position(path).map(|at| &self.directories[at])
    }

    /// Fails for a directory of which the map knows nothing.
    pub fn require(&self, path: &RepoPath) -> Result<()> {
        if self.directory(path).is_some() || self.leftover_pages.iter().any(|page| page.is_within(path)) {
            return Ok(());
        }
        Err(Error::path(format!(
            "{path} holds no file to map: it is empty, ignored by git or in .warlockignore; name another directory"
        )))
    }

    /// Pages in directories that have lost their files or are now folded.
    pub fn leftover_pages(&self) -> &[RepoPath] {
        &self.leftover_pages
    }

    /// Pages under `.warlockignore`, which count for nothing.
    pub fn excluded_pages(&self) -> &[RepoPath] {
        &self.excluded_pages
    }

    /// Files that were being written when a process was killed.
    pub fn abandoned(&self) -> &[RepoPath] {
        &self.abandoned
    }

    /// Each `.warlockignore` or `.warlockfold` that applies here, but that git ignores and a clone lacks.
    pub fn ignored_rules(&self) -> &[RepoPath] {
        &self.ignored_rules
    }

    /// What git lists and the disk lacks. Such a file counts as soon as it is back, even if a rule ignores it.
    pub fn deleted(&self) -> &[RepoPath] {
        &self.deleted
    }

    /// Whether a `.warlockignore` takes this file off the map, whether or not it exists.
    pub fn excludes(&self, file: &RepoPath) -> bool {
        self.exclusions.excludes(file)
    }

    /// The file's content now, which may be newer than the snapshot: trust the digest that comes with it.
    pub fn read(&self, file: &File) -> Result<Content> {
        match &file.kind {
            FileKind::Submodule => Ok(Content::submodule()),
            FileKind::Secret => Ok(Content::secret(&file.path)),
            FileKind::Unreadable(cause) => Err(Error::clone(cause)),
            FileKind::Away => {
                Err(Error::path(format!("{} is outside the sparse checkout; add it", file.path)))
            }
            FileKind::Regular | FileKind::Link | FileKind::FromGit => match self.reader.blob(&file.path)? {
                Some(target) if file.kind == FileKind::Link => Ok(Content::link(&target)),
                Some(bytes) => Ok(Content::from_bytes(&file.path, &bytes)),
                None => self.reader.repo.read(&file.path),
            },
        }
    }

    /// The valid lines of the page at `path`, if one of warlock's stands there.
    pub fn read_page(&self, path: &RepoPath) -> Option<Page> {
        page::parse(&path.parent()?, &self.reader.raw(path).ok()?).ok()
    }

    /// What stands at the path of a page that is not on the map.
    pub fn recognise(&self, path: &RepoPath) -> PageFile {
        let read = path.parent().zip(self.reader.raw(path).ok());
        read.map_or(PageFile::Absent, |(directory, bytes)| page::recognise(&directory, &bytes))
    }
}

/// Reads from git those paths whose content is not the one on disk.
pub(super) struct Reader {
    pub repo: Arc<Repo>,
    pub blobs: BTreeMap<RepoPath, Box<str>>,
    objects: Mutex<Option<Objects>>,
}

impl Reader {
    pub fn new(repo: Arc<Repo>) -> Self {
        Self { repo, blobs: BTreeMap::new(), objects: Mutex::new(None) }
    }

    /// One of warlock's own files, or a setting that it looks up.
    pub fn raw(&self, path: &RepoPath) -> std::io::Result<Vec<u8>> {
        self.blob(path).map_err(std::io::Error::other)?.map_or_else(|| self.repo.read_raw(path), Ok)
    }

    pub fn blob(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        let (Some(id), Some(git)) = (self.blobs.get(path), self.repo.git()) else { return Ok(None) };
        let mut slot = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let mut objects = slot.take().map_or_else(|| git.objects(), Ok)?;
        let bytes = objects.read(id.as_bytes())?;
        *slot = Some(objects);
        let absent =
            || Error::path(format!("{path} is not in this partial clone; add it to the sparse checkout"));
        bytes.ok_or_else(absent).map(Some)
    }
}
