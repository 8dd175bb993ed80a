//! Runs the parser under limits that are counted and never timed, so that every machine agrees,
//! and copies its tree into one flat list.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::source::outline::parse::{Limit, MAX_BYTES, MAX_DEPTH};
use crate::source::outline::span::Span;

/// Sound code takes about one step a byte; error recovery can go on without end.
const STEPS_PER_BYTE: usize = 10;
const FREE_STEPS: usize = 100_000;
/// The parser reports its progress once in this many steps.
const STEPS_PER_REPORT: usize = 100;
/// The text is handed over in pieces, each for a few steps, since a scanner can also read the same
/// text again and again.
const PIECE_BYTES: usize = 512;
const STEPS_PER_PIECE: usize = 16;

/// The steps that one file may still take.
pub struct Budget(Cell<Option<usize>>);

impl Budget {
    pub fn for_text(text: &str) -> Self {
        Self(Cell::new(Some(FREE_STEPS + text.len() * STEPS_PER_BYTE)))
    }

    fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(steps)));
        self.0.get().is_some()
    }
}

/// The trees that a query wants.
pub struct Shape {
    pub language: tree_sitter::Language,
    /// For each kind of node. Asking the parser for a child's field is slow, so it is asked only here.
    pub has_field_patterns: Vec<bool>,
}

impl Shape {
    fn reads_fields_of(&self, kind: u16) -> bool {
        self.has_field_patterns.get(usize::from(kind)) == Some(&true)
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: u16,
    /// The node's field in its parent, or 0. Known only where the query could ask.
    pub field: u16,
    pub named: bool,
    pub is_extra: bool,
    start: u32,
    end: u32,
    /// The index just past its last descendant.
    after: u32,
}

impl Node {
    pub fn span(&self) -> Span {
        self.start as usize..self.end as usize
    }

    pub fn after(&self) -> usize {
        self.after as usize
    }
}

/// Nodes in the order of the source, each before its descendants, so nothing that reads it recurses.
pub struct Tree {
    pub nodes: Vec<Node>,
    /// Where the grammar first failed.
    pub error_at: Option<usize>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

impl Tree {
    /// Parses `source`, which stands at `offset` in its file.
    pub fn parse(source: &str, offset: usize, shape: &Shape, budget: &Budget) -> Result<Self, Limit> {
        if offset + source.len() > MAX_BYTES {
            return Err(Limit::Size);
        }
        // Kotlin's scanner never returns if its input ends inside an annotation, so the input ends with
        // a line end, even where it is cut short.
        let lacks_line_end = !source.ends_with('\n');
        let mut is_cut = false;
        let mut read = |at: usize, _| -> &[u8] {
            if !budget.spend(STEPS_PER_PIECE) {
                return if std::mem::replace(&mut is_cut, true) { b"" } else { b"\n" };
            }
            if at == source.len() && lacks_line_end {
                return b"\n";
            }
            let rest = source.as_bytes().get(at..).unwrap_or_default();
            &rest[..rest.len().min(PIECE_BYTES)]
        };
        let mut report = |_: &ParseState| {
            if budget.spend(STEPS_PER_REPORT) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let tree = PARSER.with_borrow_mut(|parser| {
            // This also clears what an abandoned parse left behind.
            parser.set_language(&shape.language).ok()?;
            parser.parse_with_options(
                &mut read,
                None,
                Some(ParseOptions::new().progress_callback(&mut report)),
            )
        });
        Self::flatten(
            &tree.filter(|_| budget.spend(0)).ok_or(Limit::Work)?,
            offset..offset + source.len(),
            shape,
        )
    }

    fn flatten(tree: &tree_sitter::Tree, span: Span, shape: &Shape) -> Result<Self, Limit> {
        let place = |at: usize| span.end.min(span.start + at);
        let mut nodes: Vec<Node> = Vec::with_capacity(tree.root_node().descendant_count());
        let mut open: Vec<usize> = Vec::new();
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            let asks_field = open.last().is_some_and(|&parent| shape.reads_fields_of(nodes[parent].kind));
            nodes.push(Node {
                kind: node.kind_id(),
                field: if asks_field { cursor.field_id().map_or(0, u16::from) } else { 0 },
                named: node.is_named(),
                is_extra: node.is_extra(),
                start: place(node.start_byte()) as u32,
                end: place(node.end_byte()) as u32,
                after: nodes.len() as u32 + 1,
            });
            if cursor.goto_first_child() {
                open.push(nodes.len() - 1);
                if open.len() > MAX_DEPTH {
                    return Err(Limit::Nesting);
                }
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    return Ok(Self { nodes, error_at: first_error(tree).map(place) });
                };
                cursor.goto_parent();
                nodes[parent].after = nodes.len() as u32;
            }
        }
    }

    /// Whether the node ends in a token that the parser had to make up, such as a closing brace.
    pub fn is_unclosed(&self, index: usize) -> bool {
        let last = &self.nodes[self.nodes[index].after() - 1];
        self.error_at.is_some() && !last.named && last.span().is_empty()
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let end = self.nodes[parent].after();
        let within = move |index: usize| (index < end).then_some(index);
        std::iter::successors(within(parent + 1), move |&child| within(self.nodes[child].after()))
    }
}

fn first_error(tree: &tree_sitter::Tree) -> Option<usize> {
    let mut node = Some(tree.root_node()).filter(tree_sitter::Node::has_error)?;
    let mut cursor = tree.walk();
    while let Some(child) = node.children(&mut cursor).find(tree_sitter::Node::has_error) {
        node = child;
    }
    Some(node.start_byte())
}
