//! Which directories the operating system is asked to watch.
//!
//! Each is watched by itself: a recursive watch would spend the system's limit on `node_modules`.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use ignore::{IncrementalIgnore, WalkBuilder};
use notify::{ErrorKind, RecursiveMode};

use super::barrier;
use super::git_files::GitFiles;
use crate::source::repo::{IGNORE_NAME, Repo};

pub const IGNORE_FILES: [&str; 2] = [".gitignore", IGNORE_NAME];
/// These systems watch a whole tree for the price of one directory.
const ONE_WATCH_SUFFICES: bool = cfg!(any(target_os = "macos", windows));

pub struct Watches {
    repo: Repo,
    /// `None` once the system has refused a watch. From then on the caller polls.
    system: Option<Box<dyn notify::Watcher>>,
    watched: BTreeSet<PathBuf>,
    git_files: GitFiles,
    /// These may ignore less than git does, but never more.
    rules: Option<IncrementalIgnore>,
    /// Why the caller must poll.
    refusal: Option<String>,
    /// Something can change in the work tree without an event.
    has_blind_spot: bool,
    /// Of the directory that the root's watch is on. One of those above it may be swapped, which causes no event.
    root_identity: Option<(u64, u64)>,
}

impl Watches {
    pub fn new(repo: Repo, system: notify::Result<impl notify::Watcher + 'static>) -> Self {
        let (watched, git_files) = Default::default();
        let mut watches = Self {
            repo,
            system: None,
            watched,
            git_files,
            rules: None,
            refusal: None,
            has_blind_spot: false,
            root_identity: None,
        };
        match system {
            Ok(system) => watches.system = Some(Box::new(system)),
            Err(cause) => watches.give_up(&cause),
        }
        watches.reload_rules();
        watches
    }

    pub fn must_poll(&self) -> bool {
        self.system.is_none()
    }

    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    pub fn root(&self) -> &Path {
        self.repo.root()
    }

    pub fn sees_every_change(&self) -> bool {
        !self.must_poll() && !self.has_blind_spot
    }

    pub fn holds_the_root(&self) -> bool {
        self.must_poll() || self.holds(self.root()) && self.root_identity == identity(self.root())
    }

    /// Watches a file by itself, and says whether it could.
    pub fn add_file(&mut self, file: &Path) -> bool {
        self.system.as_mut().is_some_and(|system| system.watch(file, RecursiveMode::NonRecursive).is_ok())
    }

    pub fn holds(&self, directory: &Path) -> bool {
        self.watched.contains(directory)
    }

    pub fn git_files(&self) -> &GitFiles {
        &self.git_files
    }

    /// Reads the ignore files again, and watches whatever they now let in.
    pub fn reload_rules(&mut self) {
        self.read_rules();
        self.add_tree(self.repo.root().to_owned());
    }

    fn read_rules(&mut self) {
        // A file that was read before its folder was watched may have changed unseen.
        loop {
            self.git_files = GitFiles::find(&self.repo);
            if !self.add_all(self.git_files.folders().collect::<Vec<_>>()) {
                break;
            }
        }
        let mut rules = WalkBuilder::new(self.repo.root());
        rules.hidden(false).ignore(false).parents(false).require_git(false).git_global(false);
        rules.current_dir(self.repo.root()).add_custom_ignore_filename(IGNORE_NAME);
        _ = self
            .git_files
            .global_ignore
            .as_ref()
            .filter(|file| file.is_file())
            .map(|file| rules.add_ignore(file));
        self.rules = rules.build_matchers().pop();
    }

    pub fn ignores(&mut self, path: &Path, is_directory: bool) -> bool {
        let Ok(relative) = path.strip_prefix(self.repo.root()) else { return true };
        relative.iter().any(|part| part == ".git")
            || self.rules.as_mut().is_some_and(|rules| rules.matched(relative, is_directory).is_ignore())
    }

    /// For directories that were made, moved or removed. `mkdir -p` reports only the top of its work.
    pub fn renew(&mut self, tops: &BTreeSet<PathBuf>) {
        for top in tops {
            let below = self.watched.range(top.clone()..).take_while(|path| path.starts_with(top));
            for gone in below.cloned().collect::<Vec<_>>() {
                self.watched.remove(&gone);
                // The system has already dropped the watch on a directory that no longer exists.
                _ = self.system.as_mut().map(|system| system.unwatch(&gone));
            }
        }
        // A directory brings its own ignore files, and may be one of git's.
        self.read_rules();
        for top in tops {
            if is_directory(top) && !self.ignores(top, true) {
                self.add_tree(top.clone());
            }
        }
    }

    /// Empty directories are watched too, since a file may appear in one.
    fn add_tree(&mut self, top: PathBuf) {
        let mut waiting = vec![top];
        while let Some(directory) = waiting.pop()
            && !self.must_poll()
        {
            self.add(&directory);
            // A nested repository is left out for only as long as it is one.
            if directory != self.repo.root() && directory.join(".git").exists() {
                self.add(&directory.join(".git"));
                continue;
            }
            let entries = fs::read_dir(&directory).into_iter().flatten().flatten();
            let below = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            waiting.extend(below.map(|entry| entry.path()).filter(|path| !self.ignores(path, true)));
        }
    }

    /// Whether a watch was added. What changed in its directory before that was not seen.
    pub fn add_all(&mut self, directories: impl IntoIterator<Item = PathBuf>) -> bool {
        directories.into_iter().filter(|directory| self.add(directory)).count() > 0
    }

    fn add(&mut self, directory: &Path) -> bool {
        let Some(system) = self.system.as_mut().filter(|_| !self.watched.contains(directory)) else {
            return false;
        };
        let (is_root, is_in_tree) = (directory == self.repo.root(), directory.starts_with(self.repo.root()));
        if is_root {
            self.root_identity = identity(directory);
        }
        let outcome = if !ONE_WATCH_SUFFICES || !is_in_tree {
            system.watch(directory, RecursiveMode::NonRecursive)
        } else if is_root {
            system.watch(directory, RecursiveMode::Recursive)
        } else {
            Ok(())
        };
        match outcome {
            Ok(()) => {
                self.has_blind_spot |= is_in_tree && !barrier::reports_every_change(directory);
                return self.watched.insert(directory.to_owned());
            }
            Err(cause) if is_out_of_reach(&cause) => {
                self.has_blind_spot |= is_in_tree && can_be_entered_but_not_read(directory)
            }
            Err(cause) => self.give_up(&cause),
        }
        false
    }

    pub fn give_up(&mut self, cause: &notify::Error) {
        self.system = None;
        self.watched.clear();
        self.refusal = Some(match cause.kind {
            ErrorKind::MaxFilesWatch => {
                "polling for changes: the watch limit is reached; raise fs.inotify.max_user_watches"
                    .to_owned()
            }
            _ => format!("polling for changes: the system cannot watch files ({cause})"),
        });
    }
}

pub fn is_directory(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir())
}

fn can_be_entered_but_not_read(directory: &Path) -> bool {
    directory.join(".").exists() && fs::read_dir(directory).is_err()
}

/// The device and the inode.
#[cfg(unix)]
fn identity(directory: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(directory).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(_: &Path) -> Option<(u64, u64)> {
    None
}

/// A directory that is gone or closed to us. The watch on its parent reports when that changes.
fn is_out_of_reach(cause: &notify::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    match &cause.kind {
        ErrorKind::Io(cause) => matches!(cause.kind(), NotFound | NotADirectory | PermissionDenied),
        kind => matches!(kind, ErrorKind::PathNotFound),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Grants this many watches.
    struct Allowance(usize);

    impl notify::Watcher for Allowance {
        fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
            Ok(Self(0))
        }

        fn watch(&mut self, _: &Path, _: RecursiveMode) -> notify::Result<()> {
            self.0 = self.0.checked_sub(1).ok_or(notify::Error::new(ErrorKind::MaxFilesWatch))?;
            Ok(())
        }

        fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
            self.0 += 1;
            Ok(())
        }

        fn kind() -> notify::WatcherKind {
            notify::WatcherKind::NullWatcher
        }
    }

    #[test]
    fn only_directories_that_matter_count_against_the_limit() {
        let scratch = tempfile::tempdir().unwrap();
        let root = &scratch.path().canonicalize().unwrap();
        for directory in ["src/empty", "node_modules/left/pad", "nested/.git/objects", "nested/src"] {
            fs::create_dir_all(root.join(directory)).unwrap();
        }
        fs::write(root.join(".gitignore"), "node_modules/\n").unwrap();
        let mut watches = Watches::new(Repo::discover(root).unwrap().0, Ok(Allowance(5)));
        let under_root = |names: &[&str]| names.iter().map(|name| root.join(name)).collect::<BTreeSet<_>>();
        assert_eq!(watches.watched, under_root(&["", "src", "src/empty", "nested", "nested/.git"]));

        fs::rename(root.join("src"), root.join("lib")).unwrap();
        watches.renew(&under_root(&["lib", "src"]));
        assert!(watches.holds(&root.join("lib/empty")) && !watches.must_poll());

        fs::create_dir(root.join("one_too_many")).unwrap();
        watches.renew(&under_root(&["one_too_many"]));
        assert!(watches.must_poll());
    }
}
