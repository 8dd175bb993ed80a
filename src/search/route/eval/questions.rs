//! Questions with known answers: a commit's message with the files that it modified, or a labelled query.

use std::fmt::Display;
use std::path::Path;

use serde::Deserialize;

use crate::base::{Error, RepoPath, Result, files, secrets, text, words};
use crate::search::route::history::{self, Logged};
use crate::source::outline::part::Part;
use crate::source::repo::Git;

const FEWEST_WORDS: usize = 6;
const MOST_FILES: usize = 4;
const LONGEST_TASK: usize = 2000;
/// Commits are fetched in batches, since the newest few hundred usually suffice.
const BATCH: usize = 250;
/// A message that opens with one of these describes upkeep, and no change that someone would look for.
const UPKEEP: &[&str] =
    &["build", "bump", "chore", "ci", "doc", "docs", "merge", "release", "revert", "style", "test", "tests"];

pub struct Question {
    pub commit: String,
    /// The ranker sees this commit's files and history, and nothing later.
    pub seen: String,
    pub task: String,
    pub answer: Vec<RepoPath>,
}

/// The newest `count` commits up to `tip` that make a fair question about `scope`, oldest first.
pub fn from_history(git: &Git, tip: &str, scope: &RepoPath, count: usize) -> Result<Vec<Question>> {
    let ids = history::ancestry(git, tip)?;
    let mut questions = Vec::new();
    for batch in ids.chunks(BATCH) {
        let commits = history::log(git, &batch.iter().map(String::as_str).collect::<Vec<_>>())?;
        questions.extend(commits.into_iter().filter_map(|commit| Question::of(commit, scope)));
        if questions.len() >= count {
            break;
        }
    }
    questions.truncate(count);
    questions.reverse();
    Ok(questions)
}

pub fn none_in(repository: impl Display) -> Error {
    Error::input(format!(
        "no commit in {repository} makes a question: none modifies one to four source files and has a message \
         of six words; deepen a shallow clone, or try a wider PATH"
    ))
}

#[derive(Deserialize)]
struct Labelled {
    query: String,
    relevant: Vec<Label>,
    #[serde(default)]
    secondary: Vec<Label>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Label {
    Path(String),
    Lines { path: String },
}

/// The queries of a file in the format of semble's benchmark, all about one commit.
pub fn from_labels(file: &Path, commit: &str) -> Result<Vec<Question>> {
    let fault = |cause: &dyn Display| {
        let expected = "it must be a JSON list of objects, each with a `query` and its `relevant` paths";
        Error::input(format!("{}: {cause}; {expected}", file.display()))
    };
    let queries: Vec<Labelled> = serde_json::from_str(&files::read_text(file)?).map_err(|it| fault(&it))?;
    if queries.is_empty() || queries.iter().any(|labelled| labelled.relevant.is_empty()) {
        return Err(fault(&"a list is empty"));
    }
    let question = |Labelled { query, relevant, secondary }| {
        let path = |(Label::Path(path) | Label::Lines { path }): Label| RepoPath::from_stored(path.as_str());
        let mut answer: Vec<RepoPath> = relevant.into_iter().chain(secondary).map(path).collect();
        answer.sort();
        answer.dedup();
        Question {
            commit: commit.to_owned(),
            seen: commit.to_owned(),
            task: secrets::mask(&query).into_owned(),
            answer,
        }
    };
    Ok(queries.into_iter().map(question).collect())
}

impl Question {
    fn of(Logged { id, parent, message, mut changes }: Logged, scope: &RepoPath) -> Option<Self> {
        changes.retain(|(_, path)| Part::of(path) == Part::Product);
        let title = message.lines().next()?.to_lowercase();
        let is_upkeep = UPKEEP.contains(&words::identifiers(&title).next()?) || title.contains("typo");
        let is_fair = !parent.is_empty()
            && message.split_whitespace().count() >= FEWEST_WORDS
            && (1..=MOST_FILES).contains(&changes.len())
            && changes.iter().all(|(status, path)| *status == b'M' && path.is_within(scope));
        (is_fair && !is_upkeep).then(|| Self {
            commit: id,
            seen: parent,
            task: text::clip(&secrets::mask(&message), LONGEST_TASK).into_owned(),
            answer: changes.into_iter().map(|(_, path)| path).collect(),
        })
    }
}
