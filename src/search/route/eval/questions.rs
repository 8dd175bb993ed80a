//! Past commits as questions: the message asks, and the files that it modified answer.

use crate::base::{RepoPath, Result, secrets, text, words};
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
    pub parent: String,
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
            parent,
            task: text::clip(&secrets::mask(&message), LONGEST_TASK).into_owned(),
            answer: changes.into_iter().map(|(_, path)| path).collect(),
        })
    }
}
