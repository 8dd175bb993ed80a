//! The signals that take a close reading, which only the leading files get.

use rayon::prelude::*;

use super::cut;
use super::document::{Document, LineKind};
use super::evidence::rarity;
use super::rank::{Ranking, Signal};
use super::reading::{QUOTATION, Reading, between, saturated};
use super::terms::Field;
use crate::base::Result;

const BEST_PASSAGES: usize = 3;
/// What so many of the best files import gains from it.
const IMPORTERS: usize = 3;
/// A phrase is rare or common among so many files, however few were read.
const PHRASE_POPULATION: usize = 50;

pub struct Shortlist<'a> {
    files: &'a [usize],
    pub readings: Vec<Reading>,
    /// For each run of words: what it is worth as a quotation, and how rare it is.
    pub quotations: Vec<f32>,
    rarities: Vec<f32>,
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
        let rarities: Vec<f32> =
            holders.into_iter().map(|holders| rarity(holders, PHRASE_POPULATION)).collect();
        let is_telling = |run: &[usize]| {
            run.len() == QUOTATION
                && run.iter().filter(|clue| !ranking.evidence.task.clues[**clue].is_filler).count() >= 2
        };
        let quotations =
            runs.iter().zip(&rarities).map(|(run, rarity)| f32::from(is_telling(run)) * rarity).collect();
        Ok(Self { files, readings, quotations, rarities })
    }

    /// Each has one value for each file.
    pub fn signals(&self, ranking: &Ranking) -> Vec<(Signal, Vec<f32>)> {
        let Ranking { weights, rarities, sought, .. } = ranking;
        let words: Vec<f32> =
            weights.task.iter().zip(rarities).map(|(weight, rarity)| weight * rarity).collect();
        let in_title = |run: &[usize]| run.iter().map(|clue| weights.title[*clue]).fold(f32::MAX, f32::min);
        let phrases: Vec<f32> =
            sought.runs.iter().zip(&self.rarities).map(|(run, rarity)| in_title(run) * rarity).collect();
        let each =
            |measure: &(dyn Fn(&Reading) -> f32 + Sync)| self.readings.par_iter().map(measure).collect();
        let stretch = |reading: &Reading| 0.6 + 0.4 * reading.document.words.len() as f32 / 3000.0;
        vec![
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
        let Some(member) = ranking.evidence.members[self.files[at]] else { return 0.0 };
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
        saturated(between(&reading.words, &piece.lines), weights, 1.2 * reading.stretch(&piece.lines))
    };
    let mut scores: Vec<f32> = cut::pieces(&reading.document).into_iter().map(score).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    scores.iter().take(BEST_PASSAGES).sum()
}

/// Words that stand in code count for more than as many in comments and tables. Never below zero, so
/// that a close reading cannot put a file behind one that got none.
fn code_density(document: &Document) -> f32 {
    let code = document.lines.iter().filter(|line| line.kind == LineKind::Code).count();
    (30.0 * (code as f32 + 5.0) / (document.words.len() as f32 + 20.0)).ln().clamp(0.0, 2.5)
}
