//! Freshness, derived from a snapshot and never stored.

use std::sync::Arc;

use serde::Serialize;

use super::page::{self, Authorship, Line};
use super::{Author, Directory, File, FileKind, Page, PageFile, Snapshot};
use crate::base::{Digest, RepoPath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Freshness {
    Fresh,
    Stale,
    Unpacted,
}

impl Freshness {
    pub fn label(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Stale => "stale",
            Self::Unpacted => "unpacted",
        }
    }
}

#[derive(Clone, Debug)]
pub struct DirectoryStatus {
    pub path: RepoPath,
    pub state: Freshness,
    pub hash: Digest,
    pub folded: bool,
    /// A sparse checkout left it out, so it has the state of the line that it keeps.
    pub away: bool,
    /// Of its own page.
    pub lines: Authorship,
}

/// One reason why a page is stale.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    pub path: RepoPath,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    /// For a folded directory, something in it was.
    Edited,
    Removed,
    Unreadable,
    /// A directory's purpose is no longer the one that its parent's line was written from.
    Reworded,
    DamagedPage,
    /// Somebody's own file stands where the page belongs.
    ForeignPage,
    LeftoverPage,
    MissingPage,
    NewerPage,
}

impl ChangeKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Edited => "edited",
            Self::Removed => "removed",
            Self::Unreadable => "unreadable",
            Self::Reworded => "reworded",
            Self::DamagedPage => "damaged",
            Self::ForeignPage => "foreign",
            Self::NewerPage => "too new",
            Self::LeftoverPage => "left over",
            Self::MissingPage => "missing",
        }
    }
}

/// A file's line on its page.
#[derive(Clone, Debug)]
pub struct FileLine {
    pub prose: String,
    pub author: Author,
    /// It was written for the file as it is now.
    pub current: bool,
}

/// A snapshot, and the state of each of its directories.
pub struct Map {
    snapshot: Arc<Snapshot>,
    directories: Vec<DirectoryStatus>,
    /// Sorted by path.
    changes: Vec<Change>,
}

impl Map {
    /// Reads only those pages that differ from the files.
    pub fn new(snapshot: Arc<Snapshot>) -> Self {
        let status = |directory: &Directory| DirectoryStatus {
            path: directory.path.clone(),
            state: Freshness::Unpacted,
            hash: directory.hash,
            folded: directory.folded,
            away: directory.away,
            lines: match &directory.page {
                PageFile::Ours(summary) => summary.lines,
                _ => Authorship::default(),
            },
        };
        let directories = snapshot.directories().iter().map(status).collect();
        let mut map = Self { snapshot: snapshot.clone(), directories, changes: Vec::new() };

        let mut under_a_page = vec![false; snapshot.directories().len()];
        for (at, directory) in snapshot.directories().iter().enumerate() {
            let covered = directory.parent.is_some_and(|parent| under_a_page[parent]);
            under_a_page[at] = covered || !matches!(directory.page, PageFile::Absent | PageFile::Foreign);
            if directory.wants_page() {
                map.judge(at, covered);
            } else if let Some(parent) =
                directory.parent.filter(|parent| !snapshot.directories()[*parent].wants_page())
            {
                map.directories[at].state = map.directories[parent].state;
            }
        }
        snapshot.leftover_pages().iter().for_each(|page| map.note(page.clone(), ChangeKind::LeftoverPage));
        map.changes.sort_by(|a, b| a.path.cmp(&b.path));
        map.stale_above_changes();
        map
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// In the same order and positions as [`Snapshot::directories`].
    pub fn directories(&self) -> &[DirectoryStatus] {
        &self.directories
    }

    pub fn directory(&self, path: &RepoPath) -> Option<&DirectoryStatus> {
        self.snapshot.position(path).map(|at| &self.directories[at])
    }

    /// A directory and all below it, leaving out those that are not checked out.
    pub fn directories_within<'a>(&'a self, path: &'a RepoPath) -> impl Iterator<Item = &'a DirectoryStatus> {
        let from = &self.directories[self.snapshot.position(path).unwrap_or(self.directories.len())..];
        from.iter().take_while(|directory| directory.path.is_within(path)).filter(|directory| !directory.away)
    }

    pub fn count(&self, within: &RepoPath, state: Freshness) -> usize {
        self.directories_within(within).filter(|directory| directory.state == state).count()
    }

    /// The changes at or below a path.
    pub fn changes_within<'a>(&'a self, path: &'a RepoPath) -> impl Iterator<Item = &'a Change> {
        let from = &self.changes[self.changes.partition_point(|change| change.path < *path)..];
        let prefixed = from.iter().take_while(|change| change.path.as_str().starts_with(path.as_str()));
        prefixed.filter(|change| change.path.is_within(path))
    }

    /// Reads a directory's page from the disk.
    pub fn page(&self, directory: &RepoPath) -> Option<Page> {
        let directory =
            self.snapshot.directory(directory).filter(|it| matches!(it.page, PageFile::Ours(_)))?;
        self.snapshot.read_page(&directory.page_path())
    }

    /// Reads a file's line from the disk. A file in a folded directory has none.
    pub fn line(&self, file: &File) -> Option<FileLine> {
        let page = self.page(&file.path.parent()?)?;
        let Line { prose, author, stamp, .. } = page.file(file.path.name(), file.stamp())?.clone();
        Some(FileLine { prose, author, current: stamp == file.stamp() || file.kind == FileKind::Away })
    }

    fn note(&mut self, path: RepoPath, kind: ChangeKind) {
        self.changes.push(Change { path, kind });
    }

    /// Sets the state that a directory's own page earns, and that of the folded directories on it.
    fn judge(&mut self, at: usize, covered: bool) {
        let snapshot = self.snapshot.clone();
        let directory = &snapshot.directories()[at];
        match &directory.page {
            PageFile::Absent | PageFile::Foreign => {
                // A tool that adds a licence header turns a page into somebody's own file.
                let was_a_page = || {
                    snapshot.layout.reader.raw(&directory.page_path()).is_ok_and(|it| page::holds_a_line(&it))
                };
                if covered || directory.page == PageFile::Foreign && was_a_page() {
                    let is_absent = directory.page == PageFile::Absent;
                    let kind = if is_absent { ChangeKind::MissingPage } else { ChangeKind::ForeignPage };
                    self.note(directory.page_path(), kind);
                    let present = snapshot.files_in(directory).filter(|file| file.kind != FileKind::Away);
                    present.for_each(|file| self.note(file.path.clone(), ChangeKind::Added));
                }
                return;
            }
            PageFile::Ours(summary) if summary.sound && Some(summary.roll) == snapshot.roll(directory) => {
                for child in
                    directory.children.iter().filter(|child| !snapshot.directories()[**child].wants_page())
                {
                    self.directories[*child].state = Freshness::Fresh;
                }
            }
            PageFile::Ours(summary) => {
                let page = snapshot.read_page(&directory.page_path());
                // The page may have been damaged since the snapshot, so both must agree.
                if !summary.sound || page.as_ref().is_none_or(|page| !page.intact) {
                    self.note(directory.page_path(), ChangeKind::DamagedPage);
                }
                page.inspect(|page| self.compare(directory, page));
            }
            other => {
                let kind =
                    if *other == PageFile::Newer { ChangeKind::NewerPage } else { ChangeKind::Unreadable };
                self.note(directory.page_path(), kind);
            }
        }
        self.directories[at].state = Freshness::Fresh;
    }

    fn compare(&mut self, directory: &Directory, page: &Page) {
        let snapshot = self.snapshot.clone();
        for file in snapshot.files_in(directory) {
            match (&file.kind, page.file(file.path.name(), file.stamp())) {
                (FileKind::Away, _) => {}
                (FileKind::Unreadable(_), _) => self.note(file.path.clone(), ChangeKind::Unreadable),
                (_, None) => self.note(file.path.clone(), ChangeKind::Added),
                (_, Some(line)) if line.stamp != file.stamp() => {
                    self.note(file.path.clone(), ChangeKind::Edited)
                }
                _ => {}
            }
        }
        for at in &directory.children {
            let child = &snapshot.directories()[*at];
            let wanted = child.wanted_stamp();
            let (state, change) = match page.directory(child.path.name(), wanted) {
                None if child.away => (Freshness::Unpacted, None),
                // A child without a page accounts for itself.
                None => (Freshness::Unpacted, wanted.and(Some(ChangeKind::Added))),
                Some(line) if wanted.is_none_or(|wanted| wanted == line.stamp) => (Freshness::Fresh, None),
                Some(_) if child.folded => (Freshness::Stale, Some(ChangeKind::Edited)),
                Some(_) => (Freshness::Stale, Some(ChangeKind::Reworded)),
            };
            if !child.wants_page() {
                self.directories[*at].state = state;
            }
            change.inspect(|kind| self.note(child.path.clone(), *kind));
        }
        let gone_files = page
            .files
            .iter()
            .map(|line| page.path.join(&line.name))
            .filter(|path| snapshot.file(path).is_none());
        let directories = page.directories.iter().map(|line| page.path.join(&line.name));
        let gone = gone_files.chain(directories.filter(|path| snapshot.directory(path).is_none()));
        gone.for_each(|path| self.note(path, ChangeKind::Removed));
    }

    /// A change belongs to the page above its path, so a reworded directory stays fresh itself.
    fn stale_above_changes(&mut self) {
        self.changes.dedup();
        let mut holders: Vec<RepoPath> =
            self.changes.iter().filter_map(|change| change.path.parent()).collect();
        holders.dedup();
        for holder in holders {
            let mut at = [holder.clone()]
                .into_iter()
                .chain(holder.ancestors())
                .find_map(|path| self.snapshot.position(&path));
            while let Some(directory) = at {
                if self.directories[directory].state == Freshness::Fresh {
                    self.directories[directory].state = Freshness::Stale;
                }
                at = self.snapshot.directories()[directory].parent;
            }
        }
    }
}
