//! A parsed tree with the names of its kinds and fields, for readers that walk it by hand.

use std::borrow::Cow;

use super::definition::Grammar;
use super::tree::{Budget, Shape, Tree};
use crate::source::outline::parse::Limit;
use crate::source::outline::span::{Span, slice};

/// Parses a text, and stretches of it again, within one budget.
pub struct SyntaxParser<'t> {
    text: Cow<'t, str>,
    shape: Shape,
    budget: Budget,
    kinds: Vec<String>,
    fields: Vec<String>,
}

pub struct SyntaxTree<'p> {
    parser: &'p SyntaxParser<'p>,
    tree: Tree,
}

#[derive(Clone, Copy)]
pub struct SyntaxNode<'n> {
    tree: &'n SyntaxTree<'n>,
    index: usize,
}

impl<'t> SyntaxParser<'t> {
    pub fn new(grammar: &Grammar, text: &'t str) -> Self {
        let language = (grammar.language)();
        let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let kinds: Vec<String> =
            (0..language.node_kind_count() as u16).map(|id| owned(language.node_kind_for_id(id))).collect();
        let fields =
            (0..=language.field_count() as u16).map(|id| owned(language.field_name_for_id(id))).collect();
        let shape = Shape { language, has_field_patterns: vec![true; kinds.len()] };
        let patched = match grammar.patches.apply(text) {
            Cow::Borrowed(text) => grammar.resolver_patches.apply(text),
            Cow::Owned(text) => grammar.resolver_patches.apply(&text).into_owned().into(),
        };
        Self { text: patched, shape, budget: Budget::for_text(text), kinds, fields }
    }

    pub fn parse(&self, span: &Span) -> Result<SyntaxTree<'_>, Limit> {
        let tree = Tree::parse(slice(&self.text, span), span.start, &self.shape, &self.budget)?;
        Ok(SyntaxTree { parser: self, tree })
    }
}

impl SyntaxTree<'_> {
    pub fn root(&self) -> SyntaxNode<'_> {
        SyntaxNode { tree: self, index: 0 }
    }
}

impl<'n> SyntaxNode<'n> {
    /// A keyword or a mark is its own kind.
    pub fn kind(self) -> &'n str {
        let kind = usize::from(self.tree.tree.nodes[self.index].kind);
        self.tree.parser.kinds.get(kind).map_or("ERROR", String::as_str)
    }

    pub fn span(self) -> Span {
        self.tree.tree.nodes[self.index].span()
    }

    /// Whether the grammar failed anywhere in its tree.
    pub fn is_in_broken_tree(self) -> bool {
        self.tree.tree.error_at.is_some()
    }

    pub fn is_named(self) -> bool {
        self.tree.tree.nodes[self.index].named
    }

    /// Its field in its parent. Empty if it has none.
    pub fn field_name(self) -> &'n str {
        let field = usize::from(self.tree.tree.nodes[self.index].field);
        self.tree.parser.fields.get(field).map_or("", String::as_str)
    }

    /// With keywords, marks and comments.
    pub fn all_children(self) -> impl Iterator<Item = Self> {
        self.tree.tree.children(self.index).map(move |index| Self { index, ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.all_children().filter(|child| child.is_named() && !child.kind().ends_with("comment"))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.tree.tree.nodes[self.index].after()).map(move |index| Self { index, ..self })
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn last(self) -> Option<Self> {
        self.children().last()
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.all_children().find(|child| child.field_name() == name)
    }

    pub fn fields(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.field_name() == name)
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.all_children().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    /// The named child that follows a keyword or a mark.
    pub fn after(self, mark: &str) -> Option<Self> {
        let mark = self.child(mark)?;
        self.children().find(|child| child.index > mark.index)
    }
}
