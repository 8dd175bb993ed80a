//! Cuts a file into passages: whole symbols where they are short, and paragraphs where they are long.

use std::ops::Range;

use super::document::{Document, LineKind, LineStats};
use crate::source::outline::Symbol;

const LONGEST_WHOLE: usize = 36;
const PARAGRAPH: usize = 18;

/// Lines are counted from 0.
pub struct Piece {
    pub lines: Range<usize>,
    /// The innermost symbol that holds it.
    pub symbol: Option<usize>,
}

fn is_block(symbol: &Symbol) -> bool {
    symbol.end >= symbol.start + 2 || symbol.kind.is_callable()
}

/// The pieces cover every line once, in order.
pub fn pieces(document: &Document) -> Vec<Piece> {
    let lines = &document.lines;
    let mut owners: Vec<Option<usize>> = vec![None; lines.len()];
    for (at, symbol) in document.symbols.iter().enumerate().filter(|(_, symbol)| is_block(symbol)) {
        let end = symbol.end.min(lines.len());
        let start = symbol.start.saturating_sub(1).min(end);
        let is_in_a_short_function = owners.get(start).copied().flatten().is_some_and(|outer| {
            let outer = &document.symbols[outer];
            outer.kind.is_callable() && outer.end < outer.start + LONGEST_WHOLE
        });
        if !is_in_a_short_function {
            let is_its_comment =
                |line: &usize| lines[*line].kind == LineKind::Comment && owners[*line] == owners[start];
            let start = (0..start)
                .rev()
                .take_while(|line| start < end && is_its_comment(line))
                .last()
                .unwrap_or(start);
            owners[start..end].fill(Some(at));
        }
    }
    for line in (1..lines.len()).filter(|line| lines[*line].kind == LineKind::Blank) {
        owners[line] = owners[line - 1];
    }

    let (mut pieces, mut start) = (Vec::new(), 0);
    for run in owners.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        while start < end {
            let length = if run.len() <= LONGEST_WHOLE { run.len() } else { paragraph(&lines[start..end]) };
            pieces.push(Piece { lines: start..start + length, symbol: run[0] });
            start += length;
        }
    }
    pieces
}

/// How many of `lines` make the next paragraph. It ends where a comment or a blank line does, if it can.
fn paragraph(lines: &[LineStats]) -> usize {
    if lines.len() <= PARAGRAPH * 3 / 2 {
        return lines.len();
    }
    let is_a_break = |end: &usize| match (lines[end - 1].kind, lines[*end].kind) {
        (LineKind::Blank, next) => next != LineKind::Blank,
        (LineKind::Comment, LineKind::Code) => lines[..*end].iter().all(|line| line.kind != LineKind::Code),
        _ => false,
    };
    let breaks = (PARAGRAPH / 2..PARAGRAPH * 3 / 2).filter(is_a_break);
    breaks.min_by_key(|end| end.abs_diff(PARAGRAPH)).unwrap_or(PARAGRAPH)
}
