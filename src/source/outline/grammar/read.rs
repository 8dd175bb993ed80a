//! Reads a language that has a grammar.

use foldhash::HashSet;

use super::definition::Grammar;
use super::recovery;
use super::skim::Skimmed;
use super::tree::{Budget, Tree};
use super::visibility::Visibility;
use super::walk::{Scope, Walk};
use crate::base::words;
use crate::source::outline::lexical::keywords;
use crate::source::outline::lexical::syntax::Syntax;
use crate::source::outline::parse::{Limit, MAX_BYTES, Parse};
use crate::source::outline::raw::RawOutline;
use crate::source::outline::span::{Span, slice};

/// How deep macros that hold declarations are followed into one another.
const MAX_MACRO_DEPTH: usize = 4;
const RUST_ITEMS: [&str; 11] =
    ["fn", "struct", "enum", "trait", "type", "mod", "const", "static", "impl", "use", "macro_rules"];

pub fn read(text: &str, span: Span, grammar: &Grammar, syntax: Syntax, found: &mut RawOutline) -> Parse {
    let mut reader = Reader { text, grammar, syntax, visibility: grammar.visibility, found };
    let parse = reader.read(&span).unwrap_or_else(Parse::Limited);
    if parse != Parse::Clean {
        recovery::add_comments_and_strings(text, &span, syntax, parse, found);
        recovery::add_declarations(text, span, syntax, grammar.openers, 0, found);
    }
    parse
}

/// Where the grammar first fails in a text that [`read`] may only have skimmed.
pub fn error_in_skimmed(text: &str, grammar: &Grammar) -> Option<usize> {
    grammar.skim?;
    Tree::parse(text, 0, &grammar.query().shape, &Budget::for_text(text)).ok()?.error_at
}

struct Reader<'a> {
    text: &'a str,
    grammar: &'a Grammar,
    syntax: Syntax,
    visibility: Visibility,
    found: &'a mut RawOutline,
}

impl Reader<'_> {
    fn read(&mut self, span: &Span) -> Result<Parse, Limit> {
        if self.read_skimmed(span).is_some() {
            return Ok(Parse::Clean);
        }
        let source = &*self.grammar.patches.apply(slice(self.text, span));
        let budget = Budget::for_text(source);
        let tree = self.parse(source, span.start, &budget)?;
        self.visibility = self.visibility.in_file(self.text, &tree);
        let first = self.found.declarations.len();
        let mut items = self.walk(&tree, Scope::default());
        // One error can cost every name after it, so a file that has one is parsed again, piece by piece.
        if tree.error_at.is_some() && self.grammar.parses_in_pieces {
            self.found.declarations.truncate(first);
            items.clear();
            for piece in keywords::top_level_pieces(slice(self.text, span), self.syntax, self.grammar.openers)
            {
                let tree = self.parse(slice(source, &piece), span.start + piece.start, &budget)?;
                items.extend(self.walk(&tree, Scope::default()));
            }
        }
        self.read_macros(items, &budget)?;
        self.read_variants(&(self.grammar.variants)(source), span.start)?;
        self.found.error_at = self.found.error_at.or(tree.error_at);
        Ok(if tree.error_at.is_some() { Parse::Errors } else { Parse::Clean })
    }

    /// `None`, with nothing found, unless what is left after skimming is sound.
    fn read_skimmed(&mut self, span: &Span) -> Option<()> {
        let skim = self.grammar.skim.filter(|_| span.start == 0 && span.end <= MAX_BYTES)?;
        let Skimmed { text, comments, strings } = skim(slice(self.text, span))?;
        let tree =
            self.parse(&text, 0, &Budget::for_text(&text)).ok().filter(|tree| tree.error_at.is_none())?;
        self.walk(&tree, Scope::default());
        self.found.comments.extend(comments);
        self.found.strings.extend(strings);
        Some(())
    }

    fn read_macros(&mut self, mut items: Vec<(Span, Scope)>, budget: &Budget) -> Result<(), Limit> {
        for _ in 0..MAX_MACRO_DEPTH {
            for (span, scope) in std::mem::take(&mut items) {
                let source = slice(self.text, &span);
                if !words::identifiers(source).any(|word| RUST_ITEMS.contains(&word)) {
                    continue;
                }
                let tree = self.parse(source, span.start, budget)?;
                let first = self.found.declarations.len();
                items.extend(self.walk(&tree, scope));
                // A macro may bend the syntax, as `static ref` does, and the file is still sound.
                if tree.error_at.is_some() {
                    recovery::add_declarations(
                        self.text,
                        span,
                        self.syntax,
                        self.grammar.openers,
                        first,
                        self.found,
                    );
                }
            }
        }
        Ok(())
    }

    /// Adds what only these variants of the source declare.
    fn read_variants(&mut self, variants: &[String], offset: usize) -> Result<(), Limit> {
        for variant in variants {
            let tree = self.parse(variant, offset, &Budget::for_text(variant))?;
            self.walk(&tree, Scope::default());
            let mut seen = HashSet::default();
            self.found.declarations.retain(|declaration| seen.insert(declaration.name_at));
        }
        Ok(())
    }

    fn parse(&self, source: &str, offset: usize, budget: &Budget) -> Result<Tree, Limit> {
        Tree::parse(source, offset, &self.grammar.query().shape, budget)
    }

    fn walk(&mut self, tree: &Tree, scope: Scope) -> Vec<(Span, Scope)> {
        let Self { text, grammar, syntax, visibility, .. } = *self;
        let (query, test_marks) = (grammar.query(), grammar.test_marks);
        Walk { text, tree, query, syntax, visibility, test_marks, found: self.found }.run(scope)
    }
}
