//! What a recovery finds, as plain data. Its JSON form is a promise.

use std::fmt;

use serde::Serialize;

use super::claim::{Claim, ClaimId, ClaimKind};
use super::evidence::{Evidence, EvidenceId};
use super::limits::Limits;
use crate::base::{RepoPath, text};
use crate::source::names::Fate;

#[derive(Clone, Debug, Serialize)]
pub struct Dossier {
    /// The only member that differs between two captures of one state.
    pub captured_at: jiff::Timestamp,
    pub overview: Overview,
    /// Most urgent first.
    pub recommendations: Vec<Recommendation>,
    /// Facts, then inferences, then unknowns; within a kind, the most telling first.
    pub claims: Vec<Claim>,
    /// Conflicts, then uncommitted files, then those that only this branch's commits touch, then pages.
    pub changes: Vec<ChangedFile>,
    pub evidence: Vec<Evidence>,
    pub interpretation: Option<Interpretation>,
    /// What a limit or a failure left out.
    pub warnings: Vec<String>,
    pub limits: Limits,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Overview {
    /// The part of the repository that was examined.
    pub scope: RepoPath,
    pub git: bool,
    pub branch: Option<String>,
    /// The abbreviated commit; none before the first.
    pub head: Option<String>,
    pub upstream: Option<String>,
    pub ahead: usize,
    pub behind: usize,
    /// `merge`, `rebase`, `cherry-pick`, `revert`, `am` or `bisect`.
    pub operation: Option<&'static str>,
    pub conflicted: usize,
    pub staged: usize,
    pub unstaged: usize,
    pub untracked: usize,
    pub stashes: usize,
    pub stale_pacts: usize,
    /// All of the above in one line.
    pub headline: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Recommendation {
    pub text: String,
    pub claims: Vec<ClaimId>,
}

/// A model's reading of the evidence. It is never a claim.
#[derive(Clone, Debug, Serialize)]
pub struct Interpretation {
    pub model: String,
    pub narrative: String,
    pub evidence: Vec<EvidenceId>,
}

/// One file of the work in progress.
#[derive(Clone, Debug, Serialize)]
pub struct ChangedFile {
    pub path: RepoPath,
    pub renamed_from: Option<RepoPath>,
    /// The two letters of `git status --short`; two spaces if all of the change is committed.
    pub code: String,
    /// The same in words, such as `modified, partly staged`.
    pub description: String,
    /// Git's count of lines since HEAD or, if all of the change is committed, since the branch began.
    pub added: usize,
    pub removed: usize,
    /// Over the same span as `added`.
    pub symbols: Vec<SymbolChange>,
    pub diffs: Vec<Diff>,
}

impl ChangedFile {
    /// False for a binary file, a plain rename or a change of mode, where "+0 -0" would mislead.
    pub fn has_counts(&self) -> bool {
        self.added + self.removed > 0
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    pub area: Area,
    /// A record whose content is git's hunks, unified or combined, or one sentence where there are none.
    pub evidence: EvidenceId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Area {
    Conflicted,
    Staged,
    Unstaged,
    Untracked,
    /// In this branch's own commits.
    Committed,
}

impl Area {
    pub fn label(self) -> &'static str {
        match self {
            Self::Conflicted => "conflicted",
            Self::Staged => "staged",
            Self::Unstaged => "unstaged",
            Self::Untracked => "untracked",
            Self::Committed => "committed",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct SymbolChange {
    /// With its parent, as in `Outbox.flush`.
    pub name: String,
    pub kind: &'static str,
    pub change: Fate,
    /// In the old text if it was removed, otherwise in the new.
    pub line: usize,
}

/// `+name`, `~name` or `-name`.
impl fmt::Display for SymbolChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.change {
            Fate::Added => '+',
            Fate::Changed => '~',
            Fate::Removed => '-',
        };
        write!(f, "{sign}{}", self.name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClaimOrder {
    /// The dossier's own order.
    #[default]
    Kind,
    /// Those behind the most urgent recommendation first.
    Urgency,
    File,
}

impl ClaimOrder {
    pub fn next(self) -> Self {
        match self {
            Self::Kind => Self::Urgency,
            Self::Urgency => Self::File,
            Self::File => Self::Kind,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Kind => "kind",
            Self::Urgency => "urgency",
            Self::File => "file",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ClaimQuery {
    /// Words that must all occur, in any case.
    pub search: String,
    pub kind: Option<ClaimKind>,
    pub order: ClaimOrder,
}

impl Dossier {
    pub fn record(&self, id: &EvidenceId) -> Option<&Evidence> {
        self.evidence.iter().find(|record| record.id == *id)
    }

    pub fn claim(&self, id: &ClaimId) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.id == *id)
    }

    pub fn find_claims(&self, query: &ClaimQuery) -> Vec<&Claim> {
        let search = query.search.to_lowercase();
        let matches = |claim: &&Claim| {
            let parts = [&claim.id.to_string(), &claim.text, &claim.rationale, &claim.limits, claim.rule];
            let said = parts.join(" ").to_lowercase();
            query.kind.is_none_or(|kind| kind == claim.kind)
                && search.split_whitespace().all(|word| said.contains(word))
        };
        let mut found: Vec<&Claim> = self.claims.iter().filter(matches).collect();
        match query.order {
            ClaimOrder::Kind => {}
            ClaimOrder::Urgency => found.sort_by_key(|claim| self.step_of(claim).unwrap_or(usize::MAX)),
            ClaimOrder::File => found.sort_by_key(|claim| (claim.path.is_none(), &claim.path, claim.line)),
        }
        found
    }

    /// The index of the first recommendation that rests on `claim`.
    pub fn step_of(&self, claim: &Claim) -> Option<usize> {
        self.recommendations.iter().position(|step| step.claims.contains(&claim.id))
    }
}

impl Overview {
    pub(super) fn with_headline(mut self) -> Self {
        let mut parts = vec![self.position()];
        parts.extend(self.operation.map(|operation| format!("{operation} in progress")));
        if self.git {
            parts.push(self.tally().unwrap_or_else(|| "nothing uncommitted".to_owned()));
        }
        if self.stashes > 0 {
            parts.push(text::count(self.stashes, "stash"));
        }
        if !self.scope.is_root() {
            parts.push(format!("under {}", self.scope));
        }
        self.headline = parts.join(" · ");
        self
    }

    fn position(&self) -> String {
        if !self.git {
            return "without git".to_owned();
        }
        let place = match (&self.branch, &self.head) {
            (Some(branch), Some(head)) => format!("{branch} at {head}"),
            (None, Some(head)) => format!("detached at {head}"),
            (branch, None) => format!("{} with no commits", branch.as_deref().unwrap_or("HEAD")),
        };
        match (&self.upstream, self.ahead, self.behind) {
            (None, ..) | (_, 0, 0) => place,
            (Some(upstream), ahead, 0) => format!("{place}, {ahead} ahead of {upstream}"),
            (Some(upstream), 0, behind) => format!("{place}, {behind} behind {upstream}"),
            (Some(upstream), ahead, behind) => {
                format!("{place}, {ahead} ahead and {behind} behind {upstream}")
            }
        }
    }

    /// `1 staged, 2 untracked`; none if nothing is uncommitted.
    pub(super) fn tally(&self) -> Option<String> {
        let counts = [
            (self.conflicted, Area::Conflicted),
            (self.staged, Area::Staged),
            (self.unstaged, Area::Unstaged),
            (self.untracked, Area::Untracked),
        ];
        let present = counts.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<String> = present
            .map(|(count, area)| format!("{} {}", text::grouped(*count as u64), area.label()))
            .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
