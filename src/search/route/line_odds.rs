//! How likely a task is to concern each line. A pack spends its budget by these, which unlike the chances
//! of passages compare across files.

use super::document::LineKind;
use super::explanation::Explanation;
use super::ranking::Ranking;
use super::reading::Reading;
use super::sheet::ScoreSheet;
use super::signal::{LineSignal as Signal, WEIGHTS};
use super::task::ClueShape;
use super::terms::{Term, telling_words};
use crate::base::{Result, words};

/// For a file that matches nothing, or a passage that is as good as ruled out.
const SLIMMEST_CHANCE: f32 = 1e-7;
/// What a word says of a line falls to 1/e at this many lines from it.
const WORD_REACH: f32 = 3.0;
const NAME_REACH: f32 = 10.0;
const FRAME_REACH: f32 = 10.0;
/// Beyond so many reaches it says nothing.
const HORIZON: f32 = 4.0;
const SURROUNDINGS: usize = 20;
/// In bytes. A closing brace tells less than a statement, but a long statement no more than a short one.
const SHORTEST_LINE: usize = 8;
const FULL_LINE: usize = 32;
const ABOUT_COMMENTS: [&str; 8] =
    ["clarify", "comment", "comments", "doc", "docs", "docstring", "document", "documentation"];
const ABOUT_ADDITIONS: [&str; 5] = ["add", "feat", "implement", "new", "support"];

#[derive(Clone, Copy)]
pub struct WeighedLine {
    pub kind: LineKind,
    /// Zero for a blank line.
    pub odds: f32,
}

/// A file as a pack has read it.
pub struct Weighed<'a> {
    pub file: usize,
    pub chance: f32,
    pub text: &'a str,
    pub explanation: &'a Explanation,
}

impl Ranking<'_> {
    /// One for each line that the index knows of.
    pub fn weigh_lines(&self, file: &Weighed) -> Result<Vec<WeighedLine>> {
        self.with_reading(file.file, |reading| {
            let sheet = signals(self, file, reading);
            let weighed = |(at, kind)| {
                let odds = if kind == LineKind::Blank { 0.0 } else { sheet.total(at).exp() };
                WeighedLine { kind, odds }
            };
            reading.document.lines.iter().map(|line| line.kind).enumerate().map(weighed).collect()
        })
    }
}

pub fn signals(ranking: &Ranking, file: &Weighed, reading: &Reading) -> ScoreSheet<Signal> {
    let (lines, task) = (&reading.document.lines, &ranking.retrieval.task);
    let each = |measure: &dyn Fn(usize) -> f32| -> Vec<f32> { (0..lines.len()).map(measure).collect() };
    let texts: Vec<&str> = file.text.lines().collect();
    let length =
        |at: usize| texts.get(at).map_or(0, |text| text.trim().len()).clamp(SHORTEST_LINE, FULL_LINE);
    let is_comment = |at: usize| f32::from(lines[at].kind == LineKind::Comment);
    let title_has = |listed: &[&str]| {
        let is_listed = |word: &str| listed.iter().any(|it| it.eq_ignore_ascii_case(word));
        f32::from(words::identifiers(&task.title).any(is_listed))
    };
    let (about_comments, about_additions) = (title_has(&ABOUT_COMMENTS), title_has(&ABOUT_ADDITIONS));

    let mut sheet = ScoreSheet::new(&WEIGHTS.line);
    sheet.add(Signal::File, vec![file.chance.max(SLIMMEST_CHANCE).ln(); lines.len()]);
    sheet.add(Signal::FileLength, vec![(lines.len() as f32).ln(); lines.len()]);
    sheet.add(Signal::Length, each(&|at| (length(at) as f32 / FULL_LINE as f32).ln()));
    sheet.add(Signal::IsComment, each(&is_comment));
    sheet.add(Signal::CommentsAskedFor, each(&|at| about_comments * is_comment(at)));
    add_passages(&mut sheet, file.explanation, reading);
    add_words(&mut sheet, ranking, file.file, reading);
    add_names(&mut sheet, ranking, &texts, reading);

    let mut functions = vec![None; lines.len()];
    for symbol in reading.document.symbols.iter().filter(|symbol| symbol.kind.is_callable()) {
        let inside = symbol.start.saturating_sub(1).min(lines.len())..symbol.end.min(lines.len());
        if functions.get(inside.start) == Some(&None) && !inside.is_empty() {
            functions[inside.clone()].fill(Some((inside.start, inside.len() as f32)));
        }
    }
    let lateness = |at: usize| functions[at].map_or(0.0, |(start, length)| (at - start) as f32 / length);
    sheet.add(Signal::LateInFunction, each(&lateness));
    sheet.add(Signal::AdditionOutside, each(&|at| about_additions * f32::from(functions[at].is_none())));

    let mut frames: Vec<usize> = ranking.frames(file.file).filter(|line| *line < lines.len()).collect();
    frames.sort_unstable();
    let mut near_frame = vec![0.0; lines.len()];
    spread(&mut near_frame, &frames, 1.0, FRAME_REACH);
    sheet.add(Signal::NearFrame, near_frame);
    sheet
}

fn add_passages(sheet: &mut ScoreSheet<Signal>, explanation: &Explanation, reading: &Reading) {
    let lines = &reading.document.lines;
    let mut densities = vec![SLIMMEST_CHANCE; lines.len()];
    for passage in &explanation.passages {
        let inside = passage.start - 1..passage.end;
        let length = 1.0 + lines[inside.clone()].iter().filter(|line| line.words >= 2).count() as f32;
        densities[inside].fill(passage.chance.max(SLIMMEST_CHANCE) / length);
    }
    let around = |at: usize| {
        let near = at.saturating_sub(SURROUNDINGS)..(at + SURROUNDINGS + 1).min(lines.len());
        let weighed = near.map(|other| densities[other] * (SURROUNDINGS + 1 - other.abs_diff(at)) as f32);
        (weighed.sum::<f32>() / (SURROUNDINGS + 1).pow(2) as f32).ln()
    };
    sheet.add(Signal::Surroundings, (0..lines.len()).map(around).collect());
    sheet.add(Signal::Passage, densities.into_iter().map(f32::ln).collect());
}

fn add_words(sheet: &mut ScoreSheet<Signal>, ranking: &Ranking, file: usize, reading: &Reading) {
    let (count, clues) = (reading.document.lines.len(), &ranking.retrieval.task.clues);
    let mut holders = vec![Vec::new(); clues.len()];
    reading.words.iter().for_each(|word| holders[word.of].push(word.line));
    // A word of the path has chosen the file, and tells nothing about where in it to look.
    let path = ranking.corpus.sources[file].path.as_str();
    let in_path = telling_words(path).filter_map(|word| ranking.sought.clue(Term::folded(word)));
    in_path.for_each(|clue| holders[clue].clear());

    let (mut title, mut rest) = (vec![0.0; count], vec![0.0; count]);
    for (clue, mut lines) in clues.iter().zip(holders) {
        lines.dedup();
        let values = if clue.in_title { &mut title } else { &mut rest };
        spread(values, &lines, clue.repeats() * line_idf(lines.len(), count), WORD_REACH);
    }
    sheet.add(Signal::TitleNearby, title.into_iter().map(f32::ln_1p).collect());
    sheet.add(Signal::TaskNearby, rest.into_iter().map(f32::ln_1p).collect());
}

/// The names that the task spells as code, where they are used and where they are declared.
fn add_names(sheet: &mut ScoreSheet<Signal>, ranking: &Ranking, texts: &[&str], reading: &Reading) {
    let (count, task) = (reading.document.lines.len(), &ranking.retrieval.task);
    let spelled = |name: &str| task.find(name, ClueShape::Spelling).filter(|clue| task.clues[*clue].as_code);
    let mut holders = vec![Vec::new(); task.clues.len()];
    for sightings in reading.words.chunk_by(|a, b| a.line == b.line) {
        let at = sightings[0].line;
        let names = words::identifiers(texts.get(at).unwrap_or(&""));
        names.filter_map(spelled).for_each(|clue| holders[clue].push(at));
    }
    let mut used = vec![0.0; count];
    for mut lines in holders {
        lines.dedup();
        spread(&mut used, &lines, line_idf(lines.len(), count), NAME_REACH);
    }
    sheet.add(Signal::NameNearby, used.into_iter().map(f32::ln_1p).collect());

    let mut declared = vec![0.0; count];
    for symbol in reading.document.symbols.iter().filter(|symbol| spelled(&symbol.name).is_some()) {
        // A large class that the task names says less about each of its lines.
        let worth = 3.0 / (symbol.end.saturating_sub(symbol.start) as f32 + 8.0).ln();
        let inside = declared.iter_mut().take(symbol.end).skip(symbol.start.saturating_sub(1));
        inside.for_each(|value| *value = worth.max(*value));
    }
    sheet.add(Signal::InNamedSymbol, declared);
}

/// About 1 for a word that one line in 150 holds.
fn line_idf(holders: usize, lines: usize) -> f32 {
    (lines as f32 / holders.max(1) as f32).ln_1p() / 5.0
}

/// Adds `weight` to each value, less the farther its line is from the nearest of the sorted `holders`.
fn spread(values: &mut [f32], holders: &[usize], weight: f32, reach: f32) {
    let horizon = (reach * HORIZON) as usize;
    let mut done = 0;
    for (at, &holder) in holders.iter().enumerate() {
        let halfway = holders.get(at + 1).map_or(usize::MAX, |next| holder.midpoint(*next));
        let end = (halfway.min(holder + horizon) + 1).min(values.len());
        let start = done.max(holder.saturating_sub(horizon)).min(end);
        for (line, value) in (start..).zip(&mut values[start..end]) {
            *value += weight * (-(line.abs_diff(holder) as f32) / reach).exp();
        }
        done = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_counts_only_its_nearest_holder() {
        let mut values = [0.0; 12];
        spread(&mut values, &[1, 4], 1.0, 1.0);
        let distances = values.map(|value| (value > 0.0).then(|| (-value.ln()).round() as usize));
        assert_eq!(distances[..9], [1, 0, 1, 1, 0, 1, 2, 3, 4].map(Some));
        assert_eq!(distances[9..], [None; 3]);
    }
}
