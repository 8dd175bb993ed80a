//! What is wrong in an instruction file.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    pub path: String,
    pub line: usize,
    pub kind: FindingKind,
    /// The path or name, as it is written.
    pub subject: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    MissingImport,
    MissingPath,
    MissingName,
    /// Codex stops reading in this file.
    CutOff,
}

impl Finding {
    pub fn message(&self) -> String {
        let subject = &self.subject;
        match self.kind {
            FindingKind::MissingImport => format!("imports `{subject}`, which does not exist"),
            FindingKind::MissingPath => format!("`{subject}` does not exist"),
            FindingKind::MissingName => format!("`{subject}` is nowhere in the code"),
            FindingKind::CutOff => format!("Codex stops reading here, at its limit of {subject}"),
        }
    }
}
