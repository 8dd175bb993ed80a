//! Code as toned lines. Colouring parses the text, so none of this belongs on the drawing thread.

use std::ops::{Range, RangeInclusive};

use super::Line;
use crate::base::RepoPath;
use crate::source::outline::{self, Language, TokenClass};
use crate::source::repo::{Body, Content};
use crate::views::workbench::theme::Tone;

/// Of a longer line, such as one of minified code, only the start is shown.
const LONGEST_LINE: usize = 500;

/// What stands between a line's number and its text.
pub type GutterSign = (Tone, &'static str);

/// A text with the class of each of its bytes.
pub struct Coloured<'a> {
    /// Each with the offset of its start.
    lines: Vec<(usize, &'a str)>,
    classes: Vec<TokenClass>,
}

impl<'a> Coloured<'a> {
    pub fn new(language: Option<&'static Language>, text: &'a str) -> Self {
        let mut end = 0;
        let placed = |line: &'a str| {
            end += line.len();
            (end - line.len(), line.trim_end_matches(['\n', '\r']))
        };
        let classes = language.map(|language| outline::highlight(language, text)).unwrap_or_default();
        Self { lines: text.split_inclusive('\n').map(placed).collect(), classes }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Counted from 0. The bytes within `stressed` stand out.
    pub fn line(&self, index: usize, stressed: &[Range<usize>]) -> Line {
        let Some(&(start, text)) = self.lines.get(index) else { return Line::blank() };
        let tone_at = |at: usize| {
            if stressed.iter().any(|range| range.contains(&at)) {
                Tone::Hit
            } else {
                self.classes.get(start + at).copied().map_or(Tone::Text, tone_of)
            }
        };
        let end = text.char_indices().nth(LONGEST_LINE).map_or(text.len(), |(at, _)| at);
        let (mut line, mut from) = (Line::blank(), 0);
        for at in text[..end].char_indices().map(|(at, _)| at).skip(1).chain([end]) {
            if at == end || tone_at(at) != tone_at(from) {
                line = line.and(tone_at(from), &text[from..at]);
                from = at;
            }
        }
        if end < text.len() { line.and(Tone::Muted, "…") } else { line }
    }
}

fn tone_of(class: TokenClass) -> Tone {
    match class {
        TokenClass::Plain => Tone::Text,
        TokenClass::Comment => Tone::Muted,
        TokenClass::Keyword => Tone::Accent,
        TokenClass::Literal => Tone::Literal,
        TokenClass::Type => Tone::Type,
        TokenClass::Function => Tone::Code,
    }
}

/// A file with its line numbers, or why it is not shown. The numbers within `lit` stand out.
pub fn of_content(path: &RepoPath, content: &Content, lit: &[RangeInclusive<usize>]) -> Vec<Line> {
    let sign = |number: usize| lit.iter().any(|range| range.contains(&number)).then_some(LIT);
    match &content.body {
        Body::Text(text) => numbered(path, text, 1, sign),
        Body::Unread(why) => vec![Line::prose(Tone::Muted, format!("Not read: {}.", why.label()))],
    }
}

pub const LIT: GutterSign = (Tone::Hit, "▎");

/// Lines of a file, of which the first has the number `first`.
pub fn numbered(
    path: &RepoPath,
    text: &str,
    first: usize,
    sign: impl Fn(usize) -> Option<GutterSign>,
) -> Vec<Line> {
    let coloured = Coloured::new(Language::of(path, text), text);
    let digits = (first + coloured.line_count()).saturating_sub(1).to_string().len();
    let row = |index: usize| {
        let number = first + index;
        let (tone, sign) = sign(number).unwrap_or((Tone::Border, " "));
        Line::of(tone, format!("{number:digits$}{sign}")).join(coloured.line(index, &[])).wrapped(digits + 3)
    };
    (0..coloured.line_count()).map(row).collect()
}

pub fn plain(language: Option<&'static Language>, text: &str) -> Vec<Line> {
    let (coloured, indent) = (Coloured::new(language, text), if language.is_some() { 2 } else { 0 });
    (0..coloured.line_count()).map(|index| coloured.line(index, &[]).wrapped(indent)).collect()
}

/// One toned line for each line of `text`. Fenced code is coloured as its fence names it.
pub fn markdown(text: &str) -> Vec<Line> {
    let (mut rows, mut lines) = (Vec::new(), text.lines());
    while let Some(line) = lines.next() {
        if line.starts_with("```") {
            let word = line.trim_start_matches('`');
            let fence = &line[..line.len() - word.len()];
            let code: String =
                lines.by_ref().take_while(|line| *line != fence).flat_map(|it| [it, "\n"]).collect();
            rows.push(Line::of(Tone::Border, line));
            rows.extend(plain(Language::of_fence(word), &code));
            rows.push(Line::of(Tone::Border, fence));
        } else if line.starts_with('#') {
            rows.push(Line::prose(Tone::Title, line));
        } else {
            rows.push(Line::blank().and_markup(Tone::Text, line).wrapped(2));
        }
    }
    rows
}
