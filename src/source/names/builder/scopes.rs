//! Opens scopes and blocks, and notes a function's parameters and result.

use super::bindings::Held;
use super::walk::Builder;
use crate::source::names::model::{
    Expr, ExprId, LIST, Parameter, ParameterForm, Scope, ScopeId, ScopeKind, Step,
};
use crate::source::outline::SyntaxNode as Node;

impl<'t> Builder<'t> {
    pub fn here(&mut self) -> &mut Scope<'t> {
        &mut self.scopes[self.scope.0 as usize]
    }

    pub fn enclosing(&self, is_wanted: impl Fn(&Scope) -> bool) -> Option<ScopeId> {
        let outward = |id: &ScopeId| (*id != ScopeId::FILE).then(|| self.scopes[id.0 as usize].parent);
        std::iter::successors(Some(self.scope), outward).find(|id| is_wanted(&self.scopes[id.0 as usize]))
    }

    pub fn scope_name(&self, id: ScopeId) -> &str {
        &self.scopes[id.0 as usize].name
    }

    /// Adds a scope inside the present one.
    pub fn add_scope(&mut self, scope: Scope<'t>) -> ScopeId {
        self.scopes.push(Scope { parent: self.scope, ..scope });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// Reads `node` as a scope of its own, and gives the function, type or namespace that it is.
    pub fn in_scope(
        &mut self,
        node: Node,
        kind: ScopeKind,
        name: &'t str,
        read: impl FnOnce(&mut Self),
    ) -> ExprId {
        let line = self.line_at(node.field("name").unwrap_or(node).span().start);
        let (outer, inner) =
            (self.scope, self.add_scope(Scope { kind, name: name.into(), line, ..Scope::default() }));
        let outer_returns = (kind == ScopeKind::Function).then(|| std::mem::take(&mut self.returned));
        self.scope = inner;
        self.in_block(node, read);
        if let Some(outer_returns) = outer_returns {
            let returned = std::mem::replace(&mut self.returned, outer_returns);
            if self.here().result_text.is_empty() && !returned.is_empty() {
                self.here().result = self.either(returned);
            }
        }
        self.scope = outer;
        self.expr(Expr::Declared(inner))
    }

    /// Runs `read` as if it stood in the scope around the present one.
    pub fn in_parent(&mut self, read: impl FnOnce(&mut Self)) {
        let inner = self.scope;
        self.scope = self.here().parent;
        read(self);
        self.scope = inner;
    }

    pub fn in_block<T>(&mut self, node: Node, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.block, node.span());
        let done = read(self);
        self.block = outer;
        done
    }

    pub fn block(&mut self, node: Node) -> ExprId {
        self.in_block(node, |builder| builder.visit_children(node))
    }

    pub fn add_bases<'n>(&mut self, nodes: impl Iterator<Item = Node<'n>>) {
        let bases = self.all_typed(nodes);
        self.here().bases.extend(bases);
    }

    /// Adds a parameter to the present function, and says what it holds. It is still to be bound.
    pub fn parameter(
        &mut self,
        name: Option<Node>,
        declared: Option<Node>,
        form: ParameterForm,
        expected: ExprId,
    ) -> Held {
        let position = self.here().parameters.len() as u32;
        let held = match declared {
            Some(declared) => Held::annotated(self.typed(declared)),
            None => Held::inferred(self.step(expected, Step::Parameter(position))),
        };
        let (name, type_text) = (self.text(name), self.text(declared));
        self.here().parameters.push(Parameter {
            name,
            type_text,
            value: held.value,
            form,
            is_keyword: false,
        });
        held
    }

    /// A parameter whose name is a plain one. The type of a rest parameter is that of each argument.
    pub fn named_parameter(
        &mut self,
        name: Option<Node>,
        declared: Option<Node>,
        form: ParameterForm,
        expected: ExprId,
    ) -> Held {
        let mut held = self.parameter(name, declared, form, expected);
        if form == ParameterForm::Rest {
            held.value = self.library(LIST, vec![held.value]);
            self.here().parameters.last_mut().into_iter().for_each(|parameter| parameter.value = held.value);
        }
        self.variable(name, held, None);
        held
    }

    /// Gives the present function its declared result, or else the one that is expected of it.
    pub fn result(&mut self, declared: Option<Node>, expected: ExprId) {
        self.here().result_text = self.text(declared);
        self.here().result =
            if declared.is_some() { self.typed(declared) } else { self.step(expected, Step::Result) };
    }

    /// Visits what the present function returns.
    pub fn returns(&mut self, node: Option<Node>) -> ExprId {
        if node.is_some() {
            let expected = self.here().result;
            let value = self.visit_as(node, expected);
            self.returned.push(value);
        }
        ExprId::NOTHING
    }
}
