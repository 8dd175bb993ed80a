//! Fits the weights on a suite, and writes them as `assets/ranking.toml` holds them.

use std::fmt::Write;

use rayon::prelude::*;
use serde::Serialize;

use super::change::PastChange;
use super::likelihood::{Candidate, Choice, best_weights, loss};
use super::questions::Question;
use super::replay::Replay;
use super::suite::{Set, Split, Suite};
use crate::base::{Result, Warnings, text};
use crate::search::route::intent::Intent;
use crate::search::route::ranking::{Ranked, Ranking};
use crate::search::route::signal::{PassageSignal, Signal, Table, Tables, WEIGHTS};
use crate::search::route::task::Task;
use crate::search::route::{LineKind, Weighed, cut, line_odds, passages};

/// The lines of so many best files compete.
const FILES_OF_LINES: usize = 6;
/// Of the lines that a change left alone, one stands for this many.
const LINE_SAMPLING: usize = 16;

const HEADER: &str = "\
# What each signal adds to a score. `warlock eval --fit` writes this file: see docs/route.md.
# It fits the signals that a `fitted` table lists, and copies the `fixed` ones.
# A gain is the log-likelihood that 100 validation questions lose when the fit goes without that signal.
";

/// What one question teaches.
struct Lesson {
    files: Option<Choice>,
    /// Of each file that a change touched.
    passages: Vec<Choice>,
    lines: Option<Choice>,
}

#[derive(Default)]
struct Choices {
    fit: Vec<Choice>,
    validation: Vec<Choice>,
}

impl Choices {
    fn of(&mut self, split: Split) -> &mut Vec<Choice> {
        if split == Split::Fit { &mut self.fit } else { &mut self.validation }
    }
}

pub fn fit(suite: &Suite, warnings: &Warnings, progress: impl Fn(usize, usize) + Sync) -> Result<String> {
    let [mut changes, mut searches, mut passages, mut lines]: [Choices; 4] = Default::default();
    for (set, lessons) in suite.ask(|set| set.split != Split::Test, warnings, progress, lesson)? {
        let files = if set.intent == Intent::Change { &mut changes } else { &mut searches };
        for lesson in lessons {
            files.of(set.split).extend(lesson.files);
            passages.of(set.split).extend(lesson.passages);
            lines.of(set.split).extend(lesson.lines);
        }
    }
    Ok([
        HEADER.to_owned(),
        section("change", &WEIGHTS.change, &changes, warnings),
        section("search", &WEIGHTS.search, &searches, warnings),
        section("passage", &WEIGHTS.passage, &passages, warnings),
        section("line", &WEIGHTS.line, &lines, warnings),
    ]
    .join("\n"))
}

fn lesson(set: &Set, replay: &Replay, question: &Question) -> Result<Lesson> {
    let ranker = replay.ranker();
    let ranking =
        ranker.rank_as(set.intent, Task::read(&question.task), &ranker.corpus.within(&set.scope))?;
    let mut passages = Vec::new();
    for path in question.answer.iter().filter(|_| set.intent == Intent::Change) {
        let Some(file) = ranker.corpus.position(path) else { continue };
        let touched = replay.past.touched_lines(path, &question.commit)?;
        passages.extend(ranking.with_reading(file, |reading| {
            let pieces = cut::pieces(&reading.document);
            let (sheet, _) = passages::signals(&ranking, file, reading, &pieces);
            let candidate = |(at, piece): (usize, &cut::Piece)| {
                let value = |signal: PassageSignal| sheet.value(signal, at);
                // An insertion counts for the line above it.
                let is_right = touched.iter().any(|lines| {
                    lines.start.min(lines.end.saturating_sub(1)) < piece.lines.end
                        && piece.lines.start < lines.end
                });
                candidate(&WEIGHTS.passage, sheet.total(at), value, is_right)
            };
            choice(pieces.iter().enumerate().map(candidate))
        })?);
    }
    let change = PastChange { replay, question };
    let lines = if set.intent == Intent::Change { lines(&ranking, &change)? } else { None };
    Ok(Lesson { files: files(&ranking, set.intent, question), passages, lines })
}

fn lines(ranking: &Ranking, change: &PastChange) -> Result<Option<Choice>> {
    let mut candidates = Vec::new();
    for &Ranked { file, chance } in ranking.files.iter().take(FILES_OF_LINES) {
        let path = &ranking.corpus.sources[file].path;
        let (content, touched) = (change.read(path)?, change.touched_lines(path)?);
        let (text, explanation) = (content.text().unwrap_or_default(), &ranking.explain(file)?);
        ranking.with_reading(file, |reading| {
            let sheet = line_odds::signals(ranking, &Weighed { file, chance, text, explanation }, reading);
            for (at, line) in reading.document.lines.iter().enumerate() {
                let is_right = touched.contains_key(&at);
                if line.kind != LineKind::Blank && (is_right || (at + file).is_multiple_of(LINE_SAMPLING)) {
                    let score = sheet.total(at) + if is_right { 0.0 } else { (LINE_SAMPLING as f32).ln() };
                    candidates.push(candidate(&WEIGHTS.line, score, |it| sheet.value(it, at), is_right));
                }
            }
        })?;
    }
    Ok(choice(candidates.into_iter()))
}

/// Only the files that were read closely have every signal.
fn files(ranking: &Ranking, intent: Intent, question: &Question) -> Option<Choice> {
    let read = ranking.files.iter().filter(|ranked| ranking.readings.contains_key(&ranked.file));
    choice(read.map(|&Ranked { file, chance }| {
        let is_right = question.answer.contains(&ranking.corpus.sources[file].path);
        candidate(
            WEIGHTS.of(intent),
            chance.ln(),
            |signal: Signal| ranking.sheet.value(signal, file),
            is_right,
        )
    }))
}

fn candidate<S: Ord + Copy>(
    tables: &Tables<S>,
    score: f32,
    value: impl Fn(S) -> f32,
    is_right: bool,
) -> Candidate {
    let fitted: f32 = tables.fitted.iter().map(|(signal, weight)| weight * value(*signal)).sum();
    let values = tables.fitted.keys().map(|signal| value(*signal).into()).collect();
    Candidate { offset: (score - fitted).into(), values, is_right }
}

fn choice(candidates: impl Iterator<Item = Candidate>) -> Option<Choice> {
    Some(candidates.collect()).filter(|choice: &Choice| choice.iter().any(|candidate| candidate.is_right))
}

fn section<S: Serialize + Ord>(
    name: &str,
    tables: &Tables<S>,
    choices: &Choices,
    warnings: &Warnings,
) -> String {
    let fixed = format!("\n[{name}.fixed]\n{}", rows(&tables.fixed));
    if choices.fit.is_empty() {
        warnings.add(format!("no question of the suite fits the {name} weights, so they are kept"));
        return format!("[{name}.fitted]\n{}{fixed}", rows(&tables.fitted));
    }
    let old: Vec<f64> = tables.fitted.values().map(|weight| f64::from(*weight)).collect();
    let all: Vec<usize> = (0..old.len()).collect();
    let weights = best_weights(&choices.fit, &old, &all);
    let gain = |dropped: &usize| {
        let others: Vec<usize> = all.iter().copied().filter(|at| at != dropped).collect();
        let without = best_weights(&choices.fit, &weights, &others);
        let lost = loss(&choices.validation, &without) - loss(&choices.validation, &weights);
        100.0 * lost / choices.validation.len() as f64
    };
    let gains: Vec<f64> = all.par_iter().map(gain).collect();

    let (fit, validation) = (text::count(choices.fit.len(), "question"), choices.validation.len());
    let mut section = format!("# Fitted on {fit}, and validated on {validation}.\n[{name}.fitted]\n");
    for ((signal, weight), gain) in tables.fitted.keys().zip(&weights).zip(gains) {
        let row = format!("{} = {weight:.2}", key(signal));
        _ = if gain.is_finite() {
            writeln!(section, "{row:28} # gain {gain:.1}")
        } else {
            writeln!(section, "{row}")
        };
    }
    section + &fixed
}

fn rows<S: Serialize>(table: &Table<S>) -> String {
    table.iter().map(|(signal, weight)| format!("{} = {weight:.2}\n", key(signal))).collect()
}

fn key(signal: &impl Serialize) -> String {
    serde_json::json!(signal).as_str().unwrap_or_default().to_owned()
}
