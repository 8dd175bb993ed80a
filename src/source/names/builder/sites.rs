//! Notes where names are used, and how they are called.

use super::walk::Builder;
use crate::source::names::facts::decode;
use crate::source::names::model::{Arguments, Expr, ExprId, Site, SiteRole, Step, Want};
use crate::source::outline::SyntaxNode as Node;

/// So many of a call's arguments are kept, to infer its type parameters from.
const KEPT_ARGUMENTS: usize = 3;

#[derive(Clone, Copy)]
pub struct Argument<'n> {
    pub value: Option<Node<'n>>,
    pub label: Option<Node<'n>>,
    pub is_spread: bool,
}

impl<'n> Argument<'n> {
    pub fn plain(value: Node<'n>) -> Self {
        Self { value: Some(value), label: None, is_spread: false }
    }
}

impl<'t> Builder<'t> {
    pub fn add_site(&mut self, name: &'t str, site: Site<'t>) {
        self.sites.push((name, site));
    }

    /// Notes that `node` writes `name`, which stands for `expr`.
    pub fn site(&mut self, node: Node, name: &'t str, expr: ExprId, role: SiteRole<'t>) -> ExprId {
        self.coverage.claim(node.span());
        self.add_site(name, Site { line: self.line_at(node.span().start), expr, role });
        expr
    }

    /// What `name` means at an offset. This is no use of it.
    pub fn name_at(&mut self, name: &str, at: usize, want: Want) -> ExprId {
        self.expr(Expr::Name { name, want, scope: self.scope, at: at as u32 })
    }

    pub fn name<'n>(&mut self, node: impl Into<Option<Node<'n>>>, want: Want) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        let name = self.text(node);
        let expr = self.name_at(name, node.span().start, want);
        self.site(node, name, expr, SiteRole::Plain)
    }

    pub fn member<'n>(&mut self, of: ExprId, node: impl Into<Option<Node<'n>>>, want: Want) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        let name = self.text(node);
        let expr = self.expr(Expr::Member { of, name, want });
        self.site(node, name, expr, SiteRole::Plain)
    }

    /// A key or a keyword argument, which may name a field of `owner`.
    pub fn label<'n>(&mut self, owner: ExprId, node: impl Into<Option<Node<'n>>>) -> ExprId {
        let expr = self.member(owner, node, Want::Value);
        self.set_role(expr, SiteRole::Label);
        expr
    }

    /// Changes the role of the site that `expr` was just made for.
    pub(super) fn set_role(&mut self, expr: ExprId, role: SiteRole<'t>) {
        if let Some(at) = self.site_of(expr) {
            self.sites[at].1.role = role;
        }
    }

    fn site_of(&self, mut expr: ExprId) -> Option<usize> {
        while let Expr::Apply(inner, _) | Expr::Step(inner, Step::Instance) =
            decode(&self.exprs[expr.0 as usize..])
        {
            expr = inner;
        }
        let since = self.sites.iter().enumerate().rev().take_while(|(_, (_, site))| site.expr.0 >= expr.0);
        since.filter(|_| expr != ExprId::UNKNOWN).find(|(_, (_, site))| site.expr == expr).map(|(at, _)| at)
    }

    /// Visits the arguments of the call at `node`, and gives its result.
    pub fn call<'n>(
        &mut self,
        node: Node,
        callee: ExprId,
        given: impl Iterator<Item = Argument<'n>>,
    ) -> ExprId {
        let site = self.site_of(callee);
        let (mut arguments, mut values) = (Arguments::default(), Vec::new());
        for Argument { value, label, is_spread } in given {
            arguments.is_spread |= is_spread;
            if label.is_some() {
                self.label(callee, label);
                arguments.named.push(self.text(label));
                self.visit(value);
                continue;
            }
            let takes_context = value.is_some_and(|value| takes_context(value.kind()));
            let expected = if takes_context {
                self.step(callee, Step::Parameter(arguments.positional))
            } else {
                ExprId::UNKNOWN
            };
            let value = self.visit_as(value, expected);
            if value == ExprId::LITERAL {
                arguments.literals |= 1_u32.checked_shl(arguments.positional).unwrap_or(0);
            }
            values.push(if values.len() < KEPT_ARGUMENTS { value } else { ExprId::UNKNOWN });
            arguments.positional += 1;
        }
        if let Some(site) = site {
            arguments.more_lines = self.line_at(node.span().end).saturating_sub(self.sites[site].1.line);
            self.sites[site].1.role = SiteRole::Call(arguments);
        }
        self.expr(Expr::Call(callee, values))
    }
}

/// Whether an argument of this kind takes its type from the parameter that it is given to.
fn takes_context(kind: &str) -> bool {
    ["lambda", "function", "closure", "object"].iter().any(|word| kind.contains(word))
}
