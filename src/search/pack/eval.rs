//! Scores packs on a suite's history: do they hold the lines that each real change touched?

use serde::Serialize;

use super::inventory::Inventory;
use super::packer::Packer;
use super::request::PackRequest;
use crate::base::stats::Interval;
use crate::base::{Result, Warnings};
use crate::search::route::eval::{PastChange, Split, Suite};

/// The figures of one repository, or of all in one split.
#[derive(Serialize)]
pub struct PackScore {
    pub name: String,
    pub split: Split,
    pub question_count: usize,
    /// For each budget, the mean share of a change's lines that stand in its pack.
    pub held: Vec<Option<Interval>>,
}

pub fn evaluate(
    suite: &Suite,
    budgets: &[usize],
    warnings: &Warnings,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Vec<PackScore>> {
    let sets = suite.replay_changes(warnings, progress, |change| shares(change, budgets, warnings))?;
    let score = |name: &str, split, questions: Vec<&Vec<f64>>| {
        let mean = |at: usize| Interval::of_mean(&questions.iter().map(|it| it[at]).collect::<Vec<_>>());
        let held = (0..budgets.len()).map(mean).collect();
        PackScore { name: name.to_owned(), split, question_count: questions.len(), held }
    };
    let mut scores: Vec<PackScore> = sets
        .iter()
        .map(|(name, split, shares)| score(name, *split, shares.iter().flatten().collect()))
        .collect();
    for split in [Split::Fit, Split::Validation, Split::Test] {
        let questions = sets.iter().filter(|set| set.1 == split).flat_map(|set| set.2.iter().flatten());
        scores.extend(Some(score("all", split, questions.collect())).filter(|all| all.question_count > 0));
    }
    Ok(scores)
}

/// One for each budget. `None` if the change touched no line that is long enough.
fn shares(change: &PastChange, budgets: &[usize], warnings: &Warnings) -> Result<Option<Vec<f64>>> {
    let touched = change.touched_text()?;
    if touched.is_empty() {
        return Ok(None);
    }
    let ranker = change.ranker();
    let share = |budget: &usize| {
        let (request, inventory) = (PackRequest::new(change.task(), *budget), Inventory::of_text(&ranker));
        let packer = Packer::gather(&ranker, &request, &inventory, |path| change.read(path), warnings)?;
        let text = packer.finish(inventory).text;
        Ok(touched.iter().filter(|line| text.contains(*line)).count() as f64 / touched.len() as f64)
    };
    budgets.iter().map(share).collect::<Result<_>>().map(Some)
}
