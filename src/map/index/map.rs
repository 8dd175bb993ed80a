//! Freshness, derived from a snapshot and never stored.

use std::sync::Arc;

use serde::Serialize;

use super::page::{self, Authorship, Line, Stamp, Summary};
use super::snapshot::name_below;
use super::{Author, Directory, File, FileKind, Page, PageFile, Snapshot, Way};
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
    /// The directory whose page it concerns.
    #[serde(skip)]
    pub holder: RepoPath,
    /// What a pass last read at this path.
    #[serde(skip)]
    pub was: Option<Stamp>,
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
    /// A shared page lists other entries or names than those that its purpose was last checked against.
    Relisted,
    /// It is shared and the topmost page is not, or the reverse.
    OtherWay,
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
            Self::Relisted => "relisted",
            Self::OtherWay => "other way",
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

/// Whether all below a directory has its state: it is one line on a page above.
fn shares_its_state(directory: &Directory) -> bool {
    !directory.wants_page() && !directory.chained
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
                directory.parent.filter(|parent| shares_its_state(&snapshot.directories()[*parent]))
            {
                map.directories[at].state = map.directories[parent].state;
            }
        }
        for page in snapshot.leftover_pages() {
            map.note(&page.parent().unwrap_or_default(), page.clone(), ChangeKind::LeftoverPage, None);
        }
        map.changes.sort_by(|a, b| a.path.cmp(&b.path));
        map.stale_above_changes();
        for at in (0..map.directories.len()).rev().filter(|at| snapshot.directories()[*at].chained) {
            map.directories[at].state = map.directories[at + 1].state;
        }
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

    /// Sorted by path.
    pub fn changes(&self) -> &[Change] {
        &self.changes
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
        let line = page.file(file.path.name(), file.stamp())?;
        let current = self.snapshot.vouches(&page.path, line, file.stamp()) || file.kind == FileKind::Away;
        Some(FileLine { prose: line.prose.clone(), author: line.author, current })
    }

    /// Reads the line that speaks for a directory on the page above it.
    pub fn line_above(&self, directory: &RepoPath) -> Option<Line> {
        let directory = self.snapshot.directory(directory)?;
        let holder = &self.snapshot.directories()[self.snapshot.holder_of(directory)?];
        self.page(&holder.path)?.directory(name_below(holder, directory), None).cloned()
    }

    fn note(&mut self, holder: &RepoPath, path: RepoPath, kind: ChangeKind, was: Option<Stamp>) {
        self.changes.push(Change { path, kind, holder: holder.clone(), was });
    }

    fn note_page(&mut self, directory: &Directory, kind: ChangeKind) {
        self.note(&directory.path, directory.page_path(), kind, None);
    }

    /// Sets the state that a directory's own page earns, and that of the folded directories on it.
    fn judge(&mut self, at: usize, covered: bool) {
        let snapshot = self.snapshot.clone();
        let directory = &snapshot.directories()[at];
        match &directory.page {
            PageFile::Absent | PageFile::Foreign => return self.judge_without_page(directory, covered),
            PageFile::Ours(_) if snapshot.page_is_current(directory) => {
                for child in snapshot
                    .entry_positions(directory)
                    .filter(|child| !snapshot.directories()[*child].wants_page())
                {
                    self.directories[child].state = Freshness::Fresh;
                }
            }
            PageFile::Ours(summary) => self.judge_page(directory, summary),
            PageFile::Newer => self.note_page(directory, ChangeKind::NewerPage),
            PageFile::Unreadable(_) => self.note_page(directory, ChangeKind::Unreadable),
        }
        self.directories[at].state = Freshness::Fresh;
    }

    fn judge_without_page(&mut self, directory: &Directory, covered: bool) {
        let snapshot = self.snapshot.clone();
        let is_absent = directory.page == PageFile::Absent;
        // A tool that adds a licence header turns a page into somebody's own file.
        let was_a_page =
            || snapshot.layout.reader.raw(&directory.page_path()).is_ok_and(|it| page::holds_a_line(&it));
        if covered || !is_absent && was_a_page() {
            self.note_page(
                directory,
                if is_absent { ChangeKind::MissingPage } else { ChangeKind::ForeignPage },
            );
            for file in snapshot.files_in(directory).filter(|file| file.kind != FileKind::Away) {
                self.note(&directory.path, file.path.clone(), ChangeKind::Added, None);
            }
        }
    }

    fn judge_page(&mut self, directory: &Directory, summary: &Summary) {
        let page = self.snapshot.read_page(&directory.page_path());
        // The page may have been damaged since the snapshot, so both must agree.
        if !summary.sound || page.as_ref().is_none_or(|page| !page.intact) {
            self.note_page(directory, ChangeKind::DamagedPage);
        }
        if summary.titled_for_here && summary.is_shared != (self.snapshot.way() == Way::Shared) {
            self.note_page(directory, ChangeKind::OtherWay);
        }
        let Some(page) = page else { return };
        let is_relisted = |purpose: &Line| !self.snapshot.vouches(&page.path, purpose, page.purpose_stamp());
        if page.is_shared && page.purpose().is_some_and(is_relisted) {
            self.note_page(directory, ChangeKind::Relisted);
        }
        self.compare_files(directory, &page);
        self.compare_subdirectories(directory, &page);
    }

    fn compare_files(&mut self, directory: &Directory, page: &Page) {
        let (snapshot, holder) = (self.snapshot.clone(), &directory.path);
        for file in snapshot.files_in(directory) {
            let line = page.file(file.path.name(), file.stamp());
            let kind = match (&file.kind, line) {
                (FileKind::Away, _) => continue,
                (FileKind::Unreadable(_), _) => ChangeKind::Unreadable,
                (_, None) => ChangeKind::Added,
                (_, Some(line)) if snapshot.vouches(holder, line, file.stamp()) => continue,
                (_, Some(_)) => ChangeKind::Edited,
            };
            self.note(holder, file.path.clone(), kind, line.map(|line| snapshot.last_read(holder, line)));
        }
        for line in page.files.iter().filter(|line| snapshot.file(&holder.join(&line.name)).is_none()) {
            self.note(
                holder,
                holder.join(&line.name),
                ChangeKind::Removed,
                Some(snapshot.last_read(holder, line)),
            );
        }
    }

    fn compare_subdirectories(&mut self, directory: &Directory, page: &Page) {
        let (snapshot, holder) = (self.snapshot.clone(), &directory.path);
        let mut names = foldhash::HashSet::default();
        for at in snapshot.entry_positions(directory) {
            let child = &snapshot.directories()[at];
            let (name, wanted) = (name_below(directory, child), child.wanted_stamp());
            names.insert(name);
            let line = page.directory(name, wanted);
            let (state, change) = match line {
                None if child.away => (Freshness::Unpacted, None),
                // A child without a page accounts for itself.
                None => (Freshness::Unpacted, wanted.and(Some(ChangeKind::Added))),
                Some(line) if wanted.is_none_or(|wanted| snapshot.vouches(holder, line, wanted)) => {
                    (Freshness::Fresh, None)
                }
                Some(_) if child.folded => (Freshness::Stale, Some(ChangeKind::Edited)),
                Some(_) => (Freshness::Stale, Some(ChangeKind::Reworded)),
            };
            if !child.wants_page() {
                self.directories[at].state = state;
            }
            if let Some(kind) = change {
                self.note(
                    holder,
                    child.path.clone(),
                    kind,
                    line.map(|line| snapshot.last_read(holder, line)),
                );
            }
        }
        // The directory may still be there, in a chain that has grown or been broken.
        for line in page.directories.iter().filter(|line| !names.contains(&*line.name)) {
            self.note(
                holder,
                holder.join(&line.name),
                ChangeKind::Removed,
                Some(snapshot.last_read(holder, line)),
            );
        }
    }

    /// A change belongs to the page above its path, so a reworded directory stays fresh itself.
    fn stale_above_changes(&mut self) {
        self.changes.dedup_by(|a, b| a.path == b.path && a.kind == b.kind);
        let mut holders: Vec<RepoPath> = self.changes.iter().map(|change| change.holder.clone()).collect();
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
