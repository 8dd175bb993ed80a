//! Collects what the rules say, and makes it consistent.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::claim::{Claim, ClaimId};
use super::dossier::Recommendation;
use super::evidence::{Evidence, EvidenceId};
use super::limits::LIMITS;
use super::redact;
use crate::base::text;

/// The order of the next steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Conflict,
    Lock,
    /// The next step of a bisect would leave these commits behind.
    Adrift,
    Operation,
    /// Work could be lost, or a secret published.
    Risk,
    Syntax,
    Broken,
    FailingTests,
    Unfinished,
    Tests,
    Loose,
    Review,
    Sync,
    /// Stands only when there is no other step.
    Nothing,
}

#[derive(Default)]
pub struct DossierDraft {
    /// The rule that is speaking.
    pub rule: &'static str,
    claims: Vec<Claim>,
    steps: Vec<(Urgency, Recommendation)>,
    records: BTreeMap<EvidenceId, Evidence>,
}

pub struct Settled {
    pub recommendations: Vec<Recommendation>,
    pub claims: Vec<Claim>,
    pub evidence: Vec<Evidence>,
    /// How many records did not fit.
    pub dropped: usize,
}

impl DossierDraft {
    /// Keeps a record whether or not a claim cites it.
    pub fn keep(&mut self, record: Evidence) -> EvidenceId {
        self.records.entry(record.id.clone()).or_insert(record).id.clone()
    }

    pub fn claim(&mut self, mut claim: Claim, records: impl IntoIterator<Item = Evidence>) -> ClaimId {
        let mut cited = Vec::new();
        for record in records {
            claim.marks.extend(record.mark.clone().filter(|mark| !claim.marks.contains(mark)));
            cited.push(self.keep(record));
        }
        let id = claim.id.clone();
        if !self.claims.iter().any(|made| made.id == id) {
            self.claims.push(Claim { rule: self.rule, ..claim.citing(&cited) });
        }
        id
    }

    /// Does nothing if there is no claim to rest on.
    pub fn recommend(&mut self, urgency: Urgency, step: impl AsRef<str>, claims: impl Into<Vec<ClaimId>>) {
        let step =
            Recommendation { text: text::one_line(&redact::names(step.as_ref())), claims: claims.into() };
        if !step.claims.is_empty() {
            self.steps.push((urgency, step));
        }
    }

    pub fn settle(mut self) -> Settled {
        let mut largest_first: Vec<_> =
            self.records.values().map(|record| (record.content.len(), &record.id)).collect();
        largest_first.sort_by_key(|(size, _)| Reverse(*size));
        let mut total: usize = largest_first.iter().map(|(size, _)| size).sum();
        let mut dropped = BTreeSet::new();
        for (size, id) in largest_first {
            if total > LIMITS.evidence_bytes {
                total -= size;
                dropped.insert(id.clone());
            }
        }
        self.records.retain(|id, _| !dropped.contains(id));

        let resolves = |id: &EvidenceId| self.records.contains_key(id);
        let mut claims: Vec<Claim> = self.claims.into_iter().map(|claim| claim.checked(resolves)).collect();
        claims.sort_by_key(|claim| claim.kind);
        self.steps.sort_by_key(|(urgency, _)| *urgency);
        if self.steps.len() > 1 {
            self.steps.retain(|(urgency, _)| *urgency != Urgency::Nothing);
        }
        let mut evidence: Vec<Evidence> = self.records.into_values().collect();
        evidence.sort_by(|a, b| (a.source, &a.locator).cmp(&(b.source, &b.locator)));
        let recommendations = self.steps.into_iter().map(|(_, step)| step).collect();
        Settled { recommendations, claims, evidence, dropped: dropped.len() }
    }
}
