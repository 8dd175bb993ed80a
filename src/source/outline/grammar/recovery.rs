//! After a failed parse neither the tree nor the lexer can be trusted alone, so whatever either takes
//! for a comment is one, and whatever either takes for a declaration is one.

use foldhash::HashMap;

use crate::source::outline::lexical::keywords::{self, KeywordStyle};
use crate::source::outline::lexical::lexer;
use crate::source::outline::lexical::openers::Openers;
use crate::source::outline::lexical::syntax::Syntax;
use crate::source::outline::parse::Parse;
use crate::source::outline::raw::{RawDeclaration, RawOutline};
use crate::source::outline::span::{Span, covering, merge, slice};

/// Error recovery can take `if (…) {` for a method.
const STATEMENTS: [&str; 7] = ["if", "else", "for", "while", "switch", "return", "const"];

pub fn add_comments_and_strings(
    text: &str,
    span: &Span,
    syntax: Syntax,
    parse: Parse,
    found: &mut RawOutline,
) {
    let mut lexed = RawOutline::default();
    lexer::scan(text, span.clone(), syntax, &mut lexed);
    lexed.comments.extend(lexer::comments_behind_open_quotes(text, span.clone(), syntax));
    let mut strings = found.strings.clone();
    merge(&mut strings);
    // What opens inside one of the parser's strings, as the `/*` of a glob does, ends with it.
    for comment in &mut lexed.comments {
        comment.end =
            covering(&strings, comment.start).map_or(comment.end, |string| string.end.min(comment.end));
    }
    found.comments.append(&mut lexed.comments);
    if parse != Parse::Errors {
        found.strings.append(&mut lexed.strings);
    }
}

/// The parser's declarations for `span` are those from `first` on.
pub fn add_declarations(
    text: &str,
    span: Span,
    syntax: Syntax,
    openers: &'static Openers,
    first: usize,
    found: &mut RawOutline,
) {
    let mut parsed = found.declarations.split_off(first);
    parsed.retain(|declaration| !STATEMENTS.contains(&declaration.symbol.name.as_str()));
    let mut lexed = RawOutline::default();
    keywords::read(text, span.clone(), syntax, KeywordStyle::BesideGrammar(openers), &mut lexed);

    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', &text.as_bytes()[span.clone()]).collect();
    let line = |declaration: &RawDeclaration| {
        line_ends.partition_point(|end| span.start + end < declaration.name_at)
    };
    // Keywords see one declaration on a line, and the parser knows its name better.
    let first_on_line: HashMap<usize, usize> =
        parsed.iter().enumerate().rev().map(|(index, declaration)| (line(declaration), index)).collect();
    for declaration in lexed.declarations {
        match first_on_line.get(&line(&declaration)) {
            Some(&index) if parsed[index].name_at == declaration.name_at => {
                reconcile(text, &mut parsed[index], declaration)
            }
            Some(_) => {}
            None => parsed.push(declaration),
        }
    }
    found.declarations.append(&mut with_strays_placed(text, parsed));
}

/// Where the parser has lost a type or a function, what stands indented inside it seems to have no parent.
fn with_strays_placed(text: &str, mut declarations: Vec<RawDeclaration>) -> Vec<RawDeclaration> {
    declarations.sort_by_key(|declaration| (declaration.span.start, declaration.name_at));
    let mut placed: Vec<RawDeclaration> = Vec::with_capacity(declarations.len());
    let mut open: Vec<usize> = Vec::new();
    for mut declaration in declarations {
        while open.pop_if(|outer| placed[*outer].span.end <= declaration.name_at).is_some() {}
        let is_indented = slice(text, &(0..declaration.span.start)).ends_with([' ', '\t']);
        let symbol = &mut declaration.symbol;
        if let Some(outer) = open.last().map(|outer| &placed[*outer].symbol)
            && symbol.parent.is_none()
            && is_indented
        {
            symbol.local |= outer.local || outer.kind.is_callable();
            if symbol.local && symbol.kind.is_value() {
                continue;
            }
            symbol.kind = symbol.kind.inside(outer.kind);
            symbol.parent = Some(outer.name.clone());
        }
        open.extend((!symbol.kind.is_value()).then_some(placed.len()));
        placed.push(declaration);
    }
    placed
}

fn reconcile(text: &str, parsed: &mut RawDeclaration, lexed: RawDeclaration) {
    // An unclosed body swallows whatever follows it; the indentation knows better.
    if parsed.symbol.local
        && !lexed.symbol.local
        && (lexed.symbol.parent.is_none() || parsed.symbol.parent != lexed.symbol.parent)
    {
        *parsed = lexed;
        return;
    }
    // The parser lost the type around it.
    if parsed.symbol.parent.is_none() && lexed.symbol.parent.is_some() {
        parsed.symbol.kind = lexed.symbol.kind;
        parsed.symbol.local = lexed.symbol.local;
        parsed.symbol.parent = lexed.symbol.parent;
    }
    // It closed the declaration at the fault.
    let is_closed = !parsed.symbol.guessed_end && slice(text, &parsed.span).ends_with('}');
    if lexed.span.end > parsed.span.end && !(is_closed && lexed.symbol.guessed_end) {
        parsed.span.end = lexed.span.end;
        parsed.symbol.guessed_end = lexed.symbol.guessed_end;
    }
}
