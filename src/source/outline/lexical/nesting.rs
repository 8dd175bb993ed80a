//! Extents and parents from indentation, or from any other depth.

use crate::source::outline::raw::{RawDeclaration, RawOutline};

/// The declarations that are still open, each of which ends before the next line that is indented
/// no further than itself.
#[derive(Default)]
pub struct Nesting {
    /// An indentation, and an index into the declarations.
    open: Vec<(usize, usize)>,
    last_end: usize,
}

impl Nesting {
    /// Takes in a line that is not blank. One that `closes` still belongs to a declaration at its own depth.
    pub fn reach(&mut self, indent: usize, end: usize, closes: bool, found: &mut RawOutline) {
        while let Some(&(depth, index)) = self.open.last()
            && (indent < depth || indent == depth && !closes)
        {
            self.open.pop();
            let declaration = &mut found.declarations[index];
            if declaration.symbol.kind.is_callable() {
                found.bodies.push(declaration.span.end..self.last_end);
            }
            declaration.span.end = self.last_end;
        }
        self.last_end = end;
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn parent<'a>(&self, found: &'a RawOutline) -> Option<&'a RawDeclaration> {
        self.open.last().map(|&(_, index)| &found.declarations[index])
    }

    /// The open declaration that has this depth.
    pub fn opened_at<'a>(&self, indent: usize, found: &'a RawOutline) -> Option<&'a RawDeclaration> {
        self.open
            .iter()
            .rfind(|(depth, _)| *depth <= indent)
            .filter(|(depth, _)| *depth == indent)
            .map(|&(_, index)| &found.declarations[index])
    }

    pub fn open(&mut self, indent: usize, mut declaration: RawDeclaration, found: &mut RawOutline) {
        declaration.symbol.parent = self.parent(found).map(|parent| parent.symbol.name.clone());
        self.open.push((indent, found.declarations.len()));
        found.declarations.push(declaration);
    }

    pub fn finish(mut self, found: &mut RawOutline) {
        self.reach(0, 0, false, found);
    }
}
