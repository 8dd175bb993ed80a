//! Statements about the work, each marked as observed, guessed or unknowable.

use std::fmt;

use serde::Serialize;

use super::evidence::{Evidence, EvidenceId, MarkedLine};
use super::redact;
use crate::base::{Hasher, RepoPath, text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ClaimId(String);

impl fmt::Display for ClaimId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum ClaimKind {
    Fact,
    Inference,
    Unknown,
}

impl ClaimKind {
    pub const ALL: [Self; 3] = [Self::Fact, Self::Inference, Self::Unknown];

    pub fn label(self) -> &'static str {
        match self {
            Self::Fact => "FACT",
            Self::Inference => "INFERENCE",
            Self::Unknown => "UNKNOWN",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    pub id: ClaimId,
    pub kind: ClaimKind,
    /// The rule that made it.
    pub rule: &'static str,
    pub text: String,
    /// Why the evidence suggests it, or why it cannot be known. Empty for a fact.
    pub rationale: String,
    /// How it could mislead.
    pub limits: String,
    pub evidence: Vec<EvidenceId>,
    /// Where to open an editor.
    pub path: Option<RepoPath>,
    pub line: Option<usize>,
    /// The lines of the cited excerpts that it is about.
    pub marks: Vec<MarkedLine>,
}

impl Claim {
    fn new(kind: ClaimKind, said: &str, rationale: &str, limits: &str) -> Self {
        let [text, rationale, limits] =
            [said, rationale, limits].map(|part| text::one_line(&redact::names(part)));
        let digest = Hasher::new("claim").add(kind.label()).add(&text).finish();
        let id = ClaimId(format!("cl_{digest:.12}"));
        Self {
            id,
            kind,
            rule: "",
            text,
            rationale,
            limits,
            evidence: Vec::new(),
            path: None,
            line: None,
            marks: Vec::new(),
        }
    }

    /// The lines to pick out when `record` is shown under this claim.
    pub fn marks_in(&self, record: &Evidence) -> Vec<usize> {
        let in_file = self.marks.iter().filter(|mark| record.path.as_ref() == Some(&mark.path));
        in_file.map(|mark| mark.line).collect()
    }

    pub(super) fn fact(text: impl AsRef<str>) -> Self {
        Self::new(ClaimKind::Fact, text.as_ref(), "", "")
    }

    pub(super) fn inference(text: impl AsRef<str>, rationale: &str, limits: &str) -> Self {
        Self::new(ClaimKind::Inference, text.as_ref(), rationale, limits)
    }

    pub(super) fn unknown(text: impl AsRef<str>, rationale: &str) -> Self {
        Self::new(ClaimKind::Unknown, text.as_ref(), rationale, "")
    }

    pub(super) fn limited(self, limits: &str) -> Self {
        Self { limits: limits.to_owned(), ..self }
    }

    pub(super) fn citing<'a>(mut self, ids: impl IntoIterator<Item = &'a EvidenceId>) -> Self {
        for id in ids {
            if !self.evidence.contains(id) {
                self.evidence.push(id.clone());
            }
        }
        self
    }

    pub(super) fn at(self, path: &RepoPath, line: usize) -> Self {
        Self { path: Some(path.clone()), line: Some(line), ..self }
    }

    /// A fact or an inference stands only on evidence that the dossier holds.
    pub(super) fn checked(mut self, resolves: impl Fn(&EvidenceId) -> bool) -> Self {
        let cited = self.evidence.len();
        self.evidence.retain(resolves);
        if self.kind != ClaimKind::Unknown && (cited == 0 || self.evidence.len() < cited) {
            self.kind = ClaimKind::Unknown;
            self.text = format!("Not verified: {}", self.text);
            self.rationale = "The dossier does not hold all of the evidence for this claim.".to_owned();
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::super::evidence::EvidenceSource;
    use super::*;

    #[test]
    fn a_citation_that_does_not_resolve_makes_a_claim_unknown() {
        let [kept, lost] =
            ["kept", "lost"].map(|content| Evidence::new(EvidenceSource::File, "a", content).id);
        let check = |claim: Claim| claim.checked(|id| *id == kept);
        assert_eq!(check(Claim::fact("a").citing([&kept])).kind, ClaimKind::Fact);
        assert_eq!(check(Claim::fact("a")).kind, ClaimKind::Unknown);
        let demoted = check(Claim::inference("a", "b", "c").citing([&kept, &lost]));
        assert_eq!((demoted.kind, demoted.evidence), (ClaimKind::Unknown, vec![kept.clone()]));
    }
}
