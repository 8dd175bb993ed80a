//! Which passages of a file a task most likely concerns.

use std::ops::Range;

use super::cut::{self, Piece};
use super::document::LineKind;
use super::ranking::{Ranking, chances};
use super::reading::{Reading, Sighting, between, saturated};
use super::retrieval::idf;
use super::task::Shape;
use crate::source::outline::Symbol;

/// So many lines on either side are a passage's surroundings.
const NEAR: usize = 30;
const FAR: usize = 120;

pub struct Passage {
    /// Counted from 1, and inclusive.
    pub start: usize,
    pub end: usize,
    pub symbol: Option<usize>,
    /// The chances of a file's passages add up to 1.
    pub chance: f32,
    /// Whether the task has anything to do with it, as far as words tell.
    pub matches: bool,
}

struct Scores<'a> {
    pieces: &'a [Piece],
    totals: Vec<f32>,
}

impl Scores<'_> {
    fn add(&mut self, weight: f32, measure: impl Fn(&Piece) -> f32) {
        self.totals.iter_mut().zip(self.pieces).for_each(|(total, piece)| *total += weight * measure(piece));
    }

    /// Measured against the file's best passage.
    fn add_relative(&mut self, weight: f32, measure: impl Fn(&Piece) -> f32) {
        let values: Vec<f32> = self.pieces.iter().map(measure).collect();
        let best = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        self.totals.iter_mut().zip(values).for_each(|(total, value)| *total += weight * (value / best));
    }
}

/// The passages, and whether the task tells any of them from the others. The weights are fitted on the
/// lines that real changes touched.
pub fn weigh(ranking: &Ranking, file: usize, reading: &Reading) -> (Vec<Passage>, bool) {
    let (document, retrieval) = (&reading.document, &ranking.retrieval);
    let pieces = cut::pieces(document);
    let mut holders = vec![0; retrieval.task.clues.len()];
    let mut last_holder = vec![usize::MAX; holders.len()];
    for (at, piece) in pieces.iter().enumerate() {
        for word in between(&reading.words, &piece.lines) {
            holders[word.of] += usize::from(std::mem::replace(&mut last_holder[word.of], at) != at);
        }
    }
    let locally = |weights: &[f32]| -> Vec<f32> {
        weights.iter().zip(&holders).map(|(weight, holders)| weight * idf(*holders, pieces.len())).collect()
    };
    let (title, mut task) = (locally(&ranking.weights.title), locally(&ranking.weights.task));
    for (clue, weight) in task.iter_mut().enumerate().filter(|(clue, _)| holders[*clue] > 0) {
        *weight *= (ranking.idfs[clue] + 0.5).sqrt();
    }

    let in_code: Vec<Sighting> = reading
        .words
        .iter()
        .filter(|word| document.lines[word.line].kind == LineKind::Code)
        .copied()
        .collect();
    let bm25 = |words: &[Sighting], lines: &Range<usize>, weights: &[f32]| {
        saturated(between(words, lines), weights, reading.stretch(lines))
    };
    let around = |piece: &Piece, reach: usize| {
        piece.lines.start.saturating_sub(reach)..(piece.lines.end + reach).min(document.lines.len())
    };
    let symbol = |piece: &Piece| piece.symbol.map(|at| &document.symbols[at]);
    let is = |piece: &Piece, test: fn(&Symbol) -> bool| f32::from(symbol(piece).is_some_and(test));
    let named = |piece: &Piece, weights: &[f32]| {
        symbol(piece).map_or(0.0, |symbol| reading.in_name(symbol, &ranking.sought, weights))
    };
    let spelled = |name: &str| -> f32 {
        retrieval
            .task
            .find(name, Shape::Spelling)
            .map_or(0.0, |clue| if retrieval.task.clues[clue].as_code { 1.0 } else { 0.5 })
    };
    let telling_lines = |piece: &Piece, kind| {
        document.lines[piece.lines.clone()].iter().filter(|line| line.kind == kind && line.words >= 2).count()
            as f32
    };
    let frames: Vec<usize> = ranking.frames(file).collect();
    let nearness = |piece: &Piece, line: usize| {
        1.0 / (1.0 + line.abs_diff(piece.lines.start.midpoint(piece.lines.end)) as f32 / 20.0)
    };

    let mut scores = Scores { pieces: &pieces, totals: vec![0.0; pieces.len()] };
    scores.add_relative(1.0, |piece| bm25(&reading.words, &piece.lines, &task));
    scores.add_relative(0.7, |piece| bm25(&reading.words, &piece.lines, &title));
    scores.add_relative(0.8, |piece| bm25(&in_code, &piece.lines, &task));
    scores.add_relative(1.1, |piece| bm25(&reading.words, &around(piece, NEAR), &task));
    scores.add_relative(0.6, |piece| bm25(&reading.words, &around(piece, FAR), &task));
    scores.add_relative(0.6, |piece| named(piece, &task));
    scores.add_relative(0.55, |piece| named(piece, &ranking.weights.title));
    scores.add(0.9, |piece| {
        symbol(piece).map_or(0.0, |it| spelled(&it.name).max(it.parent.as_deref().map_or(0.0, spelled)))
    });
    scores.add(2.9, |piece| frames.iter().map(|line| nearness(piece, *line)).fold(0.0, f32::max));
    scores.add(0.25, |piece| {
        saturated(between(&reading.quotations, &piece.lines), &ranking.quotations, 0.0).ln_1p()
    });
    scores.add(0.73, |piece| {
        (telling_lines(piece, LineKind::Code) + 0.2 * telling_lines(piece, LineKind::Comment) + 0.2).ln()
    });
    scores.add(-1.05, |piece| telling_lines(piece, LineKind::Comment) / piece.lines.len() as f32);
    scores.add(-1.0, |piece| is(piece, |symbol| symbol.kind.is_type()));
    scores.add(-1.9, |piece| is(piece, |symbol| symbol.test));
    scores.add(0.3, |piece| is(piece, |symbol| symbol.kind.is_callable() && !symbol.public));

    let is_telling = |word: &Sighting| task[word.of] > 0.0;
    let passage = |(piece, chance): (&Piece, f32)| Passage {
        start: piece.lines.start + 1,
        end: piece.lines.end,
        symbol: piece.symbol,
        chance,
        matches: between(&reading.words, &piece.lines).iter().any(is_telling)
            || frames.iter().any(|line| piece.lines.contains(line)),
    };
    let has_clue = !frames.is_empty()
        || (0..task.len())
            .any(|clue| task[clue] > 0.0 && (1..=pieces.len() * 4 / 5).contains(&holders[clue]));
    (pieces.iter().zip(chances(scores.totals.iter().copied())).map(passage).collect(), has_clue)
}
