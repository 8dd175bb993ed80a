//! What a repository's past says about a task: which commits read like it, and what they touched.

use foldhash::HashMap;

use super::document::Source;
use super::history::{self, History};
use super::retrieval::{Retrieval, idf};
use super::task::ClueShape;
use super::terms::Term;

const SIMILAR_COMMITS: usize = 100;
/// A similar commit this many commits back counts half.
const FADING: f32 = 300.0;
/// A word in the body of a message, beside one in its first line.
const BODY_WEIGHT: f32 = 0.5;

/// A word counts half once one commit in this many uses it.
const COMMON_WORD: f32 = 15.0;
/// Added to the number of commits, so that a short history makes no word common.
const SMOOTHING: f32 = 50.0;
/// BM25's denominator for a word that is said once is the first, plus the second times the message's relative length.
const MESSAGE_LENGTH: (f32, f32) = (1.6, 0.6);

pub struct CommitSignals<'a> {
    history: &'a History,
    /// For each clue, the commits that use it, and with what weight.
    uses: Vec<Vec<(usize, f32)>>,
    /// For each commit, those of its files that are still there, and how many of them are in focus.
    touched: Vec<(Vec<usize>, f32)>,
    files: usize,
}

impl<'a> CommitSignals<'a> {
    pub fn new(history: &'a History, sources: &[Source], retrieval: &Retrieval) -> Self {
        let clues = &retrieval.task.clues;
        let sought = clues
            .iter()
            .enumerate()
            .filter(|(_, clue)| matches!(clue.shape, ClueShape::Word | ClueShape::Compound));
        let mut by_term: HashMap<Term, Vec<usize>> = HashMap::default();
        sought.for_each(|(at, clue)| by_term.entry(clue.term).or_default().push(at));
        let mut uses = vec![Vec::new(); clues.len()];
        for (age, commit) in history.commits.iter().enumerate() {
            for (at, term) in commit.terms.iter().enumerate() {
                let weight = if at < commit.title_terms { 1.0 } else { BODY_WEIGHT };
                by_term.get(term).into_iter().flatten().for_each(|clue| uses[*clue].push((age, weight)));
            }
        }

        let (mut by_path, mut by_name) = (HashMap::default(), HashMap::default());
        if history.commits.iter().any(|commit| !commit.files.is_empty()) {
            for (file, Source { path, .. }) in sources.iter().enumerate() {
                by_path.insert(Term::exact(path.as_str()), file);
                by_name.entry(Term::exact(path.name())).and_modify(|only| *only = None).or_insert(Some(file));
            }
        }
        let find = |(path, name): &(Term, Term)| by_path.get(path).copied().or_else(|| *by_name.get(name)?);
        let touched = history.commits.iter().map(|commit| {
            let files: Vec<usize> = commit.files.iter().filter_map(find).collect();
            let in_focus = files.iter().filter(|file| retrieval.focus[**file]).count();
            (files, in_focus as f32)
        });
        Self { history, uses, touched: touched.collect(), files: sources.len() }
    }

    /// Near 1 for a word that commit messages seldom use, and near 0 for one such as "fix".
    pub fn novelty(&self, clue: usize) -> f32 {
        let share = self.uses[clue].len() as f32 / (self.touched.len() as f32 + SMOOTHING);
        1.0 / (1.0 + COMMON_WORD * share)
    }

    /// For each file, how much the commits that read most like the task have to do with it.
    pub fn similar(&self, weights: &[f32]) -> Vec<f32> {
        let commits = &self.history.commits;
        let average =
            commits.iter().map(|commit| commit.terms.len()).sum::<usize>() as f32 / commits.len() as f32;
        let mut likeness = vec![0.0; commits.len()];
        for (uses, weight) in self.uses.iter().zip(weights) {
            let weight = weight * idf(uses.len(), commits.len());
            for (age, in_message) in uses {
                let length = commits[*age].terms.len() as f32 / average;
                likeness[*age] += weight * in_message / (MESSAGE_LENGTH.0 + MESSAGE_LENGTH.1 * length);
            }
        }
        let mut best: Vec<usize> =
            (0..commits.len()).filter(|age| likeness[*age] > 0.0 && self.touched[*age].1 > 0.0).collect();
        best.sort_by(|a, b| likeness[*b].total_cmp(&likeness[*a]));
        best.truncate(SIMILAR_COMMITS);
        let votes = best.into_iter().map(|age| (age, likeness[age].powi(3) / (1.0 + age as f32 / FADING)));
        self.spread(votes).into_iter().map(f32::sqrt).collect()
    }

    /// Falls with the logarithm of the number of commits since a file last changed, to 0 where history ends.
    pub fn recent(&self) -> Vec<f32> {
        let mut scores = vec![0.0; self.files];
        for (age, (files, _)) in self.touched.iter().enumerate().rev() {
            let score = ((history::DEPTH + 1) as f32 / (age + 1) as f32).ln();
            files.iter().for_each(|file| scores[*file] = score);
        }
        scores
    }

    /// Hands each commit's vote to its files, less to each where they are many.
    fn spread(&self, votes: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut scores = vec![0.0; self.files];
        for (age, vote) in votes {
            let (files, in_focus) = &self.touched[age];
            files.iter().for_each(|file| scores[*file] += vote / in_focus.max(1.0).sqrt());
        }
        scores
    }
}
