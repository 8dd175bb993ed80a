//! What a value has under a name: its type's own members, its bases', and those added from outside.

use std::rc::Rc;

use super::library;
use super::project::FileId;
use super::resolver::{Resolver, Visit};
use super::value::{Bound, Declaration, Found, Meaning, Place, Query, Searched, Value};
use crate::source::names::model::{BindingKind, ScopeKind, Step, TUPLE, Want};
use crate::source::outline::Dialect;

impl<'r> Resolver<'r> {
    pub(super) fn member(&self, of: &Value<'r>, query: Query<'r>) -> Meaning<'r> {
        self.limited(|| Some(self.member_of(of, of, query))).unwrap_or_else(Meaning::unknown)
    }

    /// `receiver` is what was asked, and `of` what it is known to be.
    fn member_of(&self, of: &Value<'r>, receiver: &Value<'r>, query: Query<'r>) -> Meaning<'r> {
        match of {
            Value::Unknown | Value::Nothing => Meaning::unknown(),
            Value::Outside(owner) => Meaning::other(library::member_of_type(owner, query.name)),
            Value::Library(..) => self.library_member(of, query),
            Value::LibraryMember(owner, name) => self.member(&library::property(owner, name), query),
            Value::Module(module) => self.in_module(module, query),
            Value::Class(bound) if self.scope(bound.place).kind == ScopeKind::Alias => {
                self.member(&self.plain_step(of, Step::Instance), query)
            }
            Value::Class(bound) | Value::Instance(bound) | Value::Function(bound) => {
                let receiver = self.plain_step(receiver, Step::Instance);
                self.type_member(&bound.with([(None, receiver.clone())]), &receiver, query)
            }
            Value::Super(bound) => self.inherited(bound, query),
            Value::Generic { file, bound, .. } => {
                let bounds = self.value(*file, *bound);
                let within = |bound| self.limited(|| self.member_of(bound, receiver, query));
                bounds.choices().iter().map(within).collect()
            }
            Value::Receiver(inner) => self.member_of(inner, receiver, query),
            Value::Either(choices) => choices.iter().map(|choice| self.member(choice, query)).collect(),
        }
    }

    fn library_member(&self, of: &Value<'r>, query: Query<'r>) -> Meaning<'r> {
        let Value::Library(kind, held) = of else { return Meaning::unknown() };
        if let (TUPLE, Ok(position)) = (*kind, query.name.parse()) {
            return Meaning::other(self.plain_step(of, Step::Part(position)));
        }
        let dialect = self.dialect(query.from);
        // Other languages reach what a `Lazy` holds through a property.
        if let (Some(Dialect::Rust), "Lazy", Some(inner)) = (dialect, *kind, held.first()) {
            return self.member(inner, query);
        }
        let mut meaning = Meaning::other(Value::LibraryMember(Rc::new(of.clone()), query.name));
        // A library's generic type may hand on the members of its argument, as Rust's guards and TypeScript's mapped types do.
        let may_hand_on =
            matches!(dialect, Some(Dialect::Rust | Dialect::EcmaScript)) && !library::is_known(kind);
        if may_hand_on && !held.is_empty() {
            meaning.others.push(Value::Unknown);
        }
        if matches!(dialect, Some(Dialect::Kotlin | Dialect::CSharp)) && library::is_known(kind) {
            let extends = |it: &&Declaration<'r>| matches!(self.extended(it), Value::Library(other, _) if other == *kind);
            let extensions = self.extensions(None, query);
            meaning
                .settle_with(extensions.iter().filter(extends).map(|it| self.as_extension(it, of)).collect());
        }
        meaning
    }

    fn type_member(&self, bound: &Bound<'r>, receiver: &Value<'r>, query: Query<'r>) -> Meaning<'r> {
        let mut meaning = self.own_or_inherited(bound, query);
        if meaning.is_found() {
            return meaning;
        }
        match self.dialect(query.from) {
            Some(Dialect::Kotlin | Dialect::CSharp) => {
                let applies = |it: &&Declaration<'r>| self.extends(&self.extended(it), bound.place);
                let extensions = self.extensions(None, query);
                meaning.settle_with(
                    extensions.iter().filter(applies).map(|it| self.as_extension(it, receiver)).collect(),
                );
            }
            Some(Dialect::Rust) if library::hands_on(query.name) => {
                let same = Value::Library("Option", [receiver.clone()].into());
                meaning.others = vec![Value::LibraryMember(Rc::new(same), "unwrap")];
            }
            Some(Dialect::Rust) => _ = meaning.settle_with(self.through_traits(bound, receiver, query)),
            _ => {}
        }
        meaning
    }

    pub(super) fn own_or_inherited(&self, bound: &Bound<'r>, query: Query<'r>) -> Meaning<'r> {
        self.once(bound.place.file, Visit::Members(bound.place.scope.0), query.name, || {
            let mut meaning = self.own_member(bound, query);
            let is_assigned = |it: Declaration| it.binding.kind == BindingKind::Assigned;
            if meaning.is_found() && !meaning.declarations().all(is_assigned) {
                return meaning;
            }
            let inherited = self.inherited(bound, query);
            if meaning.is_found() {
                meaning.found.extend(inherited.found);
            } else {
                meaning.searched.push(Searched::Type(bound.place));
                meaning.settle_with(inherited);
            }
            meaning
        })
    }

    fn own_member(&self, bound: &Bound<'r>, query: Query<'r>) -> Meaning<'r> {
        let (scope, dialect) = (self.scope(bound.place), self.dialect(bound.place.file));
        let parts = if scope.is_partial { self.parts(bound.place) } else { vec![bound.place] };
        let mut own: Vec<Declaration> = Vec::new();
        for part in parts.into_iter().filter(|_| scope.kind != ScopeKind::Function) {
            let is_inside = |it: &Declaration<'r>| {
                it.owner() == part || dialect == Some(Dialect::CSharp) && self.extension_in(it) == Some(part)
            };
            own.extend(self.bindings(part.file, query.name).filter(is_inside));
        }
        // A constructor that has the name of its class is no member of it.
        own.retain(|it| {
            it.binding.kind != BindingKind::Generic
                && (it.binding.kind != BindingKind::Constructor || scope.name != it.name)
        });
        if own.iter().any(|it| it.binding.kind == BindingKind::Function) && dialect != Some(Dialect::Php) {
            own.retain(|it| it.binding.kind != BindingKind::Assigned);
        }
        let mut meaning = Meaning::of(own, &bound.given);
        self.keep_wanted(&mut meaning, query, true);
        let is_open = matches!(dialect, Some(Dialect::Go | Dialect::Rust | Dialect::EcmaScript))
            && !scope.name.is_empty();
        if is_open && !meaning.is_found() {
            let receiver = Value::Instance(bound.clone());
            let mut added = self.extensions(Some(bound.place), query).to_vec();
            // In Rust a type's own method comes before a trait's.
            if added.iter().any(|it| self.scope(it.owner()).bases.is_empty()) {
                added.retain(|it| self.scope(it.owner()).bases.is_empty());
            }
            meaning = added.iter().map(|it| self.as_extension(it, &receiver)).collect();
            self.keep_wanted(&mut meaning, query, true);
        }
        meaning
    }

    fn extension_in(&self, declaration: &Declaration<'r>) -> Option<Place> {
        let scope = self.scope(declaration.owner());
        (scope.kind == ScopeKind::Extension).then_some(Place { file: declaration.file, scope: scope.parent })
    }

    /// Every piece of a partial class.
    pub(super) fn parts(&self, place: Place) -> Vec<Place> {
        let own = self.scope(place);
        let outer_name = |place: Place| self.scope(Place { scope: self.scope(place).parent, ..place }).name;
        let namesakes = self.declared_in(self.declarers(&own.name).iter().copied(), &own.name);
        let pieces = namesakes.iter().filter_map(|it| self.place_of(it));
        let others = pieces
            .filter(|it| *it != place && self.scope(*it).is_partial && outer_name(*it) == outer_name(place));
        [place].into_iter().chain(others).collect()
    }

    pub(super) fn inherited(&self, bound: &Bound<'r>, query: Query<'r>) -> Meaning<'r> {
        let is_embedding = self.dialect(bound.place.file) == Some(Dialect::Go);
        let receiver = bound.given.iter().rfind(|(slot, _)| slot.is_none() && !is_embedding);
        let parts =
            if self.scope(bound.place).is_partial { self.parts(bound.place) } else { vec![bound.place] };
        let mut meaning = Meaning::default();
        for base in parts.into_iter().flat_map(|place| self.bases(&Bound { place, ..bound.clone() })) {
            let mut inside = match (&base, base.bound()) {
                (_, Some(base)) => self.own_or_inherited(&base.with(receiver.cloned()), query),
                (Value::Library(name, _), _) if library::is_marker(name) => continue,
                _ => self.member(&base, query),
            };
            inside.found.iter_mut().for_each(|found| found.depth += 1);
            let depth = |meaning: &Meaning| meaning.found.first().map_or(usize::MAX, |found| found.depth);
            // Go takes the member that is embedded least deeply, and the others that of the first base.
            if (!meaning.is_found() || depth(&inside) < depth(&meaning))
                && meaning.settle_with(inside)
                && !is_embedding
            {
                break;
            }
        }
        meaning
    }

    /// The declarations of a name in extensions: all of them, or those of one type.
    fn extensions(&self, of: Option<Place>, query: Query<'r>) -> Rc<[Declaration<'r>]> {
        self.memory.extensions.get((of, query.name), || {
            let near = of.map_or(query.from, |place| place.file);
            let owner = of.map(|place| self.scope(place).name);
            let naming = owner.as_ref().map(|owner| self.holders(owner));
            let is_in_reach = |file: &FileId| match self.dialect(near) {
                Some(Dialect::Go) => {
                    self.project.path(*file).directory() == self.project.path(near).directory()
                }
                Some(Dialect::EcmaScript) => false,
                _ => {
                    self.can_refer(near, *file)
                        && naming.as_ref().is_none_or(|files| files.binary_search(file).is_ok())
                }
            };
            let declarers = self.declarers(query.name);
            let others = declarers.iter().copied().filter(|file| *file != near).filter(is_in_reach);
            let mut all = self.declared_in(others.chain([near]), query.name);
            all.retain(|it| {
                let scope = self.scope(it.owner());
                let is_of_type = || {
                    owner.as_ref() == Some(&scope.name)
                        && self.extended(it).choices().iter().any(|it| it.place() == of)
                };
                scope.kind == ScopeKind::Extension && (of.is_none() || is_of_type())
            });
            all.into()
        })
    }

    /// What the extension that holds a declaration extends.
    pub(super) fn extended(&self, declaration: &Declaration<'r>) -> Value<'r> {
        self.value(declaration.file, self.scope(declaration.owner()).receiver)
    }

    fn as_extension(&self, declaration: &Declaration<'r>, receiver: &Value<'r>) -> Meaning<'r> {
        let asked = receiver.bound().and_then(|bound| bound.given.iter().rfind(|(slot, _)| slot.is_none()));
        let mut given = vec![asked.cloned().unwrap_or_else(|| (None, receiver.clone()))];
        self.unify(&self.extended(declaration), receiver, &mut given);
        let found = Found { declaration: *declaration, given: Rc::new(given), depth: 0 };
        Meaning { found: vec![found], ..Meaning::default() }
    }

    /// Whether an extension of `extended` applies to a type.
    fn extends(&self, extended: &Value<'r>, place: Place) -> bool {
        match extended {
            Value::Generic { file, bound, .. } => {
                let bounds = self.value(*file, *bound);
                bounds
                    .choices()
                    .iter()
                    .all(|bound| bound.place().is_none_or(|bound| self.is_subtype(place, bound)))
            }
            _ => extended.choices().iter().filter_map(Value::place).any(|base| self.is_subtype(place, base)),
        }
    }

    /// A trait's provided method, or a member of what the type dereferences to.
    fn through_traits(&self, bound: &Bound<'r>, receiver: &Value<'r>, query: Query<'r>) -> Meaning<'r> {
        let declarers = self.declarers(query.name);
        let files = declarers.iter().copied().filter(|file| self.can_refer(query.from, *file));
        let mut provided =
            if query.want == Want::Value { Vec::new() } else { self.declared_in(files, query.name) };
        provided.retain(|it| {
            self.scope(it.owner()).kind == ScopeKind::Interface && self.has_trait(bound.place, it.owner())
        });
        if !provided.is_empty() {
            return Meaning::of(provided, &Rc::new(vec![(None, receiver.clone())]));
        }
        let target = self.own_member(bound, Query { name: "Target", want: Want::Type, ..query });
        if !target.is_found() {
            return Meaning::default();
        }
        self.member(&self.plain_step(&self.value_of(&target), Step::Instance), query)
    }

    /// By an `impl` for the type, or by one for every type that meets some bounds.
    fn has_trait(&self, place: Place, wanted: Place) -> bool {
        let is_blanket = |scope| {
            let extension = Bound::plain(Place { file: wanted.file, scope });
            let receiver = self.value(wanted.file, self.scope(extension.place).receiver);
            matches!(receiver, Value::Generic { .. })
                && self.bases(&extension).iter().any(|base| base.place() == Some(wanted))
                && self.extends(&receiver, place)
        };
        self.is_subtype(place, wanted) || self.facts(wanted.file).scope_ids().any(is_blanket)
    }
}
