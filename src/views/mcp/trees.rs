//! The trees that a call can reach: the served one, its other work trees and the repositories nested in it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::{Error, RepoPath, Result, Warnings, files, folders, text};
use crate::live::LiveRepo;
use crate::map::index::Index;
use crate::source::repo::{self, Git};

/// Each open tree holds an index in memory and a watch on every directory. One that was closed opens
/// again from its cache.
const MOST_EXTRA: usize = 3;
const IDLE: Duration = Duration::from_secs(30 * 60);
const MOST_NAMED: usize = 3;
const LONGEST_PATH: usize = 8192;

pub struct Trees {
    served: Arc<LiveRepo>,
    /// Why no tree is read, if the server was started where nobody meant it to be.
    refusal: Option<Error>,
    /// With the time of their last use, the latest last.
    extra: Mutex<Vec<(Arc<LiveRepo>, Instant)>>,
}

pub fn root_of(tree: &LiveRepo) -> &Path {
    tree.index().repo().root()
}

impl Trees {
    pub fn new(index: Index, refusal: Option<Error>) -> Self {
        Self { served: Arc::new(LiveRepo::new(index)), refusal, extra: Mutex::default() }
    }

    pub fn served(&self) -> Result<Arc<LiveRepo>> {
        self.refusal.clone().map_or_else(|| Ok(self.served.clone()), Err)
    }

    /// The tree that a call's `root` is or lies in. Without one it is the served tree.
    pub fn chosen(&self, root: Option<&str>, warnings: &Warnings) -> Result<Arc<LiveRepo>> {
        let served = self.served()?;
        self.extra.lock().unwrap_or_else(PoisonError::into_inner).retain(is_wanted);
        let Some(typed) = root else { return Ok(served) };
        let folder = root_of(&served).join(folders::expand(typed)?);
        let tree = if folder.is_dir() { self.holding(&folder)? } else { None };
        let tree = tree.ok_or_else(|| self.out_of_reach(typed))?;
        if files::resolved(&folder) != root_of(&tree) {
            let root = root_of(&tree).display();
            warnings.add(format!("`root` is a folder in {root}, where paths start; `path` narrows a search"));
        }
        Ok(tree)
    }

    /// The innermost tree within reach that holds an absolute path, which need not exist.
    pub fn holding(&self, path: &Path) -> Result<Option<Arc<LiveRepo>>> {
        if path.as_os_str().len() > LONGEST_PATH {
            return Err(Error::input("the path is too long; give one file or directory"));
        }
        // A link to a file belongs to the tree that the link is in.
        let Some(folder) = path.ancestors().find(|folder| folder.is_dir()).map(files::resolved) else {
            return Ok(None);
        };
        let served = root_of(&self.served);
        let Some(root) = folder.ancestors().find(|it| *it == served || repo::is_work_tree(it)) else {
            return Ok(None);
        };
        if root == served {
            return Ok(Some(self.served.clone()));
        }
        if self.work_trees().iter().any(|tree| tree == root) || self.is_nested(root)? {
            return self.open(root).map(Some);
        }
        Ok(None)
    }

    /// `.warlockignore` keeps a repository from an agent as it does a file.
    fn is_nested(&self, root: &Path) -> Result<bool> {
        let inside = root.strip_prefix(root_of(&self.served)).ok();
        let inside = inside.filter(|path| path.iter().all(|part| part != ".git"));
        let Some(path) = inside.and_then(RepoPath::from_relative) else { return Ok(false) };
        Ok(!self.served.snapshot(&Warnings::default())?.excludes_directory(&path))
    }

    fn work_trees(&self) -> Vec<PathBuf> {
        self.served.index().repo().git().map(Git::other_work_trees).unwrap_or_default()
    }

    fn open(&self, root: &Path) -> Result<Arc<LiveRepo>> {
        let mut extra = self.extra.lock().unwrap_or_else(PoisonError::into_inner);
        let tree = match extra.iter().position(|(tree, _)| root_of(tree) == root) {
            Some(at) => extra.remove(at).0,
            None => Arc::new(LiveRepo::new(Index::open(root)?.0)),
        };
        extra.push((tree.clone(), Instant::now()));
        if extra.len() > MOST_EXTRA {
            extra.remove(0);
        }
        Ok(tree)
    }

    /// The same words whether or not the folder exists, so that they tell nothing about the disk.
    fn out_of_reach(&self, typed: &str) -> Error {
        let (typed, served) = (text::clip(typed, 200), root_of(&self.served).display());
        _ = self.served.snapshot(&Warnings::default());
        let remedy = match self.others() {
            others if others.is_empty() => "leave `root` out".to_owned(),
            others => format!("there is {}", text::up_to(2 * MOST_NAMED, others)),
        };
        Error::path(format!("{typed} is no work tree of {served}, nor a repository on its map; {remedy}"))
    }

    /// The trees besides the served one, each as `root` takes it.
    fn others(&self) -> Vec<String> {
        let served = root_of(&self.served);
        let snapshot = self.served.last_snapshot();
        let nested = snapshot.iter().flat_map(|it| it.nested_repositories()).map(|path| path.under(served));
        let shown = |tree: PathBuf| tree.strip_prefix(served).unwrap_or(&tree).display().to_string();
        self.work_trees().into_iter().chain(nested).map(shown).collect()
    }

    /// Says which trees answered, where that could be in doubt.
    pub fn label(&self, answering: &[PathBuf]) -> Option<String> {
        let served = root_of(&self.served);
        if answering.iter().any(|tree| tree != served) {
            let roots = answering.iter().map(|tree| tree.display());
            return Some(format!("tree: {}", text::up_to(MOST_NAMED, roots)));
        }
        // A folder of repositories has a warning that names them.
        let has_warned = self.served.last_snapshot().is_some_and(|it| it.is_folder_of_repositories());
        let others = if answering.is_empty() || has_warned { Vec::new() } else { self.others() };
        (!others.is_empty()).then(|| {
            format!("tree: {}; pass `root` for {}", served.display(), text::up_to(MOST_NAMED, others))
        })
    }
}

fn is_wanted((tree, last_use): &(Arc<LiveRepo>, Instant)) -> bool {
    last_use.elapsed() < IDLE && repo::is_work_tree(root_of(tree))
}
