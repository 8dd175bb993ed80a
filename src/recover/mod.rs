//! Where interrupted work stands, told from what can be observed.
//!
//! `observe` reads the repository into a scene, each of the `rules` makes claims about it, and the
//! result is a [`Dossier`]. Nothing here writes to the repository or runs its code.

mod claim;
mod dossier;
mod evidence;
mod findings;
mod interpret;
mod limits;
mod observe;
mod report;
mod rules;

use std::path::PathBuf;
use std::sync::Arc;

pub use claim::{Claim, ClaimId, ClaimKind};
pub use dossier::{Change, ClaimQuery, Dossier};
pub use evidence::{Evidence, EvidenceId, Source};
pub use interpret::Interpreter;
pub use report::{Screen, Tone};

use self::dossier::{Diff, Overview, SymbolChange};
use self::findings::Findings;
use self::limits::LIMITS;
use self::observe::{Entry, Scene, Session, WorkFile};
use crate::base::{RepoPath, Result, text};
use crate::map::index::{Freshness, Index, Snapshot};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Only changes at or below it are examined.
    pub scope: RepoPath,
    pub test_logs: Vec<PathBuf>,
}

/// The git command, such as `merge` or `rebase`, that the repository is in the middle of.
pub fn operation_in_progress(index: &Index) -> Option<&'static str> {
    observe::in_progress(&Session::start(), index.repo().git()?).first().map(|operation| operation.command)
}

impl Dossier {
    pub fn capture(index: &Index, snapshot: &Arc<Snapshot>, options: &Options) -> Result<Self> {
        let session = Session::start();
        let scene = Scene::observe(&session, index, snapshot.clone(), options)?;
        let mut findings = Findings::default();
        rules::apply(&scene, &mut findings);
        let mut changes: Vec<Change> = scene.work.iter().map(|file| change(file, &mut findings)).collect();
        let settled = findings.settle();

        if settled.dropped > 0 {
            let (records, limit) =
                (text::count(settled.dropped, "record"), text::size(LIMITS.evidence_bytes as u64));
            session.warn(format!("Left out the largest {records}, to keep the evidence under {limit}."));
            let is_kept = |diff: &Diff| settled.evidence.iter().any(|record| record.id == diff.evidence);
            changes.iter_mut().for_each(|change| change.diffs.retain(is_kept));
        }
        let cut: Vec<&str> = settled
            .evidence
            .iter()
            .filter(|record| record.truncated)
            .map(|record| &*record.locator)
            .collect();
        if !cut.is_empty() {
            let limit = text::size(LIMITS.record_bytes as u64);
            session.warn(format!("Shows only the first {limit} of {}.", rules::some_of(cut)));
        }
        Ok(Self {
            captured_at: jiff::Timestamp::now(),
            overview: overview(&scene),
            recommendations: settled.recommendations,
            claims: settled.claims,
            evidence: settled.evidence,
            interpretation: None,
            warnings: session.warnings(),
            limits: LIMITS,
            changes,
        })
    }
}

fn change(file: &WorkFile, findings: &mut Findings) -> Change {
    let symbols = file.latest.symbols.iter().filter(|_| !file.entry.conflicted).map(|edit| SymbolChange {
        name: edit.symbol.qualified(),
        kind: edit.symbol.kind.as_str(),
        change: edit.verb,
        line: edit.symbol.start,
    });
    let diffs =
        file.diffs.iter().map(|(area, record)| Diff { area: *area, evidence: findings.keep(record.clone()) });
    Change {
        path: file.path().clone(),
        renamed_from: file.entry.renamed_from.clone(),
        code: String::from_iter(file.entry.code),
        description: file.entry.state(),
        added: file.latest.added.len(),
        removed: file.latest.removed,
        symbols: symbols.collect(),
        diffs: diffs.collect(),
    }
}

fn overview(scene: &Scene) -> Overview {
    let count = |is: fn(&Entry) -> bool| scene.entries().iter().filter(|entry| is(entry)).count();
    let status = scene.status.as_ref();
    let (ahead, behind) = status.and_then(|status| status.distance).unwrap_or_default();
    let overview = Overview {
        scope: scene.scope.clone(),
        git: status.is_some(),
        branch: status.and_then(|status| status.branch.clone()),
        head: status.and_then(|status| status.short_commit()),
        upstream: status.and_then(|status| status.upstream.clone()),
        operation: scene.operations.first().map(|operation| operation.command),
        conflicted: count(|entry| entry.conflicted),
        staged: count(Entry::is_staged),
        unstaged: count(Entry::is_unstaged),
        untracked: count(Entry::is_untracked),
        stashes: scene.history.stash_count,
        stale_pacts: scene.map.count(&scene.scope, Freshness::Stale),
        headline: String::new(),
        ahead,
        behind,
    };
    overview.with_headline()
}

/// White space in `source` is for the reader.
fn pattern(source: &str) -> regex::Regex {
    regex::RegexBuilder::new(source).ignore_whitespace(true).build().expect("the pattern is a constant")
}
