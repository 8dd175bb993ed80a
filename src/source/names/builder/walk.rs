//! Visits nodes, and makes expressions of them.

use std::ops::Range;

use foldhash::HashMap;

use crate::base::binary::encode;
use crate::source::names::facts::{Facts, NameEntry};
use crate::source::names::model::{Binding, Expr, ExprId, ImportPath, Scope, ScopeId, Site, Step, Want};
use crate::source::names::sweep::Coverage;
use crate::source::outline::{Dialect, Outline, Symbol, SyntaxNode as Node, SyntaxParser};

/// What lies deeper is not followed, so its names are only possible uses.
const DEEPEST: usize = 160;
/// A union of more says nothing.
const WIDEST_UNION: usize = 8;

/// What the code around a node says about it.
#[derive(Clone, Copy, Default)]
pub struct Hint {
    pub want: Want,
    /// The type that it is given to, from which a lambda's parameters take theirs.
    pub expected: ExprId,
}

impl From<Want> for Hint {
    fn from(want: Want) -> Self {
        Self { want, expected: ExprId::UNKNOWN }
    }
}

impl From<ExprId> for Hint {
    fn from(expected: ExprId) -> Self {
        Self { want: Want::Value, expected }
    }
}

pub type NodeVisitor = fn(&mut Builder, Node, Hint) -> ExprId;

pub struct Builder<'t> {
    text: &'t str,
    parser: Option<(&'t SyntaxParser<'t>, NodeVisitor)>,
    line_starts: Vec<usize>,
    pub(super) exprs: Vec<u8>,
    pub(super) scopes: Vec<Scope<'t>>,
    pub(super) bindings: HashMap<&'t str, Vec<Binding>>,
    pub(super) sites: Vec<(&'t str, Site<'t>)>,
    pub(super) imports: Vec<ImportPath>,
    pub(super) coverage: Coverage,
    pub scope: ScopeId,
    /// The innermost block, in which what is bound now stays in force.
    pub(super) block: Range<usize>,
    /// What the innermost function is seen to return.
    pub(super) returned: Vec<ExprId>,
    depth: usize,
}

impl<'t> Builder<'t> {
    pub fn new(text: &'t str, parser: Option<(&'t SyntaxParser<'t>, NodeVisitor)>) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes());
        Self {
            text,
            parser,
            line_starts: [0].into_iter().chain(line_ends.map(|end| end + 1)).collect(),
            exprs: [Expr::Unknown, Expr::Nothing, Expr::Literal].iter().flat_map(encode).collect(),
            scopes: vec![Scope::default()],
            bindings: HashMap::default(),
            sites: Vec::new(),
            imports: Vec::new(),
            coverage: Coverage::new(text),
            scope: ScopeId::FILE,
            block: 0..text.len(),
            returned: Vec::new(),
            depth: 0,
        }
    }

    pub fn finish(mut self, dialect: Option<Dialect>, outline: &Outline, has_syntax_error: bool) -> Facts {
        if dialect.is_some() {
            for (at, name, role) in self.coverage.leftovers(self.text, outline) {
                let line = self.line_at(at);
                let is_declared = |symbol: &Symbol| symbol.line == line as usize && symbol.name == name;
                if !outline.enclosing(line as usize).is_some_and(is_declared) {
                    self.sites.push((name, Site { line, expr: ExprId::UNKNOWN, role }));
                }
            }
        }
        let mut entries: HashMap<&str, NameEntry> = HashMap::default();
        for (name, bindings) in self.bindings {
            entries.entry(name).or_default().bindings = bindings;
        }
        for (name, site) in self.sites {
            entries.entry(name).or_default().sites.push(site);
        }
        Facts::new(
            dialect,
            entries.into_iter().collect(),
            &self.scopes,
            self.exprs,
            &self.imports,
            outline,
            has_syntax_error,
        )
    }

    pub fn text<'n>(&self, node: impl Into<Option<Node<'n>>>) -> &'t str {
        node.into().map_or("", |node| self.slice(node.span()))
    }

    pub fn slice(&self, span: Range<usize>) -> &'t str {
        self.text.get(span).unwrap_or_default()
    }

    /// A string literal's text. The words in it are no uses.
    pub fn unquoted<'n>(&mut self, node: impl Into<Option<Node<'n>>>) -> &'t str {
        self.take(node).trim_matches(['"', '\'', '`'])
    }

    /// The text of a node whose names are no uses.
    pub fn take<'n>(&mut self, node: impl Into<Option<Node<'n>>>) -> &'t str {
        let Some(node) = node.into() else { return "" };
        self.coverage.claim(node.span());
        self.text(node)
    }

    pub(super) fn line_at(&self, at: usize) -> u32 {
        self.line_starts.partition_point(|start| *start <= at) as u32
    }

    /// Parses a stretch of the text, and hands its root to `read`. False if the parser was stopped.
    pub fn parse(&mut self, span: Range<usize>, read: impl FnOnce(&mut Self, Node)) -> bool {
        let Some(Ok(tree)) = self.parser.map(|(parser, _)| parser.parse(&span)) else { return false };
        self.coverage.note_tokens(tree.root());
        read(self, tree.root());
        true
    }

    pub fn visit<'n>(&mut self, node: impl Into<Option<Node<'n>>>) -> ExprId {
        self.visit_as(node, Hint::default())
    }

    pub fn visit_as<'n>(&mut self, node: impl Into<Option<Node<'n>>>, hint: impl Into<Hint>) -> ExprId {
        let (Some(node), Some((_, read))) = (node.into(), self.parser) else { return ExprId::UNKNOWN };
        let hint = hint.into();
        self.deeper(|builder| {
            if node.kind() != "ERROR" {
                return read(builder, node, hint);
            }
            // A lone name among tokens that made no sense may be anything.
            node.children()
                .filter(|child| child.first().is_some())
                .for_each(|child| _ = builder.visit(child));
            ExprId::UNKNOWN
        })
    }

    /// Every recursion passes through here, so that no file can exhaust the stack.
    pub fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == DEEPEST {
            return T::default();
        }
        self.depth += 1;
        let done = work(self);
        self.depth -= 1;
        done
    }

    pub fn visit_all<'n>(
        &mut self,
        nodes: impl Iterator<Item = Node<'n>>,
        hint: impl Into<Hint>,
    ) -> Vec<ExprId> {
        let hint = hint.into();
        nodes.map(|node| self.visit_as(node, hint)).collect()
    }

    pub fn visit_children<'n>(&mut self, node: impl Into<Option<Node<'n>>>) -> ExprId {
        node.into().into_iter().flat_map(Node::children).for_each(|child| _ = self.visit(child));
        ExprId::UNKNOWN
    }

    /// A value of the type that `node` writes.
    pub fn typed<'n>(&mut self, node: impl Into<Option<Node<'n>>>) -> ExprId {
        let written = self.visit_as(node, Want::Type);
        self.step(written, Step::Instance)
    }

    pub fn all_typed<'n>(&mut self, nodes: impl Iterator<Item = Node<'n>>) -> Vec<ExprId> {
        nodes.map(|node| self.typed(node)).collect()
    }

    pub fn expr(&mut self, expr: Expr) -> ExprId {
        let id = ExprId(self.exprs.len() as u32);
        self.exprs =
            postcard::to_extend(&expr, std::mem::take(&mut self.exprs)).expect("plain data always encodes");
        id
    }

    pub fn step(&mut self, from: ExprId, step: Step) -> ExprId {
        let is_settled = step == Step::Instance && [ExprId::NOTHING, ExprId::LITERAL].contains(&from);
        if from == ExprId::UNKNOWN || is_settled { from } else { self.expr(Expr::Step(from, step)) }
    }

    pub fn either(&mut self, mut choices: Vec<ExprId>) -> ExprId {
        choices.retain(|choice| *choice != ExprId::NOTHING);
        choices.dedup();
        if choices.len() > WIDEST_UNION {
            choices.truncate(WIDEST_UNION);
            choices.push(ExprId::UNKNOWN);
        }
        match choices[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => self.expr(Expr::Either(choices)),
        }
    }

    /// Any one of the values or types that `nodes` write.
    pub fn any_of<'n>(&mut self, nodes: impl Iterator<Item = Node<'n>>, hint: impl Into<Hint>) -> ExprId {
        let choices = self.visit_all(nodes, hint);
        self.either(choices)
    }

    pub fn library(&mut self, name: &str, held: Vec<ExprId>) -> ExprId {
        self.expr(Expr::Library(name, held))
    }

    /// A generic type or function, with the types that are the children of `arguments`.
    pub fn apply<'n>(&mut self, generic: ExprId, arguments: impl Into<Option<Node<'n>>>) -> ExprId {
        let Some(arguments) = arguments.into() else { return generic };
        let arguments = self.all_typed(arguments.children().filter(|argument| argument.kind() != "lifetime"));
        self.expr(Expr::Apply(generic, arguments))
    }

    pub fn receiver(&mut self) -> ExprId {
        self.expr(Expr::Receiver(self.scope))
    }

    pub fn super_receiver(&mut self) -> ExprId {
        self.expr(Expr::Super(self.scope))
    }
}
