//! The lines of a file that show why it was chosen.

use std::ops::Range;

use super::document::LineKind;
use super::explanation::{Explanation, Span};
use super::passages::Passage;
use super::ranking::Ranking;
use super::reading::{Reading, between};
use crate::base::{text, words};
use crate::source::repo::Content;

const PASSAGES: usize = 4;
const LINES_PER_PASSAGE: usize = 4;
/// A word counts for so much once a better line has shown it.
const REPEATED: f32 = 0.4;
/// Two of the task's words side by side count for so much more.
const PHRASE: f32 = 1.5;
/// A declaration's own line repeats the name that is shown above it.
const SIGNATURE: f32 = 0.5;
/// The worth of a declaration's line that does not match.
const ASIDE: f32 = 0.1;
/// A line that opens with one of these names what is elsewhere, and is worth so little.
const IMPORT_WORDS: &[&str] = &["alias", "from", "import", "include", "require", "use", "using"];
const IMPORT: f32 = 0.02;
/// Whoever asks for a bare name also gets the first lines of its declaration, each at this worth.
const OPENING_LINES: usize = 6;
const OPENING: f32 = 0.4;
const LONGEST_LINE: usize = 110;
/// What is kept of a long line before its first match.
const LEAD_IN: usize = 30;

/// A line that could be shown.
pub struct Match {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    /// From 0 to 1, against the others of its file.
    pub worth: f32,
}

impl Ranking<'_> {
    /// Best first. A comment is evidence, but it may be out of date, so only code is quoted.
    pub(super) fn matches(
        &self,
        reading: &Reading,
        about: &Explanation,
        file: usize,
        content: &Content,
    ) -> Vec<Match> {
        let Some(text) = content.text() else { return Vec::new() };
        let comments = reading.document.comments.as_deref().unwrap_or_default();
        let starts: Vec<usize> =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1)).collect();
        let code = |line: usize| {
            let Some(start) = starts.get(line) else { return String::new() };
            without_comments(text, *start..starts.get(line + 1).copied().unwrap_or(text.len()), comments)
        };
        let frames: Vec<usize> = self.frames(file).collect();
        let mut weights: Vec<f32> =
            self.weights.task.iter().zip(&self.idfs).map(|(weight, idf)| weight * idf.sqrt()).collect();

        let mut matches: Vec<Match> = Vec::new();
        let passages = about.leading_passages(PASSAGES);
        for passage in &passages {
            let span = about.span_of(passage);
            if span.is_none() && passage.symbol.is_some() {
                continue;
            }
            let lines = passage.start - 1..passage.end;
            let mut found: Vec<(usize, f32)> =
                frames.iter().filter(|line| lines.contains(line)).map(|line| (*line, 1.0)).collect();
            found.extend(self.telling_lines(reading, passage, span, &code, &mut weights));
            if let Some(span) = span {
                // Where only a comment matches, the declaration says best what is there.
                found.push((span.line - 1, if found.is_empty() { SIGNATURE } else { ASIDE }));
                if self.retrieval.task.bare_name() == Some(&span.name) {
                    let body =
                        (span.line..span.end).filter(|line| code(*line).contains(char::is_alphanumeric));
                    found.extend(body.take(OPENING_LINES).map(|line| (line, OPENING)));
                }
            }
            for (line, worth) in found {
                let text = self.excerpt(&code(line));
                let opening = words::identifiers(&text).next().unwrap_or_default();
                let is_an_import =
                    span.is_none() && IMPORT_WORDS.contains(&opening) && !frames.contains(&line);
                let worth =
                    worth * passage.chance / passages[0].chance * if is_an_import { IMPORT } else { 1.0 };
                if !text.is_empty() && matches.iter().all(|known| known.line != line + 1) {
                    matches.push(Match { line: line + 1, text, worth });
                }
            }
        }
        matches.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        matches
    }

    /// The lines that add most to what is already shown, each with its worth beside the first.
    fn telling_lines(
        &self,
        reading: &Reading,
        passage: &Passage,
        span: Option<&Span>,
        code: &impl Fn(usize) -> String,
        weights: &mut [f32],
    ) -> Vec<(usize, f32)> {
        let sighted = between(&reading.words, &(passage.start - 1..passage.end));
        let lines = sighted.chunk_by(|a, b| a.line == b.line).map(|words| words[0].line);
        let mut left: Vec<(usize, Vec<usize>)> = lines
            .filter(|line| reading.document.lines[*line].kind == LineKind::Code)
            .map(|line| (line, self.sought.clues_in(&code(line))))
            .collect();
        let mut chosen: Vec<(usize, f32)> = Vec::new();
        while chosen.len() < LINES_PER_PASSAGE {
            let strength = |(line, clues): &(usize, Vec<usize>)| {
                let has_phrase = !between(&reading.pairs, &(*line..line + 1)).is_empty();
                let is_signature = span.is_some_and(|span| span.line == line + 1 && span.end > span.line);
                let is_wanted = self.retrieval.task.bare_name().is_some();
                clues.iter().map(|clue| weights[*clue]).sum::<f32>()
                    * if has_phrase { PHRASE } else { 1.0 }
                    * if is_signature && !is_wanted { SIGNATURE } else { 1.0 }
            };
            let strengths = left.iter().map(strength).enumerate().filter(|(_, strength)| *strength > 0.0);
            let Some((at, strength)) = strengths.rev().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (line, clues) = left.remove(at);
            clues.into_iter().for_each(|clue| weights[clue] *= REPEATED);
            chosen.push((line, strength));
        }
        chosen.iter().map(|(line, strength)| (*line, strength / chosen[0].1)).collect()
    }

    /// A long line is cut around its first match.
    fn excerpt(&self, code: &str) -> String {
        let code = text::printable(code.trim());
        let first_match = words::identifiers(&code)
            .find(|identifier| !self.sought.clues_in(identifier).is_empty())
            .map_or(0, |identifier| identifier.as_ptr().addr() - code.as_ptr().addr());
        if code.len() <= LONGEST_LINE || first_match + LEAD_IN <= LONGEST_LINE {
            return text::clip(&code, LONGEST_LINE).into_owned();
        }
        let rest = &code[code.floor_char_boundary(first_match - LEAD_IN)..];
        format!("…{}", text::clip(rest, LONGEST_LINE - 1))
    }
}

fn without_comments(text: &str, line: Range<usize>, comments: &[Range<usize>]) -> String {
    let (mut code, mut from) = (String::new(), line.start);
    let later = &comments[comments.partition_point(|comment| comment.end <= line.start)..];
    for comment in later.iter().take_while(|comment| comment.start < line.end) {
        code.push_str(text.get(from..comment.start).unwrap_or_default());
        from = from.max(comment.end);
    }
    code + text.get(from..line.end).unwrap_or_default()
}
