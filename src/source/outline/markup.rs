//! HTML, XML and single-file components, whose scripts and styles are languages of their own.

use super::language::{Language, Role};
use super::lexical::lexer;
use super::lexical::syntax::{self, Syntax};
use super::parse::Parse;
use super::program;
use super::raw::RawOutline;
use super::span::{Span, covers};

pub fn read(text: &str, language: &Language, found: &mut RawOutline) -> Parse {
    let lower = text.to_ascii_lowercase();
    lexer::scan(text, 0..text.len(), language.syntax, found);
    let markup_comments = found.comments.clone();
    let is_live = |(_, span): &(&str, Span)| !covers(&markup_comments, span.start);
    for (_, span) in elements(&lower, "style").filter(is_live) {
        add_comments(text, span, syntax::CSS, found);
    }
    // Astro keeps its script between two rules at the top.
    let front = text
        .strip_prefix("---\n")
        .and_then(|rest| rest.find("\n---"))
        .map(|length| ("lang=\"ts", 4..4 + length));
    let mut parse = Parse::Lexical;
    for (position, (attributes, span)) in
        front.into_iter().chain(elements(&lower, "script")).filter(is_live).enumerate()
    {
        const MOST_PARSED: usize = 4;
        let is_typed = attributes.contains("lang=\"ts") || attributes.contains("lang='ts");
        match Language::with_pattern(if is_typed { ".ts" } else { ".js" }) {
            Some(script) if language.role == Role::Program && position < MOST_PARSED => {
                parse = parse.max(program::read(text, span, script, found));
            }
            _ => add_comments(text, span, syntax::JAVASCRIPT, found),
        }
    }
    parse
}

fn add_comments(text: &str, span: Span, syntax: Syntax, found: &mut RawOutline) {
    found.comments.extend(lexer::comments_behind_open_quotes(text, span, syntax));
}

/// The attributes and the content of each element with this name.
fn elements<'a>(lower: &'a str, name: &str) -> impl Iterator<Item = (&'a str, Span)> {
    let (open, close) = (format!("<{name}"), format!("</{name}"));
    let mut at = 0;
    std::iter::from_fn(move || {
        let attributes = at + lower.get(at..)?.find(&open)? + open.len();
        let start = attributes + lower[attributes..].find('>')? + 1;
        let is_empty = lower[..start].ends_with("/>");
        at = if is_empty {
            start
        } else {
            lower[start..].find(&close).map_or(lower.len(), |length| start + length)
        };
        Some((&lower[attributes..start], start..at))
    })
}
