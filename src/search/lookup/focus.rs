//! The lines of a long text that bear on one word: those that hold it, and the signatures and branches
//! that lead to them. Blocks are told by their indentation, so that this works in every language.

use std::ops::Range;

use crate::base::words;
use crate::source::outline::Symbol;

/// Lines on either side of a match.
const CONTEXT: usize = 2;
/// A signature, a condition or a matching line's own block is kept whole up to this many lines.
const SHORT: usize = 12;
const LATER_BRANCHES: [&str; 9] =
    ["else", "elif", "elsif", "elseif", "catch", "except", "finally", "rescue", "ensure"];

pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// With comments and strings turned to spaces.
    pub code: &'a str,
}

impl Line<'_> {
    /// `None` for a line that says nothing about nesting, such as a comment or a preprocessor's line.
    fn depth(&self) -> Option<usize> {
        let code = self.code.trim_start();
        if code.is_empty() || code.starts_with('#') && !code.ends_with('{') {
            return None;
        }
        // A string of several lines may end at the margin.
        Some(if indent(self.text) == 0 { indent(self.code) } else { indent(self.text) })
    }

    fn first_word(&self) -> &str {
        let code = self.code.trim_start().trim_start_matches(['}', ' ']);
        code.split(|c| !words::is_identifier_char(c)).next().unwrap_or_default()
    }

    /// The last line of a signature or a condition that begins above it.
    fn ends_a_head(&self) -> bool {
        let code = self.code.trim();
        code.starts_with([')', ']', '>']) || code == "{" || code == "where"
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// For each of `lines`, whether to show it, and how many hold `word`. Case counts only if `word` has a capital.
pub fn choose(lines: &[Line], word: &str, symbols: &[Symbol], named: &[usize]) -> (Vec<bool>, usize) {
    let minds_case = word.contains(char::is_uppercase);
    let holds =
        |text: &str| if minds_case { text.contains(word) } else { text.to_lowercase().contains(word) };
    let matches: Vec<usize> = (0..lines.len()).filter(|at| holds(lines[*at].text)).collect();
    let mut choice = Choice::new(lines);
    for &at in &matches {
        choice.keep_match(at);
    }
    let encloses_a_match = |symbol: &&Symbol| {
        let next = matches.partition_point(|at| lines[*at].number < symbol.line);
        matches.get(next).is_some_and(|at| lines[*at].number <= symbol.end)
    };
    let signatures = symbols.iter().filter(encloses_a_match).map(|symbol| &symbol.line).chain(named);
    for at in signatures.filter_map(|number| lines.binary_search_by_key(number, |line| line.number).ok()) {
        choice.keep_head(at);
    }
    (choice.finish(), matches.len())
}

struct Choice<'a> {
    lines: &'a [Line<'a>],
    /// For each line of code, the nearest one above it that is less deep, and the nearest that is no deeper.
    parents: Vec<Option<usize>>,
    elders: Vec<Option<usize>>,
    kept: Vec<bool>,
    /// All that leads to such a line is kept already.
    traced: Vec<bool>,
}

impl<'a> Choice<'a> {
    fn new(lines: &'a [Line<'a>]) -> Self {
        let (mut parents, mut elders) = (vec![None; lines.len()], vec![None; lines.len()]);
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            let Some(depth) = line.depth() else {
                let is_outside = |(_, depth): &&(usize, usize)| *depth < indent(line.text);
                parents[at] = open.iter().rfind(is_outside).map(|(at, _)| *at);
                continue;
            };
            while open.pop_if(|(_, outer)| *outer > depth).is_some() {}
            elders[at] = open.last().map(|(at, _)| *at);
            open.pop_if(|(_, outer)| *outer == depth);
            parents[at] = open.last().map(|(at, _)| *at);
            open.push((at, depth));
        }
        Self { lines, parents, elders, kept: vec![false; lines.len()], traced: vec![false; lines.len()] }
    }

    fn keep(&mut self, lines: Range<usize>) {
        self.kept[lines.start..lines.end.min(self.lines.len())].fill(true);
    }

    fn keep_match(&mut self, at: usize) {
        let is_next_to = |other: &usize| {
            self.lines[*other].number.abs_diff(self.lines[at].number) <= CONTEXT
                && !self.lines[*other].text.trim().is_empty()
        };
        let first = (at.saturating_sub(CONTEXT)..at).rev().take_while(is_next_to).last().unwrap_or(at);
        let last = (at..self.lines.len()).take(CONTEXT + 1).take_while(is_next_to).last().unwrap_or(at);
        self.keep(first..last + 1);
        if let Some(depth) = self.lines[at].depth() {
            let is_outside = |below: &usize| self.lines[*below].depth().is_some_and(|it| it <= depth);
            let end = (at + 1..self.lines.len()).take(SHORT).find(is_outside);
            self.keep(at..end.unwrap_or(at));
        }
        // A line of context from another branch must not read as part of this one.
        (first..=last).for_each(|line| self.trace(line));
    }

    /// Keeps the head of each block that holds the line, and the branches that were not taken before it.
    fn trace(&mut self, line: usize) {
        let mut next = self.lead(line);
        while let Some(at) = next.filter(|at| !self.traced[*at]) {
            self.traced[at] = true;
            if self.lines[at].ends_a_head() {
                let start = self.elders[at].filter(|start| at - start <= SHORT).unwrap_or(at);
                self.keep(start..at + 1);
            } else {
                self.keep_head(at);
            }
            next = self.lead(at);
        }
    }

    /// The line above that this one cannot be understood without.
    fn lead(&self, at: usize) -> Option<usize> {
        let line = &self.lines[at];
        let elders = std::iter::successors(self.elders[at], |elder| self.elders[*elder]);
        let mut siblings = elders.take_while(|elder| Some(*elder) != self.parents[at]);
        // Go and Ruby do not indent the cases of a switch.
        let mut switch =
            |openers: &[&str]| siblings.find(|it| openers.contains(&self.lines[*it].first_word()));
        let sibling = match line.first_word() {
            "case" | "default" => switch(&["switch", "select"]),
            "when" => switch(&["case"]),
            word if LATER_BRANCHES.contains(&word) || line.ends_a_head() => {
                siblings.find(|it| self.lines[*it].code.trim() != "}")
            }
            _ => None,
        };
        sibling.or(self.parents[at])
    }

    /// Keeps the line, and those that follow until its brackets close or its block opens.
    fn keep_head(&mut self, at: usize) {
        let mut open = 0;
        let is_last = |line: &Line| {
            open += line.code.matches(['(', '[']).count().cast_signed();
            open -= line.code.matches([')', ']']).count().cast_signed();
            open <= 0 || line.code.trim_end().ends_with('{')
        };
        let more = self.lines[at..].iter().take(SHORT).position(is_last);
        self.keep(at..at + 1 + more.unwrap_or(0));
    }

    /// One line is no longer than the mark of its gap.
    fn finish(mut self) -> Vec<bool> {
        for at in 1..self.lines.len() {
            self.kept[at] |= self.kept[at - 1] && self.kept.get(at + 1).is_none_or(|next| *next);
        }
        self.kept
    }
}
