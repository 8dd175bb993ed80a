//! One commit of a suite, with the repository as it stood before, for measuring what is built on a ranking.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::questions::Question;
use super::replay::Replay;
use crate::base::{RepoPath, Result};
use crate::search::route::rank::Ranker;
use crate::source::repo::Content;

/// Shorter lines, such as `} else {`, stand in any pack.
const SHORTEST_LINE: usize = 20;

pub struct PastChange<'a> {
    pub(super) replay: &'a Replay<'a>,
    pub(super) question: &'a Question,
}

impl PastChange<'_> {
    pub fn task(&self) -> &str {
        &self.question.task
    }

    pub fn ranker(&self) -> Ranker<'_> {
        self.replay.ranker()
    }

    pub fn read(&self, path: &RepoPath) -> Result<Content> {
        Ok(Content::from_bytes(path, &self.replay.past.bytes(path)?.unwrap_or_default()))
    }

    /// The lines of a file that it changed and their direct neighbours, trimmed, by their numbers from 0.
    pub(super) fn touched_lines(&self, path: &RepoPath) -> Result<BTreeMap<usize, String>> {
        if !self.question.answer.contains(path) {
            return Ok(BTreeMap::new());
        }
        let changed = self.replay.past.touched_lines(path, &self.question.commit)?;
        let widened = |lines: Range<usize>| lines.start.saturating_sub(1)..=lines.end;
        let numbers: BTreeSet<usize> = changed.into_iter().flat_map(widened).collect();
        let content = self.read(path)?;
        let lines = content.any_text().unwrap_or_default().lines().map(str::trim).enumerate();
        let touched =
            lines.filter(|(at, line)| numbers.contains(at) && line.chars().count() >= SHORTEST_LINE);
        Ok(touched.map(|(at, line)| (at, line.to_owned())).collect())
    }

    /// What those lines say, in all of its files.
    pub fn touched_text(&self) -> Result<BTreeSet<String>> {
        let mut touched = BTreeSet::new();
        for path in &self.question.answer {
            touched.extend(self.touched_lines(path)?.into_values());
        }
        Ok(touched)
    }
}
