//! Records of what was observed. Each is redacted, then bounded, then hashed.

use std::fmt;

use serde::Serialize;
use sha2::{Digest as _, Sha256};

use super::limits::LIMITS;
use super::redact;
use crate::base::{Hasher, RepoPath, text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct EvidenceId(String);

impl EvidenceId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for EvidenceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EvidenceSource {
    GitHead,
    GitStatus,
    GitDiff,
    GitLog,
    GitStash,
    GitOperation,
    File,
    Listing,
    Manifest,
    Document,
    TestLog,
    Search,
    Pact,
}

impl EvidenceSource {
    pub fn label(self) -> &'static str {
        match self {
            Self::GitHead => "git_head",
            Self::GitStatus => "git_status",
            Self::GitDiff => "git_diff",
            Self::GitLog => "git_log",
            Self::GitStash => "git_stash",
            Self::GitOperation => "git_operation",
            Self::File => "file",
            Self::Listing => "listing",
            Self::Manifest => "manifest",
            Self::Document => "document",
            Self::TestLog => "test_log",
            Self::Search => "search",
            Self::Pact => "pact",
        }
    }
}

impl Serialize for EvidenceSource {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.label())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Recency {
    /// Shows the repository as it was at the capture.
    Current,
    /// A record of the past, such as a commit.
    Historical,
    /// Older than the code that it speaks of.
    Stale,
}

impl Recency {
    pub fn label(self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Historical => "historical",
            Self::Stale => "stale",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    pub id: EvidenceId,
    pub source: EvidenceSource,
    /// `path:first-last`, or the git command or other place that the content came from.
    pub locator: String,
    /// Where to open an editor, if the record is of one file.
    pub path: Option<RepoPath>,
    pub line: Option<usize>,
    /// Of `content`, exactly as it stands here.
    pub sha256: String,
    pub content: String,
    pub freshness: Recency,
    pub redacted: bool,
    pub truncated: bool,
    /// The line that it was cut around, which passes to the claim that cites it.
    #[serde(skip)]
    pub(super) mark: Option<MarkedLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MarkedLine {
    pub path: RepoPath,
    pub line: usize,
}

impl Evidence {
    /// What `content` quotes of a file, a log or a message has been through [`redact::file`] or [`redact::content`].
    pub(super) fn new(source: EvidenceSource, locator: &str, content: &str) -> Self {
        let (locator, mut content) = (text::one_line(&redact::names(locator)), redact::names(content));
        let truncated = content.len() > LIMITS.record_bytes;
        if truncated {
            content.truncate(content.floor_char_boundary(LIMITS.record_bytes));
            content.truncate(content.rfind('\n').map_or(content.len(), |end| end + 1));
        }
        let sha256: String = Sha256::digest(&content).iter().map(|byte| format!("{byte:02x}")).collect();
        let digest = Hasher::new("evidence").add(&locator).add(&sha256).finish();
        Self {
            id: EvidenceId(format!("ev_{}_{digest:.12}", source.label())),
            redacted: redact::has_mask(&content),
            freshness: Recency::Current,
            path: None,
            line: None,
            mark: None,
            source,
            locator,
            sha256,
            content,
            truncated,
        }
    }

    /// Lines `first` to `last`, counted from 1, of a file's masked `text`.
    pub(super) fn excerpt(
        source: EvidenceSource,
        path: &RepoPath,
        text: &str,
        first: usize,
        last: usize,
    ) -> Self {
        let first = first.max(1);
        let lines: Vec<&str> = text.lines().take(last).skip(first - 1).collect();
        let last = first + lines.len().saturating_sub(1);
        Self::new(source, &format!("{path}:{first}-{last}"), &lines.join("\n")).at(path, first)
    }

    pub(super) fn at(self, path: &RepoPath, line: usize) -> Self {
        Self { path: Some(path.clone()), line: Some(line), ..self }
    }

    pub(super) fn marking(self, line: usize) -> Self {
        Self { mark: self.path.clone().map(|path| MarkedLine { path, line }), ..self }
    }

    pub(super) fn with_recency(self, freshness: Recency) -> Self {
        Self { freshness, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_of_the_content_as_shown() {
        let record = Evidence::new(EvidenceSource::File, "a", "abc");
        assert_eq!(record.sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }

    #[test]
    fn an_id_says_nothing_about_a_secret() {
        let [one, other] = ["plum-orchard-7", "pear-orchard-9"]
            .map(|secret| Evidence::new(EvidenceSource::File, "a", &format!("DB_PASSWORD={secret}")));
        assert!(one.redacted);
        assert_eq!(one.id, other.id);
    }

    #[test]
    fn long_content_is_cut_between_lines_or_characters() {
        let lines = Evidence::new(EvidenceSource::File, "a", &"血条 line\n".repeat(9000));
        assert!(lines.truncated && lines.content.ends_with("line\n"));
        let unbroken = Evidence::new(EvidenceSource::File, "a", &"血".repeat(20_000));
        assert_eq!(unbroken.content.len(), LIMITS.record_bytes / 3 * 3);
    }
}
