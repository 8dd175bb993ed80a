//! What a ranking has to say about one file: why it was chosen, and where in it to look.

use serde::Serialize;

use super::passages::{self, Passage};
use super::ranking::Ranking;
use super::reading::Reading;
use super::signal::Signal;
use super::terms::{Field, Identifier, Term};
use crate::base::{Result, text, words};
use crate::source::outline::{Kind, Symbol};

const SYMBOLS_SHOWN: usize = 3;
/// A symbol that is this many times less likely than the best is not worth a line.
const SYMBOL_ODDS: f32 = 8.0;
/// A signal that adds less to a score is no reason.
const NOTABLE: f32 = 0.6;

pub struct Explanation {
    pub why: String,
    /// What a model wrote of it as it is now, or else its built-in line.
    pub line: String,
    /// That line with the file's leading names, to stand in for the file.
    pub synopsis: String,
    /// All of them, in the order of the source.
    pub symbols: Vec<Symbol>,
    pub passages: Vec<Passage>,
    /// Whether the task tells any passage from the others.
    pub has_clue: bool,
    /// The symbols that matter, best first.
    pub spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Span {
    pub name: String,
    pub kind: Kind,
    /// Counted from 1, and inclusive.
    pub start: usize,
    pub end: usize,
    /// With the name of what it belongs to, as `show` takes it.
    #[serde(skip)]
    pub qualified: String,
    /// The line that holds the name.
    #[serde(skip)]
    pub line: usize,
}

impl Explanation {
    pub(super) fn leading_passages(&self, most: usize) -> Vec<&Passage> {
        leading(&self.passages).take(most).collect()
    }

    /// The symbol that stands for a passage, if it is among those that matter.
    pub(super) fn span_of(&self, passage: &Passage) -> Option<&Span> {
        let owner = passage.symbol.map(|at| &self.symbols[at]);
        let is_owner = |span: &&Span| owner.is_some_and(|it| (it.line, it.end) == (span.line, span.end));
        let is_inside = |span: &&Span| (passage.start..=passage.end).contains(&span.line);
        self.spans.iter().find(is_owner).or_else(|| self.spans.iter().find(is_inside))
    }
}

/// Those that match and are nearly as likely as the best symbol's, best first.
fn leading(passages: &[Passage]) -> impl Iterator<Item = &Passage> {
    let mut matching: Vec<&Passage> = passages.iter().filter(|passage| passage.matches).collect();
    matching.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let best = matching.iter().find(|passage| passage.symbol.is_some()).or(matching.first());
    let floor = best.map_or(0.0, |best| best.chance / SYMBOL_ODDS);
    matching.into_iter().take_while(move |passage| passage.chance >= floor)
}

impl Ranking<'_> {
    pub fn explain(&self, file: usize) -> Result<Explanation> {
        self.with_reading(file, |reading| self.explanation(file, reading))
    }

    pub(super) fn explanation(&self, file: usize, reading: &Reading) -> Explanation {
        let (passages, has_clue) = passages::weigh(self, file, reading);
        let written = self.corpus.sources[file].model_line.as_ref().filter(|line| line.is_current);
        let line = written.map_or(&reading.document.line, |line| &line.prose).clone();
        let synopsis = match reading.document.leading_names.join(", ") {
            names if names.is_empty() => line.clone(),
            names => format!("{line} Declares {names}."),
        };
        Explanation {
            why: self.why(file, reading),
            line,
            synopsis,
            symbols: reading.document.symbols.clone(),
            spans: self.spans(reading, &passages),
            passages,
            has_clue,
        }
    }

    /// A passage stands for its symbol, or for a one-line declaration in it that the task names.
    fn spans(&self, reading: &Reading, passages: &[Passage]) -> Vec<Span> {
        let symbols = &reading.document.symbols;
        let mut spans: Vec<Span> = Vec::new();
        for passage in leading(passages) {
            let owner = passage.symbol.map(|at| &symbols[at]);
            let from = symbols.partition_point(|symbol| symbol.start < passage.start);
            let inside = symbols[from..].iter().take_while(|symbol| symbol.start <= passage.end);
            let named = inside
                .map(|symbol| (reading.in_name(symbol, &self.sought, &self.weights.task), symbol))
                .filter(|(worth, _)| *worth > 0.0);
            let named = named
                .reduce(|best, next| if next.0 > best.0 { next } else { best })
                .map(|(_, symbol)| symbol);
            let symbol = owner.filter(|owner| owner.kind.is_callable()).or(named).or(owner);
            let span = symbol.map(|it| Span {
                name: text::one_line(&it.name),
                kind: it.kind,
                start: it.start,
                end: it.end,
                qualified: text::one_line(&it.qualified()),
                line: it.line,
            });
            spans.extend(span.filter(|span| !spans.contains(span)));
            if spans.len() == SYMBOLS_SHOWN {
                break;
            }
        }
        spans
    }

    /// It quotes only the task, so a comment may be evidence without being shown.
    fn why(&self, file: usize, reading: &Reading) -> String {
        let Self { retrieval, weights, .. } = self;
        let mut reasons = Vec::new();
        if let Some(pointer) = self.pointers.get(&file) {
            reasons.push(match pointer.frames.last() {
                Some(frame) => format!("the task points to line {}", frame.line),
                None => "the task names it".to_owned(),
            });
        }
        let mut cite = |lead: &str, words: Vec<&str>| {
            reasons.extend((!words.is_empty()).then(|| format!("{lead} {}", words.join(", "))));
        };
        cite("declares", retrieval.held(file, &weights.names, &[Field::Declared], 3));
        cite("its path has", retrieval.held(file, &weights.task, Field::PATH, 3));
        let written = self.corpus.sources[file].model_line.as_ref().map_or("", |line| &line.prose);
        let written: Vec<Term> = words::identifiers(written)
            .flat_map(|word| Identifier::of(word).terms().collect::<Vec<_>>())
            .collect();
        let held = retrieval.held(file, &weights.task, &[Field::Text], 4);
        let (in_line, in_text) = held.into_iter().partition(|word| written.contains(&Term::folded(word)));
        cite("its line has", in_line);
        cite("its text has", in_text);
        if let Some(quoted) = reading.quotations.iter().find(|run| self.quotations[run.of] > 0.0) {
            let words: Vec<&str> = self.sought.runs[quoted.of]
                .iter()
                .map(|clue| &*retrieval.task.clues[*clue].spelling)
                .collect();
            reasons.push(format!("line {} reads like \"{}\"", quoted.line + 1, words.join(" ")));
        }
        for (signal, reason) in
            [(Signal::SimilarCommits, "similar commits touched it"), (Signal::Recent, "it changed lately")]
        {
            let added = self.sheet.added(signal, file);
            reasons
                .extend((added >= NOTABLE || added > 0.0 && reasons.is_empty()).then(|| reason.to_owned()));
        }
        reasons.join("; ")
    }
}
