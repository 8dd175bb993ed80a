//! The signals that take a close reading, which only the leading files get.

use rayon::prelude::*;

use super::document::Document;
use super::naming::{self, Naming};
use super::ranking::Ranking;
use super::reading::{QUOTATION, Reading, between, saturated};
use super::retrieval::idf;
use super::signal::Signal;
use super::{copies, cut};
use crate::base::Result;

const BEST_PASSAGES: usize = 3;
/// A phrase is rare or common among so many files, however few were read.
const PHRASE_POPULATION: usize = 50;

/// BM25's `k1` within a passage, and its `b` for phrases in a file, against a file of so many words.
const PASSAGE_K1: f32 = 1.2;
const PHRASE_B: f32 = 0.4;
const USUAL_WORDS: f32 = 3000.0;

pub struct Shortlist<'a> {
    files: &'a [usize],
    pub readings: Vec<Reading>,
    /// For each run of words: what it is worth as a quotation, and how rare it is.
    pub quotations: Vec<f32>,
    idfs: Vec<f32>,
}

impl<'a> Shortlist<'a> {
    pub fn read(ranking: &Ranking, files: &'a [usize]) -> Result<Self> {
        let readings: Vec<Reading> =
            files.par_iter().map(|file| ranking.read(*file)).collect::<Result<_>>()?;
        let runs = &ranking.sought.runs;
        let mut holders = vec![0; runs.len()];
        for reading in &readings {
            let mut held: Vec<usize> =
                reading.pairs.iter().chain(&reading.quotations).map(|run| run.of).collect();
            held.sort_unstable();
            held.dedup();
            held.into_iter().for_each(|run| holders[run] += 1);
        }
        let idfs: Vec<f32> = holders.into_iter().map(|holders| idf(holders, PHRASE_POPULATION)).collect();
        let is_telling = |run: &[usize]| {
            run.len() == QUOTATION
                && run.iter().filter(|clue| !ranking.retrieval.task.clues[**clue].is_filler).count() >= 2
        };
        let quotations = runs.iter().zip(&idfs).map(|(run, idf)| f32::from(is_telling(run)) * idf).collect();
        Ok(Self { files, readings, quotations, idfs })
    }

    /// Each has one value for each file.
    pub fn signals(&self, ranking: &Ranking) -> Vec<(Signal, Vec<f32>)> {
        let Ranking { weights, idfs, sought, .. } = ranking;
        let words: Vec<f32> = weights.task.iter().zip(idfs).map(|(weight, idf)| weight * idf).collect();
        let in_title = |run: &[usize]| run.iter().map(|clue| weights.title[*clue]).fold(f32::MAX, f32::min);
        let phrases: Vec<f32> =
            sought.runs.iter().zip(&self.idfs).map(|(run, idf)| in_title(run) * idf).collect();
        let each =
            |measure: &(dyn Fn(&Reading) -> f32 + Sync)| self.readings.par_iter().map(measure).collect();
        let stretch =
            |reading: &Reading| 1.0 - PHRASE_B + PHRASE_B * reading.document.words.len() as f32 / USUAL_WORDS;
        let documents: Vec<&Document> = self.readings.iter().map(|reading| &reading.document).collect();
        let task = &ranking.retrieval.task;
        let namings: Vec<Naming> =
            self.files.iter().map(|file| Naming::of(task, &ranking.corpus.sources[*file].path)).collect();
        let quoted = |reading: &Reading| saturated(&reading.quotations, &self.quotations, 0.0).ln_1p();
        vec![
            (Signal::Passages, each(&|reading| best_passages(reading, &words))),
            (Signal::BestLine, each(&|reading| best_line(reading, &words))),
            (Signal::Phrases, each(&|reading| saturated(&reading.pairs, &phrases, stretch(reading)))),
            (Signal::Quotation, each(&quoted)),
            (Signal::NameInTitle, namings.iter().map(Naming::in_title).collect()),
            (Signal::NameEarly, namings.iter().map(Naming::earliness).collect()),
            (Signal::NameAlike, namings.iter().map(Naming::resemblance).collect()),
            (Signal::DeclarationSize, each(&|reading| naming::declaration_size(task, &reading.document))),
            (
                Signal::DeclaresMember,
                each(&|reading| naming::declares_a_member(task, &reading.document).into()),
            ),
            (Signal::PrivateShare, each(&|reading| private_share(&reading.document))),
            (Signal::Copy, copies::among(&documents).into_iter().map(f32::from).collect()),
        ]
    }
}

fn best_passages(reading: &Reading, weights: &[f32]) -> f32 {
    let score = |piece: cut::Piece| {
        saturated(between(&reading.words, &piece.lines), weights, PASSAGE_K1 * reading.stretch(&piece.lines))
    };
    let mut scores: Vec<f32> = cut::pieces(&reading.document).into_iter().map(score).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    scores.iter().take(BEST_PASSAGES).sum()
}

fn best_line(reading: &Reading, weights: &[f32]) -> f32 {
    let lines = reading.words.chunk_by(|a, b| a.line == b.line);
    lines.map(|words| saturated(words, weights, 0.0)).fold(0.0, f32::max)
}

/// A change falls in an implementation more often than in the interface before it. A half for no symbols.
fn private_share(document: &Document) -> f32 {
    let symbols = || document.symbols.iter().filter(|symbol| !symbol.test);
    (symbols().filter(|symbol| !symbol.public).count() + 1) as f32 / (symbols().count() + 2) as f32
}
