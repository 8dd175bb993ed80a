//! Takes a new snapshot whenever the repository changes, and sleeps otherwise.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, Watcher as _};

use super::places;
use super::watches::{self, IGNORE_FILES, Watches};
use crate::base::{RepoPath, Result, Warnings, files};
use crate::map::index::{Index, Snapshot};
use crate::source::repo::{FOLD_NAME, PAGE_NAME};

/// One save is several events within this time.
const QUIET: Duration = Duration::from_millis(15);
/// A flood of events still gets a scan this often, unless scans are slower than that.
const PATIENCE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_secs(2);
/// Git takes a directory for a repository only while its `.git` holds these.
const REPOSITORY_MARKS: [&str; 3] = ["HEAD", "objects", "refs"];
/// These decide what the map says, even where git ignores them.
const MAP_FILES: [&str; 2] = [PAGE_NAME, FOLD_NAME];

pub struct Scan {
    pub snapshot: Result<Arc<Snapshot>>,
    /// Whether the files differ from those of the scan before. Pages and git's state do not count.
    pub edited: bool,
    /// The system refused a watch, so changes show late.
    pub is_polled: bool,
    pub warnings: Vec<String>,
}

enum Signal {
    Event(notify::Result<Event>),
    Rescan,
    Follow(PathBuf),
    Stop,
}

/// Watches until it is dropped.
pub struct Watcher(Sender<Signal>);

impl Watcher {
    /// Calls `on_scan` on another thread: once as soon as it can, and again after every change.
    pub fn start(index: &Index, on_scan: impl FnMut(Scan) + Send + 'static) -> Self {
        let (sender, signals) = mpsc::channel();
        let (index, events) = (index.clone(), sender.clone());
        thread::spawn(move || {
            let mut scanner = Scanner { index, on_scan, last: None, took: Duration::ZERO };
            // Setting the watches takes as long as a scan, so the first scan does not wait for it.
            scanner.scan(None);
            // Reads are left out, or each scan would cause the next.
            let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
            let forward = move |event| _ = events.send(Signal::Event(event));
            let system = RecommendedWatcher::new(forward, config.with_follow_symlinks(false));
            let watches = Watches::new(scanner.index.repo().clone(), system);
            let (named, awaited, reshaped) = Default::default();
            Listener { scanner, watches, signals, named, awaited, reshaped, rules_changed: false }.run();
        });
        Self(sender)
    }

    /// From now on a change to `file` causes a scan too, wherever it lies and whatever ignores it.
    pub fn follow(&self, file: PathBuf) {
        _ = self.0.send(Signal::Follow(file));
    }

    pub fn rescan(&self) {
        _ = self.0.send(Signal::Rescan);
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Signal::Stop);
    }
}

struct Scanner<F> {
    index: Index,
    on_scan: F,
    last: Option<Arc<Snapshot>>,
    took: Duration,
}

impl<F: FnMut(Scan)> Scanner<F> {
    fn scan(&mut self, refusal: Option<&str>) {
        let (is_polled, warnings) = (refusal.is_some(), Warnings::default());
        warnings.add_all(refusal);
        let started = Instant::now();
        let snapshot = self.index.snapshot(&warnings);
        let edited = snapshot.as_ref().is_ok_and(|new| {
            self.last.replace(Arc::clone(new)).is_none_or(|old| !hold_same_files(&old, new))
        });
        (self.on_scan)(Scan { snapshot, edited, is_polled, warnings: warnings.take() });
        self.took = started.elapsed();
    }
}

/// The directory that a change to `path` can turn into a repository of its own, or back.
fn made_or_unmade_repository(path: &Path) -> Option<&Path> {
    let dot_git =
        if REPOSITORY_MARKS.iter().any(|mark| path.ends_with(mark)) { path.parent()? } else { path };
    dot_git.parent().filter(|_| dot_git.ends_with(".git"))
}

fn hold_same_files(old: &Snapshot, new: &Snapshot) -> bool {
    let [old, new] = [old, new].map(|snapshot| snapshot.files().iter().map(|file| (&file.path, file.digest)));
    old.eq(new)
}

struct Listener<F> {
    scanner: Scanner<F>,
    watches: Watches,
    signals: Receiver<Signal>,
    /// Those given to [`Watcher::follow`].
    named: BTreeSet<PathBuf>,
    /// Those, and tracked files that are gone. No ignore rule hides one, or the way to one.
    awaited: BTreeSet<PathBuf>,
    /// Directories that were made, moved or removed since the last scan.
    reshaped: BTreeSet<PathBuf>,
    rules_changed: bool,
}

impl<F: FnMut(Scan)> Listener<F> {
    fn run(mut self) {
        self.follow_snapshot();
        loop {
            self.scanner.scan(self.watches.refusal());
            if !self.follow_snapshot() && self.wait_for_change().is_none() {
                return;
            }
            if !self.reshaped.is_empty() {
                self.watches.renew(&std::mem::take(&mut self.reshaped));
            }
            if std::mem::take(&mut self.rules_changed) {
                self.watches.reload_rules();
            }
        }
    }

    /// Adds git's new directories, and others that hold a tracked or an awaited file. Says whether there were any.
    fn follow_snapshot(&mut self) -> bool {
        let root = self.scanner.index.repo().root();
        let mapped = self.scanner.last.iter().flat_map(|snapshot| snapshot.directories());
        let present = mapped.filter(|directory| !directory.away).map(|directory| directory.path.under(root));
        let of_git: Vec<PathBuf> = self.watches.git_files().folders().collect();
        let deleted =
            self.scanner.last.iter().flat_map(|snapshot| snapshot.deleted()).map(|path| path.under(root));
        self.awaited = deleted.chain(self.named.iter().flat_map(|file| places::spellings(file))).collect();
        self.watches.add_all(present.chain(of_git).chain(places::nearest_folders(&self.awaited)))
    }

    /// Returns once something has changed and settled, or with `None` when it is time to stop.
    fn wait_for_change(&mut self) -> Option<()> {
        // However large the repository, scanning takes at most a third of one core.
        let rest = self.scanner.took * 2;
        let mut due = self.watches.must_poll().then(|| Instant::now() + POLL.max(rest * 4));
        let mut latest = None;
        loop {
            let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            let changed = match self.signals.recv_timeout(wait) {
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => return Some(()),
                Ok(Signal::Rescan) => true,
                Ok(Signal::Follow(file)) => self.named.insert(file),
                Ok(Signal::Event(Ok(event))) => self.note(&event),
                Ok(Signal::Event(Err(cause))) => {
                    self.watches.give_up(&cause);
                    true
                }
            };
            let now = Instant::now();
            if changed {
                due = Some((now + QUIET).min(*latest.get_or_insert(now + PATIENCE.max(rest))));
            }
            if latest.is_some_and(|latest| now >= latest) {
                return Some(());
            }
        }
    }

    /// Whether the event can have changed the snapshot, the pages or git's state.
    fn note(&mut self, event: &Event) -> bool {
        if event.need_rescan() {
            self.reshaped.insert(self.scanner.index.repo().root().to_owned());
            self.rules_changed = true;
            return true;
        }
        let reshapes = match event.kind {
            EventKind::Access(_) => return false,
            EventKind::Modify(kind) => matches!(kind, ModifyKind::Name(_)),
            _ => true,
        };
        let mut matters = false;
        for path in &event.paths {
            let is_directory = watches::is_directory(path);
            let was_watched = self.watches.holds(path);
            if self.concerns_map(path, is_directory) || was_watched {
                matters = true;
                if reshapes && was_watched || is_directory && !was_watched {
                    self.reshaped.insert(path.clone());
                }
            }
        }
        matters
    }

    fn concerns_map(&mut self, path: &Path, is_directory: bool) -> bool {
        let repo = self.scanner.index.repo();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let git_files = self.watches.git_files();
        let is_in_tree = path.starts_with(repo.root());
        if git_files.leads_to_rules(path) || is_in_tree && IGNORE_FILES.contains(&&*name) {
            self.rules_changed = true;
            return true;
        }
        if self.awaited.range(path.to_owned()..).next().is_some_and(|file| file.starts_with(path)) {
            return true;
        }
        if let Some(inside) = git_files.directories.iter().find_map(|git| path.strip_prefix(git).ok()) {
            return !name.ends_with(".lock") && !inside.starts_with("objects");
        }
        if !is_in_tree {
            return false;
        }
        if let Some(top) = made_or_unmade_repository(path) {
            self.reshaped.insert(top.to_owned());
            return true;
        }
        let is_mapped = |snapshot: &Arc<Snapshot>| {
            let relative = path.strip_prefix(repo.root()).ok().and_then(RepoPath::from_relative);
            relative.is_some_and(|relative| snapshot.file(&relative).is_some())
        };
        !name.starts_with(files::STAGING_PREFIX)
            && (MAP_FILES.contains(&&*name)
                || self.scanner.last.as_ref().is_some_and(is_mapped)
                || !self.watches.ignores(path, is_directory))
    }
}
