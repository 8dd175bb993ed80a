//! The repository at one moment: its files, its directories and what their pages record.

use super::page::{self, Page, PageFile};
use super::reader::Reader;
use super::selection::Exclusions;
use super::tree::{Directory, File, FileKind};
use crate::base::{Error, RepoPath, Result};
use crate::source::repo::Content;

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
    pub(super) warnings: Vec<String>,
}

impl Snapshot {
    /// What the scan could not read. They hold for as long as the snapshot does.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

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

    /// The bytes of a regular file, unmasked. The caller must know that it is no secret file.
    pub fn read_bytes(&self, path: &RepoPath) -> Result<Vec<u8>> {
        self.reader.raw(path).map_err(|cause| Error::io("read", path.to_string(), &cause))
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
