//! The files of the work in progress, each with what has changed in it.

use std::rc::Rc;

use super::area_diff::AreaDiff;
use super::comparison::Comparison;
use super::git_diff::{DiffRequest, GitDiff};
use super::history::OwnCommits;
use super::patch::{LineCounts, Patch};
use super::session::Session;
use super::stages::{self, StageReader, Stages, TouchedFile};
use super::version::{FileVersion, Storage};
use crate::base::{RepoPath, Result, text};
use crate::map::index::Snapshot;
use crate::recover::dossier::Area;
use crate::recover::evidence::Evidence;
use crate::source::outline::part::Part;
use crate::source::repo::{Git, Repo, Status, StatusEntry};

/// Stands for HEAD before the first commit: in SHA-1, and in SHA-256.
const EMPTY_TREES: [&str; 2] = [
    "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
];

pub struct WorkFile {
    pub entry: StatusEntry,
    pub part: Part,
    /// From where the work began to the file as it is now.
    pub overall: Rc<Comparison>,
    /// From HEAD to the file as it is now; `overall` if nothing is uncommitted.
    pub latest: Rc<Comparison>,
    /// From HEAD to the index, if anything is staged.
    pub staged: Option<Rc<Comparison>>,
    /// Git's, over the same span as `latest`.
    pub counts: LineCounts,
    pub diffs: Vec<(Area, Evidence)>,
}

impl WorkFile {
    pub fn path(&self) -> &RepoPath {
        &self.entry.path
    }

    pub fn now(&self) -> &FileVersion {
        &self.overall.new
    }

    pub fn diff_records(&self) -> impl Iterator<Item = Evidence> {
        self.diffs.iter().map(|(_, record)| record.clone())
    }
}

/// A file that has been read, and what git is to be asked about it.
struct Pending<'a> {
    file: &'a TouchedFile<'a>,
    stages: Stages,
    diffs: Vec<AreaDiff>,
    /// None if git would not count its lines.
    counting: Option<DiffRequest>,
}

pub fn read(
    session: &Session,
    repo: &Repo,
    snapshot: &Snapshot,
    status: &Status,
    own: Option<&OwnCommits>,
    scope: &RepoPath,
) -> Result<Vec<WorkFile>> {
    let touched = stages::touched(session, &status.entries, own, scope);
    let Some(git) = repo.git().filter(|_| !touched.is_empty()) else { return Ok(Vec::new()) };
    warn_of_filters(session, git, &touched);
    let mut reader = StageReader::new(session, repo, snapshot, git, &touched)?;
    let branch = own.map(OwnCommits::span);
    let mut pending = Vec::new();
    for file in touched.iter().take_while(|_| session.has_time_for("comparing files")) {
        let stages = reader.read(file);
        let diffs = AreaDiff::all(file, &stages, branch.as_deref());
        let counting = counting(file, &stages, status, branch.as_deref());
        pending.push(Pending { file, stages, diffs, counting });
    }

    let git_diff = GitDiff { session, git };
    let shown: Vec<_> = pending.iter().flat_map(|file| &file.diffs).flat_map(AreaDiff::requests).collect();
    let counted: Vec<_> = pending.iter().filter_map(|file| file.counting.as_ref()).collect();
    let (patches, counts) = rayon::join(|| git_diff.patches(&shown), || git_diff.counts(&counted));
    let finish = |pending: &Pending| {
        let record = |diff: &AreaDiff| diff.record(session, &pending.file.entry, |asked| patches.get(asked));
        let diffs = pending.diffs.iter().map(|diff| (diff.area, record(diff))).collect();
        let counts = pending.counting.as_ref().and_then(|asked| counts.get(asked).copied());
        pending.compare(session, diffs, counts)
    };
    Ok(pending.iter().map(finish).collect())
}

/// A filter is a program that the repository names, so git is kept from running it.
fn warn_of_filters(session: &Session, git: &Git, touched: &[TouchedFile]) {
    let on_disk = touched.iter().filter(|file| file.entry.is_unstaged()).map(|file| &file.entry.path);
    let conversions = session.attempt(git.conversions(on_disk)).unwrap_or_default();
    let filtered = conversions.iter().filter(|(_, conversion)| conversion.attribute == "filter");
    let paths = text::up_to(3, filtered.map(|(path, _)| path));
    if !paths.is_empty() {
        session.warn(format!("Git's filter was not run on {paths}, so `git diff` may show less."));
    }
}

fn counting(
    file: &TouchedFile,
    stages: &Stages,
    status: &Status,
    branch: Option<&str>,
) -> Option<DiffRequest> {
    let entry = &file.entry;
    let (old, new) = stages.latest(entry);
    let is_utf16 = [old, new].iter().any(|side| side.storage == Storage::Utf16);
    if entry.is_untracked() || is_utf16 || stages.lacks_a_blob {
        return None;
    }
    if !entry.is_uncommitted() {
        return file.committed.map(|committed| committed.request(branch));
    }
    let id_length = entry.in_index.as_ref().map_or(0, |blob| blob.id.len());
    let empty_tree = || EMPTY_TREES.into_iter().find(|id| id.len() == id_length).map(str::to_owned);
    let head = status.commit.clone().or_else(empty_tree)?;
    Some(DiffRequest { span: Some(head), renamed_from: entry.renamed_from.clone(), path: entry.path.clone() })
}

impl Pending<'_> {
    fn compare(
        &self,
        session: &Session,
        diffs: Vec<(Area, Evidence)>,
        counts: Option<LineCounts>,
    ) -> WorkFile {
        let (entry, Stages { base, head, index, now, .. }) = (&self.file.entry, &self.stages);
        let between = |old, new| Rc::new(Comparison::between(session, old, new));
        let (old, new) = self.stages.latest(entry);
        let latest = between(old, new);
        let overall = match base {
            Some(base) if entry.is_uncommitted() => between(base, now),
            _ => latest.clone(),
        };
        let staged = || if entry.is_unstaged() { between(head, index) } else { latest.clone() };
        WorkFile {
            entry: StatusEntry { renamed_from: self.file.former_path().cloned(), ..entry.clone() },
            part: Part::of(&entry.path),
            staged: entry.is_staged().then(staged),
            counts: counts.unwrap_or_else(|| Patch::between(session, old, new).counts()),
            overall,
            latest,
            diffs,
        }
    }
}
