//! Notes where names are declared, and what they hold.

use super::walk::Builder;
use crate::source::names::facts::decode;
use crate::source::names::model::{Binding, BindingKind, Expr, ExprId, ImportPath, ScopeKind, SiteRole};
use crate::source::outline::SyntaxNode as Node;

/// What a variable holds.
#[derive(Clone, Copy, Default)]
pub struct Held {
    pub value: ExprId,
    pub is_annotated: bool,
}

impl Held {
    pub fn annotated(value: ExprId) -> Self {
        Self { value, is_annotated: true }
    }

    pub fn inferred(value: ExprId) -> Self {
        Self { value, is_annotated: false }
    }
}

impl<'t> Builder<'t> {
    pub fn add_binding(&mut self, name: &'t str, binding: Binding) -> &mut Binding {
        let namesakes = self.bindings.entry(name).or_default();
        namesakes.push(binding);
        namesakes.last_mut().expect("it was just added")
    }

    /// Binds `name`, which `node` stands for, throughout the innermost block.
    pub fn bind_as(&mut self, node: Node, name: &'t str, kind: BindingKind, value: ExprId) -> &mut Binding {
        let at = node.span().start;
        let binding = Binding {
            scope: self.scope,
            kind,
            line: self.line_at(at),
            at: at as u32,
            from: self.block.start as u32,
            until: self.block.end as u32,
            value,
            is_annotated: false,
        };
        self.add_binding(name, binding)
    }

    pub fn bind<'n>(&mut self, node: impl Into<Option<Node<'n>>>, kind: BindingKind, value: ExprId) {
        let Some(node) = node.into() else { return };
        let name = self.take(node);
        self.bind_as(node, name, kind, value);
    }

    /// A variable, a parameter or a field. One with `from` is in force only after that offset.
    pub fn variable<'n>(&mut self, node: impl Into<Option<Node<'n>>>, held: Held, from: Option<usize>) {
        let Some(node) = node.into() else { return };
        let name = self.take(node);
        let binding = self.bind_as(node, name, BindingKind::Variable, held.value);
        binding.is_annotated = held.is_annotated;
        binding.from = from.map_or(binding.from, |from| from as u32);
    }

    /// Visits a declared type and an initial value, either of which may be missing.
    pub fn held<'n>(&mut self, declared: Option<Node<'n>>, initial: Option<Node<'n>>) -> Held {
        let annotation = self.typed(declared);
        let value = self.visit_as(initial, annotation);
        if declared.is_some() { Held::annotated(annotation) } else { Held::inferred(value) }
    }

    /// Notes that the import `statement` names `path`.
    pub fn note_import(&mut self, statement: Node, path: ExprId) {
        let span = statement.span();
        let last_byte = span.end.saturating_sub(1);
        self.add_import(ImportPath {
            first_line: self.line_at(span.start),
            last_line: self.line_at(last_byte),
            path,
        });
    }

    pub fn add_import(&mut self, import: ImportPath) {
        self.imports.push(import);
    }

    /// Binds what an import brings in. `imported` is the name that was last visited.
    pub fn import<'n>(&mut self, local: impl Into<Option<Node<'n>>>, kind: BindingKind, imported: ExprId) {
        let local = local.into();
        self.set_role(imported, SiteRole::Import(self.text(local)));
        self.bind(local, kind, imported);
    }

    /// Makes a member of the enclosing class out of an assignment to the receiver.
    pub fn assign_member(&mut self, node: Option<Node>, held: Held) {
        let class = self.enclosing(|scope| scope.kind == ScopeKind::Class);
        let Some((node, class)) = node.zip(class) else { return };
        let binding = self.bind_as(node, self.text(node), BindingKind::Assigned, held.value);
        (binding.scope, binding.is_annotated) = (class, held.is_annotated);
    }

    /// Adds to what a variable with no declared type may hold.
    pub fn reassign(&mut self, node: Node, value: ExprId) {
        let (name, at) = (self.text(node), node.span().start as u32);
        let is_in_force = |binding: &Binding| (binding.from..=binding.until).contains(&at);
        let Some(index) = self.bindings.get(name).and_then(|all| all.iter().rposition(is_in_force)) else {
            return;
        };
        let binding = self.bindings[name][index];
        if binding.kind == BindingKind::Variable && !binding.is_annotated {
            let value = self.either(vec![binding.value, value]);
            self.bindings.entry(name).or_default()[index].value = value;
        }
    }

    pub fn is_imported(&self, name: &str) -> bool {
        self.bindings
            .get(name)
            .is_some_and(|all| all.iter().any(|binding| binding.kind == BindingKind::Import))
    }

    pub fn generic(&mut self, node: Option<Node>, bound: ExprId) {
        let Some(name) = node else { return };
        let generic = self.expr(Expr::Generic { at: name.span().start as u32, bound });
        self.here().generics.push(generic);
        self.bind(name, BindingKind::Generic, generic);
    }

    /// Adds a bound from a `where` clause.
    pub fn constrain(&mut self, name: &'t str, added: ExprId) {
        let Some(binding) = self.bindings.get(name).and_then(|all| all.last()) else { return };
        let Expr::Generic { at, bound } = decode(&self.exprs[binding.value.0 as usize..]) else { return };
        let bound = if bound == ExprId::UNKNOWN { added } else { self.either(vec![bound, added]) };
        let generic = self.expr(Expr::Generic { at, bound });
        self.bindings
            .entry(name)
            .or_default()
            .last_mut()
            .into_iter()
            .for_each(|binding| binding.value = generic);
    }
}
