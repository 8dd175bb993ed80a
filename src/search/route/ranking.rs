//! The score sheet of one task: what each signal gave each file, and the order that follows.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::corpus::Corpus;
use super::places::Pointer;
use super::priors::PartPriors;
use super::reading::{Reading, Sought};
use super::retrieval::Retrieval;
use super::sheet::ScoreSheet;
use super::signal::Signal;
use crate::base::Result;
use crate::source::outline::part::Part;

/// For a file that is found by its path alone.
const UNREAD_PRIOR: f32 = -3.0;

pub struct Ranked {
    pub file: usize,
    /// The chances of all files add up to 1.
    pub chance: f32,
}

/// How much each clue counts.
pub(super) struct ClueWeights {
    pub title: Vec<f32>,
    pub task: Vec<f32>,
    pub names: Vec<f32>,
}

pub struct Ranking<'a> {
    /// Those that match at all, best first.
    pub files: Vec<Ranked>,
    pub(super) corpus: Corpus<'a>,
    pub(super) retrieval: Retrieval<'a>,
    pub(super) weights: ClueWeights,
    /// Of each clue, in the text of the files in focus.
    pub(super) idfs: Vec<f32>,
    pub(super) sought: Sought,
    pub(super) pointers: HashMap<usize, Pointer>,
    /// The files of a stack trace, from the one where it ends.
    pub(super) trace: Vec<usize>,
    pub(super) readings: HashMap<usize, Reading>,
    /// What each run of words is worth as a quotation.
    pub(super) quotations: Vec<f32>,
    pub(super) sheet: ScoreSheet<Signal>,
}

impl Ranking<'_> {
    pub(super) fn read(&self, file: usize) -> Result<Reading> {
        Ok(self.sought.read(self.corpus.document(file)?))
    }

    /// The leaders have been read already.
    pub(super) fn with_reading<T>(&self, file: usize, work: impl FnOnce(&Reading) -> T) -> Result<T> {
        match self.readings.get(&file) {
            Some(reading) => Ok(work(reading)),
            None => Ok(work(&self.read(file)?)),
        }
    }

    /// The lines of a file that the task points to, counted from 0.
    pub(super) fn frames(&self, file: usize) -> impl Iterator<Item = usize> {
        let frames = self.pointers.get(&file).into_iter().flat_map(|pointer| &pointer.frames);
        frames.map(|frame| frame.line.saturating_sub(1))
    }

    pub(super) fn add(&mut self, signal: Signal, mut values: Vec<f32>) {
        let Retrieval { focus, members, .. } = &self.retrieval;
        if signal.is_relative() {
            let best_in_focus = values
                .iter()
                .zip(focus)
                .filter(|(_, is_in)| **is_in)
                .map(|(value, _)| *value)
                .fold(0.0, f32::max);
            let best =
                if best_in_focus > 0.0 { best_in_focus } else { values.iter().copied().fold(0.0, f32::max) };
            for (value, member) in values.iter_mut().zip(members).filter(|(value, _)| **value > 0.0) {
                *value = member.map_or(0.0, |member| (*value / best).min(PartPriors::ceiling(member.part)));
            }
        }
        self.sheet.add(signal, values);
    }

    /// Best first, and by path where the scores are equal.
    pub(super) fn order(&self, files: &[usize], priors: &PartPriors) -> Vec<(usize, f32)> {
        let declarers = self.retrieval.declaring_bare_name();
        let is_outside_the_product = declarers.iter().all(|file| !self.retrieval.focus[*file]);
        let prior = |file: usize| {
            let member = self.retrieval.members[file]?;
            // A name that only a test's helper declares asks for that helper.
            if is_outside_the_product && member.part != Part::Foreign && declarers.contains(&file) {
                return Some(priors.prior(Part::Product));
            }
            let floor = if self.trace.contains(&file) { PartPriors::IN_TRACE } else { f32::MIN };
            Some(
                priors.prior(member.part).max(floor)
                    + if member.noise.is_some() { UNREAD_PRIOR } else { 0.0 },
            )
        };
        let score = |file: usize| {
            // Whoever gives a file's path in a task of one line asks for that file, whatever its part.
            let is_named = self.retrieval.task.lines.len() == 1
                && self.pointers.get(&file).is_some_and(|it| it.by_path == 1.0);
            let prior = if is_named { PartPriors::NAMED } else { prior(file).unwrap_or_default() };
            prior + self.sheet.total(file)
        };
        let mut scored: Vec<(usize, f32)> = files.iter().map(|file| (*file, score(*file))).collect();
        scored.sort_unstable_by(best_first);
        self.thin_out(&mut scored);
        scored
    }

    /// Where there is product code to make room for, the other parts keep only their best files ahead of it.
    fn thin_out(&self, scored: &mut [(usize, f32)]) {
        let part = |file: usize| self.retrieval.members[file].map(|member| member.part);
        if !scored.iter().any(|(file, _)| part(*file) == Some(Part::Product)) {
            return;
        }
        let mut ahead: HashMap<Part, usize> = HashMap::default();
        for (part, score) in scored.iter_mut().filter_map(|(file, score)| Some((part(*file)?, score))) {
            let ahead = ahead.entry(part).or_default();
            *score -= PartPriors::crowding(part, *ahead);
            *ahead += 1;
        }
        scored.sort_unstable_by(best_first);
    }
}

fn best_first(a: &(usize, f32), b: &(usize, f32)) -> Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}

/// The softmax, kept above zero.
pub(super) fn chances(scores: impl Iterator<Item = f32> + Clone) -> impl Iterator<Item = f32> {
    let best = scores.clone().fold(f32::MIN, f32::max);
    let odds = scores.map(move |score| (score - best).max(-30.0).exp());
    let total: f32 = odds.clone().sum();
    odds.map(move |odds| odds / total)
}
