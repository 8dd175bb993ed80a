//! What ties other files to some that changed: the words that they hold, and the commits that they share.

use foldhash::HashMap;

use super::corpus::Corpus;
use super::rank::Ranker;
use super::terms::{Counts, Field, Identifier, Term};
use crate::base::{RepoPath, Result};

/// A commit counts half as much as one that is this many commits newer.
const HALF_LIFE: f32 = 700.0;

/// How often a word stands in one file, and where.
#[derive(Clone, Copy)]
pub struct WordCount {
    pub file: usize,
    pub in_text: u8,
    pub in_imports: u8,
    pub in_path: u8,
}

#[derive(Clone, Copy, Default)]
pub struct SharedHistory {
    pub commits: usize,
    /// Of the changed file's commits, with the recent and the small ones counting more.
    pub share: f32,
}

impl Corpus<'_> {
    /// For each identifier, the files that hold it or one spelled much like it.
    pub fn mentions(&self, identifiers: &[&str]) -> Result<Vec<Vec<WordCount>>> {
        let term = |identifier: &&str| Identifier::of(identifier).most_telling().unwrap_or_default();
        let mention = |(file, counts): (u32, Counts)| WordCount {
            file: file as usize,
            in_text: counts.get(Field::Text),
            in_imports: counts.get(Field::Import),
            in_path: counts.get(Field::FileName).saturating_add(counts.get(Field::Folder)),
        };
        let postings = self.postings(&identifiers.iter().map(term).collect::<Vec<_>>())?;
        Ok(postings.into_iter().map(|files| files.into_iter().map(mention).collect()).collect())
    }
}

impl Ranker<'_> {
    /// The files among `others` that changed together with `path`.
    pub fn changed_with(&self, path: &RepoPath, others: &[usize]) -> HashMap<usize, SharedHistory> {
        let own = Term::exact(path.as_str());
        let (mut together, mut total): (HashMap<Term, SharedHistory>, f32) = (HashMap::default(), 1.0);
        let commits = self.history.commits.iter().enumerate();
        for (age, commit) in commits.filter(|(_, commit)| commit.files.iter().any(|(path, _)| *path == own)) {
            let weight =
                0.5_f32.powf(age as f32 / HALF_LIFE) * (4.0 / commit.files.len() as f32).min(1.0).sqrt();
            total += weight;
            for (other, _) in &commit.files {
                let shared = together.entry(*other).or_default();
                *shared = SharedHistory { commits: shared.commits + 1, share: shared.share + weight };
            }
        }
        let shared = |file: &usize| {
            let shared = together.get(&Term::exact(self.corpus.sources[*file].path.as_str()))?;
            Some((*file, SharedHistory { share: shared.share / total, ..*shared }))
        };
        others.iter().filter_map(shared).collect()
    }
}
