//! Reads the repository into a [`Scene`]. All of a recovery's input comes through here.

mod area_diff;
mod comparison;
mod git_diff;
mod history;
mod imports;
mod occurrences;
mod operation;
mod patch;
mod reach;
mod session;
mod stages;
mod status;
mod test_log;
mod version;
mod work;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

pub use comparison::Comparison;
pub use history::{CommitLog, GitHistory};
pub use occurrences::{Occurrence, Occurrences};
pub use operation::{Operation, Stage, in_progress};
pub use session::Session;
pub use test_log::TestLog;
pub use version::{FileVersion, Storage};
pub use work::WorkFile;

use super::evidence::Evidence;
use super::limits::LIMITS;
use super::roles::{is_code, is_document, is_manifest, tells_history};
use super::test_run::LastTestRun;
use crate::base::{RepoPath, Result};
use crate::map::index::{File, Index, Map, Snapshot};
use crate::source::names::Fate;
use crate::source::outline::part::Part;
use crate::source::outline::{self, Symbol};
use crate::source::repo::{Repo, Status, StatusEntry};

#[derive(Clone, Debug, Default)]
pub struct CaptureOptions {
    /// Only changes at or below it are examined.
    pub scope: RepoPath,
    pub test_logs: Vec<PathBuf>,
    /// For a view that follows the files: a log that cannot be read now, as while the tests run again, is a
    /// warning and no error.
    pub awaits_logs: bool,
}

/// Everything that the rules may look at.
pub struct Scene<'a> {
    pub scope: RepoPath,
    /// None without git.
    pub status: Option<Status>,
    pub operations: Vec<Operation>,
    pub index_lock: Option<Evidence>,
    pub history: GitHistory,
    pub work: Vec<WorkFile>,
    /// Changed pages that are not in conflict. They are listed, and no rule speaks of them.
    pub pages: Vec<WorkFile>,
    pub uses: Occurrences<'a>,
    pub reach: reach::Reach,
    /// Those of the scope, of the directories above it and of those above the work. Outermost first.
    pub manifests: Vec<Rc<FileVersion>>,
    /// Those that changed, and those at the top of the scope or of its `docs` folder.
    pub documents: Vec<Rc<FileVersion>>,
    pub logs: Vec<TestLog>,
    pub last_test_run: Option<LastTestRun>,
    pub map: Map,
}

impl<'a> Scene<'a> {
    pub fn observe(
        session: &'a Session,
        index: &Index,
        snapshot: Arc<Snapshot>,
        options: &CaptureOptions,
    ) -> Result<Self> {
        let mut logs = read_logs(session, options)?;
        let (repo, scope) = (index.repo(), options.scope.clone());
        let (mut status, mut history, mut operations, mut work) =
            (None, GitHistory::default(), Vec::new(), Vec::new());
        if let Some(git) = repo.git() {
            let found = Status::parse(&session.git(git, &status::ARGS)?, &scope);
            operations = in_progress(session, git);
            history = GitHistory::read(session, git, &found, &operations);
            work = work::read(session, repo, &snapshot, &found, history.own.as_ref(), &scope)?;
            status = Some(found);
            if snapshot.file(&RepoPath::from_stored(".gitmodules")).is_some() {
                session
                    .warn("Uncommitted work inside submodules is not read; run `warlock recover` in each.");
            }
        }
        let pages = work.extract_if(.., |file| file.entry.is_settled_page()).collect();
        date_logs(repo, &snapshot, &work, &options.test_logs, &mut logs);
        let read = |noun, wanted: &dyn Fn(&RepoPath) -> bool| {
            let mut files: Vec<&File> = snapshot.files().iter().filter(|file| wanted(&file.path)).collect();
            files.sort_by_key(|file| file.path.ancestors().count());
            session.limit(&mut files, LIMITS.documents, noun);
            files.into_iter().map(|file| Rc::new(FileVersion::read(session, &snapshot, file))).collect()
        };
        let is_above_work = |directory: RepoPath| {
            scope.is_within(&directory) || work.iter().any(|file| file.path().is_within(&directory))
        };
        let is_at_hand = |path: &RepoPath| {
            let is_on_top = path.relative_to(&scope).is_some_and(|path| match path.directory() {
                "doc" | "docs" => path.extension().is_some_and(|extension| extension == "md"),
                directory => directory.is_empty(),
            });
            is_on_top || work.iter().any(|file| file.path() == path)
        };
        let last_test_run = LastTestRun::read(index, &snapshot).unwrap_or_else(|cause| {
            session.warn(format!("The last test run is left out: {cause}."));
            None
        });
        Ok(Self {
            last_test_run,
            manifests: read("manifest", &|path| {
                is_manifest(path) && path.parent().is_some_and(is_above_work)
            }),
            documents: read("document", &|path| {
                is_document(path) && !tells_history(path) && is_at_hand(path)
            }),
            index_lock: repo.git().and_then(operation::index_lock),
            uses: Occurrences::search(session, repo, snapshot.clone(), &work),
            reach: reach::find(session, index, &snapshot, &work),
            map: Map::new(snapshot.clone()),
            scope,
            status,
            operations,
            history,
            work,
            pages,
            logs,
        })
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        self.map.snapshot()
    }

    pub fn entries(&self) -> &[StatusEntry] {
        self.status.as_ref().map_or(&[], |status| &status.entries)
    }

    pub fn file(&self, path: &RepoPath) -> Option<&WorkFile> {
        self.work.iter().find(|file| file.path() == path)
    }

    /// Changed source files of the project's own that are not in conflict.
    pub fn sources(&self) -> impl Iterator<Item = &WorkFile> {
        let is_own = |file: &&WorkFile| !file.entry.conflicted && file.part != Part::Foreign;
        self.work.iter().filter(is_own).filter(|file| outline::is_source(file.path()))
    }

    /// While git applies commits, what is staged is mostly somebody's finished work.
    pub fn own_sources(&self) -> impl Iterator<Item = &WorkFile> {
        let applying = self.operations.iter().any(|operation| matches!(operation.stage, Stage::Applying(_)));
        self.sources().filter(move |file| !applying || file.entry.code[1] != ' ')
    }

    /// Whether an added symbol only moved, from another file or another owner.
    pub fn has_moved(&self, added: &Symbol) -> bool {
        let mut removed = self.sources().flat_map(|file| file.overall.symbols_that(Fate::Removed));
        removed.any(|removed| removed.name == added.name)
    }

    pub fn is_added(&self, found: &Occurrence) -> bool {
        self.file(&found.file.path).is_some_and(|file| file.overall.added.contains(&found.line))
    }
}

fn read_logs(session: &Session, options: &CaptureOptions) -> Result<Vec<TestLog>> {
    let mut logs = Vec::new();
    for path in &options.test_logs {
        // It would be read again after every change, which a pipe does not survive.
        if options.awaits_logs && path.exists() && !path.is_file() {
            session.warn(format!("The test log {} is left out: it is not a regular file.", path.display()));
            continue;
        }
        match TestLog::read(session, path) {
            Ok(log) => logs.push(log),
            Err(cause) if options.awaits_logs => {
                session.warn(format!("A test log is left out for now: {cause}"))
            }
            Err(cause) => return Err(cause),
        }
    }
    Ok(logs)
}

/// Finds the files that changed after each log was written.
fn date_logs(repo: &Repo, snapshot: &Snapshot, work: &[WorkFile], named: &[PathBuf], logs: &mut [TestLog]) {
    if logs.is_empty() {
        return;
    }
    let named: Vec<RepoPath> = named.iter().filter_map(|path| repo.locate(path).ok()).collect();
    let is_code = |path: &&RepoPath| !named.contains(path) && is_code(path);
    let present = snapshot.files().iter().map(|file| &file.path);
    // A file that was deleted or moved has left its time on the nearest directory that still exists.
    let modified = |path: &RepoPath| {
        let mut places = [path.clone()].into_iter().chain(path.ancestors());
        places.find_map(|place| place.under(repo.root()).symlink_metadata().ok()?.modified().ok())
    };
    let code = present.chain(work.iter().filter_map(WorkFile::vacated)).filter(is_code);
    let times: Vec<_> = code.filter_map(|path| Some((path, modified(path)?))).collect();
    for log in logs {
        let later = times.iter().filter(|(_, modified)| *modified > log.written);
        log.outdated_by = later.map(|(path, _)| (*path).clone()).collect();
        log.outdated_by.sort_by_key(|path| !work.iter().any(|file| file.path() == path));
    }
}
