//! From an expression to its value.

use std::rc::Rc;

use super::library;
use super::project::FileId;
use super::resolver::Resolver;
use super::value::{Bound, Found, Meaning, Module, Place, Query, Substitution, Value};
use crate::source::names::model::{Expr, ExprId, ScopeId, ScopeKind, Step, Want};
use crate::source::outline::Dialect;

/// Type arguments can multiply without end, so deeper ones are dropped. A library's type counts as one level,
/// and any other as two.
const DEEPEST_ARGUMENT: usize = 5;

impl<'r> Resolver<'r> {
    /// What a name or a member stands for.
    pub(super) fn meaning(&self, file: FileId, id: ExprId) -> Meaning<'r> {
        let meaning = || match self.facts(file).expr(id) {
            Expr::Name { name, want, scope, at } => {
                self.in_scope(Query { name, want, from: file }, scope, at)
            }
            Expr::Member { of, name, want } => {
                self.member(&self.value(file, of), Query { name, want, from: file })
            }
            Expr::Spelled { name, qualifier, is_called } => {
                self.by_spelling(file, name, qualifier, is_called)
            }
            _ => Meaning::other(self.value(file, id)),
        };
        self.limited(|| Some(meaning())).unwrap_or_else(Meaning::unknown)
    }

    /// Works out a chain of calls from its start, so that its length is not held against the limit on depth.
    pub(super) fn follow_chain(&self, file: FileId, last: ExprId) {
        let before = |id: &ExprId| match self.facts(file).expr(*id) {
            Expr::Member { of, .. } | Expr::Call(of, _) | Expr::Step(of, _) if of.0 < id.0 => Some(of),
            _ => None,
        };
        let chain: Vec<ExprId> = std::iter::successors(before(&last), before).collect();
        chain.into_iter().rev().for_each(|link| _ = self.value(file, link));
    }

    pub(super) fn value(&self, file: FileId, id: ExprId) -> Value<'r> {
        if id == ExprId::UNKNOWN {
            return Value::Unknown;
        }
        self.limited(|| self.memory.values.get((file, id), || self.evaluate(file, id)))
    }

    fn evaluate(&self, file: FileId, id: ExprId) -> Value<'r> {
        let all = |ids: Vec<ExprId>| ids.into_iter().map(|id| self.value(file, id)).collect::<Vec<_>>();
        match self.facts(file).expr(id) {
            Expr::Unknown => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Literal => Value::Library(library::PRIMITIVE, Rc::default()),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Spelled { .. } => {
                self.value_of(&self.meaning(file, id))
            }
            Expr::Module(written) => self.module(file, written),
            Expr::Package(name) => Value::Module(Module::Package(name.into())),
            Expr::Declared(scope) => self.declared(Place { file, scope }),
            Expr::Receiver(scope) => self.receiver(file, scope),
            Expr::Super(scope) => {
                self.receiver(file, scope).bound().cloned().map_or(Value::Unknown, Value::Super)
            }
            Expr::Generic { at, bound } => Value::Generic { file, at, bound },
            Expr::Apply(generic, arguments) => {
                let arguments = all(arguments);
                self.value(file, generic).map(|generic| self.apply(generic, &arguments))
            }
            Expr::Call(callee, arguments) => self.call(&self.value(file, callee), file, &arguments),
            Expr::Library(name, held) => Value::Library(name, all(held).into()),
            Expr::Either(choices) => Value::either(all(choices)),
            Expr::Step(from, step) => self.step(&self.value(file, from), step, file),
        }
    }

    /// A declared type counts before whatever is assigned.
    pub(super) fn value_of(&self, meaning: &Meaning<'r>) -> Value<'r> {
        let is_annotated = meaning.declarations().any(|declaration| declaration.binding.is_annotated);
        let counted =
            meaning.found.iter().filter(|found| found.declaration.binding.is_annotated == is_annotated);
        let value = |Found { declaration, given, .. }: &Found<'r>| {
            self.substitute(&self.value(declaration.file, declaration.binding.value), given)
        };
        if meaning.is_empty() {
            return Value::Unknown;
        }
        Value::either(counted.map(value).chain(meaning.others.iter().cloned()))
    }

    pub(super) fn declared(&self, place: Place) -> Value<'r> {
        match self.scope(place).kind {
            ScopeKind::Function => Value::Function(Bound::plain(place)),
            ScopeKind::Namespace => Value::Module(Module::Scope(place)),
            _ => Value::Class(Bound::plain(place)),
        }
    }

    fn receiver(&self, file: FileId, from: ScopeId) -> Value<'r> {
        let mut is_in_method = false;
        for (id, scope) in self.facts(file).scopes_from(from) {
            let is_own = scope.kind.has_members() && (scope.kind != ScopeKind::Object || is_in_method);
            let receiver = match scope.receiver {
                ExprId::NOTHING => return Value::Unknown,
                ExprId::UNKNOWN if scope.kind == ScopeKind::Extension => return Value::Unknown,
                ExprId::UNKNOWN => is_own.then(|| Value::Instance(Bound::plain(Place { file, scope: id }))),
                declared => Some(self.value(file, declared)),
            };
            if let Some(receiver) = receiver {
                return receiver.map(|it| {
                    if it.bound().is_some() { Value::Receiver(Rc::new(it.clone())) } else { it.clone() }
                });
            }
            is_in_method = !scope.name.is_empty();
        }
        Value::Unknown
    }

    fn apply(&self, generic: &Value<'r>, arguments: &[Value<'r>]) -> Value<'r> {
        match generic {
            Value::Class(bound) => Value::Class(self.applied(bound, arguments)),
            Value::Function(bound) => Value::Function(self.applied(bound, arguments)),
            Value::LibraryMember(..) | Value::Unknown => generic.clone(),
            _ => match self.library_name(generic) {
                Some(name) => match library::reading(name) {
                    library::GenericRole::Union => Value::either(arguments.iter().cloned()),
                    library::GenericRole::Same => arguments.first().cloned().unwrap_or_default(),
                    library::GenericRole::Step(step) => {
                        arguments.first().map_or(Value::Unknown, |it| self.plain_step(it, step))
                    }
                    library::GenericRole::Holder => Value::Library(name, arguments.into()),
                },
                None => generic.clone(),
            },
        }
    }

    /// The name of a library's type or function. A package that has no such member is taken for one.
    pub(super) fn library_name(&self, value: &Value<'r>) -> Option<&'r str> {
        match value {
            Value::Outside(name) => Some(name),
            Value::Module(Module::Package(path)) => Some(library::known(path.rsplit('.').next()?)),
            _ => None,
        }
    }

    fn applied(&self, generic: &Bound<'r>, arguments: &[Value<'r>]) -> Bound<'r> {
        let mut slots = Vec::new();
        for parameter in self.scope(generic.place).generics {
            if let Value::Generic { file, at, .. } = self.value(generic.place.file, parameter)
                && !slots.contains(&Some((file, at)))
            {
                slots.push(Some((file, at)));
            }
        }
        generic.with(slots.into_iter().zip(arguments.iter().cloned()))
    }

    pub(super) fn substitute(&self, value: &Value<'r>, given: &Substitution<'r>) -> Value<'r> {
        if given.is_empty() { value.clone() } else { self.substitute_within(value, given, DEEPEST_ARGUMENT) }
    }

    fn substitute_within(&self, value: &Value<'r>, given: &Substitution<'r>, room: usize) -> Value<'r> {
        let inner = |value: &Value<'r>, cost| {
            room.checked_sub(cost).map_or(Value::Unknown, |room| self.substitute_within(value, given, room))
        };
        let stand_in = |slot| {
            given
                .iter()
                .rfind(|(known, it)| *known == slot && *it != Value::Unknown)
                .map(|(_, it)| it.clone())
        };
        let rebind = |bound: &Bound<'r>| {
            // A function or a type with no name sees the type parameters of what it is written in.
            let scope = self.scope(bound.place);
            let is_open =
                scope.name.is_empty() || matches!(scope.kind, ScopeKind::Function | ScopeKind::Alias);
            let outer =
                given.iter().filter(|(slot, _)| is_open && bound.given.iter().all(|(own, _)| own != slot));
            let own = bound.given.iter().map(|(slot, value)| (*slot, inner(value, 2)));
            Bound { place: bound.place, given: Rc::new(outer.cloned().chain(own).collect()) }
        };
        self.limited(|| match value {
            Value::Generic { file, at, .. } => stand_in(Some((*file, *at))).unwrap_or_else(|| value.clone()),
            Value::Receiver(bound) => stand_in(None).unwrap_or_else(|| inner(bound, 0)),
            Value::Library(name, held) => Value::Library(name, held.iter().map(|it| inner(it, 1)).collect()),
            Value::Class(bound) => Value::Class(rebind(bound)),
            Value::Instance(bound) => Value::Instance(rebind(bound)),
            Value::Function(bound) => Value::Function(rebind(bound)),
            Value::Either(_) => value.map(|choice| inner(choice, 0)),
            _ => value.clone(),
        })
    }

    /// The value of an expression in a scope, with what is given for that scope's type parameters.
    pub(super) fn value_within(&self, bound: &Bound<'r>, id: ExprId) -> Value<'r> {
        self.substitute(&self.value(bound.place.file, id), &bound.given)
    }

    pub(super) fn step(&self, from: &Value<'r>, step: Step, asker: FileId) -> Value<'r> {
        if let Step::Parameter(position) = step {
            return self.parameter(from, position as usize);
        }
        let special = |value: &Value<'r>, name| {
            let meaning = self.member(value, Query { name, want: Want::Call, from: asker });
            meaning.is_found().then(|| self.plain_step(&self.value_of(&meaning), Step::Result))
        };
        let element = |iterator: Value<'r>| self.plain_step(&iterator, Step::Element);
        let by_method = |value: &Value<'r>| match (self.dialect(asker)?, step) {
            (Dialect::Python, Step::Index) => special(value, "__getitem__"),
            (Dialect::Python, Step::Enter) => {
                special(value, "__enter__").or_else(|| special(value, "__aenter__"))
            }
            (Dialect::Python, Step::Element) => {
                special(value, "__next__").or_else(|| special(value, "__iter__").map(element))
            }
            (Dialect::Rust, Step::Element) => special(value, "next").map(element),
            _ => None,
        };
        from.map(|value| by_method(value).unwrap_or_else(|| self.plain_step(value, step)))
    }

    pub(super) fn plain_step(&self, from: &Value<'r>, step: Step) -> Value<'r> {
        self.limited(|| match (from, step) {
            (Value::Unknown | Value::Nothing, _) => from.clone(),
            (Value::Either(_), _) => from.map(|choice| self.plain_step(choice, step)),
            (_, Step::Instance) => self.instance(from),
            (_, Step::Result) => self.result(from),
            (Value::Instance(bound), Step::Class) => Value::Class(bound.clone()),
            (Value::Receiver(inner), Step::Class) => Value::Receiver(Rc::new(self.plain_step(inner, step))),
            (_, Step::Class) => from.clone(),
            (Value::Library(name, held), _) => library::step(name, held, step),
            (Value::LibraryMember(owner, name), _) => self.plain_step(&library::property(owner, name), step),
            (Value::Class(_) | Value::Function(_), Step::Index)
            | (_, Step::Await | Step::Enter | Step::Unwrap) => from.clone(),
            (Value::Receiver(inner), _) => self.plain_step(inner, step),
            (Value::Generic { file, bound, .. }, _) => self.plain_step(&self.value(*file, *bound), step),
            // A type that is defined as a list, or extends one, is indexed as that list is.
            (Value::Instance(bound), _) => {
                let mut stepped = self.bases(bound).into_iter().map(|base| self.plain_step(&base, step));
                stepped.find(|value| *value != Value::Unknown).unwrap_or_default()
            }
            _ => Value::Unknown,
        })
    }

    fn instance(&self, of: &Value<'r>) -> Value<'r> {
        match of {
            Value::Class(bound) => match self.scope(bound.place) {
                alias if alias.kind == ScopeKind::Alias => self.value_within(bound, alias.result),
                _ => Value::Instance(bound.clone()),
            },
            Value::Receiver(inner) => Value::Receiver(Rc::new(self.instance(inner))),
            Value::Module(Module::Scope(_) | Module::Folder(_) | Module::Absent(_)) => Value::Unknown,
            _ => self.library_name(of).map_or_else(|| of.clone(), library::instance),
        }
    }

    pub(super) fn bases(&self, of: &Bound<'r>) -> Vec<Value<'r>> {
        let bases = self.scope(of.place).bases.into_iter().map(|base| self.value_within(of, base));
        let instances = bases.map(|base| self.plain_step(&base, Step::Instance));
        instances.flat_map(|base| base.choices().to_vec()).collect()
    }
}
