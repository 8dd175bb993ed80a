//! One file of a task, as a reader is shown it.

use std::fmt;

use serde::Serialize;

use super::evidence::Match;
use super::explanation::Span;
use crate::base::{RepoPath, text};
use crate::map::index::{Freshness, Map};

/// A reply takes about so many characters for each file, and a short list may take as many as the usual one.
const CHARACTERS_PER_HIT: usize = 205;
const USUAL_HITS: usize = 8;
/// A line that is this many times less likely to matter than the best is left out, even if there is room.
const LINE_ODDS: f64 = 25.0;
const LONGEST_DESCRIPTION: usize = 120;

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub path: RepoPath,
    /// The estimated chance that this is the file; over all files they add up to 1.
    pub score: f64,
    pub why: String,
    /// From its page if that line is current, and else the built-in one for the file as it is now.
    pub line: String,
    /// A model wrote `line`, so it may say what the code's own words do not.
    #[serde(skip)]
    pub is_described: bool,
    /// Of its line on the page.
    pub state: Freshness,
    pub symbols: Vec<Span>,
    /// In the order of the source.
    pub lines: Vec<QuotedLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct QuotedLine {
    pub line: usize,
    pub text: String,
}

impl Hit {
    /// Takes the state of its line from the page, and the line too if a model may have written it.
    pub(super) fn on_its_page(self, map: &Map) -> Self {
        let Some(directory) = self.path.parent().and_then(|directory| map.directory(&directory)) else {
            return self;
        };
        let is_plain = directory.state == Freshness::Fresh && directory.lines.model == 0;
        if directory.folded || directory.state == Freshness::Unpacted || is_plain {
            return Self { state: directory.state, ..self };
        }
        match map.snapshot().file(&self.path).and_then(|file| map.line(file)).filter(|line| line.current) {
            Some(line) => Self { state: Freshness::Fresh, line: line.prose, ..self },
            None => Self { state: Freshness::Stale, ..self },
        }
    }

    fn quote(&mut self, found: &Match) {
        let at = self.lines.partition_point(|quoted| quoted.line < found.line);
        self.lines.insert(at, QuotedLine { line: found.line, text: found.text.clone() });
    }

    fn characters(&self) -> usize {
        self.to_string().chars().count() + 1
    }

    /// The innermost of its symbols that holds the line.
    fn owner(&self, line: usize) -> Option<&Span> {
        let holders = self.symbols.iter().filter(|span| (span.start..=span.end).contains(&line));
        holders.min_by_key(|span| span.end - span.start)
    }
}

/// Gives each hit its best line, and the room that is left to the lines most likely to matter.
pub(super) fn with_lines(found: Vec<(Hit, Vec<Match>)>) -> Vec<Hit> {
    let (mut hits, matches): (Vec<Hit>, Vec<Vec<Match>>) = found.into_iter().unzip();
    let mut further: Vec<(f64, usize, &Match)> = Vec::new();
    for (at, (hit, matches)) in hits.iter_mut().zip(&matches).enumerate() {
        let Some((best, others)) = matches.split_first() else { continue };
        hit.quote(best);
        further.extend(others.iter().map(|other| (hit.score.sqrt() * f64::from(other.worth), at, other)));
    }
    further.sort_by(|a, b| b.0.total_cmp(&a.0));

    let floor = hits.first().map_or(0.0, |best| best.score.sqrt() / LINE_ODDS);
    let budget = CHARACTERS_PER_HIT * hits.len().max(USUAL_HITS);
    let mut room = budget.saturating_sub(hits.iter().map(Hit::characters).sum());
    for (_, at, found) in further.into_iter().take_while(|(worth, ..)| *worth >= floor) {
        let mut longer = hits[at].clone();
        longer.quote(found);
        if let Some(left) = (room + hits[at].characters()).checked_sub(longer.characters()) {
            (hits[at], room) = (longer, left);
        }
    }
    hits
}

/// Compact plain text, without a final line end. The first line is the path.
impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path)?;
        if self.is_described {
            write!(f, "\n  {}", text::clip(&self.line, LONGEST_DESCRIPTION))?;
        }
        if self.lines.is_empty() {
            return write!(f, "\n  ({})", self.why);
        }
        let under = |span| self.lines.iter().filter(move |quoted| self.owner(quoted.line) == span);
        for QuotedLine { line, text } in under(None) {
            write!(f, "\n  {line}: {text}")?;
        }
        for span in self.symbols.iter().filter(|span| under(Some(span)).next().is_some()) {
            // A declaration of one line is all there, and needs no heading.
            let is_headed = span.start < span.end;
            if is_headed {
                write!(f, "\n  {} {}-{}", span.qualified, span.start, span.end)?;
            }
            for QuotedLine { line, text } in under(Some(span)) {
                write!(f, "\n  {}{line}: {text}", if is_headed { "  " } else { "" })?;
            }
        }
        Ok(())
    }
}
