//! A close reading of one file: where the task's words and phrases stand in it.

use std::ops::Range;

use foldhash::HashMap;

use super::document::Document;
use super::task::{ClueShape, Task};
use super::terms::{Term, telling_words};
use crate::source::outline::Symbol;

/// So many words in a row are a quotation, such as an error message, and no coincidence.
pub const QUOTATION: usize = 4;
const USUAL_WORDS: f32 = 80.0;

/// What to look for, prepared once for all files.
pub struct Sought {
    words: HashMap<Term, usize>,
    /// For each clue. Such a word counts only as part of a run.
    is_filler: Vec<bool>,
    /// Runs of neighbouring words, as clues, and each run's number.
    pairs: HashMap<[usize; 2], usize>,
    quotations: HashMap<[usize; QUOTATION], usize>,
    /// The clues of each run, by its number.
    pub runs: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub struct ClueHit {
    /// Counted from 0.
    pub line: usize,
    /// A clue, or the number of a run.
    pub of: usize,
}

/// Each list is in the order of the text.
pub struct Reading {
    pub document: Document,
    pub words: Vec<ClueHit>,
    pub pairs: Vec<ClueHit>,
    pub quotations: Vec<ClueHit>,
    /// For each line, and for the end.
    words_before: Vec<usize>,
}

impl Sought {
    pub fn new(task: &Task) -> Self {
        let words = task.clues.iter().enumerate().filter(|(_, clue)| clue.shape == ClueShape::Word);
        let mut runs = Vec::new();
        Self {
            words: words.map(|(at, clue)| (clue.term, at)).collect(),
            is_filler: task.clues.iter().map(|clue| clue.is_filler).collect(),
            pairs: number_runs(task, &mut runs),
            quotations: number_runs(task, &mut runs),
            runs,
        }
    }

    pub fn clue(&self, term: Term) -> Option<usize> {
        self.words.get(&term).copied()
    }

    /// The distinct clues among the words of `text`, without those that carry no meaning.
    pub fn clues_in(&self, text: &str) -> Vec<usize> {
        let clues = telling_words(text).filter_map(|word| self.clue(Term::folded(word)));
        let mut clues: Vec<usize> = clues.filter(|clue| !self.is_filler[*clue]).collect();
        clues.sort_unstable();
        clues.dedup();
        clues
    }

    pub fn read(&self, document: Document) -> Reading {
        let clues: Vec<Option<usize>> =
            document.vocabulary.iter().map(|(term, _)| self.clue(*term)).collect();
        let (mut words, mut pairs, mut quotations) = (Vec::new(), Vec::new(), Vec::new());
        let mut places = document.words.iter();
        let mut run: Vec<usize> = Vec::new();
        let mut words_before = vec![0];
        for (line, shape) in document.lines.iter().enumerate() {
            words_before.push(words_before[line] + shape.words as usize);
            for place in places.by_ref().take(shape.words as usize) {
                let Some(clue) = clues.get(*place as usize).copied().flatten() else {
                    run.clear();
                    continue;
                };
                run.push(clue);
                let here = |of: &usize| ClueHit { line, of: *of };
                words.extend((!self.is_filler[clue]).then(|| here(&clue)));
                pairs.extend(run.last_chunk().and_then(|last| self.pairs.get(last)).map(here));
                quotations.extend(run.last_chunk().and_then(|last| self.quotations.get(last)).map(here));
            }
        }
        Reading { document, words, pairs, quotations, words_before }
    }
}

fn number_runs<const LENGTH: usize>(
    task: &Task,
    runs: &mut Vec<Vec<usize>>,
) -> HashMap<[usize; LENGTH], usize> {
    let mut numbers = HashMap::default();
    for run in task.lines.iter().flat_map(|line| line.array_windows()) {
        numbers.entry(*run).or_insert_with(|| {
            runs.push(run.to_vec());
            runs.len() - 1
        });
    }
    numbers
}

impl Reading {
    /// BM25's discount for the length of these lines: 1 for a function of usual size.
    pub fn stretch(&self, lines: &Range<usize>) -> f32 {
        0.5 + 0.5 * (self.words_before[lines.end] - self.words_before[lines.start]) as f32 / USUAL_WORDS
    }

    /// What the words of a symbol's name weigh, less where it has many.
    pub fn in_name(&self, symbol: &Symbol, sought: &Sought, weights: &[f32]) -> f32 {
        // Stemming every name would cost more than all the rest, and most share no word with the task.
        if between(&self.words, &(symbol.line.saturating_sub(1)..symbol.line)).is_empty() {
            return 0.0;
        }
        let words: Vec<Term> = telling_words(&symbol.name).map(Term::folded).collect();
        let weight: f32 = words.iter().filter_map(|word| sought.clue(*word)).map(|clue| weights[clue]).sum();
        weight / (words.len().max(1) as f32).sqrt()
    }
}

pub fn between<'a>(sightings: &'a [ClueHit], lines: &Range<usize>) -> &'a [ClueHit] {
    let from = &sightings[sightings.partition_point(|sighting| sighting.line < lines.start)..];
    &from[..from.partition_point(|sighting| sighting.line < lines.end)]
}

/// The sum of the weights of what was sighted. Repeats count for ever less, and with a `damping` of 0 not at all.
pub fn saturated(sightings: &[ClueHit], weights: &[f32], damping: f32) -> f32 {
    if sightings.is_empty() {
        return 0.0;
    }
    let mut repeats = vec![0_u16; weights.len()];
    sightings.iter().for_each(|it| repeats[it.of] = repeats[it.of].saturating_add(1));
    let first_sightings = sightings.iter().filter_map(|it| match std::mem::take(&mut repeats[it.of]) {
        0 => None,
        count => Some((weights[it.of], f32::from(count))),
    });
    first_sightings.fold(0.0, |sum, (weight, count)| sum + weight * count / (count + damping))
}
