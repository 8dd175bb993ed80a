//! Directories whose pages no longer match their files.

use super::wording::{agree, some_of};
use crate::base::text;
use crate::map::index::Freshness;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::observe::Scene;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let directories = scene.map.directories_within(&scene.scope);
    let stale: Vec<_> = directories
        .filter(|directory| directory.state == Freshness::Stale)
        .map(|directory| &directory.path)
        .collect();
    if stale.is_empty() {
        return;
    }
    let changes: Vec<_> = scene.map.changes_within(&scene.scope).collect();
    let rows = stale.iter().map(|path| format!("stale {path}\n"));
    let rows = rows.chain(changes.iter().map(|change| format!("{} {}\n", change.kind.label(), change.path)));
    let record = Evidence::new(EvidenceSource::Pact, "warlock status", &rows.collect::<String>());
    let (pacts, verb) = (text::count(stale.len(), "pact"), agree(stale.len(), "is", "are"));
    let said =
        format!("{pacts} {verb} stale, because of {}.", some_of(changes.iter().map(|change| &change.path)));
    let claim = draft.claim(Claim::fact(said), [record]);
    draft.recommend(Urgency::Review, "Refresh the stale pages: `warlock pact`.", [claim]);
}
