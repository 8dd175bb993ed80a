//! The lines of one file that a pack shows, and what they cost.

use std::fmt::{self, Write};
use std::ops::Range;

use serde::Serialize;

use crate::base::text;
use crate::base::tokens::Tokenizer;

/// Costs are in quarters of a token, which under the estimate are characters.
pub const QUARTERS: usize = 4;
/// A marker, and the line numbers that follow it.
pub const GAP_COST: usize = 58;
const SIGNATURE_LENGTH: usize = 120;
const HEAD_PERCENT: usize = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Whole,
    /// The passages that matter, and the signatures of their neighbours.
    Excerpts,
    HeadAndTail,
    /// Its routing line alone.
    Line,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Whole => "whole",
            Self::Excerpts => "excerpts",
            Self::HeadAndTail => "head and tail",
            Self::Line => "routing line",
        })
    }
}

/// A text, addressed by lines that are counted from 0.
pub struct Lines {
    text: String,
    /// The byte offset and the cost so far at the start of each line, and at the end of the last.
    marks: Vec<(usize, usize)>,
    tokenizer: Tokenizer,
}

impl Lines {
    pub fn new(mut text: String, tokenizer: Tokenizer) -> Self {
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let mut marks = vec![(0, 0)];
        let (mut offset, mut cost) = (0, 0);
        for line in text.split_inclusive('\n') {
            offset += line.len();
            cost += cost_of(line, tokenizer);
            marks.push((offset, cost));
        }
        Self { text, marks, tokenizer }
    }

    pub fn count(&self) -> usize {
        self.marks.len() - 1
    }

    /// Lines `first` to `last` as an outline counts them. The file may have shrunk since it was outlined.
    pub fn range(&self, first: usize, last: usize) -> Range<usize> {
        let end = last.min(self.count());
        first.saturating_sub(1).min(end)..end
    }

    pub fn cost(&self, lines: Range<usize>) -> usize {
        self.marks[lines.end].1 - self.marks[lines.start].1
    }

    pub fn whole_cost(&self) -> usize {
        self.cost(0..self.count())
    }

    pub fn text(&self, lines: Range<usize>) -> &str {
        &self.text[self.marks[lines.start].0..self.marks[lines.end].0]
    }

    /// How many of the first lines fit in `room`.
    pub fn head_within(&self, room: usize) -> usize {
        self.marks.partition_point(|(_, cost)| *cost <= room) - 1
    }

    pub fn marker(&self, omitted: Range<usize>) -> String {
        let tokens = match self.tokenizer {
            Tokenizer::Estimate => self.cost(omitted).div_ceil(QUARTERS),
            exact => exact.count(self.text(omitted)),
        };
        format!("... [truncated: {tokens} tokens omitted] ...\n")
    }

    pub fn signature_cost(&self, line: usize) -> usize {
        cost_of(&self.signature(line), self.tokenizer)
    }

    fn signature(&self, line: usize) -> String {
        format!(
            "... [line {}] {}\n",
            line + 1,
            text::clip(self.text(line..line + 1).trim(), SIGNATURE_LENGTH)
        )
    }
}

pub fn cost_of(text: &str, tokenizer: Tokenizer) -> usize {
    match tokenizer {
        Tokenizer::Estimate => text.chars().count(),
        exact => QUARTERS * exact.count(text),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Showing {
    Omitted,
    Signature,
    Full,
}

pub struct Excerpt<'a> {
    lines: &'a Lines,
    showing: Vec<Showing>,
    is_head_and_tail: bool,
}

impl<'a> Excerpt<'a> {
    pub fn nothing(lines: &'a Lines) -> Self {
        Self { lines, showing: vec![Showing::Omitted; lines.count()], is_head_and_tail: false }
    }

    pub fn whole(lines: &'a Lines) -> Self {
        Self { lines, showing: vec![Showing::Full; lines.count()], is_head_and_tail: false }
    }

    /// `None` if not one line fits.
    pub fn head_and_tail(lines: &'a Lines, room: usize) -> Option<Self> {
        let room = room.checked_sub(2 * GAP_COST)?;
        let head = lines.head_within(room * HEAD_PERCENT / 100);
        let omitted_up_to = lines.whole_cost().saturating_sub(room - lines.cost(0..head));
        let tail = lines.marks.partition_point(|(_, cost)| *cost < omitted_up_to).max(head);
        let head = lines.head_within(room - lines.cost(tail..lines.count())).min(tail);
        let mut excerpt = Self { is_head_and_tail: true, ..Self::whole(lines) };
        excerpt.showing[head..tail].fill(Showing::Omitted);
        (head > 0 || tail < lines.count()).then_some(excerpt)
    }

    pub fn shows(&self, line: usize) -> bool {
        self.showing.get(line) == Some(&Showing::Full)
    }

    pub fn cost(&self) -> usize {
        let run_cost = |(shown, lines)| if shown { self.lines.cost(lines) } else { GAP_COST };
        let signed = (0..self.showing.len()).filter(|line| self.showing[*line] == Showing::Signature);
        self.runs().map(run_cost).chain(signed.map(|line| self.lines.signature_cost(line))).sum()
    }

    /// What showing these lines would add, given the gaps that it opens or closes.
    pub fn price(&self, lines: Range<usize>) -> usize {
        let around = &self.showing[lines.start.saturating_sub(1)..(lines.end + 1).min(self.showing.len())];
        let runs = around.chunk_by(|a, b| (*a == Showing::Full) == (*b == Showing::Full));
        let gaps_before = runs.filter(|run| run[0] != Showing::Full).count();
        let gaps_after = usize::from(lines.start > 0 && !self.shows(lines.start - 1))
            + usize::from(lines.end < self.showing.len() && !self.shows(lines.end));
        let added = self.lines.cost(lines.clone()) - self.shown_cost(lines);
        (added + gaps_after * GAP_COST).saturating_sub(gaps_before * GAP_COST)
    }

    /// Of those of these lines that are shown.
    pub fn shown_cost(&self, lines: Range<usize>) -> usize {
        lines.filter(|line| self.shows(*line)).map(|line| self.lines.cost(line..line + 1)).sum()
    }

    pub fn show(&mut self, lines: Range<usize>) {
        self.showing[lines].fill(Showing::Full);
    }

    /// These lines, and a gap on either side that is shorter than the marker that would stand for it.
    pub fn with_small_gaps(&self, lines: Range<usize>) -> Range<usize> {
        let is_small = |gap: Range<usize>| self.lines.cost(gap) <= GAP_COST;
        let mut above = (0..=lines.start).rev().take_while(|start| is_small(*start..lines.start));
        let mut below = (lines.end..=self.showing.len()).take_while(|end| is_small(lines.end..*end));
        let start = above.find(|start| *start == 0 || self.shows(start - 1));
        let end = below.find(|end| *end == self.showing.len() || self.shows(*end));
        start.unwrap_or(lines.start)..end.unwrap_or(lines.end)
    }

    pub fn omits(&self, line: usize) -> bool {
        self.showing.get(line) == Some(&Showing::Omitted)
    }

    /// Adds an omitted line as a signature if that costs at most `room`, and returns the cost.
    pub fn sign(&mut self, line: usize, room: usize) -> usize {
        if !self.omits(line) {
            return 0;
        }
        let cost = self.lines.signature_cost(line);
        if cost > room {
            return 0;
        }
        self.showing[line] = Showing::Signature;
        cost
    }

    /// Each stretch of lines, and whether it is shown.
    pub fn runs(&self) -> impl Iterator<Item = (bool, Range<usize>)> {
        let mut end = 0;
        self.showing.chunk_by(|a, b| (*a == Showing::Full) == (*b == Showing::Full)).map(move |run| {
            end += run.len();
            (run[0] == Showing::Full, end - run.len()..end)
        })
    }

    pub fn form(&self) -> Form {
        match self.is_head_and_tail {
            _ if self.showing.iter().all(|line| *line == Showing::Full) => Form::Whole,
            true => Form::HeadAndTail,
            false => Form::Excerpts,
        }
    }

    pub fn render(&self) -> String {
        let is_numbered = self.form() == Form::Excerpts;
        let mut body = String::new();
        for (shown, lines) in self.runs() {
            if shown {
                if is_numbered {
                    _ = writeln!(body, "[lines {}-{}]", lines.start + 1, lines.end);
                }
                body.push_str(self.lines.text(lines));
            } else {
                body.push_str(&self.lines.marker(lines.clone()));
                let signed = lines.filter(|line| self.showing[*line] == Showing::Signature);
                body.extend(signed.map(|line| self.lines.signature(line)));
            }
        }
        body
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(count: usize) -> Lines {
        Lines::new((1..=count).map(|number| format!("line {number:04}\n")).collect(), Tokenizer::Estimate)
    }

    #[test]
    fn a_cut_keeps_seven_parts_of_the_head_and_three_of_the_tail() {
        let lines = numbered(1000);
        let excerpt = Excerpt::head_and_tail(&lines, 1000 + 2 * GAP_COST).unwrap();
        assert_eq!(excerpt.runs().collect::<Vec<_>>(), [(true, 0..70), (false, 70..970), (true, 970..1000)]);
    }

    #[test]
    fn an_excerpt_says_which_lines_it_holds_and_how_much_it_omits() {
        let lines = numbered(100);
        let mut excerpt = Excerpt::nothing(&lines);
        excerpt.show(lines.range(41, 42));
        excerpt.sign(49, 100);
        assert_eq!(
            excerpt.render(),
            "... [truncated: 100 tokens omitted] ...\n[lines 41-42]\nline 0041\nline 0042\n\
             ... [truncated: 145 tokens omitted] ...\n... [line 50] line 0050\n"
        );
    }
}
