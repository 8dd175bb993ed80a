//! What a saved test run says, and whether the code has changed since.

use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use super::session::Session;
use crate::base::system::canonical;
use crate::base::{Error, RepoPath, Result, files, secrets, text};
use crate::recover::evidence::{Evidence, EvidenceSource, Recency};
use crate::recover::limits::LIMITS;
use crate::recover::redact;
use crate::recover::verdict::{TestOutcome, failed_test, plain, verdict};

const TAIL_LINES: usize = 40;
/// As many failed tests as a claim names are cited, each with this many lines.
const CITED_FAILURES: usize = 3;
const FAILURE_LINES: usize = 10;

pub struct TestLog {
    /// As the user typed it.
    pub name: String,
    pub verdict: TestOutcome,
    pub failed: Vec<String>,
    pub written: SystemTime,
    /// Files that changed after it was written.
    pub outdated_by: Vec<RepoPath>,
    excerpts: Vec<Evidence>,
}

impl TestLog {
    pub fn read(session: &Session, path: &Path) -> Result<Self> {
        let name = text::one_line(&path.display().to_string());
        let resolved = canonical(path).unwrap_or_else(|_| path.to_owned());
        if secrets::is_secret_file(&resolved.to_string_lossy()) {
            return Err(Error::input(format!(
                "{name} is a secret file, which is never read; name a test log"
            )));
        }
        let whole = files::read_text(path)?;
        let written = path.metadata().and_then(|metadata| metadata.modified());
        let written = written.map_err(|cause| Error::io("read", path, &cause))?;
        let log = redact::content(&plain(&whole));
        let lines: Vec<&str> = log.trim_end().lines().collect();
        let (verdict, telling) = verdict(&lines);

        let tail = lines.len().saturating_sub(TAIL_LINES);
        let earlier = telling.filter(|at| *at < tail).map(|at| at..(at + TAIL_LINES).min(tail));
        let excerpt = |span: Range<usize>| {
            let locator = format!("{name}:{}-{}", span.start + 1, span.end.max(1));
            Evidence::new(EvidenceSource::TestLog, &locator, &lines[span].join("\n"))
        };
        let mut failed: Vec<(String, usize)> =
            lines.iter().enumerate().filter_map(|(at, line)| Some((failed_test(line)?, at))).collect();
        failed.sort();
        failed.dedup_by(|later, earlier| later.0 == earlier.0);
        let mut spans: Vec<Range<usize>> = earlier.into_iter().chain(Some(tail..lines.len())).collect();
        for (name, at) in failed.iter().take(CITED_FAILURES) {
            let holds_name = |span: &Range<usize>| lines[span.clone()].iter().any(|line| line.contains(name));
            if !spans.iter().any(holds_name) {
                spans.push(*at..lines.len().min(at + FAILURE_LINES));
            }
        }
        spans.sort_by_key(|span| span.start);
        let excerpts = spans.into_iter().map(excerpt).collect();
        let mut failed: Vec<String> = failed.into_iter().map(|(name, _)| name).collect();
        session.limit(&mut failed, LIMITS.files, "failed test");
        Ok(Self { name, verdict, failed, written, outdated_by: Vec::new(), excerpts })
    }

    pub fn records(&self) -> impl Iterator<Item = Evidence> {
        let freshness = if self.outdated_by.is_empty() { Recency::Current } else { Recency::Stale };
        self.excerpts.iter().map(move |record| record.clone().with_recency(freshness))
    }
}
