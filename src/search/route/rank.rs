//! Ranks files for a task: a weighted sum of signals, first from the index and then from a close reading
//! of the leaders.

use foldhash::HashMap;

use super::commit_signals::CommitSignals;
use super::corpus::Corpus;
use super::history::History;
use super::intent::Intent;
use super::priors::PartPriors;
use super::ranking::{ClueWeights, Ranked, Ranking, chances};
use super::reading::Sought;
use super::retrieval::{Bm25, Retrieval};
use super::sheet::ScoreSheet;
use super::shortlist::Shortlist;
use super::signal::{Signal, WEIGHTS};
use super::task::{Clue, ClueShape, Task};
use super::terms::Field;
use super::{places, trace};
use crate::base::Result;

const SHORTLIST: usize = 30;
const PLAIN: Bm25 = Bm25 { k1: 1.2, b: 0.75 };
/// Asks what a file is mostly about, where `PLAIN` asks what it mentions.
const DENSE: Bm25 = Bm25 { k1: 8.0, b: 0.9 };
const NAMES: Bm25 = Bm25 { k1: 1.2, b: 0.5 };
/// An index and a history that answer for one list of files.
pub struct Ranker<'a> {
    pub corpus: Corpus<'a>,
    pub(super) history: &'a History,
}

impl<'a> Ranker<'a> {
    pub fn rank(&'a self, task: &str, eligible: &[bool]) -> Result<Ranking<'a>> {
        let task = Task::read(task);
        self.rank_as(Intent::of(&task.title, task.lines.len()), task, eligible)
    }

    pub(super) fn rank_as(&'a self, intent: Intent, task: Task, eligible: &[bool]) -> Result<Ranking<'a>> {
        let pointers = places::resolve(&task.mentions, self.corpus.sources, eligible);
        let trace = trace::innermost_first(&pointers, self.corpus.sources);
        let mut retrieval = Retrieval::gather(self.corpus, task, eligible)?;
        let priors = PartPriors::of(&retrieval, &trace);
        retrieval.focus_on(|part| priors.wants(part));
        let commits = CommitSignals::new(self.history, self.corpus.sources, &retrieval);
        let weights = ClueWeights {
            title: retrieval.weights(ClueShape::Word, |_, clue| f32::from(clue.in_title)),
            task: retrieval.weights(ClueShape::Word, |at, clue| clue.emphasis() * commits.novelty(at)),
            names: retrieval
                .weights(ClueShape::Spelling, |_, clue| f32::from(clue.as_code) * clue.emphasis()),
        };
        let mut ranking = Ranking {
            files: Vec::new(),
            corpus: self.corpus,
            idfs: retrieval.weights(ClueShape::Word, |clue, _| retrieval.idf(clue, &[Field::Text])),
            sought: Sought::new(&retrieval.task),
            pointers,
            trace,
            retrieval,
            weights,
            readings: HashMap::default(),
            quotations: Vec::new(),
            sheet: ScoreSheet::new(WEIGHTS.of(intent)),
        };

        ranking.consult_index(&commits);
        let is_a_match =
            |file: &usize| ranking.retrieval.members[*file].is_some() && ranking.sheet.speaks_for(*file);
        let matches: Vec<usize> = (0..eligible.len()).filter(is_a_match).collect();
        ranking.add(Signal::Recent, commits.recent());
        let mut scored = ranking.order(&matches, &priors);

        let leaders: Vec<usize> = scored.iter().take(SHORTLIST).map(|(file, _)| *file).collect();
        let shortlist = Shortlist::read(&ranking, &leaders)?;
        for (signal, values) in shortlist.signals(&ranking) {
            let mut dense = vec![0.0; eligible.len()];
            leaders.iter().zip(values).for_each(|(file, value)| dense[*file] = value);
            ranking.add(signal, dense);
        }
        ranking.quotations = shortlist.quotations;
        ranking.readings = leaders.iter().copied().zip(shortlist.readings).collect();
        scored.splice(..leaders.len(), ranking.order(&leaders, &priors));

        let chances = chances(scored.iter().map(|(_, score)| *score));
        ranking.files =
            scored.iter().zip(chances).map(|((file, _), chance)| Ranked { file: *file, chance }).collect();
        Ok(ranking)
    }

    /// Textbook BM25 over some fields, for comparison.
    pub(super) fn rank_plainly(&self, task: &str, eligible: &[bool], fields: &[Field]) -> Result<Vec<usize>> {
        let retrieval = Retrieval::gather(self.corpus, Task::read(task), eligible)?;
        let scores =
            retrieval.bm25(&retrieval.weights(ClueShape::Word, |_, clue| clue.count as f32), fields, PLAIN);
        let mut files: Vec<usize> = (0..scores.len()).filter(|file| scores[*file] > 0.0).collect();
        files.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        Ok(files)
    }
}

impl Ranking<'_> {
    fn consult_index(&mut self, commits: &CommitSignals) {
        let Self { retrieval, weights, pointers, .. } = &*self;
        let label = retrieval.weights(ClueShape::Word, |_, clue| f32::from(clue.in_label));
        let [whole, joined] = [ClueShape::Compound, ClueShape::Pair]
            .map(|shape| retrieval.weights(shape, |_, clue| clue.emphasis()));
        let compounds: Vec<f32> = whole.iter().zip(joined).map(|(whole, joined)| whole + joined).collect();
        let said =
            retrieval.task.clues.iter().map(|clue| if clue.is_filler { 0.0 } else { Clue::emphasis(clue) });
        let named = pointers
            .iter()
            .filter(|(file, _)| retrieval.focus[**file])
            .filter(|(_, it)| it.by_path > 0.0)
            .count();
        let pointed =
            |file| pointers.get(&file).map_or(0.0, |pointer| pointer.by_path / (named.max(1) as f32).sqrt());
        let mut trace_end = vec![0.0; retrieval.members.len()];
        self.trace.iter().zip(1_u16..).for_each(|(file, depth)| trace_end[*file] = f32::from(depth).powi(-2));
        let (declarers, mut bare_name) =
            (retrieval.declaring_bare_name(), vec![0.0; retrieval.members.len()]);
        declarers.iter().for_each(|file| bare_name[*file] = 1.0);
        // Commits that mention a name say where it was used, and not where it is.
        let said: Vec<f32> = said.filter(|_| declarers.is_empty()).collect();
        let signals = [
            (Signal::TraceEnd, trace_end),
            (Signal::BareName, bare_name),
            (Signal::TitleInText, retrieval.bm25(&weights.title, &[Field::Text], PLAIN)),
            (Signal::TaskInText, retrieval.bm25(&weights.task, &[Field::Text], DENSE)),
            (Signal::TaskInLine, retrieval.bm25(&weights.task, &[Field::Line], PLAIN)),
            (Signal::Compounds, retrieval.bm25(&compounds, &[Field::Text], PLAIN)),
            (Signal::TaskInPath, retrieval.bm25(&weights.task, Field::PATH, NAMES)),
            (Signal::LabelInPath, retrieval.bm25(&label, Field::PATH, NAMES)),
            (Signal::Declared, retrieval.declarations(&weights.names).into_iter().map(f32::ln_1p).collect()),
            (Signal::Pointed, (0..retrieval.members.len()).map(pointed).collect()),
            (Signal::SimilarCommits, commits.similar(&said)),
        ];
        signals.into_iter().for_each(|(signal, values)| self.add(signal, values));
    }
}
