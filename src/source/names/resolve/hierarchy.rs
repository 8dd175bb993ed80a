//! Which types derive from which, and which members override which.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashSet;

use super::library;
use super::project::FileId;
use super::resolver::Resolver;
use super::value::{Bound, Declaration, Place, Query, Value};
use crate::source::names::model::{Arguments, BindingKind, ParameterForm, ScopeKind, Want};
use crate::source::names::signature::accepts;
use crate::source::outline::Dialect;

/// A type is followed to no more ancestors than this.
const MOST_ANCESTORS: usize = 64;

impl<'r> Resolver<'r> {
    /// The type and all that it derives from, and whether a library's type or an unknown one is among them.
    pub(super) fn ancestry(&self, place: Place) -> (Vec<Place>, bool) {
        let (mut all, mut leaves_repository) = (vec![place], false);
        for next in 0..MOST_ANCESTORS {
            let Some(&place) = all.get(next) else { break };
            let mut more =
                if self.scope(place).is_partial { self.parts(place) } else { self.traits(place).to_vec() };
            for base in self.bases(&Bound::plain(place)) {
                more.extend(base.place());
                leaves_repository |= base.place().is_none()
                    && !matches!(base, Value::Library(name, _) if library::is_marker(name));
            }
            for place in more {
                if !all.contains(&place) {
                    all.push(place);
                }
            }
        }
        (all, leaves_repository)
    }

    /// The repository's traits that a Rust type implements.
    fn traits(&self, place: Place) -> Rc<[Place]> {
        let scope = self.scope(place);
        if self.dialect(place.file) != Some(Dialect::Rust) || scope.kind != ScopeKind::Class {
            return Rc::default();
        }
        self.memory.traits.get(place, || {
            let files: Vec<FileId> = self
                .holders(&scope.name)
                .iter()
                .copied()
                .filter(|it| self.can_refer(place.file, *it))
                .collect();
            let is_for_it = |extension: &Place| {
                let extension_scope = self.scope(*extension);
                extension_scope.kind == ScopeKind::Extension
                    && extension_scope.name == scope.name
                    && self.value(extension.file, extension_scope.receiver).place() == Some(place)
            };
            let bases = self.scopes_in(&files).filter(is_for_it).flat_map(|it| self.bases(&Bound::plain(it)));
            bases.filter_map(|base| base.place()).collect()
        })
    }

    fn scopes_in(&self, files: &[FileId]) -> impl Iterator<Item = Place> {
        self.project.prepare(files);
        files.iter().flat_map(|&file| self.facts(file).scope_ids().map(move |scope| Place { file, scope }))
    }

    pub(super) fn is_subtype(&self, place: Place, base: Place) -> bool {
        place == base || self.ancestry(place).0.contains(&base)
    }

    /// Whether a member may be called through a type that the repository does not declare.
    pub(super) fn may_serve_library(&self, member: &Declaration<'r>) -> bool {
        let owner = self.scope(member.owner());
        let extends_library = owner.kind == ScopeKind::Extension && self.extended(member).place().is_none();
        let is_trait = self.dialect(member.file) == Some(Dialect::Rust) && owner.kind == ScopeKind::Interface;
        extends_library || is_trait || owner.kind.has_members() && self.ancestry(member.owner()).1
    }

    /// The members that this one overrides or implements, nearest first.
    pub fn overridden(&self, member: &Declaration<'r>) -> Rc<[Declaration<'r>]> {
        let is_inherited =
            self.scope(member.owner()).kind.has_members() && member.binding.kind != BindingKind::Constructor;
        // A Go type shadows what it embeds, and no call is dispatched to it.
        if !is_inherited || self.dialect(member.file) == Some(Dialect::Go) {
            return Rc::default();
        }
        self.memory.lineages.get((member.file, member.binding.at), || {
            self.inherited_namesakes(member)
                .filter(|base| base.binding.kind != BindingKind::Generic && self.can_override(member, base))
                .collect()
        })
    }

    fn inherited_namesakes(&self, member: &Declaration<'r>) -> impl Iterator<Item = Declaration<'r>> {
        let ancestors = self.ancestry(member.owner()).0.into_iter().skip(1);
        ancestors.flat_map(|place| self.bindings_in(place, member.name))
    }

    /// Whether a base has an overload of the method that takes the call.
    pub fn inherits_overload_for(&self, method: &Declaration<'r>, call: &Arguments) -> bool {
        self.dialect(method.file).is_some_and(Dialect::has_implicit_receiver)
            && self
                .inherited_namesakes(method)
                .any(|it| self.scope_of(&it).is_some_and(|scope| accepts(&scope.parameters, call)))
    }

    /// Where a name can be overloaded, only a method with as many parameters overrides.
    fn can_override(&self, member: &Declaration<'r>, base: &Declaration<'r>) -> bool {
        let is_exact = self
            .dialect(member.file)
            .is_some_and(|dialect| dialect.has_implicit_receiver() || dialect == Dialect::Go);
        let [own, inherited] = [member, base].map(|it| {
            self.scope_of(it)
                .map(|scope| scope.parameters.iter().filter(|it| it.form != ParameterForm::Receiver).count())
        });
        // Go's `Flush()` is no `Flush() error`.
        let has_result = |it| self.scope_of(it).is_some_and(|scope| !scope.result_text.is_empty());
        let results_agree =
            self.dialect(member.file) != Some(Dialect::Go) || has_result(member) == has_result(base);
        let is_method = |it: &Declaration| it.binding.kind == BindingKind::Function;
        let kinds_agree = is_method(member) == is_method(base)
            || !self.dialect(member.file).is_some_and(|dialect| dialect.keeps_methods_apart(true));
        kinds_agree && (!is_exact || own == inherited && results_agree)
    }

    /// Whether a call of `base` may run `member`.
    pub(super) fn implements(&self, member: &Declaration<'r>, base: &Declaration<'r>) -> bool {
        if self.dialect(member.file) != Some(Dialect::Go) {
            return self.overridden(member).contains(base);
        }
        let owner = match self.scope(member.owner()).kind {
            ScopeKind::Interface => Some(member.owner()),
            _ => self.extended(member).place(),
        };
        member != base
            && self.could_implement(member, base)
            && owner.is_some_and(|owner| self.satisfies(owner, base.owner()))
    }

    /// Where a type satisfies an interface by its shape alone, whether this member has the right one.
    pub(super) fn could_implement(&self, member: &Declaration<'r>, base: &Declaration<'r>) -> bool {
        let is_structural =
            matches!(self.dialect(base.file), Some(Dialect::Go | Dialect::EcmaScript | Dialect::Python));
        is_structural
            && self.scope(base.owner()).kind == ScopeKind::Interface
            && self.scope(member.owner()).kind.has_members()
            && self.can_refer(member.file, base.file)
            && self.can_override(member, base)
    }

    /// Whether a Go type has every method of an interface.
    fn satisfies(&self, place: Place, interface: Place) -> bool {
        self.memory.satisfied.get((place, interface), || {
            let has = |required: Declaration<'r>| {
                let query = Query { name: required.name, want: Want::Call, from: place.file };
                let meaning = self.own_or_inherited(&Bound::plain(place), query);
                meaning.declarations().any(|it| self.can_override(&it, &required))
                    || !meaning.others.is_empty()
            };
            self.required_by(interface).into_iter().all(has)
        })
    }

    fn required_by(&self, interface: Place) -> Vec<Declaration<'r>> {
        let methods = |place: Place| {
            let names = self.scope(place).required.into_iter();
            names.flat_map(move |name| self.bindings_in(place, name))
        };
        self.ancestry(interface).0.into_iter().flat_map(methods).collect()
    }

    /// What overrides or implements a member, or derives directly from a type.
    pub fn overrides(&self, base: &Declaration<'r>) -> Vec<Declaration<'r>> {
        if base.binding.kind == BindingKind::Type {
            return self.place_of(base).map(|place| self.subtypes(place, base.name)).unwrap_or_default();
        }
        let is_in_type = matches!(self.scope(base.owner()).kind, ScopeKind::Class | ScopeKind::Interface);
        if !is_in_type || base.binding.kind == BindingKind::Constructor {
            return Vec::new();
        }
        let holders = self.holders(base.name);
        let mut all = self
            .declared_in(holders.iter().copied().filter(|file| self.can_refer(*file, base.file)), base.name);
        all.retain(|it| it.binding.kind != BindingKind::Assigned && self.implements(it, base));
        all
    }

    /// The classes that are made by this constructor of a base, since they have none of their own.
    pub(super) fn heirs_of_constructor(&self, constructor: &Declaration<'r>) -> Vec<Declaration<'r>> {
        if !self.dialect(constructor.file).is_some_and(Dialect::inherits_constructors) {
            return Vec::new();
        }
        let (mut heirs, mut known) = (Vec::new(), HashSet::from_iter([constructor.owner()]));
        let mut generation = vec![constructor.owner()];
        while !generation.is_empty() {
            let holders = generation.iter().flat_map(|base| self.holders(&self.scope(*base).name).to_vec());
            let files: BTreeSet<FileId> =
                holders.filter(|file| self.can_refer(*file, constructor.file)).collect();
            let inherits = |place: &Place| {
                let query = Query { name: constructor.name, want: Want::Any, from: place.file };
                let has_known_base = |base: &Value| base.place().is_some_and(|base| known.contains(&base));
                self.scope(*place).kind == ScopeKind::Class
                    && !known.contains(place)
                    && self.bases(&Bound::plain(*place)).iter().any(has_known_base)
                    && self
                        .own_or_inherited(&Bound::plain(*place), query)
                        .declarations()
                        .any(|it| it == *constructor)
            };
            generation = self.scopes_in(&Vec::from_iter(files)).filter(inherits).collect();
            known.extend(&generation);
            heirs.extend(generation.iter().filter_map(|place| self.declaration_of(*place)));
        }
        heirs
    }

    fn subtypes(&self, base: Place, name: &str) -> Vec<Declaration<'r>> {
        let required = self.required_by(base);
        let subtypes: Vec<Place> = match required
            .iter()
            .min_by_key(|method| self.declarers(method.name).len())
        {
            Some(rarest) => {
                let methods = self.overrides(rarest);
                methods
                    .iter()
                    .filter_map(|it| self.extended(it).place())
                    .filter(|it| self.satisfies(*it, base))
                    .collect()
            }
            None => {
                let files: Vec<FileId> =
                    self.holders(name).iter().copied().filter(|it| self.can_refer(*it, base.file)).collect();
                // A Rust variant has its enum for a base only so that it has the enum's methods.
                let is_variant = |place: &Place| {
                    self.dialect(place.file) == Some(Dialect::Rust)
                        && Place { scope: self.scope(*place).parent, ..*place } == base
                };
                let derives = |place: &Place| {
                    !is_variant(place)
                        && self.bases(&Bound::plain(*place)).iter().any(|it| it.place() == Some(base))
                };
                let own_type = |place: Place| match self.scope(place) {
                    extension if extension.kind == ScopeKind::Extension => {
                        self.value(place.file, extension.receiver).place()
                    }
                    _ => Some(place),
                };
                self.scopes_in(&files).filter(derives).filter_map(own_type).collect()
            }
        };
        subtypes.into_iter().filter_map(|place| self.declaration_of(place)).collect()
    }
}
