//! A list of repositories at pinned commits, each with its questions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::change::PastChange;
use super::questions::{self, Question};
use super::replay::Replay;
use super::scores::{Outcome, Score, scores};
use crate::base::{Error, RepoPath, Result, Warnings, config, files};
use crate::search::route::intent::Intent;
use crate::source::repo::{Git, Repo};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SuiteFile {
    version: u32,
    sets: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    /// `OWNER/NAME`. Its clone is `NAME`.
    repository: String,
    commit: String,
    split: Split,
    /// A file of labelled queries among the clones. Without one, the commit's past gives the questions.
    searches: Option<PathBuf>,
    #[serde(default)]
    root: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Sets the weights.
    Fit,
    /// Held out of the fit, and decides which signals stay.
    Validation,
    /// Only measured.
    Test,
}

impl Split {
    pub fn label(self) -> &'static str {
        match self {
            Self::Fit => "fit",
            Self::Validation => "validation",
            Self::Test => "test",
        }
    }
}

pub(super) struct Set {
    pub repository: String,
    pub split: Split,
    pub intent: Intent,
    pub scope: RepoPath,
    git: Git,
    questions: Vec<Question>,
}

pub struct Suite {
    sets: Vec<Set>,
}

#[derive(Serialize)]
pub struct SuiteResult {
    pub sets: Vec<Group>,
    pub pools: Vec<Group>,
}

/// The figures of one set, or of several together.
#[derive(Serialize)]
pub struct Group {
    pub name: String,
    pub kind: Intent,
    pub split: &'static str,
    pub question_count: usize,
    pub rankers: Vec<Score>,
    /// Empty in a pool.
    pub questions: Vec<Outcome>,
}

impl Suite {
    /// Finds every clone, commit and question first, so that a fault shows before the long work starts.
    pub fn open(file: &Path, clones: &Path, questions: usize) -> Result<Self> {
        let origin = file.display().to_string();
        let SuiteFile { version, sets } = config::parse_toml(&files::read_text(file)?, &origin)?;
        if version != VERSION {
            return Err(Error::input(format!("{origin}: this warlock reads `version = {VERSION}` only")));
        }
        if sets.is_empty() {
            return Err(Error::input(format!("{origin}: `sets` is empty; list a repository and a commit")));
        }
        let sets = sets.into_iter().map(|listed| Set::open(listed, clones, questions));
        Ok(Self { sets: sets.collect::<Result<_>>()? })
    }

    /// `progress` is told how many questions are done, and how many there are.
    pub fn measure(
        &self,
        warnings: &Warnings,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<SuiteResult> {
        let ask = |set: &Set, replay: &Replay, question: &Question| {
            Outcome::of(&replay.ranker(), question, &set.scope)
        };
        let answered = self.ask(|_| true, warnings, progress, ask)?;

        let mut pools: BTreeMap<(Intent, Option<Split>), Vec<&Outcome>> = BTreeMap::new();
        for (set, outcomes) in &answered {
            pools.entry((set.intent, Some(set.split))).or_default().extend(outcomes);
            if set.split != Split::Fit {
                pools.entry((set.intent, None)).or_default().extend(outcomes);
            }
        }
        let pool = |((kind, split), outcomes): ((Intent, Option<Split>), Vec<&Outcome>)| {
            Group::of("all", kind, split.map_or("held out", Split::label), &outcomes)
        };
        let pools = pools.into_iter().map(pool).collect();
        let group = |(set, questions): (&Set, Vec<Outcome>)| {
            let group =
                Group::of(&set.repository, set.intent, set.split.label(), &Vec::from_iter(&questions));
            Group { questions, ..group }
        };
        Ok(SuiteResult { sets: answered.into_iter().map(group).collect(), pools })
    }

    /// Puts each commit to `answer`. Gives each repository's name and split with its answers.
    pub fn replay_changes<T: Send>(
        &self,
        warnings: &Warnings,
        progress: impl Fn(usize, usize) + Sync,
        answer: impl Fn(&PastChange) -> Result<T> + Sync,
    ) -> Result<Vec<(&str, Split, Vec<T>)>> {
        let ask = |_: &Set, replay: &Replay, question: &Question| answer(&PastChange { replay, question });
        let answered = self.ask(|set| set.intent == Intent::Change, warnings, progress, ask)?;
        Ok(answered.into_iter().map(|(set, answers)| (&*set.repository, set.split, answers)).collect())
    }

    /// Puts each question of the wanted sets to `answer`, with the repository as that question sees it.
    pub(super) fn ask<T: Send>(
        &self,
        is_wanted: impl Fn(&Set) -> bool,
        warnings: &Warnings,
        progress: impl Fn(usize, usize) + Sync,
        answer: impl Fn(&Set, &Replay, &Question) -> Result<T> + Sync,
    ) -> Result<Vec<(&Set, Vec<T>)>> {
        let sets: Vec<&Set> = self.sets.iter().filter(|set| is_wanted(set)).collect();
        let (done, total) = (AtomicUsize::new(0), sets.iter().map(|set| set.questions.len()).sum());
        let answers = sets.par_iter().with_max_len(1).map(|set| {
            let (mut replay, mut answers) = (Replay::new(&set.git, warnings)?, Vec::new());
            for questions in set.questions.chunk_by(|a, b| a.seen == b.seen) {
                progress(done.fetch_add(questions.len(), Ordering::Relaxed), total);
                replay.go_to(&questions[0].seen)?;
                for question in questions {
                    answers.push(answer(set, &replay, question)?);
                }
            }
            Ok((*set, answers))
        });
        answers.collect()
    }
}

impl Set {
    fn open(listed: Listed, clones: &Path, count: usize) -> Result<Self> {
        let Listed { repository, commit, split, searches, root } = listed;
        let clone = clones.join(repository.rsplit('/').next().unwrap_or_default());
        let shown = clone.display();
        let repo = clone.join(".git").exists().then(|| Repo::discover(&clone)).transpose()?;
        let git = repo.and_then(|(repo, _)| repo.git().cloned());
        let git =
            git.ok_or_else(|| Error::path(format!("{shown} is no git clone; clone {repository} there")))?;
        let commit = git
            .commit_of(&commit)?
            .ok_or_else(|| Error::input(format!("`{commit}` names no commit in {shown}; fetch it")))?;
        let scope = RepoPath::from_stored(root.trim_matches('/'));
        let (intent, questions) = match searches {
            Some(file) => (Intent::Search, questions::from_labels(&clones.join(file), &commit)?),
            None => (Intent::Change, questions::from_history(&git, &commit, &scope, count)?),
        };
        if questions.is_empty() {
            return Err(questions::none_in(shown));
        }
        Ok(Self { repository, split, intent, scope, git, questions })
    }
}

impl Group {
    fn of(name: &str, kind: Intent, split: &'static str, outcomes: &[&Outcome]) -> Self {
        let (question_count, rankers) = (outcomes.len(), scores(outcomes).unwrap_or_default());
        Self { name: name.to_owned(), kind, split, question_count, rankers, questions: Vec::new() }
    }
}
