//! One commit of a suite, with the repository as it stood before, for measuring what is built on a ranking.

use std::collections::BTreeSet;
use std::ops::Range;

use super::questions::Question;
use super::replay::Replay;
use crate::base::{RepoPath, Result};
use crate::search::route::rank::Ranker;
use crate::source::repo::Content;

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

    /// The lines of a file that it changed, and their direct neighbours, counted from 0.
    pub(super) fn touched_lines(&self, path: &RepoPath) -> Result<BTreeSet<usize>> {
        if !self.question.answer.contains(path) {
            return Ok(BTreeSet::new());
        }
        let widened = |lines: Range<usize>| lines.start.saturating_sub(1)..=lines.end;
        Ok(self
            .replay
            .past
            .touched_lines(path, &self.question.commit)?
            .into_iter()
            .flat_map(widened)
            .collect())
    }

    /// What those lines say in all of its files, trimmed.
    pub fn touched_text(&self) -> Result<BTreeSet<String>> {
        let mut touched = BTreeSet::new();
        for path in &self.question.answer {
            let (content, numbers) = (self.read(path)?, self.touched_lines(path)?);
            let lines = content.any_text().unwrap_or_default().lines().enumerate();
            touched
                .extend(lines.filter(|(at, _)| numbers.contains(at)).map(|(_, line)| line.trim().to_owned()));
        }
        Ok(touched)
    }
}
