//! Reads the queries in `assets/queries`, and matches them against a flat tree.
//!
//! They are tree-sitter queries, but tree-sitter takes tens of milliseconds to compile one and a
//! second walk to run it. This reads the subset that outlines need in microseconds: nodes, fields,
//! `(_)`, `"tokens"`, `[alternatives]`, `?`, anchors, captures, `#eq?` and `#any-of?`. A child
//! pattern captures every child that fits it.

use std::iter::Peekable;

use super::tree::{Shape, Tree};
use crate::source::outline::Kind;
use crate::source::outline::span::slice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    Declares(Kind),
    Name,
    /// A C declarator, with the name somewhere inside.
    Declarator,
    Body,
    /// The type that a method or an extension belongs to.
    Owner,
    Base,
    /// A block that adds members to a type declared elsewhere.
    Extension,
    /// A nameless function, or any other block whose declarations are local.
    Scope,
    /// What it holds is public. Inside an extension, it makes that one's members so.
    Export,
    /// What it is or holds is private, if a later pattern declares that.
    Private,
    /// A constructor's parameter that is also a field of its class.
    Promoted,
    Reexport,
    /// A word such as `private` that holds for what follows it.
    Section,
    Attribute,
    /// Declares nothing, though a later pattern would say so.
    Ignore,
    Import,
    Member,
    Comment,
    String,
    /// Text that the grammar does not look into, which may end in a comment.
    Opaque,
    /// HTML around the code.
    Markup,
    /// The arguments of a macro, which may be declarations.
    Items,
}

impl Capture {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "name" => Self::Name,
            "declarator" => Self::Declarator,
            "body" => Self::Body,
            "owner" => Self::Owner,
            "base" => Self::Base,
            "extension" => Self::Extension,
            "scope" => Self::Scope,
            "export" => Self::Export,
            "private" => Self::Private,
            "promoted" => Self::Promoted,
            "reexport" => Self::Reexport,
            "section" => Self::Section,
            "attribute" => Self::Attribute,
            "ignore" => Self::Ignore,
            "import" => Self::Import,
            "member" => Self::Member,
            "comment" => Self::Comment,
            "string" => Self::String,
            "opaque" => Self::Opaque,
            "markup" => Self::Markup,
            "items" => Self::Items,
            _ => Self::Declares(Kind::named(name)?),
        })
    }
}

#[derive(Default)]
pub struct Pattern {
    /// `None` is any named node.
    kind: Option<u16>,
    field: u16,
    alternatives: Vec<Pattern>,
    children: Vec<Pattern>,
    optional: bool,
    /// Must come straight after the previous child pattern, or first.
    anchored: bool,
    /// Its last child pattern must match its last named child.
    anchored_at_end: bool,
    labels: Vec<&'static str>,
    captures: Vec<Capture>,
    /// If any, the node's text must be one of them.
    texts: Vec<&'static str>,
}

impl Pattern {
    /// Adds each capture and its node to `captured`, unless the node does not fit. The recursion
    /// follows the pattern, so the input cannot deepen it.
    pub fn matches(
        &self,
        tree: &Tree,
        index: usize,
        text: &str,
        captured: &mut Vec<(Capture, usize)>,
    ) -> bool {
        let node = &tree.nodes[index];
        let before = captured.len();
        let fits = (self.field == 0 || self.field == node.field)
            && if self.alternatives.is_empty() {
                self.kind.map_or(node.named && !node.is_extra, |kind| kind == node.kind)
                    && self.children_match(tree, index, text, captured)
            } else {
                self.alternatives.iter().any(|choice| choice.matches(tree, index, text, captured))
            }
            && (self.texts.is_empty() || self.texts.contains(&slice(text, &node.span())));
        if fits {
            captured.extend(self.captures.iter().map(|&capture| (capture, index)));
        } else {
            captured.truncate(before);
        }
        fits
    }

    fn children_match(
        &self,
        tree: &Tree,
        parent: usize,
        text: &str,
        captured: &mut Vec<(Capture, usize)>,
    ) -> bool {
        let is_named = |index: &usize| tree.nodes[*index].named && !tree.nodes[*index].is_extra;
        let mut previous = parent;
        for (position, step) in self.children.iter().enumerate() {
            let mut later = tree.children(parent).filter(|&child| child > previous);
            let mut fits = |child: &usize| step.matches(tree, *child, text, captured);
            let first = if step.anchored {
                later.find(is_named).filter(&mut fits)
            } else if self.anchored_at_end && position + 1 == self.children.len() {
                later.filter(is_named).last().filter(&mut fits)
            } else {
                later.filter(fits).reduce(|first, _| first)
            };
            match first {
                Some(child) => previous = child,
                None if step.optional => {}
                None => return false,
            }
        }
        !self.anchored_at_end || !tree.children(parent).any(|child| child > previous && is_named(&child))
    }

    fn each(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.alternatives.iter_mut().chain(&mut self.children).for_each(|inner| inner.each(visit));
    }

    fn kinds(&self) -> Vec<Option<u16>> {
        match self.alternatives.as_slice() {
            [] => vec![self.kind],
            choices => choices.iter().flat_map(Self::kinds).collect(),
        }
    }
}

pub struct Query {
    pub shape: Shape,
    patterns: Vec<Pattern>,
    /// For each kind of node, the patterns that start at it, in the order of the query.
    starts: Vec<Vec<usize>>,
}

impl Query {
    pub fn compile(language: tree_sitter::Language, sources: &[&'static str]) -> Result<Self, String> {
        let tokens = sources.iter().flat_map(|source| tokens(source)).peekable();
        let mut reader = Reader { language: &language, tokens, predicates: Vec::new() };
        let mut patterns = Vec::new();
        let mut starts = vec![Vec::new(); language.node_kind_count()];
        let mut has_field_patterns = vec![false; language.node_kind_count()];
        while reader.tokens.peek().is_some() {
            let mut pattern = reader.pattern()?;
            let predicates = std::mem::take(&mut reader.predicates);
            pattern.each(&mut |part| {
                let applies = predicates.iter().filter(|(label, _)| part.labels.contains(label));
                part.texts = applies.map(|(_, text)| *text).collect();
                if part.children.iter().any(|child| child.field != 0) {
                    match part.kind {
                        Some(kind) => has_field_patterns[usize::from(kind)] = true,
                        None => has_field_patterns.fill(true),
                    }
                }
            });
            for kind in pattern.kinds() {
                let starting = &mut starts[usize::from(kind.ok_or("a pattern starts with a wildcard")?)];
                starting.push(patterns.len());
                starting.dedup();
            }
            patterns.push(pattern);
        }
        drop(reader);
        Ok(Self { shape: Shape { language, has_field_patterns }, patterns, starts })
    }

    pub fn patterns_at(&self, kind: u16) -> impl Iterator<Item = &Pattern> {
        self.starts.get(usize::from(kind)).into_iter().flatten().map(|&index| &self.patterns[index])
    }
}

fn tokens(source: &'static str) -> impl Iterator<Item = &'static str> {
    source.lines().filter(|line| !line.starts_with(';')).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            rest = rest.trim_start();
            let length = match rest.chars().next()? {
                '"' => rest[1..].find('"')? + 2,
                '(' | ')' | '[' | ']' | '?' | '.' => 1,
                _ => rest.find([' ', '(', ')', '[', ']']).unwrap_or(rest.len()),
            };
            let (token, after) = rest.split_at(length);
            rest = after;
            Some(token)
        })
    })
}

struct Reader<'a, Tokens: Iterator> {
    language: &'a tree_sitter::Language,
    tokens: Peekable<Tokens>,
    /// A capture's label, and a text that it may have.
    predicates: Vec<(&'static str, &'static str)>,
}

impl<Tokens: Iterator<Item = &'static str>> Reader<'_, Tokens> {
    fn next(&mut self) -> Result<&'static str, String> {
        self.tokens.next().ok_or_else(|| "the query ends inside a pattern".to_owned())
    }

    fn takes(&mut self, token: &str) -> bool {
        self.tokens.next_if(|next| *next == token).is_some()
    }

    fn kind(&self, name: &str, named: bool) -> Result<u16, String> {
        let kind = self.language.id_for_node_kind(name, named);
        let is_known = kind != 0 && self.language.node_kind_is_visible(kind);
        is_known.then_some(kind).ok_or_else(|| format!("the grammar has no node `{name}`"))
    }

    fn pattern(&mut self) -> Result<Pattern, String> {
        let first = self.next()?;
        self.pattern_from(first)
    }

    fn pattern_from(&mut self, first: &'static str) -> Result<Pattern, String> {
        let mut pattern = Pattern::default();
        if let Some(name) = first.strip_suffix(':') {
            let field = self.language.field_id_for_name(name);
            let field = field.ok_or_else(|| format!("the grammar has no field `{name}`"))?.into();
            return Ok(Pattern { field, ..self.pattern()? });
        }
        match first {
            "[" => {
                while !self.takes("]") {
                    pattern.alternatives.push(self.pattern()?);
                }
            }
            "(" => {
                match self.next()? {
                    "_" => {}
                    "(" => pattern.alternatives.push(self.pattern_from("(")?),
                    name => pattern.kind = Some(self.kind(name, true)?),
                }
                self.children(&mut pattern)?;
            }
            token => pattern.kind = Some(self.kind(token.trim_matches('"'), false)?),
        }
        pattern.optional = self.takes("?");
        while let Some(label) = self.tokens.next_if(|token| token.starts_with('@')) {
            pattern.labels.push(label);
            if !label.starts_with("@_") {
                pattern.captures.push(Capture::named(&label[1..]).ok_or_else(|| format!("unknown {label}"))?);
            }
        }
        Ok(pattern)
    }

    fn children(&mut self, parent: &mut Pattern) -> Result<(), String> {
        loop {
            let anchored = self.takes(".");
            match self.next()? {
                ")" => {
                    parent.anchored_at_end = anchored;
                    return Ok(());
                }
                "(" if self.takes("#eq?") || self.takes("#any-of?") => {
                    let label = self.next()?;
                    while !self.takes(")") {
                        let text = self.next()?.trim_matches('"');
                        self.predicates.push((label, text));
                    }
                }
                first => parent.children.push(Pattern { anchored, ..self.pattern_from(first)? }),
            }
        }
    }
}
