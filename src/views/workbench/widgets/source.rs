//! Code and diffs as toned lines. The colouring goes by the look of one line, for any language.

use std::ops::RangeInclusive;

use super::Line;
use crate::base::{RepoPath, text, words};
use crate::source::outline;
use crate::source::repo::{Body, Content};
use crate::views::workbench::theme::Tone;

/// Of a longer line, such as one of minified code, only the start is shown.
const LONGEST_LINE: usize = 500;
const KEYWORDS: [&str; 52] = [
    "as",
    "async",
    "await",
    "break",
    "case",
    "catch",
    "class",
    "const",
    "continue",
    "def",
    "do",
    "elif",
    "else",
    "end",
    "enum",
    "except",
    "export",
    "extends",
    "finally",
    "fn",
    "for",
    "from",
    "func",
    "function",
    "if",
    "impl",
    "import",
    "in",
    "interface",
    "let",
    "loop",
    "match",
    "mod",
    "mut",
    "new",
    "package",
    "private",
    "pub",
    "public",
    "raise",
    "return",
    "static",
    "struct",
    "switch",
    "throw",
    "trait",
    "try",
    "type",
    "use",
    "var",
    "while",
    "with",
];

/// A file with its line numbers, or why it is not shown. The numbers within `lit` stand out.
pub fn of_content(path: &RepoPath, content: &Content, lit: &[RangeInclusive<usize>]) -> Vec<Line> {
    let text = match &content.body {
        Body::Text(text) => text,
        Body::Unread(why) => return vec![Line::prose(Tone::Muted, format!("Not read: {}.", why.label()))],
    };
    numbered(path, text, 1, |number| lit.iter().any(|range| range.contains(&number)))
}

/// Lines of a file, of which the first has the number `first`.
pub fn numbered(path: &RepoPath, text: &str, first: usize, is_lit: impl Fn(usize) -> bool) -> Vec<Line> {
    let digits = (first + text.lines().count()).saturating_sub(1).to_string().len();
    let is_code = outline::is_source(path);
    let row = |(number, line): (usize, &str)| {
        let gutter = match is_lit(number) {
            true => Line::of(Tone::Hit, format!("{number:digits$}▎")),
            false => Line::of(Tone::Border, format!("{number:digits$} ")),
        };
        gutter.join(coloured(line, is_code)).wrapped(digits + 3)
    };
    (first..).zip(text.lines()).map(row).collect()
}

pub fn plain(text: &str, is_code: bool) -> Vec<Line> {
    text.lines().map(|line| coloured(line, is_code).wrapped(if is_code { 2 } else { 0 })).collect()
}

/// One toned line for each line of `text`.
pub fn markdown(text: &str) -> Vec<Line> {
    let mut fence: Option<&str> = None;
    let row = |line| match (fence, line) {
        (Some(open), _) if line != open => coloured(line, true).wrapped(2),
        (_, line) if str::starts_with(line, "```") => {
            fence = fence.is_none().then(|| line.trim_end_matches(|c| c != '`'));
            Line::of(Tone::Border, line)
        }
        _ if line.starts_with('#') => Line::prose(Tone::Title, line),
        _ => Line::blank().and_markup(Tone::Text, line).wrapped(2),
    };
    text.lines().map(row).collect()
}

/// Unified or combined hunks. A header has one more `@` than its lines have signs.
pub fn diff(hunks: &str) -> Vec<Line> {
    let mut columns = 1;
    let row = |line: &str| {
        let signs = line.get(..columns).unwrap_or(line);
        let tone = if line.starts_with("@@") {
            columns = line.bytes().take_while(|byte| *byte == b'@').count() - 1;
            Tone::Code
        } else if signs.contains('-') {
            Tone::Error
        } else if signs.contains('+') {
            Tone::Fresh
        } else {
            Tone::Muted
        };
        Line::of(tone, text::clip(line, LONGEST_LINE)).wrapped(2)
    };
    hunks.lines().map(row).collect()
}

fn coloured(line: &str, is_code: bool) -> Line {
    let line = text::clip(line, LONGEST_LINE);
    if !is_code {
        return Line::of(Tone::Text, line);
    }
    let (mut coloured, mut rest) = (Line::blank(), &*line);
    let start = rest.trim_start();
    if ["* ", "*/"].iter().any(|mark| start.starts_with(mark)) || start == "*" || start == "#" {
        return Line::of(Tone::Muted, rest);
    }
    while let Some((tone, length)) = first_token(rest) {
        let (token, after) = rest.split_at(length);
        (coloured, rest) = (coloured.and(tone, token), after);
    }
    coloured
}

fn first_token(code: &str) -> Option<(Tone, usize)> {
    let first = code.chars().next()?;
    let run = |belongs: fn(char) -> bool| code.find(|c| !belongs(c)).unwrap_or(code.len());
    Some(match first {
        _ if ["//", "/*", "# "].iter().any(|mark| code.starts_with(mark)) => (Tone::Muted, code.len()),
        '"' | '\'' | '`' => {
            string_length(code, first).map_or((Tone::Text, 1), |length| (Tone::Literal, length))
        }
        ' ' => (Tone::Text, run(|c| c == ' ')),
        _ if words::is_identifier_char(first) => {
            let (word, after) = code.split_at(run(words::is_identifier_char));
            let tone = match first {
                '0'..='9' => Tone::Literal,
                _ if KEYWORDS.contains(&word) => Tone::Accent,
                _ if first.is_uppercase() || after.starts_with('(') => Tone::Code,
                _ => Tone::Text,
            };
            (tone, word.len())
        }
        // Rust's lifetimes open a quote that they never close.
        '&' | '<' if code[1..].starts_with('\'') => (Tone::Text, 2),
        _ => (Tone::Text, first.len_utf8()),
    })
}

fn string_length(code: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let closes = |&(_, c): &(usize, char)| {
        let was_escaped = std::mem::replace(&mut escaped, false);
        escaped = c == '\\' && !was_escaped;
        c == quote && !was_escaped
    };
    code.char_indices().skip(1).find(closes).map(|(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_mark_inside_a_string_is_part_of_the_string() {
        let line = coloured(r#"let é: &'a str = "a\"//b"; // 'c'"#, true);
        let with = |tone| line.spans().iter().filter(move |span| span.0 == tone).map(|span| span.1.as_str());
        assert!(with(Tone::Literal).eq([r#""a\"//b""#]) && with(Tone::Muted).eq(["// 'c'"]));
    }
}
