//! The stretches of a file that a pack takes or leaves whole, and how likely each is to matter.

use std::ops::Range;

use super::excerpt::Lines;
use crate::search::route::{Explanation, LineKind, WeighedLine};
use crate::source::outline::Symbol;

/// A comment of this many lines can be left out of the function that it describes.
const LONG_COMMENT: usize = 6;
const FARTHEST_MOVE: usize = 6;

/// Lines are counted from 0.
pub struct Stretch {
    pub lines: Range<usize>,
    pub odds: f32,
    /// The outermost function that it is a part of, or the one that it describes.
    pub function: Option<Function>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Function {
    pub lines: Range<usize>,
    /// The line that holds its name.
    pub signature: usize,
}

/// The file's passages, with their long comments set apart. A lone closing brace is no stretch.
pub fn cut(explanation: &Explanation, weighed: &[WeighedLine], text: &Lines) -> Vec<Stretch> {
    let in_long_comment = long_comments(weighed);
    let mut functions = explanation.symbols.iter().filter(|symbol| symbol.kind.is_callable()).peekable();
    let (mut stretches, mut start) = (Vec::new(), 0);
    for (at, passage) in explanation.passages.iter().enumerate() {
        let mut end = passage.end.min(text.count());
        if let Some(next) = explanation.passages.get(at + 1).filter(|next| next.symbol == passage.symbol) {
            end = statement_near(end, start + 1..next.end.min(text.count()), weighed, text);
        }
        for run in in_long_comment[start..end].chunk_by(|a, b| a == b) {
            let lines = start..start + run.len();
            start = lines.end;
            if !text.text(lines.clone()).contains(char::is_alphanumeric) {
                continue;
            }
            while functions.next_if(|function| function.end <= lines.start).is_some() {}
            let reach = lines.end + usize::from(run[0]);
            let function = functions.peek().filter(|function| function.start <= reach);
            stretches.push(Stretch {
                odds: weighed[lines.clone()].iter().map(|line| line.odds).sum(),
                function: function.map(|function| Function::of(function, text)),
                lines,
            });
        }
    }
    stretches
}

/// A passage that found no paragraph's end stops anywhere. This moves the cut to where the least indented
/// statement nearby begins.
fn statement_near(cut: usize, within: Range<usize>, weighed: &[WeighedLine], text: &Lines) -> usize {
    if !within.contains(&cut) || weighed[cut - 1].kind != LineKind::Code {
        return cut;
    }
    let near = cut.saturating_sub(FARTHEST_MOVE).max(within.start)..(cut + FARTHEST_MOVE + 1).min(within.end);
    let opening = |at: usize| {
        let line = text.text(at..at + 1);
        let code = line.trim_start();
        let opens = !code.is_empty() && !code.starts_with([')', ']', '}', '{', '.', '&', '|']);
        (opens && weighed[at - 1].kind != LineKind::Comment)
            .then(|| (line.len() - code.len(), at.abs_diff(cut), at))
    };
    near.filter_map(opening).min().map_or(cut, |(_, _, at)| at)
}

impl Function {
    fn of(symbol: &Symbol, text: &Lines) -> Self {
        Self { lines: text.range(symbol.start, symbol.end), signature: symbol.line.saturating_sub(1) }
    }
}

/// For each line, whether it is in a long comment, or is a blank line after one.
fn long_comments(lines: &[WeighedLine]) -> Vec<bool> {
    let mut is_long = Vec::with_capacity(lines.len());
    for run in lines.chunk_by(|a, b| (a.kind == LineKind::Code) == (b.kind == LineKind::Code)) {
        let blanks = run.iter().take_while(|line| line.kind == LineKind::Blank).count();
        let comments = run.iter().filter(|line| line.kind == LineKind::Comment).count();
        is_long.extend((0..run.len()).map(|at| at >= blanks && comments >= LONG_COMMENT));
    }
    is_long
}
