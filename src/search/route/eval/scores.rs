//! What each ranker picked for a question, and how well that went over many.

use std::collections::BTreeMap;

use serde::Serialize;

use super::questions::Question;
use crate::base::stats::Interval;
use crate::base::{RepoPath, Result};
use crate::search::route::rank::Ranker;
use crate::search::route::terms::Field;
use crate::source::outline::part::Part;

pub const ROUTE: &str = "route";
pub const BM25: &str = "bm25";
const DEPTH: usize = 10;
/// Plain stemmed BM25 over the paths of product files and one more field, if any.
const BASELINES: [(&str, &[Field]); 3] = [
    ("map", &[Field::Folder, Field::FileName, Field::Line]),
    (BM25, &[Field::Folder, Field::FileName, Field::Text]),
    ("file_list", &[Field::Folder, Field::FileName]),
];

#[derive(Serialize)]
pub struct Score {
    pub name: &'static str,
    pub top_pick: Interval,
    pub one_in_5: Interval,
    pub all_in_10: Interval,
    pub ndcg_10: Interval,
}

#[derive(Serialize)]
pub struct Outcome {
    pub commit: String,
    pub title: String,
    pub answer: Vec<RepoPath>,
    /// Each ranker's best files, by its name.
    pub picks: BTreeMap<&'static str, Vec<RepoPath>>,
}

impl Outcome {
    pub(super) fn of(ranker: &Ranker, question: &Question, scope: &RepoPath) -> Result<Self> {
        let (sources, within) = (ranker.corpus.sources, ranker.corpus.within(scope));
        let is_product =
            |file: usize| ranker.corpus.member(file).is_some_and(|member| member.part == Part::Product);
        let product: Vec<bool> = (0..sources.len()).map(|file| within[file] && is_product(file)).collect();

        let routed = ranker.rank(&question.task, &within)?.files;
        let mut picks = vec![(ROUTE, routed.iter().map(|ranked| ranked.file).collect())];
        for (name, fields) in BASELINES {
            picks.push((name, ranker.rank_plainly(&question.task, &product, fields)?));
        }
        let paths = |files: Vec<usize>| {
            files.into_iter().take(DEPTH).map(|file| sources[file].path.clone()).collect()
        };
        Ok(Self {
            commit: question.commit.clone(),
            title: question.task.lines().next().unwrap_or_default().to_owned(),
            answer: question.answer.clone(),
            picks: picks.into_iter().map(|(name, files)| (name, paths(files))).collect(),
        })
    }

    /// How many of the answer's files stand among a ranker's first `depth` picks.
    pub fn found(&self, ranker: &str, depth: usize) -> usize {
        self.picks[ranker].iter().take(depth).filter(|pick| self.answer.contains(pick)).count()
    }

    /// Normalised discounted cumulative gain, with every file of the answer worth the same.
    fn ndcg(&self, ranker: &str) -> f64 {
        let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
        let right = self.picks[ranker].iter().enumerate().filter(|(_, pick)| self.answer.contains(pick));
        let ideal: f64 = (0..self.answer.len().min(DEPTH)).map(gain).sum();
        right.fold(0.0, |sum, (rank, _)| sum + gain(rank)) / ideal
    }
}

/// One for each ranker. `None` without questions.
pub fn scores(outcomes: &[&Outcome]) -> Option<Vec<Score>> {
    let names = [ROUTE].into_iter().chain(BASELINES.map(|(name, _)| name));
    names.map(|name| score(name, outcomes)).collect()
}

fn score(name: &'static str, outcomes: &[&Outcome]) -> Option<Score> {
    let share = |is_right: &dyn Fn(&Outcome) -> bool| {
        Interval::of_share(outcomes.iter().filter(|outcome| is_right(outcome)).count(), outcomes.len())
    };
    Some(Score {
        name,
        top_pick: share(&|outcome| outcome.found(name, 1) > 0)?,
        one_in_5: share(&|outcome| outcome.found(name, 5) > 0)?,
        all_in_10: share(&|outcome| outcome.found(name, DEPTH) == outcome.answer.len())?,
        ndcg_10: Interval::of_mean(&outcomes.iter().map(|outcome| outcome.ndcg(name)).collect::<Vec<_>>())?,
    })
}
