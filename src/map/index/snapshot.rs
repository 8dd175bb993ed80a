//! The repository at one moment: its files, its directories and what their pages record.

use std::fs;
use std::io;
use std::sync::Arc;

use super::page::{self, Line, ListingDigest, Page, PageFile, Renewal, Stamp, Summary};
use super::reader::FileReader;
use super::renewals::Renewals;
use super::selection::Exclusions;
use super::stat_cache::Stat;
use super::tree::{Directory, File, FileKind, Unmapped};
use super::way::Way;
use crate::base::{Digest, Error, RepoPath, Result};
use crate::source::repo::Content;

#[derive(Clone)]
pub struct Snapshot {
    pub(super) layout: Arc<Layout>,
    pub(super) files: Vec<File>,
    pub(super) directories: Vec<Directory>,
}

/// What a scan finds besides contents. A patch changes none of it, so patched snapshots share it.
pub(super) struct Layout {
    pub reader: FileReader,
    pub way: Way,
    pub renewals: Renewals,
    pub pages_are_hidden: bool,
    pub pages_are_tracked: bool,
    pub leftover_pages: Vec<RepoPath>,
    pub excluded_pages: Vec<RepoPath>,
    pub abandoned: Vec<RepoPath>,
    pub ignored_rules: Vec<RepoPath>,
    pub deleted: Vec<RepoPath>,
    pub nested: Vec<RepoPath>,
    pub is_folder_of_repositories: bool,
    pub exclusions: Exclusions,
    /// Each with its stat, where that can vouch for its content.
    pub hard_links: Vec<(RepoPath, Option<Stat>)>,
    pub warnings: Vec<String>,
}

pub(super) fn name_below<'a>(holder: &Directory, directory: &'a Directory) -> &'a str {
    directory.path.as_str()[holder.path.as_str().len()..].trim_start_matches('/')
}

impl Snapshot {
    /// What the scan could not read. They hold for as long as the snapshot does.
    pub fn warnings(&self) -> &[String] {
        &self.layout.warnings
    }

    /// Sorted by path. Pages are not among them.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn file(&self, path: &RepoPath) -> Option<&File> {
        self.file_position(path).map(|at| &self.files[at])
    }

    pub(super) fn file_position(&self, path: &RepoPath) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.cmp(path)).ok()
    }

    /// Of all the files.
    pub fn hash(&self) -> Digest {
        self.directories[0].hash
    }

    /// Whether one was patched from the other. Then they hold the same paths, and git's state is the same.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.layout, &other.layout)
    }

    pub fn way(&self) -> Way {
        self.layout.way
    }

    /// Whether git's `info/exclude` has the rule that keeps pages local.
    pub fn pages_are_hidden(&self) -> bool {
        self.layout.pages_are_hidden
    }

    pub fn is_in_git(&self) -> bool {
        self.layout.reader.repo.git().is_some()
    }

    pub fn pages_are_tracked(&self) -> bool {
        self.layout.pages_are_tracked
    }

    pub fn has_pages(&self) -> bool {
        self.directories.iter().any(|directory| matches!(directory.page, PageFile::Ours(_)))
    }

    /// The subdirectories that have a line on a directory's page, each with its name there. That of a chain is a path.
    pub fn page_entries<'a>(
        &'a self,
        directory: &'a Directory,
    ) -> impl Iterator<Item = (&'a str, &'a Directory)> {
        self.entry_positions(directory)
            .map(|at| (name_below(directory, &self.directories[at]), &self.directories[at]))
    }

    pub(super) fn entry_positions(&self, directory: &Directory) -> impl Iterator<Item = usize> {
        // In pre-order, an only child comes straight after its parent.
        directory
            .children
            .iter()
            .filter_map(|child| (*child..self.directories.len()).find(|at| !self.directories[*at].chained))
    }

    /// The position of the directory whose page has the line for this one.
    pub fn holder_of(&self, directory: &Directory) -> Option<usize> {
        std::iter::successors(directory.parent, |at| self.directories[*at].parent)
            .find(|at| !self.directories[*at].chained)
    }

    /// Whether a line on the page of `holder` was written for `stamp`, or renewed for it on this machine.
    pub fn vouches(&self, holder: &RepoPath, line: &Line, stamp: Stamp) -> bool {
        let is_renewed = || self.layout.renewals.contains(Renewal { line: line.key(holder), stamp });
        line.stamp == stamp || self.way() == Way::Shared && is_renewed()
    }

    /// What a pass last read under that line.
    pub fn last_read(&self, holder: &RepoPath, line: &Line) -> Stamp {
        let renewed = (self.way() == Way::Shared).then(|| self.layout.renewals.latest(line.key(holder)));
        renewed.flatten().unwrap_or(line.stamp)
    }

    /// Whether the directory's page is sound and vouches for all that is in it now. No page is opened.
    pub(super) fn page_is_current(&self, directory: &Directory) -> bool {
        let PageFile::Ours(summary) = &directory.page else { return false };
        *directory.is_current.get_or_init(|| {
            summary.sound
                && summary.is_shared == (self.way() == Way::Shared)
                && summary.purpose_renewal.is_none_or(|renewal| self.layout.renewals.contains(renewal))
                && self.roll(directory, summary) == Some(summary.roll)
        })
    }

    /// The roll that the page must have. `None` while a subdirectory lacks its purpose.
    fn roll(&self, directory: &Directory, summary: &Summary) -> Option<Stamp> {
        let mut lines = summary.shared_lines.iter();
        let mut as_written = |stamp| {
            let renewed =
                lines.next().filter(|written| self.layout.renewals.contains(Renewal { stamp, ..**written }));
            renewed.map_or(stamp, |written| written.stamp)
        };
        let files: Vec<_> =
            self.files_in(directory).map(|file| (file.path.name(), as_written(file.stamp()))).collect();
        let children =
            self.page_entries(directory).map(|(name, child)| Some((name, as_written(child.wanted_stamp()?))));
        let children: Vec<_> = children.collect::<Option<_>>()?;
        Some(ListingDigest::of(files.into_iter(), children.into_iter()))
    }

    /// What lies in a directory besides its mapped files and directories. It is read when it is first asked for.
    pub fn unmapped_in<'a>(&self, directory: &'a Directory) -> &'a [Unmapped] {
        directory.unmapped.get_or_init(|| {
            let files = self.files_in(directory).map(|file| file.path.name());
            let mut mapped: Vec<&str> =
                files.chain(self.children(directory).map(|child| child.path.name())).collect();
            mapped.sort_unstable();
            self.entries_of(&directory.path, &mapped).unwrap_or_default().into()
        })
    }

    /// What the disk holds in a directory, less the names in `except`, which are sorted.
    pub fn entries_of(&self, directory: &RepoPath, except: &[&str]) -> io::Result<Vec<Unmapped>> {
        let entry = |entry: fs::DirEntry| {
            let name = RepoPath::from_bytes(entry.file_name().as_encoded_bytes());
            except.binary_search(&name.as_str()).err()?;
            Some((directory.join(name.as_str()), entry.file_type().ok()?))
        };
        Ok(fs::read_dir(directory.under(self.layout.reader.repo.root()))?
            .flatten()
            .filter_map(entry)
            .collect())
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
        if self.directory(path).is_some()
            || self.layout.leftover_pages.iter().any(|page| page.is_within(path))
        {
            return Ok(());
        }
        Err(Error::path(format!(
            "{path} holds no file to map: it is empty, ignored by git or in .warlockignore; name another directory"
        )))
    }

    /// Pages in directories that have lost their files or are now folded.
    pub fn leftover_pages(&self) -> &[RepoPath] {
        &self.layout.leftover_pages
    }

    /// Pages under `.warlockignore`, which count for nothing.
    pub fn excluded_pages(&self) -> &[RepoPath] {
        &self.layout.excluded_pages
    }

    /// Files that were being written when a process was killed.
    pub fn abandoned(&self) -> &[RepoPath] {
        &self.layout.abandoned
    }

    /// Each `.warlockignore` or `.warlockfold` that applies here, but that git ignores and a clone lacks.
    pub fn ignored_rules(&self) -> &[RepoPath] {
        &self.layout.ignored_rules
    }

    /// What git lists and the disk lacks. Such a file counts as soon as it is back, even if a rule ignores it.
    pub fn deleted(&self) -> &[RepoPath] {
        &self.layout.deleted
    }

    /// Whether a `.warlockignore` takes this file off the map, whether or not it exists.
    pub fn excludes(&self, file: &RepoPath) -> bool {
        self.layout.exclusions.excludes(file)
    }

    pub fn excludes_directory(&self, directory: &RepoPath) -> bool {
        self.layout.exclusions.excludes_directory(directory.as_str())
    }

    /// The submodules, clones and work trees below the root. Of those that git ignores, only the topmost level's.
    pub fn nested_repositories(&self) -> &[RepoPath] {
        &self.layout.nested
    }

    /// It holds repositories and is no project itself, which its warnings say.
    pub fn is_folder_of_repositories(&self) -> bool {
        self.layout.is_folder_of_repositories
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
            FileKind::Regular | FileKind::Link | FileKind::FromGit => {
                match self.layout.reader.blob(&file.path)? {
                    Some(target) if file.kind == FileKind::Link => Ok(Content::link(&target)),
                    Some(bytes) => Ok(Content::from_bytes(&file.path, &bytes)),
                    None => self.layout.reader.repo.read(&file.path),
                }
            }
        }
    }

    /// The bytes of a regular file, unmasked. The caller must know that it is no secret file.
    pub fn read_bytes(&self, path: &RepoPath) -> Result<Vec<u8>> {
        self.layout.reader.raw(path).map_err(|cause| Error::io("read", path.to_string(), &cause))
    }

    /// The valid lines of the page at `path`, if one of warlock's stands there.
    pub fn read_page(&self, path: &RepoPath) -> Option<Page> {
        page::parse(&path.parent()?, &self.layout.reader.raw(path).ok()?).ok()
    }

    /// What stands at the path of a page that is not on the map.
    pub fn recognise(&self, path: &RepoPath) -> PageFile {
        let read = path.parent().zip(self.layout.reader.raw(path).ok());
        read.map_or(PageFile::Absent, |(directory, bytes)| page::recognise(&directory, &bytes))
    }
}
