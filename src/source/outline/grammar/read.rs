//! Reads a language that has a grammar, and makes up for the places where the grammar fails.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::definition::{Grammar, Visibility};
use super::pattern::Query;
use super::tree::{Budget, Tree};
use super::walk::{Scope, Walk};
use crate::base::words;
use crate::source::outline::lexical::syntax::Syntax;
use crate::source::outline::lexical::{keywords, lexer};
use crate::source::outline::parse::Parse;
use crate::source::outline::raw::RawOutline;
use crate::source::outline::span::{Span, blank_out, slice};

/// How deep macros that hold declarations are followed into one another.
const MAX_MACRO_DEPTH: usize = 4;

pub fn read(text: &str, span: Span, grammar: &Grammar, syntax: Syntax, found: &mut RawOutline) -> Parse {
    let parse = walk(text, span.clone(), grammar.visibility, grammar.query(), syntax, found);
    if parse != Parse::Clean {
        recover(text, span, syntax, parse, found);
    }
    parse
}

/// One error can cost every name after it, so a file that has one is parsed again, piece by piece.
fn walk(
    text: &str,
    span: Span,
    visibility: Visibility,
    query: &Query,
    syntax: Syntax,
    found: &mut RawOutline,
) -> Parse {
    let source = slice(text, &span);
    let source =
        if visibility == Visibility::Linkage { without_decorating_macros(source) } else { source.into() };
    let budget = Budget::for_text(&source);
    let tree = match Tree::parse(&source, span.start, &query.shape, &budget) {
        Ok(tree) => tree,
        Err(limit) => return Parse::Limited(limit),
    };
    let first = found.declarations.len();
    let mut items = Walk { text, tree: &tree, query, syntax, visibility, found }.run(Scope::default());
    // In C the margin is no guide, since namespaces and conditionals are not indented.
    if tree.error_at.is_some() && visibility != Visibility::Linkage {
        found.declarations.truncate(first);
        items.clear();
        for piece in keywords::top_level_pieces(text, span.clone(), syntax) {
            match Tree::parse(slice(text, &piece), piece.start, &query.shape, &budget) {
                Ok(tree) => items.extend(
                    Walk { text, tree: &tree, query, syntax, visibility, found }.run(Scope::default()),
                ),
                Err(limit) => return Parse::Limited(limit),
            }
        }
    }
    for _ in 0..MAX_MACRO_DEPTH {
        for (span, scope) in std::mem::take(&mut items) {
            let source = slice(text, &span);
            if !words::identifiers(source).any(keywords::opens_rust_item) {
                continue;
            }
            let inner = match Tree::parse(source, span.start, &query.shape, &budget) {
                Ok(inner) => inner,
                Err(limit) => return Parse::Limited(limit),
            };
            let first = found.declarations.len();
            items.extend(Walk { text, tree: &inner, query, syntax, visibility, found }.run(scope));
            // A macro may bend the syntax, as `static ref` does, and the file is still sound.
            if inner.error_at.is_some() {
                add_missed_declarations(text, span, syntax, first, found);
            }
        }
    }
    found.error_at = found.error_at.or(tree.error_at);
    if tree.error_at.is_some() { Parse::Errors } else { Parse::Clean }
}

/// Macros such as the one in `class EXPORT Cache {`, or a lone `BEGIN_NAMESPACE`, derail the C and
/// C++ grammars. They become spaces, so every offset holds.
fn without_decorating_macros(source: &str) -> Cow<'_, str> {
    static MACROS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let patterns = [
            r"\b(?:class|struct) ([A-Z][A-Z0-9_]+) (?:[A-Za-eg-z_]\w*)(?: final)?\s*[:{]",
            r"^[ \t]*([A-Z_]*_(?:BEGIN|END)_[A-Z_]+|[A-Z_]+_(?:BEGIN|END)|Q_OBJECT)[ \t]*$",
            r"^[ \t]*(?:static |extern |inline )*([A-Z][A-Z0-9]*_[A-Z0-9_]+)[ \t]+[a-zA-Z_][\w:]*[ \t*&]+[a-zA-Z_]",
            r"\)(?: const)?\s+([A-Z][A-Z0-9]*_[A-Z0-9_]+\([\w.>&*-]*\))\s*\{",
            r"\w ((?:[A-Z_]+_)?(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED)\([\w.>&*-]*\));",
        ];
        Regex::new(&format!("(?m-u){}", patterns.join("|"))).ok()
    });
    let matches = MACROS.iter().flat_map(|macros| macros.captures_iter(source));
    let spans: Vec<Span> = matches
        .filter_map(|groups| groups.iter().skip(1).flatten().next().map(|group| group.range()))
        .collect();
    if spans.is_empty() { source.into() } else { blank_out(source, &spans).into() }
}

/// After a failed parse neither the tree nor the lexer can be trusted alone, so whatever either
/// takes for a comment is one, and whatever either takes for a declaration is one.
fn recover(text: &str, span: Span, syntax: Syntax, parse: Parse, found: &mut RawOutline) {
    let mut lexed = RawOutline::default();
    lexer::scan(text, span.clone(), syntax, &mut lexed);
    found.comments.extend(lexer::comments_behind_open_quotes(text, span.clone(), syntax));
    found.comments.append(&mut lexed.comments);
    // Error recovery can take `if (…) {` for a method.
    let is_keyword = |name: &str| ["if", "else", "for", "while", "switch", "return", "const"].contains(&name);
    found.declarations.retain(|found| !is_keyword(&found.symbol.name));
    if parse != Parse::Errors {
        found.strings.append(&mut lexed.strings);
    }
    add_missed_declarations(text, span, syntax, 0, found);
}

/// The parser's declarations for `span` are those from `first` on.
fn add_missed_declarations(text: &str, span: Span, syntax: Syntax, first: usize, found: &mut RawOutline) {
    let mut lexed = RawOutline::default();
    keywords::read(text, span, syntax, keywords::Dialect::BesideGrammar, &mut lexed);
    let known = found.declarations.iter().enumerate().skip(first);
    let known: HashMap<usize, usize> = known.map(|(index, known)| (known.name_at, index)).collect();
    for declaration in lexed.declarations {
        match known.get(&declaration.name_at) {
            // An unclosed body swallows whatever follows it; the indentation knows better.
            Some(&index) if declaration.symbol.parent.is_none() && found.declarations[index].symbol.local => {
                found.declarations[index] = declaration;
            }
            Some(_) => {}
            None => found.declarations.push(declaration),
        }
    }
}
