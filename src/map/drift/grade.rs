//! Grades each change, and gives its diff. Only the files that changed are read.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::version::Version;
use super::{folded, history, moves};
use crate::base::{RepoPath, Warnings, diff, text};
use crate::map::holding::{self, AffectedPages};
use crate::map::index::page::Stamp;
use crate::map::index::{Change, ChangeKind, Index, Map, Snapshot};
use crate::source::names::{self, Fate, Revision};
use crate::source::outline::{Outline, Symbol};

/// Each edited file is parsed twice, so past this many the rest go ungraded.
const MOST_GRADED: usize = 2000;
const UNREADABLE: &str = "it cannot be read";
const NOT_FOUND: &str = "neither git nor the cache has what the pact read";

/// From the least to the most that a change can matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Drift {
    /// Only comments or white space differ.
    Comments,
    /// The code differs, and the line still holds.
    Body,
    Unknown,
    /// The line no longer holds, or the file is new or gone.
    Names,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Grades,
    Diffs,
    /// Also the two texts of each diff, and the symbols that differ.
    Texts,
}

#[derive(Clone, Debug, Serialize)]
pub struct Drifted {
    #[serde(flatten)]
    pub change: Change,
    pub drift: Drift,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<RepoPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<RepoPath>,
    /// The folded directory that it lies in, which is listed just before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folded_in: Option<RepoPath>,
    /// Unified, and masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Why there is no grade or no diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<&'static str>,
    /// At the pact and now, masked.
    #[serde(skip)]
    pub texts: Option<[String; 2]>,
    #[serde(skip)]
    pub symbols: Vec<(Fate, Symbol)>,
}

impl Drift {
    pub fn label(self) -> &'static str {
        match self {
            Self::Comments => "comments",
            Self::Body => "body",
            Self::Unknown => "unknown",
            Self::Names => "names",
        }
    }
}

impl Drifted {
    fn new(change: Change, folded_in: Option<RepoPath>) -> Self {
        Self {
            change,
            drift: Drift::Names,
            moved_from: None,
            moved_to: None,
            folded_in,
            diff: None,
            remark: None,
            texts: None,
            symbols: Vec::new(),
        }
    }

    fn is_edited_file(&self, snapshot: &Snapshot) -> bool {
        self.change.kind == ChangeKind::Edited && snapshot.file(&self.change.path).is_some()
    }
}

/// `changes` in their order, each folded directory followed by the files that changed in it.
pub fn grade(
    index: &Index,
    map: &Map,
    changes: &[&Change],
    detail: Detail,
    warnings: &Warnings,
) -> Vec<Drifted> {
    if changes.is_empty() {
        return Vec::new();
    }
    let snapshot = map.snapshot();
    let standing = AffectedPages::read(map, changes);
    let mut all: Vec<Drifted> =
        changes.iter().flat_map(|change| with_its_files(index, snapshot, change)).collect();
    let moved_from = note_moves(snapshot, &mut all);

    let mut edited: Vec<usize> = (0..all.len()).filter(|at| all[*at].is_edited_file(snapshot)).collect();
    if edited.len() > MOST_GRADED {
        let left = edited.split_off(MOST_GRADED);
        warnings.add(format!(
            "{} not graded, since so many changed; name a directory",
            text::count(left.len(), "edit")
        ));
        left.into_iter().for_each(|at| {
            (all[at].drift, all[at].remark) = (Drift::Unknown, Some("too many files changed"))
        });
    }
    let needs_old = |at: &usize| {
        edited.binary_search(at).is_ok()
            || detail != Detail::Grades && all[*at].change.kind == ChangeKind::Removed
    };
    let wanted = (0..all.len())
        .filter(needs_old)
        .filter_map(|at| Some((all[at].change.path.clone(), all[at].change.was?)));
    let grader =
        Grader { snapshot, standing: &standing, old: history::versions(index, wanted.collect()), detail };
    all.par_iter_mut().enumerate().for_each(|(at, drifted)| match drifted.change.kind {
        ChangeKind::Edited if edited.binary_search(&at).is_ok() => grader.edited(drifted),
        ChangeKind::Added | ChangeKind::Removed if detail != Detail::Grades => {
            grader.new_or_gone(drifted, moved_from.get(&at).copied())
        }
        ChangeKind::Reworded | ChangeKind::Relisted | ChangeKind::DamagedPage
            if standing.holds(&drifted.change) =>
        {
            drifted.drift = Drift::Body
        }
        ChangeKind::Unreadable | ChangeKind::NewerPage => drifted.drift = Drift::Unknown,
        _ => {}
    });
    for fold in all.chunk_by_mut(|_, next| next.folded_in.is_some()) {
        if let [directory, files @ ..] = fold
            && directory.change.kind == ChangeKind::Edited
            && !directory.is_edited_file(snapshot)
        {
            let within = files.iter().map(|file| file.drift.min(Drift::Body)).max();
            directory.drift = if standing.holds(&directory.change) {
                within.unwrap_or(Drift::Unknown)
            } else {
                Drift::Names
            };
        }
    }
    all
}

fn with_its_files(index: &Index, snapshot: &Snapshot, change: &Change) -> Vec<Drifted> {
    let mut drifted = vec![Drifted::new(change.clone(), None)];
    if change.kind == ChangeKind::Edited && snapshot.directory(&change.path).is_some() {
        match folded::changes(index, snapshot, change) {
            Some(files) => {
                drifted.extend(files.into_iter().map(|file| Drifted::new(file, Some(change.path.clone()))))
            }
            None => drifted[0].remark = Some(NOT_FOUND),
        }
    }
    drifted
}

/// Returns, for each position that something moved to, what it held before.
fn note_moves(snapshot: &Snapshot, all: &mut [Drifted]) -> HashMap<usize, Stamp> {
    let pairs = moves::find(snapshot, &all.iter().map(|drifted| &drifted.change).collect::<Vec<_>>());
    let note = |(from, to): (usize, usize)| {
        all[from].moved_to = Some(all[to].change.path.clone());
        all[to].moved_from = Some(all[from].change.path.clone());
        Some((to, all[from].change.was?))
    };
    pairs.into_iter().filter_map(note).collect()
}

fn symbols_edited(path: &RepoPath, texts: &[String; 2]) -> Vec<(Fate, Symbol)> {
    let read = texts.each_ref().map(|text| {
        let outline = Outline::of(path, text);
        (outline.blanked(text), outline.error_line(path, text), outline.symbols)
    });
    let [old, new] = read.each_ref().map(|(code, error_line, symbols)| Revision {
        symbols,
        code,
        has_syntax_error: error_line.is_some(),
    });
    names::compare(old, new)
}

struct Grader<'a> {
    snapshot: &'a Snapshot,
    standing: &'a AffectedPages<'a>,
    old: HashMap<Stamp, Version>,
    detail: Detail,
}

impl Grader<'_> {
    fn edited(&self, drifted: &mut Drifted) {
        let path = &drifted.change.path.clone();
        let Some(Ok(content)) = self.snapshot.file(path).map(|file| self.snapshot.read(file)) else {
            (drifted.drift, drifted.remark) = (Drift::Unknown, Some(UNREADABLE));
            return;
        };
        let (old, new) = (drifted.change.was.and_then(|stamp| self.old.get(&stamp)), Version::of(&content));
        // A file that no pass reads, such as a lock file, is compared as plain text.
        let outline = content.text().map(|text| Outline::of(path, text)).unwrap_or_default();
        let holds = || match (self.standing.line(&drifted.change), content.text()) {
            _ if drifted.folded_in.is_some() => true,
            (Some(line), Some(text)) => holding::for_text(line, path, text, &outline, content.size),
            (Some(line), None) => holding::for_content(line, path, &content),
            (None, _) => false,
        };
        let same_code = old.and_then(|old| old.has_the_code_of(&new, &outline, path));
        drifted.drift = match same_code {
            Some(true) => Drift::Comments,
            None if new.text.is_none() => Drift::Unknown,
            Some(false) if holds() => Drift::Body,
            None if holds() => Drift::Unknown,
            Some(false) | None => Drift::Names,
        };
        self.show(drifted, old.map(|old| (path, old)), &new);
    }

    fn new_or_gone(&self, drifted: &mut Drifted, moved_from: Option<Stamp>) {
        let (path, nothing) = (&drifted.change.path.clone(), &Version::empty());
        let old = |stamp: Option<Stamp>| self.old.get(&stamp?);
        match self.snapshot.file(path) {
            Some(file) if moved_from == Some(file.stamp()) => {}
            Some(file) => {
                let Ok(content) = self.snapshot.read(file) else { return drifted.remark = Some(UNREADABLE) };
                let from = drifted.moved_from.clone();
                let old = from.as_ref().map_or(Some((path, nothing)), |from| Some((from, old(moved_from)?)));
                self.show(drifted, old, &Version::of(&content));
            }
            None if drifted.change.kind == ChangeKind::Removed && drifted.moved_to.is_none() => {
                self.show(drifted, old(drifted.change.was).map(|old| (path, old)), nothing);
            }
            None => {}
        }
    }

    /// `old` is the path and the content at the pact, if that was found.
    fn show(&self, drifted: &mut Drifted, old: Option<(&RepoPath, &Version)>, new: &Version) {
        if new.text.is_none() || old.is_some_and(|(_, old)| old.text.is_none()) {
            return drifted.remark = Some("it is not text");
        }
        let Some((from, old)) = old else { return drifted.remark = Some(NOT_FOUND) };
        if self.detail == Detail::Grades {
            return;
        }
        let Change { path, kind, .. } = &drifted.change;
        let side = |prefix, path: &RepoPath, exists: bool| {
            if exists { format!("{prefix}/{path}") } else { "/dev/null".to_owned() }
        };
        let before = side("a", from, *kind != ChangeKind::Added || drifted.moved_from.is_some());
        let after = side("b", path, *kind != ChangeKind::Removed);
        let hunks = diff::hunks(&old.lines().unwrap_or_default(), &new.lines().unwrap_or_default());
        if hunks.is_empty() {
            drifted.remark = (*kind == ChangeKind::Edited).then_some("only the encoding differs");
        } else {
            drifted.diff = Some(format!("--- {before}\n+++ {after}\n{hunks}"));
        }
        if self.detail == Detail::Texts {
            let texts = [old, new].map(|version| version.text.clone().unwrap_or_default());
            drifted.symbols = symbols_edited(path, &texts);
            drifted.texts = Some(texts);
        }
    }
}
