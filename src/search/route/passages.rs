//! Which passages of a file a task most likely concerns.

use std::ops::Range;

use super::cut::{self, Piece};
use super::document::LineKind;
use super::ranking::{Ranking, chances};
use super::reading::{ClueHit, Reading, between, saturated};
use super::retrieval::idf;
use super::sheet::ScoreSheet;
use super::signal::{PassageSignal as Signal, WEIGHTS};
use super::task::ClueShape;
use crate::source::outline::Symbol;

/// So many lines on either side are a passage's surroundings.
const NEAR: usize = 30;
const FAR: usize = 120;
/// A line of comment adds so much to a passage's length.
const COMMENT_LINE: f32 = 0.2;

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

/// The passages, and whether the task tells any of them from the others.
pub fn weigh(ranking: &Ranking, file: usize, reading: &Reading) -> (Vec<Passage>, bool) {
    let pieces = cut::pieces(&reading.document);
    let (sheet, has_clue) = signals(ranking, file, reading, &pieces);
    let passage = |(at, (piece, chance)): (usize, (&Piece, f32))| Passage {
        start: piece.lines.start + 1,
        end: piece.lines.end,
        symbol: piece.symbol,
        chance,
        matches: [Signal::TaskInText, Signal::BareName, Signal::HoldsFrame]
            .iter()
            .any(|it| sheet.value(*it, at) > 0.0),
    };
    let chances = chances((0..pieces.len()).map(|at| sheet.total(at)));
    (pieces.iter().zip(chances).enumerate().map(passage).collect(), has_clue)
}

/// What speaks for each piece, and whether that tells any from the others.
pub fn signals(
    ranking: &Ranking,
    file: usize,
    reading: &Reading,
    pieces: &[Piece],
) -> (ScoreSheet<Signal>, bool) {
    let (document, retrieval) = (&reading.document, &ranking.retrieval);
    let mut holders = vec![0; retrieval.task.clues.len()];
    let mut last_holder = vec![usize::MAX; holders.len()];
    for (at, piece) in pieces.iter().enumerate() {
        for word in between(&reading.words, &piece.lines) {
            holders[word.of] += usize::from(std::mem::replace(&mut last_holder[word.of], at) != at);
        }
    }
    let locally = |(weight, holders): (&f32, &usize)| weight * idf(*holders, pieces.len());
    let mut task: Vec<f32> = ranking.weights.task.iter().zip(&holders).map(locally).collect();
    for (clue, weight) in task.iter_mut().enumerate().filter(|(clue, _)| holders[*clue] > 0) {
        *weight *= (ranking.idfs[clue] + 0.5).sqrt();
    }

    let in_code: Vec<ClueHit> = reading
        .words
        .iter()
        .filter(|word| document.lines[word.line].kind == LineKind::Code)
        .copied()
        .collect();
    let bm25 = |words: &[ClueHit], lines: &Range<usize>, weights: &[f32]| {
        saturated(between(words, lines), weights, reading.stretch(lines))
    };
    let around = |piece: &Piece, reach: usize| {
        piece.lines.start.saturating_sub(reach)..(piece.lines.end + reach).min(document.lines.len())
    };
    let symbol = |piece: &Piece| piece.symbol.map(|at| &document.symbols[at]);
    let is = |piece: &Piece, test: fn(&Symbol) -> bool| f32::from(symbol(piece).is_some_and(test));
    let named = |piece: &Piece| {
        symbol(piece).map_or(0.0, |symbol| reading.in_name(symbol, &ranking.sought, &ranking.weights.title))
    };
    let spelled = |name: &str| -> f32 {
        retrieval
            .task
            .find(name, ClueShape::Spelling)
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

    let each = |measure: &dyn Fn(&Piece) -> f32| -> Vec<f32> { pieces.iter().map(measure).collect() };
    let against_the_best = |measure: &dyn Fn(&Piece) -> f32| -> Vec<f32> {
        let values = each(measure);
        let best = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        values.into_iter().map(|value| value / best).collect()
    };
    let spelled_here = |piece: &Piece| {
        symbol(piece).map_or(0.0, |it| spelled(&it.name).max(it.parent.as_deref().map_or(0.0, spelled)))
    };
    let declared = retrieval.task.bare_name().and_then(|name| document.declaration(name));
    let declares =
        |piece: &Piece| declared.is_some_and(|it| piece.lines.contains(&it.line.saturating_sub(1)));
    let near_frame = |piece: &Piece| frames.iter().map(|line| nearness(piece, *line)).fold(0.0, f32::max);
    let quoted =
        |piece: &Piece| saturated(between(&reading.quotations, &piece.lines), &ranking.quotations, 0.0);
    let comments = |piece: &Piece| telling_lines(piece, LineKind::Comment);
    let length =
        |piece: &Piece| telling_lines(piece, LineKind::Code) + COMMENT_LINE * (comments(piece) + 1.0);
    let words = &reading.words;

    let mut sheet = ScoreSheet::new(&WEIGHTS.passage);
    sheet.add(Signal::TaskInText, against_the_best(&|piece| bm25(words, &piece.lines, &task)));
    sheet.add(Signal::TaskInCode, against_the_best(&|piece| bm25(&in_code, &piece.lines, &task)));
    sheet.add(Signal::TaskNearby, against_the_best(&|piece| bm25(words, &around(piece, NEAR), &task)));
    sheet.add(Signal::TaskFarAround, against_the_best(&|piece| bm25(words, &around(piece, FAR), &task)));
    sheet.add(Signal::TitleInName, against_the_best(&named));
    sheet.add(Signal::Spelled, each(&spelled_here));
    sheet.add(Signal::BareName, each(&|piece| declares(piece).into()));
    sheet.add(Signal::NearFrame, each(&near_frame));
    sheet.add(Signal::HoldsFrame, each(&|piece| frames.iter().any(|line| piece.lines.contains(line)).into()));
    sheet.add(Signal::Quotation, each(&|piece| quoted(piece).ln_1p()));
    sheet.add(Signal::Length, each(&|piece| length(piece).ln()));
    sheet.add(Signal::CommentShare, each(&|piece| comments(piece) / piece.lines.len() as f32));
    sheet.add(Signal::IsType, each(&|piece| is(piece, |symbol| symbol.kind.is_type())));
    sheet.add(Signal::IsTest, each(&|piece| is(piece, |symbol| symbol.test)));

    let has_clue = !frames.is_empty()
        || (0..task.len())
            .any(|clue| task[clue] > 0.0 && (1..=pieces.len() * 4 / 5).contains(&holders[clue]));
    (sheet, has_clue)
}
