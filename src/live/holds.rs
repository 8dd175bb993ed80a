//! What a refresh that nobody watches must leave alone, because it would take a decision.

use std::fmt;

use crate::base::RepoPath;
use crate::map::holding;
use crate::map::index::{Author, Change, ChangeKind, Freshness, Index, Map, Way};
use crate::recover;
use crate::source::repo::PAGE_NAME;

/// How much the user has asked for. None of them reaches past a git operation or typed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mandate {
    /// Stale pages, and only for files that git tracks: an agent's scratch files must not land on a page.
    Tracked,
    /// Stale pages. A tree that has no page is given none.
    Stale,
    /// Whatever is not fresh.
    Everything,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hold {
    /// Git refuses to go on with this command, or to abort it, over a page that has changed under it.
    GitOperation(&'static str),
    Unpacted(RepoPath),
    PaidLines(RepoPath),
    TypedText(RepoPath),
    Untracked(RepoPath),
}

pub struct Holds(Vec<Hold>);

impl Hold {
    pub fn of_git(index: &Index) -> Option<Self> {
        recover::operation_in_progress(index).map(Self::GitOperation)
    }

    /// A hold keeps every page at or above its path as it is.
    fn covers(&self, scope: &RepoPath) -> bool {
        match self {
            Self::GitOperation(_) => true,
            Self::Unpacted(path) | Self::PaidLines(path) | Self::TypedText(path) | Self::Untracked(path) => {
                path.is_within(scope)
            }
        }
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GitOperation(command) => {
                write!(f, "git {command} is in progress; run `warlock pact` when it is done")
            }
            Self::Unpacted(path) => {
                write!(f, "`{path}` was unpacted; pact it again, or list it in .warlockignore")
            }
            Self::PaidLines(path) => {
                write!(f, "`{path}` was described by a model; run `warlock pact` with that model")
            }
            Self::TypedText(path) => {
                write!(f, "`{path}` was edited by hand; move that text elsewhere, and run `warlock pact`")
            }
            Self::Untracked(path) => write!(
                f,
                "`{path}` is untracked, and a page that lists it would be stale in CI; `git add` it, or ignore it"
            ),
        }
    }
}

impl Holds {
    /// Reads git's state, and the pages that the changes would have written anew.
    pub fn find(index: &Index, map: &Map, mandate: Mandate, may_replace_paid_lines: bool) -> Self {
        if let Some(hold) = Hold::of_git(index) {
            return Self(vec![hold]);
        }
        let root = RepoPath::root();
        let changes = || map.changes_within(&root);
        let mut holds = Vec::new();
        if mandate != Mandate::Everything {
            holds.extend(changes().filter_map(|change| unpacted(map, change)).map(Hold::Unpacted));
        }
        if !may_replace_paid_lines {
            holds.extend(with_paid_lines_at_stake(map).map(Hold::PaidLines));
        }
        holds.extend(changes().filter_map(|change| typed_into(map, change)).map(Hold::TypedText));
        if mandate == Mandate::Tracked && map.snapshot().way() != Way::Local {
            holds.extend(changes().filter_map(|change| untracked(map, change)).map(Hold::Untracked));
        }
        Self(holds)
    }

    /// The first that stands against a pact of `scope`.
    pub fn on(&self, scope: &RepoPath) -> Option<&Hold> {
        self.0.iter().find(|hold| hold.covers(scope))
    }
}

/// A shared line that still holds is carried, and so is not at stake.
fn with_paid_lines_at_stake(map: &Map) -> impl Iterator<Item = RepoPath> {
    let stale = map.directories().iter().filter(|directory| directory.state == Freshness::Stale);
    let paid = stale.filter(|directory| directory.lines.model + directory.lines.repaired > 0);
    let paid: Vec<RepoPath> = paid.map(|directory| directory.path.clone()).collect();
    let root = RepoPath::root();
    let needs_words = (map.snapshot().way() == Way::Shared && !paid.is_empty()).then(|| {
        let broken = holding::broken(map, &map.changes_within(&root).collect::<Vec<_>>());
        broken.into_iter().map(|change| change.holder.clone()).collect::<Vec<_>>()
    });
    paid.into_iter().filter(move |path| {
        needs_words.as_ref().is_none_or(|holders| holders.iter().any(|holder| holder.is_within(path)))
    })
}

/// A page with somebody's text in it, which this change would have written anew or removed.
fn typed_into(map: &Map, change: &Change) -> Option<RepoPath> {
    let page = match change.kind {
        ChangeKind::DamagedPage | ChangeKind::LeftoverPage => change.path.clone(),
        ChangeKind::Removed => change.path.join(PAGE_NAME),
        _ => return None,
    };
    map.snapshot().read_page(&page)?.has_stray_text.then_some(page)
}

/// The page above still speaks for the directory, which it does not for one that is new or was folded.
fn unpacted(map: &Map, change: &Change) -> Option<RepoPath> {
    let directory = change.path.parent().filter(|_| change.kind == ChangeKind::MissingPage)?;
    (map.line_above(&directory)?.author != Author::Measured).then_some(directory)
}

/// An untracked file that this change would bring onto a page.
fn untracked(map: &Map, change: &Change) -> Option<RepoPath> {
    let snapshot = map.snapshot();
    let files = match (change.kind, snapshot.file(&change.path)) {
        (ChangeKind::Added, Some(file)) => std::slice::from_ref(file),
        (ChangeKind::Added | ChangeKind::Edited, None) => snapshot.files_within(&change.path),
        (ChangeKind::MissingPage, _) => snapshot.files_within(&change.path.parent()?),
        _ => &[],
    };
    files.iter().find(|file| !file.tracked).map(|file| file.path.clone())
}
