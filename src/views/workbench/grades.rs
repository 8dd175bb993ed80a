//! The drift of every change. It is worked out after a scan is on the screen, so that yellow never waits for it.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::theme::Tone;
use crate::base::{Digest, RepoPath, Warnings};
use crate::map::drift::{self, Detail, Drift, Drifted};
use crate::map::index::{Change, ChangeKind, Index, Map, Snapshot};

/// Each edit is parsed twice, so one scan grades no more than this many that are new.
const MOST_NEW_EDITS: usize = 1000;

/// Every drift has a glyph as well as a colour.
pub fn drift_look(drift: Drift) -> (Tone, &'static str) {
    match drift {
        Drift::Names => (Tone::Names, "≠"),
        Drift::Body | Drift::Unknown => (Tone::Stale, "±"),
        Drift::Comments => (Tone::Stale, "≈"),
    }
}

#[derive(Default)]
pub struct Grades {
    /// The scan that was graded, by its number. `None` before the first, and while nothing is stale.
    pub scan: Option<u64>,
    snapshot: Option<Arc<Snapshot>>,
    /// Each folded directory is followed by the files that changed in it.
    all: Vec<Drifted>,
    positions: HashMap<RepoPath, usize>,
    /// The paths with `names` drift, and every directory above one.
    holding_names: HashSet<RepoPath>,
}

impl Grades {
    /// An edit keeps its grade for as long as the file keeps its content.
    pub fn after(&self, index: &Index, map: &Map, scan: u64, warnings: &Warnings) -> Self {
        let (mut all, mut ungraded, mut new_edits) = (Vec::new(), Vec::new(), 0);
        for change in map.changes() {
            let is_edit = change.kind == ChangeKind::Edited;
            if is_edit && self.still_holds_for(change, map.snapshot()) {
                all.extend_from_slice(self.with_its_files(&change.path));
            } else if !is_edit || new_edits < MOST_NEW_EDITS {
                new_edits += usize::from(is_edit);
                ungraded.push(change);
            }
        }
        all.extend(drift::grade(index, map, &ungraded, Detail::Grades, warnings));

        let mut holding_names = HashSet::default();
        for path in all.iter().filter(|it| it.drift == Drift::Names).map(|it| &it.change.path) {
            for path in [path.clone()].into_iter().chain(path.ancestors()) {
                if !holding_names.insert(path) {
                    break;
                }
            }
        }
        let positions = all.iter().enumerate().map(|(at, it)| (it.change.path.clone(), at)).collect();
        Self { scan: Some(scan), snapshot: Some(Arc::clone(map.snapshot())), all, positions, holding_names }
    }

    fn still_holds_for(&self, change: &Change, now: &Snapshot) -> bool {
        let digest = |snapshot: &Snapshot| -> Option<Digest> {
            let of_file = snapshot.file(&change.path).map(|file| file.digest);
            of_file.or_else(|| Some(snapshot.directory(&change.path)?.hash))
        };
        self.of(&change.path).is_some_and(|graded| graded.change == *change)
            && self.snapshot.as_deref().and_then(digest) == digest(now)
    }

    pub fn of(&self, path: &RepoPath) -> Option<&Drifted> {
        self.all.get(*self.positions.get(path)?)
    }

    fn with_its_files(&self, path: &RepoPath) -> &[Drifted] {
        let Some(&start) = self.positions.get(path) else { return &[] };
        let files = self.all[start + 1..].iter().take_while(|it| it.folded_in.as_ref() == Some(path)).count();
        &self.all[start..=start + files]
    }

    /// The files that changed in a folded directory.
    pub fn folded_in(&self, directory: &RepoPath) -> &[Drifted] {
        self.with_its_files(directory).get(1..).unwrap_or_default()
    }

    pub fn holds_names_drift(&self, path: &RepoPath) -> bool {
        self.holding_names.contains(path)
    }

    /// A path's change with its diff and its symbols, if it has changed.
    pub fn compare(&self, index: &Index, map: &Map, path: &RepoPath, warnings: &Warnings) -> Option<Drifted> {
        let change_at = |path: &RepoPath| {
            let in_fold = self.of(path).filter(|graded| graded.folded_in.is_some());
            let on_the_map = map.changes_within(path).find(|change| change.path == *path);
            on_the_map.or(in_fold.map(|graded| &graded.change)).cloned()
        };
        let graded = self.of(path);
        // A move is seen only with both of its ends.
        let other_end =
            graded.and_then(|it| it.moved_from.as_ref().or(it.moved_to.as_ref())).and_then(change_at);
        let change = change_at(path)?;
        let changes: Vec<&Change> = [&change].into_iter().chain(&other_end).collect();
        let mut drifted = drift::grade(index, map, &changes, Detail::Texts, warnings).into_iter().next()?;
        if let Some(graded) = graded.filter(|graded| graded.folded_in.is_some()) {
            drifted.drift = graded.drift;
        }
        Some(drifted)
    }
}
