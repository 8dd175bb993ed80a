//! Text without its comments, and with its bodies left out until it fits.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::span::{Span, slice};
use crate::base::words::is_identifier_char;

const ELIDED: &str = "…";
const CUT: &str = "… the rest is cut\n";
/// Leaving out less than this saves too little to be worth the loss.
const SMALLEST_BODY: usize = 40;

/// Blank lines, and the space around a comment, go too: adding or removing one changes nothing.
pub fn strip(text: &str, comments: &[Span]) -> String {
    rewrite(text, comments.iter().map(|comment| (comment.clone(), "")))
}

/// Drops all white space, but for one space between two words.
pub fn squeeze(code: &str) -> String {
    code.split_whitespace().fold(String::new(), |mut squeezed, piece| {
        if squeezed.ends_with(is_identifier_char) && piece.starts_with(is_identifier_char) {
            squeezed.push(' ');
        }
        squeezed + piece
    })
}

/// `edits` are sorted by their starts. One that starts inside another is dropped.
fn rewrite<'a>(text: &str, edits: impl Iterator<Item = (Span, &'a str)>) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut at = 0;
    for (span, replacement) in edits {
        if span.start < at {
            at = at.max(span.end);
            continue;
        }
        joined += slice(text, &(at..span.start));
        joined += replacement;
        at = span.end;
        if !replacement.is_empty() {
            continue;
        }
        let rest = slice(text, &(at..text.len()));
        let next = rest.trim_start_matches([' ', '\t']);
        let is_spaced = joined.is_empty() || joined.ends_with([' ', '\t', '\n', '(', '[']);
        let closes = next.starts_with([')', ']', ',', ';']);
        if is_spaced || closes {
            at += rest.len() - next.len();
        } else if joined.ends_with(is_identifier_char) && rest.starts_with(is_identifier_char) {
            joined.push(' ');
        }
        let before_spaces = joined.trim_end_matches([' ', '\t']);
        if closes && !before_spaces.ends_with('\n') {
            joined.truncate(before_spaces.len());
        }
    }
    joined += slice(text, &(at..text.len()));
    let mut code = String::with_capacity(joined.len() + 1);
    joined
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .for_each(|line| code.extend([line, "\n"]));
    code
}

/// The code in at most `max_chars` characters.
pub fn shorten(text: &str, comments: &[Span], bodies: &[Span], max_chars: usize) -> String {
    let code = strip(text, comments);
    let mut excess = code.chars().count().saturating_sub(max_chars);
    if excess == 0 {
        return code;
    }
    let mut sized: Vec<(usize, Span)> = outermost(text, comments, bodies).collect();
    sized.sort_by_key(|(size, _)| Reverse(*size));
    let mut edits: BTreeMap<usize, (Span, &str)> =
        comments.iter().map(|span| (span.start, (span.clone(), ""))).collect();
    for (size, body) in sized.into_iter().filter(|(size, _)| *size >= SMALLEST_BODY) {
        if excess == 0 {
            break;
        }
        let stand_in = if slice(text, &body).starts_with('{') { "{ … }" } else { ELIDED };
        excess = excess.saturating_sub(size - stand_in.chars().count() - 1);
        edits.insert(body.start, (body, stand_in));
    }
    cut(rewrite(text, edits.into_values()), max_chars)
}

/// The bodies that lie in no other, less the comments at their ends, each with the size of its code.
fn outermost(text: &str, comments: &[Span], bodies: &[Span]) -> impl Iterator<Item = (usize, Span)> {
    let mut bodies = bodies.to_vec();
    bodies.sort_by_key(|body| (body.start, Reverse(body.end)));
    bodies.dedup_by(|inner, outer| inner.start < outer.end);
    bodies.into_iter().filter_map(move |mut body| {
        let mut inside = &comments[comments.partition_point(|comment| comment.end <= body.start)..];
        inside = &inside[..inside.partition_point(|comment| comment.start < body.end)];
        while let [first, rest @ ..] = inside
            && slice(text, &(body.start..first.start)).trim_start().is_empty()
        {
            (body.start, inside) = (first.end, rest);
        }
        let written = text.get(body.clone())?;
        body.start += written.len() - written.trim_start().len();
        let inside: Vec<Span> =
            inside.iter().map(|span| span.start - body.start..span.end - body.start).collect();
        Some((strip(slice(text, &body), &inside).chars().count(), body))
    })
}

fn cut(mut code: String, max_chars: usize) -> String {
    if code.chars().nth(max_chars).is_none() {
        return code;
    }
    let notice = if max_chars > 2 * CUT.len() { CUT } else { "" };
    let end = code.char_indices().nth(max_chars - notice.chars().count()).map_or(code.len(), |(at, _)| at);
    code.truncate(
        code[..end].rfind('\n').filter(|line_end| *line_end > end / 2).map_or(end, |line_end| line_end + 1),
    );
    code + notice
}
