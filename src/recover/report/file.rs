//! What the dossier holds about one file, as plain text.

use crate::base::{RepoPath, secrets};
use crate::recover::{Dossier, redact};

impl Dossier {
    /// The claims that lead to the file or rest on it, then its diffs. None if there are neither.
    pub fn about(&self, path: &RepoPath) -> Option<String> {
        let mut said = String::new();
        for claim in &self.claims {
            let records = claim.evidence.iter().filter_map(|id| self.record(id));
            if records.map(|record| &record.path).chain([&claim.path]).flatten().any(|other| other == path) {
                said += &format!("{}: {}\n", claim.kind.label(), claim.text);
            }
        }
        let diffs =
            self.changes.iter().filter(|change| change.path == *path).flat_map(|change| &change.diffs);
        for record in diffs.filter_map(|diff| self.record(&diff.evidence)) {
            let cut = if record.truncated { "\n[cut at the size limit]" } else { "" };

            said += &format!("\n{}\n{}{cut}\n", record.locator, record.content.trim_end());
        }
        if redact::has_mask(&said) {
            said += &format!("[{}]\n", secrets::NOTICE);
        }
        (!said.is_empty()).then_some(said)
    }
}
