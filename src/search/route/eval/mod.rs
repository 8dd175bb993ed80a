//! Scores `route`, and plainer rankers beside it, on a repository's own history.

mod past;
mod questions;
mod quiz;

use std::collections::BTreeMap;

use serde::Serialize;

pub use quiz::{Quiz, QuizResult};

use super::catalog::Catalog;
use super::corpus::Corpus;
use super::history::{self, History};
use super::rank::Ranker;
use super::terms::Field;
use crate::base::stats::Interval;
use crate::base::{Error, RepoPath, Result, Warnings};
use crate::map::index::{Index, Store};
use crate::source::outline::part::Part;
use past::Past;
use questions::Question;

pub const ROUTE: &str = "route";
const DEPTH: usize = 10;
/// Plain BM25 over the paths of product files and one more field, if any.
const BASELINES: [(&str, &[Field]); 3] = [
    ("map", &[Field::Folder, Field::FileName, Field::Line]),
    ("bm25", &[Field::Folder, Field::FileName, Field::Text]),
    ("file_list", &[Field::Folder, Field::FileName]),
];

pub struct EvalOptions {
    pub scope: RepoPath,
    /// The revision whose past supplies the questions.
    pub tip: String,
    pub questions: usize,
    /// Also prepare the questions for a model.
    pub quiz: bool,
}

#[derive(Serialize)]
pub struct Evaluation {
    pub tip: String,
    pub rankers: Vec<Score>,
    pub questions: Vec<Outcome>,
}

#[derive(Serialize)]
pub struct Score {
    pub name: &'static str,
    pub top_pick: Interval,
    pub one_in_5: Interval,
    pub all_in_10: Interval,
}

#[derive(Serialize)]
pub struct Outcome {
    pub commit: String,
    pub title: String,
    pub answer: Vec<RepoPath>,
    /// Each ranker's best files, by its name.
    pub picks: BTreeMap<&'static str, Vec<RepoPath>>,
}

/// `progress` is told how many questions are done, and how many there are.
pub fn run(
    index: &Index,
    options: &EvalOptions,
    warnings: &Warnings,
    mut progress: impl FnMut(usize, usize),
) -> Result<(Evaluation, Quiz)> {
    let root = index.repo().root().display();
    let git = index.repo().git().ok_or_else(|| {
        Error::input(format!(
            "eval asks about past commits, and {root} is not a git repository; run it in one"
        ))
    })?;
    let tip = history::resolve(git, &options.tip)?.ok_or_else(|| {
        Error::input(format!("`{}` names no commit in {root}; name one with --tip", options.tip))
    })?;
    let questions = questions::from_history(git, &tip, &options.scope, options.questions)?;

    // A store of its own, so that the index of the present is not churned by the past.
    let scratch = tempfile::tempdir().map_err(|cause| Error::io("create", "a temporary folder", &cause))?;
    let store = Store::at(Ok(scratch.path().join("eval.sqlite")));
    let (mut catalog, mut history, mut past) =
        (Catalog::default(), History::default(), Past::new(git, warnings)?);
    let present = options.quiz.then(|| index.snapshot(warnings)).transpose()?;
    let (mut outcomes, mut quiz) = (Vec::new(), Quiz::default());
    for question in &questions {
        progress(outcomes.len(), questions.len());
        past.go_to(git, &question.parent)?;
        let (indexed, followed) = rayon::join(
            || catalog.refresh(&store, &past.sources, &|source| past.read(source), warnings),
            || history.follow(git, &store, &question.parent),
        );
        indexed.and(followed)?;
        let corpus = Corpus { store: &store, catalog: &catalog, sources: &past.sources };
        let ranker = Ranker { corpus, history: &history };
        outcomes.push(ask(&ranker, question, &options.scope)?);
        if let Some(present) = &present {
            quiz.add(question, &past, present)?;
        }
    }

    let names = [ROUTE].into_iter().chain(BASELINES.map(|(name, _)| name));
    let rankers = names.map(|name| score(name, &outcomes)).collect::<Option<_>>();
    let rankers = rankers.ok_or_else(|| {
        Error::input(format!(
            "no commit in {root} makes a question: none modifies one to four source files and has a message of \
             six words; deepen a shallow clone, or try a wider PATH"
        ))
    })?;
    Ok((Evaluation { tip, rankers, questions: outcomes }, quiz))
}

fn ask(ranker: &Ranker, question: &Question, scope: &RepoPath) -> Result<Outcome> {
    let sources = ranker.corpus.sources;
    let within: Vec<bool> = sources.iter().map(|source| source.path.is_within(scope)).collect();
    let is_product =
        |file: usize| ranker.corpus.member(file).is_some_and(|member| member.part == Part::Product);
    let product: Vec<bool> = (0..sources.len()).map(|file| within[file] && is_product(file)).collect();

    let mut picks =
        vec![(ROUTE, ranker.rank(&question.task, &within)?.files.iter().map(|ranked| ranked.file).collect())];
    for (name, fields) in BASELINES {
        picks.push((name, ranker.rank_plainly(&question.task, &product, fields)?));
    }
    let paths =
        |files: Vec<usize>| files.into_iter().take(DEPTH).map(|file| sources[file].path.clone()).collect();
    Ok(Outcome {
        commit: question.commit.clone(),
        title: question.task.lines().next().unwrap_or_default().to_owned(),
        answer: question.answer.clone(),
        picks: picks.into_iter().map(|(name, files)| (name, paths(files))).collect(),
    })
}

impl Outcome {
    /// How many of the answer's files stand among a ranker's first `depth` picks.
    pub fn found(&self, ranker: &str, depth: usize) -> usize {
        self.picks[ranker].iter().take(depth).filter(|pick| self.answer.contains(pick)).count()
    }
}

fn score(name: &'static str, outcomes: &[Outcome]) -> Option<Score> {
    let share = |is_right: &dyn Fn(&&Outcome) -> bool| {
        Interval::of_share(outcomes.iter().filter(is_right).count(), outcomes.len())
    };
    Some(Score {
        name,
        top_pick: share(&|outcome| outcome.found(name, 1) > 0)?,
        one_in_5: share(&|outcome| outcome.found(name, 5) > 0)?,
        all_in_10: share(&|outcome| outcome.found(name, DEPTH) == outcome.answer.len())?,
    })
}
