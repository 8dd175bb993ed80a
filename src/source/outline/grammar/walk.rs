//! One walk of a tree, which turns what the query captures into declarations, comments and imports.

use super::definition::Visibility;
use super::pattern::{Capture, Query};
use super::tree::Tree;
use crate::base::words;
use crate::source::outline::lexical::lexer;
use crate::source::outline::lexical::syntax::Syntax;
use crate::source::outline::raw::{Declaration, RawOutline};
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
    /// Members need no mark to be public, as in a trait or after `export`.
    open: bool,
    /// After `private:`.
    closed: bool,
}

pub struct Walk<'a> {
    pub text: &'a str,
    pub tree: &'a Tree,
    pub query: &'a Query,
    pub syntax: Syntax,
    pub visibility: Visibility,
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
                            inner = Some(self.declare(kind, start..span.end, &found, &scope));
                        }
                        Capture::Extension => {
                            let header = self.start_with(attributes.as_ref(), span.start)..span.start;
                            inner = Some(self.extend(&header, &found, &scope));
                        }
                        Capture::Scope => {
                            self.note_bodies(&found);
                            inner = Some(Scope { local: true, is_type: false, open: false, ..scope.clone() });
                        }
                        Capture::Export => inner = Some(Scope { open: true, ..scope.clone() }),
                        Capture::Ignore if inner.is_none() => inner = Some(scope.clone()),
                        Capture::Section if !scope.local => scope.closed = self.text_of(at) != "public",
                        Capture::Attribute => {
                            attributes = Some(self.start_with(attributes.as_ref(), span.start)..span.end);
                        }
                        Capture::Items if !scope.local => {
                            let header = self.start_with(attributes.as_ref(), node.span().start)..span.start;
                            let test = scope.test || marks_test(slice(self.text, &header));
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
            Capture::Import => {
                let members: Vec<&str> =
                    captured(found, Capture::Member).map(|node| self.text_of(node)).collect();
                self.found.imports.extend(imports::paths(text, &members));
            }
            Capture::Reexport => {
                let paths = imports::paths(text, &[]);
                self.found.exports.extend(paths.iter().filter_map(|path| last_name(path)).map(str::to_owned));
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
                .extend(last_name(self.text_of(node)).map(|base| (name.to_owned(), base.to_owned())));
        }
    }

    fn owner(&self, found: &Match) -> Option<&'a str> {
        let owner = self.text_of(captured(found, Capture::Owner).next()?);
        last_name(owner.trim_end_matches(".prototype"))
    }

    fn extend(&mut self, header: &Span, found: &Match, scope: &Scope) -> Scope {
        let name = self.owner(found);
        let test = scope.test || marks_test(slice(self.text, header));
        if !test {
            self.note_bases(name.unwrap_or_default(), found);
        }
        let open = captured(found, Capture::Base).next().is_some();
        Scope { name: name.map(str::to_owned), is_type: true, open, test, ..scope.clone() }
    }

    /// Records each name that the match declares, and returns the scope inside the declaration.
    fn declare(&mut self, kind: Kind, span: Span, found: &Match, scope: &Scope) -> Scope {
        let mut inner = scope.clone();
        self.note_bodies(found);
        for &(capture, node) in found {
            let (written, kind) = match capture {
                Capture::Name => (self.text_of(node), kind),
                Capture::Declarator => self.inside_declarator(node, kind),
                _ => continue,
            };
            if scope.local && kind.is_value() {
                continue;
            }
            let (qualifier, name) =
                if kind == Kind::Test { (None, unquote(written)) } else { split_name(written) };
            let name_at = offset_in(self.text, name);
            let header = self.header(span.start..name_at);
            let owner = self.owner(found).or(qualifier);
            let is_export = owner == Some("exports");
            let parent = owner.filter(|_| !is_export).map(str::to_owned).or_else(|| scope.name.clone());
            let kind = refine(kind, name, !is_export && (scope.is_type || owner.is_some()), parent.is_some());
            let mut declaration = Declaration::new(name, kind, name_at, span.clone());
            let symbol = &mut declaration.symbol;
            symbol.public = is_export || self.is_public(name, kind, &header, scope, owner.is_some());
            symbol.test = scope.test || kind == Kind::Test || marks_test(&header);
            symbol.local = scope.local && kind != Kind::Test;
            symbol.parent = parent;
            inner = Scope {
                after: 0,
                name: Some(name.to_owned()),
                is_type: kind.is_type() || kind == Kind::Module && self.visibility == Visibility::Assumed,
                local: scope.local || kind.is_callable() || kind == Kind::Test,
                test: symbol.test,
                open: symbol.public && matches!(kind, Kind::Trait | Kind::Interface | Kind::Enum),
                closed: kind == Kind::Class && self.visibility == Visibility::Linkage,
            };
            if !symbol.test && !symbol.local {
                self.note_bases(name, found);
            }
            self.found.declarations.push(declaration);
        }
        inner
    }

    /// The attributes and modifiers before a name, without the comments among them.
    fn header(&self, span: Span) -> String {
        const LONGEST: usize = 2_000;
        let span = span.start..self.text.floor_char_boundary(span.end.min(span.start + LONGEST));
        let mut among = RawOutline::default();
        if slice(self.text, &span).contains(['/', '#']) {
            lexer::scan(self.text, span.clone(), self.syntax, &mut among);
        }
        let starts = [span.start].into_iter().chain(among.comments.iter().map(|comment| comment.end));
        let ends = among.comments.iter().map(|comment| comment.start).chain([span.end]);
        starts.zip(ends).map(|(start, end)| slice(self.text, &(start..end))).collect()
    }

    fn is_public(&self, name: &str, kind: Kind, header: &str, scope: &Scope, is_owned: bool) -> bool {
        let says = |word: &str| words::identifiers(header).any(|written| written == word);
        let hidden = || scope.closed || name.starts_with(['_', '#']) || says("private") || says("protected");
        match self.visibility {
            _ if scope.local => false,
            Visibility::Marked(word) => says(word) || says("macro_export") || scope.open && !hidden(),
            Visibility::Exported => {
                (scope.open || scope.is_type || is_owned || kind == Kind::Method) && !hidden()
            }
            Visibility::Capitalised => name.starts_with(char::is_uppercase),
            Visibility::Assumed => !hidden(),
            Visibility::Linkage => !hidden() && (scope.is_type || !says("static")),
        }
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

/// Whether attributes such as `#[test]`, `#[cfg(test)]`, `@Test` or `[Fact]` are among these.
fn marks_test(header: &str) -> bool {
    const MARKS: [&str; 12] = [
        "[test]",
        ":test]",
        ":test(",
        "cfg(test)",
        "cfg(all(test",
        "[bench]",
        "@Test",
        "@ParameterizedTest",
        "[Fact",
        "[Theory",
        "[Test",
        "[rstest",
    ];
    header.contains(['[', '@']) && MARKS.iter().any(|mark| header.contains(mark))
}

/// `a::Cache<T>::get` gives `Cache` and `get`.
fn split_name(written: &str) -> (Option<&str>, &str) {
    let written = unquote(written);
    if let Some(at) =
        written.find("operator").filter(|&at| !written[at + 8..].starts_with(words::is_identifier_char))
    {
        return (last_name(&written[..at]), &written[at..]);
    }
    let (qualifier, name) = written.rsplit_once("::").unwrap_or(("", written));
    let name = name.trim_start_matches(':').trim();
    let without_generics = name.split(['<', '[']).next().filter(|bare| !bare.is_empty());
    (last_name(qualifier), without_generics.unwrap_or(name))
}

/// `&'a mut io::Reader<T>` gives `Reader`.
fn last_name(written: &str) -> Option<&str> {
    words::identifiers(written.split(['<', '[', '(']).next()?).last()
}
