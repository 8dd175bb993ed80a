//! Where interrupted work stands, told from what can be observed.
//!
//! `observe` reads the repository into a scene, each of the `rules` makes claims about it, and the
//! result is a [`Dossier`]. Nothing here writes to the repository or runs its code.

mod claim;
mod dossier;
mod draft;
mod evidence;
mod interpret;
mod limits;
mod observe;
mod redact;
mod report;
mod roles;
mod rules;
mod test_run;
mod verdict;

use std::sync::Arc;

pub use claim::{Claim, ClaimId, ClaimKind};
pub use dossier::{ChangedFile, ClaimQuery, Dossier};
pub use evidence::{Evidence, EvidenceId, EvidenceSource};
pub use interpret::Interpreter;
pub use observe::CaptureOptions;
pub use report::{Emphasis, ScreenSize};
pub use test_run::{TestWatch, test_run_files};

use self::dossier::{Diff, Overview, SymbolChange};
use self::draft::DossierDraft;
use self::limits::LIMITS;
use self::observe::{Scene, Session, WorkFile};
use crate::base::{Result, text};
use crate::map::index::{Freshness, Index, Snapshot};
use crate::source::repo::StatusEntry;

/// The git command, such as `merge` or `rebase`, that the repository is in the middle of.
pub fn operation_in_progress(index: &Index) -> Option<&'static str> {
    observe::in_progress(&Session::start(), index.repo().git()?).first().map(|operation| operation.command)
}

impl Dossier {
    /// For a view that has no other place for those of its scan.
    pub fn add_warnings(&mut self, warnings: Vec<String>) {
        self.warnings.extend(warnings.iter().map(|warning| redact::names(warning)));
    }

    pub fn capture(index: &Index, snapshot: &Arc<Snapshot>, options: &CaptureOptions) -> Result<Self> {
        let session = Session::start();
        let scene = Scene::observe(&session, index, snapshot.clone(), options)?;
        let mut draft = DossierDraft::default();
        rules::apply(&scene, &mut draft);
        let mut changes: Vec<ChangedFile> =
            scene.work.iter().chain(&scene.pages).map(|file| change(file, &mut draft)).collect();
        let settled = draft.settle();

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
            session.warn(format!("Shows only the first {limit} of {}.", text::up_to(3, cut)));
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

fn change(file: &WorkFile, draft: &mut DossierDraft) -> ChangedFile {
    let symbols = file.latest.symbols.iter().filter(|_| !file.entry.conflicted).map(|edit| SymbolChange {
        name: redact::names(&edit.symbol.qualified()),
        kind: edit.symbol.kind.as_str(),
        change: edit.fate,
        line: edit.symbol.start,
    });
    let diffs =
        file.diffs.iter().map(|(area, record)| Diff { area: *area, evidence: draft.keep(record.clone()) });
    ChangedFile {
        path: file.path().clone(),
        renamed_from: file.entry.renamed_from.clone(),
        code: String::from_iter(file.entry.code),
        description: file.entry.state(),
        added: file.counts.added,
        removed: file.counts.removed,
        symbols: symbols.collect(),
        diffs: diffs.collect(),
    }
}

fn overview(scene: &Scene) -> Overview {
    let count = |is: fn(&StatusEntry) -> bool| scene.entries().iter().filter(|entry| is(entry)).count();
    let status = scene.status.as_ref();
    let (ahead, behind) = status.and_then(|status| status.distance).unwrap_or_default();
    let overview = Overview {
        scope: scene.scope.clone(),
        git: status.is_some(),
        branch: status.and_then(|status| status.branch.as_deref().map(redact::names)),
        head: status.and_then(|status| status.short_commit()),
        upstream: status.and_then(|status| status.upstream.as_deref().map(redact::names)),
        operation: scene.operations.first().map(|operation| operation.command),
        conflicted: count(|entry| entry.conflicted),
        staged: count(StatusEntry::is_staged),
        unstaged: count(StatusEntry::is_unstaged),
        untracked: count(StatusEntry::is_untracked),
        stashes: scene.history.stash_count,
        stale_pacts: scene.map.count(&scene.scope, Freshness::Stale),
        headline: String::new(),
        ahead,
        behind,
    };
    overview.with_headline()
}
