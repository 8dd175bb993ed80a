//! Sorts the system's events into what they ask for: nothing, a patch, or a scan.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind};

use super::places;
use super::watches::{self, IGNORE_FILES, Watches};
use crate::base::{RepoPath, files};
use crate::map::index::{Snapshot, Touched};
use crate::source::repo::{FOLD_NAME, PAGE_NAME};

/// Git takes a directory for a repository only while its `.git` holds these.
const REPOSITORY_MARKS: [&str; 3] = ["HEAD", "objects", "refs"];
/// These decide what the map says, even where git ignores them.
const MAP_FILES: [&str; 2] = [PAGE_NAME, FOLD_NAME];

/// What has happened since the last snapshot.
pub struct Changes {
    pub watches: Watches,
    touched: Touched,
    needs_scan: bool,
    /// Directories that were made, moved or removed.
    reshaped: BTreeSet<PathBuf>,
    rules_changed: bool,
    /// Files that a view asked to have followed.
    followed: BTreeSet<PathBuf>,
    /// Those, and tracked files that are gone. No ignore rule hides one, or the way to one.
    awaited: BTreeSet<PathBuf>,
}

enum Concern {
    None,
    File(RepoPath),
    Everything,
}

impl Changes {
    pub fn new(watches: Watches) -> Self {
        let (touched, reshaped, followed, awaited) = Default::default();
        Self { watches, touched, needs_scan: true, reshaped, rules_changed: false, followed, awaited }
    }

    pub fn require_scan(&mut self) {
        self.needs_scan = true;
    }

    /// For when events were lost, so that even the watches may be wrong.
    pub fn start_over(&mut self) {
        self.reshaped.insert(self.watches.root().to_owned());
        (self.rules_changed, self.needs_scan) = (true, true);
    }

    /// Whether the file is new to it.
    pub fn follow(&mut self, file: PathBuf) -> bool {
        let is_new = self.followed.insert(file);
        self.needs_scan |= is_new;
        is_new
    }

    /// Brings the watches up to date, and gives the paths for a patch. `None` asks for a scan.
    pub fn take(&mut self) -> Option<Touched> {
        if !self.reshaped.is_empty() {
            self.watches.renew(&std::mem::take(&mut self.reshaped));
        }
        if std::mem::take(&mut self.rules_changed) {
            self.watches.reload_rules();
        }
        let touched = std::mem::take(&mut self.touched);
        (!std::mem::take(&mut self.needs_scan)).then_some(touched)
    }

    /// Adds git's new directories, and others that hold a tracked or an awaited file. Says whether there
    /// were any: what changed in those since the scan was not seen, so another is due.
    pub fn watch_what_was_scanned(&mut self, snapshot: Option<&Snapshot>) -> bool {
        let root = self.watches.root().to_owned();
        let mapped = snapshot.into_iter().flat_map(Snapshot::directories);
        let present = mapped.filter(|directory| !directory.away).map(|directory| directory.path.under(&root));
        let of_git: Vec<PathBuf> = self.watches.git_files().folders().collect();
        let deleted = snapshot.into_iter().flat_map(Snapshot::deleted).map(|path| path.under(&root));
        self.awaited = deleted.chain(self.followed.iter().flat_map(|file| places::spellings(file))).collect();
        let has_added =
            self.watches.add_all(present.chain(of_git).chain(places::nearest_folders(&self.awaited)));
        self.needs_scan |= has_added;
        has_added
    }

    /// Whether the event can have changed the files, the pages or git's state.
    pub fn note(&mut self, event: &Event, snapshot: Option<&Snapshot>) -> bool {
        if event.need_rescan() {
            self.start_over();
            return true;
        }
        let reshapes = match event.kind {
            // A write through a memory map shows only here.
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => false,
            EventKind::Access(_) => return false,
            EventKind::Modify(kind) => matches!(kind, ModifyKind::Name(_)),
            _ => true,
        };
        let mut matters = false;
        for path in &event.paths {
            matters |= self.note_path(path, reshapes, snapshot);
        }
        matters
    }

    fn note_path(&mut self, path: &Path, reshapes: bool, snapshot: Option<&Snapshot>) -> bool {
        if reshapes {
            self.touched.directories.extend(self.inside(path).and_then(|path| path.parent()));
        }
        let is_directory = watches::is_directory(path);
        let was_watched = self.watches.holds(path);
        match self.concern(path, is_directory, snapshot) {
            Concern::None if !was_watched => return false,
            Concern::File(file) if !is_directory && !was_watched && !self.touched.is_too_many() => {
                self.touched.files.insert(file);
            }
            _ => self.needs_scan = true,
        }
        if reshapes && was_watched || is_directory && !was_watched {
            self.reshaped.insert(path.to_owned());
        }
        true
    }

    fn concern(&mut self, path: &Path, is_directory: bool, snapshot: Option<&Snapshot>) -> Concern {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let git_files = self.watches.git_files();
        let inside = self.inside(path);
        if git_files.leads_to_rules(path) || inside.is_some() && IGNORE_FILES.contains(&&*name) {
            self.rules_changed = true;
            return Concern::Everything;
        }
        if self.awaited.range(path.to_owned()..).next().is_some_and(|file| file.starts_with(path)) {
            return Concern::Everything;
        }
        if let Some(of_git) = git_files.directories.iter().find_map(|git| path.strip_prefix(git).ok()) {
            let is_object = of_git.parent().is_some_and(|folder| folder.starts_with("objects"));
            let is_state = !name.ends_with(".lock") && !is_object;
            return if is_state { Concern::Everything } else { Concern::None };
        }
        let Some(inside) = inside else { return Concern::None };
        if let Some(top) = made_or_unmade_repository(path) {
            self.reshaped.insert(top.to_owned());
            return Concern::Everything;
        }
        let counts = MAP_FILES.contains(&&*name)
            || snapshot.is_some_and(|snapshot| snapshot.file(&inside).is_some())
            || !self.watches.ignores(path, is_directory);
        if counts && !name.starts_with(files::STAGING_PREFIX) { Concern::File(inside) } else { Concern::None }
    }

    fn inside(&self, path: &Path) -> Option<RepoPath> {
        RepoPath::from_relative(path.strip_prefix(self.watches.root()).ok()?)
    }
}

/// The directory that a change to `path` can turn into a repository of its own, or back.
fn made_or_unmade_repository(path: &Path) -> Option<&Path> {
    let dot_git =
        if REPOSITORY_MARKS.iter().any(|mark| path.ends_with(mark)) { path.parent()? } else { path };
    dot_git.parent().filter(|_| dot_git.ends_with(".git"))
}
