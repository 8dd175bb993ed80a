//! One walk of a tree, which turns what the query captures into declarations, comments and imports.

use super::header::Header;
use super::names;
use super::pattern::{Capture, Query};
use super::tree::Tree;
use super::visibility::{Access, Candidate, Visibility};
use crate::source::outline::lexical::lexer;
use crate::source::outline::lexical::syntax::{self, Syntax};
use crate::source::outline::raw::{RawDeclaration, RawOutline};
use crate::source::outline::span::{Span, offset_in, slice, unquote};
use crate::source::outline::{Kind, imports};

/// What holds for the declarations inside a node.
#[derive(Clone, Default)]
pub struct Scope {
    /// The index just past its last node.
    after: usize,
    name: Option<String>,
    is_type: bool,
    local: bool,
    test: bool,
    access: Access,
}

pub struct Walk<'a> {
    pub text: &'a str,
    pub tree: &'a Tree,
    pub query: &'a Query,
    pub syntax: Syntax,
    pub visibility: Visibility,
    pub test_marks: &'static str,
    pub found: &'a mut RawOutline,
}

/// The nodes that one pattern captured.
type Match = [(Capture, usize)];

fn captured(found: &Match, wanted: Capture) -> impl Iterator<Item = usize> {
    found.iter().filter(move |(capture, _)| *capture == wanted).map(|(_, node)| *node)
}

impl<'a> Walk<'a> {
    /// Returns the macro arguments that may hold more declarations, each with its scope.
    pub fn run(&mut self, outermost: Scope) -> Vec<(Span, Scope)> {
        let mut scope = Scope { after: usize::MAX, ..outermost };
        let mut enclosing = Vec::new();
        let mut attributes: Option<Span> = None;
        let (mut items, mut found) = (Vec::new(), Vec::new());
        for (index, node) in self.tree.nodes.iter().enumerate() {
            let mut inner = None;
            for pattern in self.query.patterns_at(node.kind) {
                found.clear();
                if !pattern.matches(self.tree, index, self.text, &mut found) {
                    continue;
                }
                while scope.after <= index
                    && let Some(outer) = enclosing.pop()
                {
                    scope = outer;
                }
                for &(capture, at) in &found {
                    let span = self.span(at);
                    match capture {
                        Capture::Declares(kind) if inner.is_none() => {
                            let start = self.start_with(attributes.as_ref(), span.start);
                            inner = Some(self.declare(kind, at, start, &found, &scope));
                        }
                        Capture::Promoted => {
                            self.declare(
                                Kind::Field,
                                at,
                                span.start,
                                &found,
                                enclosing.last().unwrap_or(&scope),
                            );
                        }
                        Capture::Extension if inner.is_none() => {
                            let start = self.start_with(attributes.as_ref(), span.start);
                            inner = Some(self.extend(start, &found, &scope));
                        }
                        Capture::Scope if inner.is_none() => {
                            self.note_bodies(&found);
                            inner = Some(Scope { local: true, is_type: false, ..scope.clone() });
                        }
                        Capture::Export if at == index => {
                            inner = Some(Scope { access: Access::Open, ..scope.clone() });
                        }
                        Capture::Private if inner.is_none() => {
                            let closed =
                                Scope { after: node.after(), access: Access::Closed, ..scope.clone() };
                            enclosing.push(std::mem::replace(&mut scope, closed));
                        }
                        Capture::Ignore if inner.is_none() => inner = Some(scope.clone()),
                        Capture::Section if !scope.local => {
                            let is_public = self.text_of(at) == "public";
                            scope.access = if is_public { Access::Unstated } else { Access::Closed };
                        }
                        Capture::Attribute => {
                            attributes = Some(self.start_with(attributes.as_ref(), span.start)..span.end);
                        }
                        Capture::Items if !scope.local => {
                            let header = self.start_with(attributes.as_ref(), node.span().start)..span.start;
                            let test = scope.test || self.header(header).has_attribute(self.test_marks);
                            items.push((
                                span.start + 1..span.end.saturating_sub(1),
                                Scope { test, ..scope.clone() },
                            ));
                        }
                        _ => self.note(capture, at, &found),
                    }
                }
            }
            if let Some(inner) = inner {
                enclosing.push(std::mem::replace(&mut scope, Scope { after: node.after(), ..inner }));
            }
        }
        items
    }

    fn span(&self, node: usize) -> Span {
        self.tree.nodes[node].span()
    }

    fn text_of(&self, node: usize) -> &'a str {
        slice(self.text, &self.span(node))
    }

    /// Where a node starts, counting the attributes that stand straight before it.
    fn start_with(&self, attributes: Option<&Span>, start: usize) -> usize {
        let Some(attributes) = attributes.filter(|attributes| attributes.end <= start) else { return start };
        let mut gap_end = start;
        for comment in self.found.comments.iter().rev().take_while(|comment| comment.start >= attributes.end)
        {
            if !slice(self.text, &(comment.end..gap_end)).trim_end().is_empty() {
                return start;
            }
            gap_end = comment.start;
        }
        let gap = slice(self.text, &(attributes.end..gap_end)).trim_end();
        if gap.is_empty() { attributes.start } else { start }
    }

    fn note(&mut self, capture: Capture, node: usize, found: &Match) {
        let (span, text) = (self.span(node), self.text_of(node));
        match capture {
            Capture::Comment => self.found.comments.push(span.start..span.start + text.trim_end().len()),
            Capture::String => self.found.strings.push(span),
            Capture::Opaque => lexer::scan(self.text, span, self.syntax, self.found),
            Capture::Markup => lexer::scan(self.text, span, syntax::HTML, self.found),
            Capture::Import => {
                let members: Vec<&str> =
                    captured(found, Capture::Member).map(|node| self.text_of(node)).collect();
                self.found.imports.extend(imports::paths(text, &members));
            }
            Capture::Reexport => {
                let paths = imports::paths(text, &[]);
                self.found
                    .exports
                    .extend(paths.iter().filter_map(|path| names::last(path)).map(str::to_owned));
            }
            _ => {}
        }
    }

    fn note_bodies(&mut self, found: &Match) {
        self.found.bodies.extend(captured(found, Capture::Body).map(|node| self.tree.nodes[node].span()));
    }

    fn note_bases(&mut self, name: &str, found: &Match) {
        for node in captured(found, Capture::Base) {
            self.found
                .bases
                .extend(names::last(self.text_of(node)).map(|base| (name.to_owned(), base.to_owned())));
        }
    }

    fn owner(&self, found: &Match) -> Option<&'a str> {
        let owner = self.text_of(captured(found, Capture::Owner).next()?);
        names::last(owner.trim_end_matches(".prototype"))
    }

    fn header(&self, span: Span) -> Header {
        Header::read(self.text, span, self.syntax)
    }

    /// The scope inside a block that adds members to a type.
    fn extend(&mut self, start: usize, found: &Match, scope: &Scope) -> Scope {
        let name = self.owner(found);
        let owner_at = captured(found, Capture::Owner).next().map_or(start, |node| self.span(node).start);
        let header = self.header(start..owner_at);
        let test = scope.test || header.has_attribute(self.test_marks);
        if !test {
            self.note_bases(name.unwrap_or_default(), found);
        }
        let is_open = captured(found, Capture::Export).next().is_some();
        let access = if is_open { Access::Open } else { self.visibility.access_in_extension(&header) };
        Scope { name: name.map(str::to_owned), is_type: true, access, test, ..scope.clone() }
    }

    /// Records each name that the match declares, and returns the scope inside the declaration.
    fn declare(&mut self, kind: Kind, node: usize, start: usize, found: &Match, scope: &Scope) -> Scope {
        let mut inner = scope.clone();
        self.note_bodies(found);
        for &(capture, named) in found {
            let (kind, (qualifier, name)) = match capture {
                Capture::Name if kind == Kind::Test => (kind, (None, unquote(self.text_of(named)))),
                Capture::Name => (kind, names::split(self.text_of(named))),
                Capture::Declarator => {
                    let (written, kind) = self.inside_declarator(named, kind);
                    (kind, names::split_declarator(written))
                }
                _ => continue,
            };
            if scope.local && kind.is_value() {
                continue;
            }
            let name_at = offset_in(self.text, name);
            let header = self.header(start..name_at);
            let owner = self.owner(found).or(qualifier);
            let is_export = owner == Some("exports");
            let parent = owner.filter(|_| !is_export).map(str::to_owned).or_else(|| scope.name.clone());
            let is_member = scope.is_type || capture == Capture::Declarator && qualifier.is_some();
            let kind = refine(kind, name, is_member, parent.is_some());
            let candidate = Candidate { name, kind, header: &header, access: scope.access, is_member };

            let mut declaration = RawDeclaration::new(name, kind, name_at, start..self.span(node).end);
            let symbol = &mut declaration.symbol;
            symbol.public = is_export || !scope.local && self.visibility.is_public(candidate);
            symbol.test = scope.test || kind == Kind::Test || header.has_attribute(self.test_marks);
            symbol.local = scope.local && kind != Kind::Test;
            symbol.keyword = !self.tree.nodes[named].named;
            symbol.guessed_end = self.tree.is_unclosed(node);
            symbol.parent = parent;
            inner = Scope {
                after: 0,
                name: Some(name.to_owned()),
                is_type: kind.is_type(),
                local: scope.local || kind.is_callable() || kind == Kind::Test,
                test: symbol.test,
                access: self.visibility.access_in(kind, symbol.public),
            };
            if !symbol.test && !symbol.local {
                self.note_bases(name, found);
            }
            self.found.declarations.push(declaration);
        }
        inner
    }

    /// `*(*handlers[4])(int)` names a variable, and `*lookup(int)` a function.
    fn inside_declarator(&self, mut node: usize, declared: Kind) -> (&'a str, Kind) {
        let kind_of = |node: usize| {
            self.query.shape.language.node_kind_for_id(self.tree.nodes[node].kind).unwrap_or("")
        };
        let leads_on = |node: &usize| {
            ["declarator", "identifier", "_name", "_function"].iter().any(|end| kind_of(*node).ends_with(end))
        };
        let mut is_function = false;
        while kind_of(node).ends_with("_declarator") {
            is_function = match kind_of(node) {
                "function_declarator" => true,
                "pointer_declarator" => false,
                _ => is_function,
            };
            let mut children = self.tree.children(node);
            let Some(inner) = children.find(leads_on) else { return (&self.text_of(node)[..0], declared) };
            node = inner;
        }
        (self.text_of(node), if is_function && declared.is_value() { Kind::Function } else { declared })
    }
}

fn is_upper_case(name: &str) -> bool {
    name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn refine(kind: Kind, name: &str, is_member: bool, has_parent: bool) -> Kind {
    match kind {
        Kind::Function if is_member => Kind::Method,
        Kind::Method if !has_parent => Kind::Function,
        Kind::Variable | Kind::Field if is_upper_case(name) => Kind::Constant,
        Kind::Variable if is_member => Kind::Field,
        kind => kind,
    }
}
