//! The lines of a program that hold code, each with the line on which its brackets close.

use crate::source::outline::raw::RawOutline;
use crate::source::outline::span::{Span, blank_out, covers, offset_in, slice};

pub struct Statement<'a> {
    /// Without comments, and without any part of a string that spans lines.
    pub code: &'a str,
    /// With its strings.
    pub span: Span,
    /// A line that begins inside a string lies deeper than any other.
    pub indent: usize,
    /// The index of the statement that closes the last bracket of all that this one opens or leads
    /// to, or its own. `None` if the file's brackets do not pair up.
    pub block_end: Option<usize>,
}

/// `code` is [`RawOutline::statements`] of `source`, whose comments and strings `lexed` holds.
pub fn split<'a>(source: &str, code: &'a str, lexed: &RawOutline) -> Vec<Statement<'a>> {
    let with_strings = blank_out(source, &lexed.comments);
    let mut statements = Vec::new();
    for line in with_strings.lines().filter(|line| !line.trim().is_empty()) {
        let (line_start, start) = (offset_in(&with_strings, line), offset_in(&with_strings, line.trim()));
        let span = start..start + line.trim().len();
        let is_in_string = line_start > 0 && covers(&lexed.strings, line_start - 1);
        statements.push(Statement {
            code: if is_in_string { &code[..0] } else { slice(code, &span).trim() },
            indent: if is_in_string { usize::MAX } else { start - line_start },
            span,
            block_end: None,
        });
    }
    let block_ends = block_ends(&statements, &blank_out(&with_strings, &lexed.strings));
    for (statement, end) in statements.iter_mut().zip(block_ends.unwrap_or_default()) {
        statement.block_end = Some(end);
    }
    statements
}

fn block_ends(statements: &[Statement], without_strings: &str) -> Option<Vec<usize>> {
    let mut ends: Vec<usize> = (0..statements.len()).collect();
    let mut open: Vec<(u8, usize)> = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        for byte in slice(without_strings, &statement.span).bytes() {
            match byte {
                b'(' => open.push((b')', index)),
                b'[' => open.push((b']', index)),
                b'{' => open.push((b'}', index)),
                b')' | b']' | b'}' => {
                    let (_, opened) = open.pop().filter(|(closer, _)| *closer == byte)?;
                    ends[opened] = index;
                }
                _ => {}
            }
        }
    }
    // `) {` leads on to another closing line, and so does a brace at the start of the next line.
    for index in (0..statements.len()).rev() {
        let has_brace_below = statements.get(index + 1).is_some_and(|next| next.code.starts_with('{'));
        let goes_on =
            ends[index] == index && has_brace_below && !statements[index].code.ends_with(['}', ';']);
        ends[index] = ends[if goes_on { index + 1 } else { ends[index] }];
    }
    open.is_empty().then_some(ends)
}
