//! Ranks files for a task: a weighted sum of signals, first from the index and then from a close reading
//! of the leaders.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::audience::Audience;
use super::catalog::Catalog;
use super::document::{Member, Source};
use super::evidence::{Evidence, Saturation};
use super::history::History;
use super::places::{self, Pointer};
use super::precedent::Precedent;
use super::reading::{Reading, Sought};
use super::shortlist::Shortlist;
use super::task::{Clue, Shape, Task};
use super::terms::Field;
use crate::base::Result;
use crate::map::index::Store;
use crate::source::outline::part::{self, Part};

const SHORTLIST: usize = 30;
const PLAIN: Saturation = Saturation { repeats: 1.2, length: 0.75 };
/// Asks what a file is mostly about, where `PLAIN` asks what it mentions.
const DENSE: Saturation = Saturation { repeats: 8.0, length: 0.9 };
const NAMES: Saturation = Saturation { repeats: 1.2, length: 0.5 };
/// For a file that is found by its path alone.
const UNREAD_PRIOR: f32 = -3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    TitleInText,
    TaskInText,
    TaskInPath,
    TaskInLine,
    LabelInPath,
    Compounds,
    Declared,
    Pointed,
    Precedent,
    Recent,
    /// Not an index file, which names what its neighbours do.
    OwnName,
    Passages,
    Phrases,
    Quotation,
    Imported,
    CodeDensity,
}

impl Signal {
    /// Fitted by maximum likelihood on past changes and bug reports; docs/route.md has the method.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::TitleInText => 1.05,
            Self::TaskInText => 1.25,
            Self::TaskInPath => 1.05,
            Self::TaskInLine => 0.45,
            Self::LabelInPath => 2.0,
            Self::Compounds => 0.45,
            Self::Declared => 1.3,
            Self::Pointed => 2.7,
            Self::Precedent => 2.1,
            Self::Recent => 0.22,
            Self::OwnName => 0.75,
            Self::Passages => 1.3,
            Self::Phrases => 1.05,
            Self::Quotation => 0.25,
            Self::Imported => 0.4,
            Self::CodeDensity => 0.72,
        }
    }

    /// Whether it is measured against the best file, having no scale of its own.
    fn is_relative(self) -> bool {
        !matches!(
            self,
            Self::Declared
                | Self::Pointed
                | Self::Recent
                | Self::OwnName
                | Self::Quotation
                | Self::Imported
                | Self::CodeDensity
        )
    }
}

/// An index and a history that answer for one list of files.
pub struct Ranker<'a> {
    pub(super) store: &'a Store,
    pub(super) catalog: &'a Catalog,
    pub(super) history: &'a History,
    pub(super) sources: &'a [Source],
}

pub struct Ranked {
    pub file: usize,
    /// The chances of all files add up to 1.
    pub chance: f32,
}

/// How much each clue counts.
pub(super) struct Weights {
    pub title: Vec<f32>,
    pub task: Vec<f32>,
    pub names: Vec<f32>,
}

pub struct Ranking<'a> {
    /// Those that match at all, best first.
    pub files: Vec<Ranked>,
    pub(super) ranker: &'a Ranker<'a>,
    pub(super) evidence: Evidence<'a>,
    pub(super) weights: Weights,
    /// Of each clue, in the text of the files in focus.
    pub(super) rarities: Vec<f32>,
    pub(super) sought: Sought,
    pub(super) pointers: HashMap<usize, Pointer>,
    pub(super) readings: HashMap<usize, Reading>,
    /// What each run of words is worth as a quotation.
    pub(super) quotations: Vec<f32>,
    /// What each signal added to each file's score.
    pub(super) sheet: Vec<(Signal, Vec<f32>)>,
}

impl<'a> Ranker<'a> {
    /// Sorted by path. A file is known by its place here.
    pub fn sources(&self) -> &'a [Source] {
        self.sources
    }

    /// `None` if the file could not be read.
    pub fn member(&self, file: usize) -> Option<&'a Member> {
        self.catalog.member(file)
    }

    pub fn rank(&'a self, task: &str, eligible: &[bool]) -> Result<Ranking<'a>> {
        let mut evidence = Evidence::gather(self, Task::read(task), eligible)?;
        let audience = Audience::of(&evidence);
        evidence.focus_on(|part| audience.wants(part));
        let precedent = Precedent::new(self.history, self.sources, &evidence);
        let weights = Weights {
            title: evidence.weights(Shape::Word, |_, clue| f32::from(clue.in_title)),
            task: evidence.weights(Shape::Word, |at, clue| clue.emphasis() * precedent.novelty(at)),
            names: evidence.weights(Shape::Spelling, |_, clue| f32::from(clue.as_code) * clue.emphasis()),
        };
        let mut ranking = Ranking {
            files: Vec::new(),
            ranker: self,
            rarities: evidence.weights(Shape::Word, |clue, _| evidence.rarity(clue, &[Field::Text])),
            sought: Sought::new(&evidence.task),
            pointers: places::resolve(&evidence.task.mentions, self.sources, eligible),
            evidence,
            weights,
            readings: HashMap::default(),
            quotations: Vec::new(),
            sheet: Vec::new(),
        };

        ranking.consult_index(&precedent);
        let is_a_match = |file: &usize| {
            ranking.evidence.members[*file].is_some()
                && ranking.sheet.iter().any(|(_, added)| added[*file] > 0.0)
        };
        let matches: Vec<usize> = (0..eligible.len()).filter(is_a_match).collect();
        ranking.add(Signal::Recent, precedent.recent());
        let own_names = self.sources.iter().map(|source| f32::from(!part::is_index(&source.path)));
        ranking.add(Signal::OwnName, own_names.collect());
        let mut scored = ranking.order(&matches, &audience);

        let leaders: Vec<usize> = scored.iter().take(SHORTLIST).map(|(file, _)| *file).collect();
        let shortlist = Shortlist::read(&ranking, &leaders)?;
        for (signal, values) in shortlist.signals(&ranking) {
            let mut dense = vec![0.0; eligible.len()];
            leaders.iter().zip(values).for_each(|(file, value)| dense[*file] = value);
            ranking.add(signal, dense);
        }
        ranking.quotations = shortlist.quotations;
        ranking.readings = leaders.iter().copied().zip(shortlist.readings).collect();
        scored.splice(..leaders.len(), ranking.order(&leaders, &audience));

        let chances = chances(scored.iter().map(|(_, score)| *score));
        ranking.files =
            scored.iter().zip(chances).map(|((file, _), chance)| Ranked { file: *file, chance }).collect();
        Ok(ranking)
    }

    /// Textbook BM25 over some fields, for comparison.
    pub(super) fn rank_plainly(&self, task: &str, eligible: &[bool], fields: &[Field]) -> Result<Vec<usize>> {
        let evidence = Evidence::gather(self, Task::read(task), eligible)?;
        let scores =
            evidence.bm25(&evidence.weights(Shape::Word, |_, clue| clue.count as f32), fields, PLAIN);
        let mut files: Vec<usize> = (0..scores.len()).filter(|file| scores[*file] > 0.0).collect();
        files.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        Ok(files)
    }
}

impl Ranking<'_> {
    fn consult_index(&mut self, precedent: &Precedent) {
        let Self { evidence, weights, pointers, .. } = &*self;
        let label = evidence.weights(Shape::Word, |_, clue| f32::from(clue.in_label));
        let [whole, joined] =
            [Shape::Compound, Shape::Pair].map(|shape| evidence.weights(shape, |_, clue| clue.emphasis()));
        let compounds: Vec<f32> = whole.iter().zip(joined).map(|(whole, joined)| whole + joined).collect();
        let said =
            evidence.task.clues.iter().map(|clue| if clue.is_filler { 0.0 } else { Clue::emphasis(clue) });
        let named = pointers
            .iter()
            .filter(|(file, _)| evidence.focus[**file])
            .filter(|(_, it)| it.by_path > 0.0)
            .count();
        let pointed =
            |file| pointers.get(&file).map_or(0.0, |pointer| pointer.by_path / (named.max(1) as f32).sqrt());
        let signals = [
            (Signal::TitleInText, evidence.bm25(&weights.title, &[Field::Text], PLAIN)),
            (Signal::TaskInText, evidence.bm25(&weights.task, &[Field::Text], DENSE)),
            (Signal::TaskInLine, evidence.bm25(&weights.task, &[Field::Line], PLAIN)),
            (Signal::Compounds, evidence.bm25(&compounds, &[Field::Text], PLAIN)),
            (Signal::TaskInPath, evidence.bm25(&weights.task, Field::PATH, NAMES)),
            (Signal::LabelInPath, evidence.bm25(&label, Field::PATH, NAMES)),
            (Signal::Declared, evidence.declarations(&weights.names).into_iter().map(f32::ln_1p).collect()),
            (Signal::Pointed, (0..evidence.members.len()).map(pointed).collect()),
            (Signal::Precedent, precedent.similar(&said.collect::<Vec<_>>())),
        ];
        signals.into_iter().for_each(|(signal, values)| self.add(signal, values));
    }

    fn add(&mut self, signal: Signal, mut values: Vec<f32>) {
        let Evidence { focus, members, .. } = &self.evidence;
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
                *value = member.map_or(0.0, |member| (*value / best).min(Audience::ceiling(member.part)));
            }
        }
        values.iter_mut().for_each(|value| *value *= signal.weight());
        self.sheet.push((signal, values));
    }

    /// Best first, and by path where the scores are equal.
    fn order(&self, files: &[usize], audience: &Audience) -> Vec<(usize, f32)> {
        let prior = |file: usize| {
            let member = self.evidence.members[file]?;
            Some(audience.prior(member.part) + if member.noise.is_some() { UNREAD_PRIOR } else { 0.0 })
        };
        let score = |file: usize| {
            // Whoever gives a file's path in a task of one line asks for that file, whatever its part.
            let is_named = self.evidence.task.lines.len() == 1
                && self.pointers.get(&file).is_some_and(|it| it.by_path == 1.0);
            let prior = if is_named { Audience::NAMED } else { prior(file).unwrap_or_default() };
            prior + self.sheet.iter().map(|(_, added)| added[file]).sum::<f32>()
        };
        let mut scored: Vec<(usize, f32)> = files.iter().map(|file| (*file, score(*file))).collect();
        scored.sort_unstable_by(best_first);
        self.thin_out(&mut scored);
        scored
    }

    /// Where there is product code to make room for, the other parts keep only their best files ahead of it.
    fn thin_out(&self, scored: &mut [(usize, f32)]) {
        let part = |file: usize| self.evidence.members[file].map(|member| member.part);
        if !scored.iter().any(|(file, _)| part(*file) == Some(Part::Product)) {
            return;
        }
        let mut ahead: HashMap<Part, usize> = HashMap::default();
        for (part, score) in scored.iter_mut().filter_map(|(file, score)| Some((part(*file)?, score))) {
            let ahead = ahead.entry(part).or_default();
            *score -= Audience::crowding(part, *ahead);
            *ahead += 1;
        }
        scored.sort_unstable_by(best_first);
    }

    pub(super) fn added(&self, signal: Signal, file: usize) -> f32 {
        self.sheet.iter().find(|(listed, _)| *listed == signal).map_or(0.0, |(_, added)| added[file])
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
