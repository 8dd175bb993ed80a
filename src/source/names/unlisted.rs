//! Names that other files can use, although an outline has no symbol for them.

use super::facts::Facts;
use super::model::{Binding, BindingKind, DEFAULT_EXPORT, ScopeId};
use crate::source::outline::{Kind, Symbol};

impl Facts {
    /// The members that only an assignment such as `self.size = 0` declares, each at its first.
    pub fn assigned_members(&self, name: &str) -> Vec<Symbol> {
        let all = self.bindings(name);
        let is_first_and_only_assigned = |binding: &&Binding| {
            let mut in_its_class = all.iter().filter(|other| other.scope == binding.scope);
            in_its_class.all(|other| other.kind == BindingKind::Assigned && other.at >= binding.at)
        };
        let member = |binding: &Binding| Symbol {
            parent: Some(self.scope(binding.scope).name.into_owned()),
            ..Symbol::new(name, Kind::Field, binding.line as usize)
        };
        all.iter().filter(is_first_and_only_assigned).map(member).collect()
    }

    /// The assigned members that a later version of the file has lost.
    pub fn members_lost_by(&self, later: &Self) -> Vec<Symbol> {
        let is_lost = |member: &Symbol| {
            let has_class = member.parent.as_deref().is_some_and(|class| later.declares(class));
            let mut owners = later.bindings(&member.name).into_iter().map(|it| later.scope(it.scope).name);
            has_class && owners.all(|owner| Some(&*owner) != member.parent.as_deref())
        };
        self.names().flat_map(|name| self.assigned_members(name)).filter(is_lost).collect()
    }

    /// The names that it handed on from other files, and that a later version has lost. A file that `gathers`
    /// hands on whatever it imports.
    pub fn exports_lost_by(&self, later: &Self, gathers: bool) -> Vec<Symbol> {
        let hands_on = |binding: &Binding| {
            binding.kind == BindingKind::Export || gathers && binding.kind == BindingKind::Import
        };
        let at_top =
            |facts: &Self, name| facts.bindings(name).into_iter().filter(|it| it.scope == ScopeId::FILE);
        let lost = |name| {
            let is_handed_on_only =
                at_top(self, name).all(|it| hands_on(&it) || it.kind == BindingKind::Import);
            let binding = at_top(self, name).find(hands_on).filter(|_| is_handed_on_only)?;
            at_top(later, name)
                .next()
                .is_none()
                .then(|| Symbol::new(name, Kind::Variable, binding.line as usize))
        };
        self.names().filter(|name| *name != DEFAULT_EXPORT).filter_map(lost).collect()
    }
}
