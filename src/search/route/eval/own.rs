//! Asks a repository about its own history.

use serde::Serialize;

use super::questions;
use super::quiz::Quiz;
use super::replay::Replay;
use super::scores::{Outcome, Score, scores};
use crate::base::{Error, RepoPath, Result, Warnings};
use crate::map::index::Index;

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
    let tip = git.commit_of(&options.tip)?.ok_or_else(|| {
        Error::input(format!("`{}` names no commit in {root}; name one with --tip", options.tip))
    })?;
    let questions = questions::from_history(git, &tip, &options.scope, options.questions)?;

    let mut replay = Replay::new(git, warnings)?;
    let present = options.quiz.then(|| index.snapshot(warnings)).transpose()?;
    let (mut outcomes, mut quiz) = (Vec::new(), Quiz::default());
    for question in &questions {
        progress(outcomes.len(), questions.len());
        replay.go_to(&question.seen)?;
        outcomes.push(Outcome::of(&replay.ranker(), question, &options.scope)?);
        if let Some(present) = &present {
            quiz.add(question, &replay.past, present)?;
        }
    }

    let rankers = scores(&outcomes.iter().collect::<Vec<_>>()).ok_or_else(|| questions::none_in(root))?;
    Ok((Evaluation { tip, rankers, questions: outcomes }, quiz))
}
