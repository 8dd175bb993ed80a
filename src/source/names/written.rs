//! How one file writes a name, as far as that file alone tells.

use super::facts::Facts;
use super::model::{Expr, ExprId, Site, SiteRole};

const RECEIVERS: [&str; 3] = ["self", "this", "Self"];

/// One place where code uses a name.
pub struct Written {
    pub line: usize,
    /// Nothing qualifies it.
    pub is_bare: bool,
    /// It is a member of `self` or `this`.
    pub is_own_member: bool,
    pub is_called: bool,
}

pub(super) fn is_receiver(name: &str) -> bool {
    RECEIVERS.contains(&name)
}

impl Facts {
    /// Strings, keys and keyword arguments are left out.
    pub fn written(&self, name: &str) -> impl Iterator<Item = Written> {
        let is_own = |owner: ExprId| match self.expr(owner) {
            Expr::Name { name, .. } => is_receiver(name),
            owner => matches!(owner, Expr::Receiver(_)),
        };
        let written = move |site: Site| {
            let (is_bare, is_own_member) = match self.expr(site.expr) {
                Expr::Name { .. } => (true, false),
                Expr::Member { of, .. } => (false, is_own(of)),
                Expr::Spelled { qualifier, .. } => (qualifier.is_none(), qualifier.is_some_and(is_receiver)),
                _ => (false, false),
            };
            Written {
                line: site.line as usize,
                is_bare,
                is_own_member,
                is_called: matches!(site.role, SiteRole::Call(_)),
            }
        };
        self.sites(name)
            .into_iter()
            .filter(|site| !matches!(site.role, SiteRole::Label | SiteRole::Quoted))
            .map(written)
    }
}
