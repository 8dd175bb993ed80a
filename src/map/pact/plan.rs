//! What a pact has to do. One value stands behind the dialog, `--dry-run` and the run.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use super::answers::Answers;
use super::censuses::Censuses;
use super::inheritance::Inheritance;
use crate::base::{Error, RepoPath, Result, Warnings, text};
use crate::map::index::page::{self, Line, Renewal};
use crate::map::index::{
    Author, Directory, File, FileKind, Freshness, Index, Map, Page, PageFile, Snapshot, Way,
};
use crate::model::Settings;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub scope: RepoPath,
    /// Write every line again, though the built-in describer still keeps a model's.
    pub force: bool,
    /// With a model, leave the built-in lines that are not stale.
    pub stale_only: bool,
    /// Describe what is about to be committed, and stage the pages.
    pub staged: bool,
    /// `None` is the built-in describer.
    pub model: Option<Settings>,
    /// `None` keeps the way that the repository has.
    pub pages: Option<Way>,
    pub batching: Batching,
    /// Give up on a batch that cannot be collected, and pay for its files again.
    pub abandon_batches: bool,
    /// For the built-in describer, which otherwise uses every core.
    pub threads: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Batching {
    #[default]
    Off,
    Wait,
    /// Send the batch and leave; a later run collects it.
    Leave,
}

pub struct Plan {
    pub(super) index: Index,
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) options: Options,
    /// Deepest first, so that the longest chain of directory passes starts earliest.
    pub(super) jobs: Vec<PageJob>,
    pub(super) removals: Vec<RepoPath>,
    pub(super) lines_kept: usize,
    pub(super) inheritance: Inheritance,
    pub(super) answers: Answers,
    pub(super) renewals: Mutex<Vec<Renewal>>,
    pub(super) censuses: Censuses,
    pub(super) warnings: Warnings,
    /// The most files to pay for, where somebody accepted a summary.
    pub(super) agreed_files: Option<usize>,
    pub(super) guard: fn(&Index) -> Result<()>,
}

/// A directory whose page may have to change.
pub(super) struct PageJob {
    /// Its position in the snapshot.
    pub directory: usize,
    pub standing: Option<Page>,
    pub kept: Vec<Line>,
    /// Positions in the snapshot of the files that need a line.
    pub to_describe: Vec<usize>,
    /// False if only a reworded subdirectory could change it.
    pub differs: bool,
    /// Its page becomes a shared one, or ceases to be.
    pub changes_way: bool,
    /// Why its page cannot be written, known before anything is spent on it.
    pub obstacle: Option<String>,
}

impl Plan {
    /// Reads the pages that differ, and no source. The summary and the run add to `warnings` too.
    pub fn new(
        index: &Index,
        snapshot: Arc<Snapshot>,
        mut options: Options,
        warnings: &Warnings,
    ) -> Result<Self> {
        let way = chosen_way(index, &snapshot, &options)?;
        let changes_way = snapshot.has_pages() && (way == Way::Shared) != (snapshot.way() == Way::Shared);
        let snapshot = if way == snapshot.way() {
            snapshot
        } else {
            index.snapshot_as(way, options.staged, warnings)?
        };
        let map = Map::new(snapshot.clone());
        options.scope = page_holder(&snapshot, &options.scope)?;

        let directories = snapshot.directories();
        let mut wanted = vec![false; directories.len()];
        let (mut jobs, mut lines_kept) = (Vec::new(), 0);
        for (at, directory) in directories.iter().enumerate().rev() {
            if !directory.wants_page() || !directory.path.is_within(&options.scope) {
                continue;
            }
            let status = &map.directories()[at];
            let rewrites = options.force || options.replaces_builtin_lines() && status.lines.builtin > 0;
            if wanted[at] || rewrites || status.state != Freshness::Fresh {
                snapshot.holder_of(directory).inspect(|holder| wanted[*holder] = true);
                let mut job = PageJob::new(index, &map, at, &options, rewrites);
                // A directory that was part of a chain has no page to tell by.
                job.changes_way |= changes_way && directory.files.is_empty();
                lines_kept += job.kept.len();
                jobs.push(job);
            } else {
                lines_kept += directory.files.len();
            }
        }
        jobs.reverse();
        jobs.sort_by_cached_key(|job| Reverse(directories[job.directory].path.ancestors().count()));

        let mut inheritance = Inheritance::default();
        if jobs.iter().any(|job| !job.to_describe.is_empty()) {
            inheritance = Inheritance::gather(index.repo(), &map)?;
            for job in jobs.iter().filter(|job| options.staged && !job.to_describe.is_empty()) {
                page_on_disk(index, &directories[job.directory])
                    .inspect(|page| inheritance.add(&snapshot, page));
            }
        }
        let removals = removals(&snapshot, &jobs, &options.scope);
        Ok(Self {
            index: index.clone(),
            censuses: Censuses::new(snapshot.clone()),
            snapshot,
            options,
            jobs,
            removals,
            lines_kept,
            inheritance,
            answers: Answers::open(warnings),
            warnings: warnings.clone(),
            agreed_files: None,
            renewals: Mutex::default(),
            guard: |_| Ok(()),
        })
    }

    /// Its scope is widened if the one asked for is folded into a page above.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// `guard` is asked before each page is written or removed, and its error leaves that page as it is.
    pub fn guard_writes(&mut self, guard: fn(&Index) -> Result<()>) {
        self.guard = guard;
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
            && self.removals.is_empty()
            && self.snapshot.pages_are_hidden() == self.hides_pages()
    }

    /// Fails if paying for so many files is more than was agreed to.
    pub(super) fn check_agreed(&self, files: usize) -> Result<()> {
        match self.agreed_files.filter(|agreed| files > *agreed) {
            Some(agreed) => Err(Error::incomplete(format!(
                "stopped at the {} that the plan had to pay for: since it was made, files changed or saved answers were lost; pact again to see the new plan",
                text::count(agreed, "file")
            ))),
            None => Ok(()),
        }
    }

    pub fn way(&self) -> Way {
        self.snapshot.way()
    }

    /// Whether the repository has no page yet.
    pub fn is_first(&self) -> bool {
        !self.snapshot.has_pages()
    }

    pub(super) fn hides_pages(&self) -> bool {
        self.way() == Way::Local
    }

    pub(super) fn directory(&self, job: &PageJob) -> &Directory {
        &self.snapshot.directories()[job.directory]
    }

    pub(super) fn files_to_describe(&self) -> impl Iterator<Item = (&PageJob, &File)> {
        self.jobs
            .iter()
            .flat_map(move |job| job.to_describe.iter().map(move |file| (job, &self.snapshot.files()[*file])))
    }
}

impl Options {
    fn replaces_builtin_lines(&self) -> bool {
        self.model.is_some() && !self.stale_only
    }

    /// Whether this run leaves a line as it is, given that the line still stands for what it did.
    pub(super) fn keeps(&self, line: &Line) -> bool {
        match (line.author, &self.model) {
            (Author::Builtin, _) if self.replaces_builtin_lines() => false,
            (Author::Model | Author::Repaired, None) => true,
            _ => !self.force,
        }
    }
}

impl PageJob {
    fn new(index: &Index, map: &Map, at: usize, options: &Options, rewrites: bool) -> Self {
        let snapshot = map.snapshot();
        let directory = &snapshot.directories()[at];
        let standing = map.page(&directory.path);
        let (mut kept, mut to_describe) = (Vec::new(), Vec::new());
        let obstacle = obstacle(snapshot, directory);
        for (at, file) in
            directory.files.iter().zip(snapshot.files_in(directory)).filter(|_| obstacle.is_none())
        {
            match standing.as_ref().and_then(|page| page.file(file.path.name(), file.stamp())) {
                line if file.kind == FileKind::Away => kept.extend(line.cloned()),
                Some(line)
                    if snapshot.vouches(&directory.path, line, file.stamp()) && options.keeps(line) =>
                {
                    kept.push(line.clone())
                }
                _ => to_describe.push(*at),
            }
        }
        let own_change = map.changes_within(&directory.path).any(|change| change.holder == directory.path);
        let lost_on_disk = options.staged && page_on_disk(index, directory).is_none();
        let differs = rewrites || standing.is_none() || own_change || lost_on_disk;
        let changes_way =
            standing.as_ref().is_some_and(|page| page.is_shared != (snapshot.way() == Way::Shared));
        Self { changes_way, directory: at, standing, kept, to_describe, differs, obstacle }
    }
}

fn obstacle(snapshot: &Snapshot, directory: &Directory) -> Option<String> {
    let folded = snapshot.children(directory).filter(|child| child.folded);
    let mut hashed = folded.flat_map(|child| &snapshot.files()[child.subtree.clone()]);
    let unreadable = |file: &File| match &file.kind {
        FileKind::Unreadable(cause) => Some(cause.to_string()),
        _ => None,
    };
    directory.obstacle().or_else(|| hashed.find_map(unreadable))
}

pub(super) fn page_on_disk(index: &Index, directory: &Directory) -> Option<Page> {
    page::parse(&directory.path, &index.repo().read_raw(&directory.page_path()).ok()?).ok()
}

fn chosen_way(index: &Index, snapshot: &Snapshot, options: &Options) -> Result<Way> {
    let remembered = if snapshot.pages_are_hidden() { Way::Local } else { snapshot.way() };
    let way = options.pages.unwrap_or(remembered);
    if way == Way::Local && snapshot.pages_are_tracked() {
        return Err(Error::input(format!(
            "git tracks pages here, so they cannot be local; keep them with `warlock pact --pages {}`, or untrack them with `git rm --cached '*WARLOCK.md'`",
            snapshot.way().label()
        )));
    }
    let mut pages =
        snapshot.directories().iter().filter(|directory| matches!(directory.page, PageFile::Ours(_)));
    if way != snapshot.way() && pages.any(|directory| !directory.path.is_within(&options.scope)) {
        return Err(Error::input(format!(
            "all pages are kept in one way, and some lie outside {}; pact the whole repository",
            options.scope
        )));
    }
    // Without git there is nothing to hide pages from.
    Ok(if way == Way::Local && index.repo().git().is_none() { Way::Exact } else { way })
}

/// The directory whose page speaks for `scope`.
fn page_holder(snapshot: &Snapshot, scope: &RepoPath) -> Result<RepoPath> {
    snapshot.require(scope)?;
    let has_no_page = |path: &RepoPath| {
        snapshot.directory(path).is_some_and(|directory| directory.folded || directory.away)
    };
    Ok([scope.clone()]
        .into_iter()
        .chain(scope.ancestors())
        .find(|path| !has_no_page(path))
        .unwrap_or_default())
}

/// Leftover pages, and those of directories that `.warlockignore` has just taken off the map.
fn removals(snapshot: &Snapshot, jobs: &[PageJob], scope: &RepoPath) -> Vec<RepoPath> {
    let standing = jobs.iter().filter_map(|job| job.standing.as_ref());
    let mapped = standing.flat_map(|page| page.directories.iter().map(|line| page.path.join(&line.name)));
    let dropped: Vec<RepoPath> = mapped.filter(|path| snapshot.directory(path).is_none()).collect();
    let was_mapped = |page: &&RepoPath| {
        dropped.iter().any(|directory| page.is_within(directory))
            && matches!(snapshot.recognise(page), PageFile::Ours(summary) if summary.titled_for_here)
    };
    let leftovers = snapshot.leftover_pages().iter().filter(|page| page.is_within(scope));
    leftovers.chain(snapshot.excluded_pages().iter().filter(was_mapped)).cloned().collect()
}
