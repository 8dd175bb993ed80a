//! The signals that take a close reading, which only the leading files get.

use rayon::prelude::*;

use super::document::{Document, LineKind};
use super::ranking::Ranking;
use super::reading::{QUOTATION, Reading, between, saturated};
use super::retrieval::idf;
use super::signal::Signal;
use super::terms::Field;
use super::{copies, cut};
use crate::base::Result;

const BEST_PASSAGES: usize = 3;
/// What so many of the best files import gains from it.
const IMPORTERS: usize = 3;
/// A phrase is rare or common among so many files, however few were read.
const PHRASE_POPULATION: usize = 50;

/// BM25's `k1` within a passage, and its `b` for phrases in a file, against a file of so many words.
const PASSAGE_K1: f32 = 1.2;
const PHRASE_B: f32 = 0.4;
const USUAL_WORDS: f32 = 3000.0;
/// A file with so many words for each line of code gains nothing from its density.
const SPARSE_WORDS_PER_LINE: f32 = 30.0;
const MOST_DENSITY: f32 = 2.5;
/// Lines of code and words that are added to every file's, so that a tiny one is not extreme.
const DENSITY_SMOOTHING: (f32, f32) = (5.0, 20.0);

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
        vec![
            (Signal::Copy, copies::among(&documents).into_iter().map(f32::from).collect()),
            (Signal::Passages, each(&|reading| best_passages(reading, &words))),
            (Signal::Phrases, each(&|reading| saturated(&reading.pairs, &phrases, stretch(reading)))),
            (
                Signal::Quotation,
                each(&|reading| saturated(&reading.quotations, &self.quotations, 0.0).ln_1p()),
            ),
            (Signal::CodeDensity, each(&|reading| code_density(&reading.document))),
            (Signal::Imported, (0..self.files.len()).map(|at| self.imported(ranking, at)).collect()),
        ]
    }

    fn imported(&self, ranking: &Ranking, at: usize) -> f32 {
        let Some(member) = ranking.retrieval.members[self.files[at]] else { return 0.0 };
        let imports_it = |importer: &usize| {
            let mut vocabulary = self.readings[*importer].document.vocabulary.iter();
            *importer != at
                && vocabulary.any(|(term, counts)| *term == member.subject && counts.get(Field::Import) > 0)
        };
        (0..self.files.len().min(IMPORTERS))
            .filter(imports_it)
            .map(|importer| 1.0 / (importer + 1) as f32)
            .sum()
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

/// Words that stand in code count for more than as many in comments and tables. Never below zero, so
/// that a close reading cannot put a file behind one that got none.
fn code_density(document: &Document) -> f32 {
    let code = document.lines.iter().filter(|line| line.kind == LineKind::Code).count();
    let (code, words) =
        (code as f32 + DENSITY_SMOOTHING.0, document.words.len() as f32 + DENSITY_SMOOTHING.1);
    (SPARSE_WORDS_PER_LINE * code / words).ln().clamp(0.0, MOST_DENSITY)
}
