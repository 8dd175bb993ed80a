//! What a call gives, and what a function expects at each position.

use super::library;
use super::project::FileId;
use super::resolver::Resolver;
use super::value::{Bound, Module, Place, Query, Substitution, Value};
use crate::source::names::model::{
    Arguments, CALL_SIGNATURE, DEFAULT_EXPORT, ExprId, Parameter, ParameterForm, ScopeKind, Step, TUPLE, Want,
};
use crate::source::names::signature::accepts;

impl<'r> Resolver<'r> {
    pub(super) fn call(&self, callee: &Value<'r>, file: FileId, arguments: &[ExprId]) -> Value<'r> {
        let argument = |at: usize| arguments.get(at).map_or(Value::Unknown, |id| self.value(file, *id));
        let given = Arguments { positional: arguments.len() as u32, ..Arguments::default() };
        let fits = |callee: &&Value<'r>| match callee {
            Value::Function(function) => accepts(&self.scope(function.place).parameters, &given),
            _ => true,
        };
        let callables = self.callables(callee);
        let is_any_fitting = callables.iter().any(|callee| fits(&callee));
        let results =
            callables.iter().filter(|callee| !is_any_fitting || fits(callee)).map(|callee| match callee {
                Value::Function(function) => {
                    self.result(&Value::Function(self.inferred(function, &argument)))
                }
                Value::LibraryMember(owner, name) => {
                    library::method(owner, name, || self.plain_step(&argument(0), Step::Result))
                }
                _ => match self.library_name(callee) {
                    Some(name) => library::function(name, || argument(0)),
                    None => self.result(callee),
                },
            });
        Value::either(results)
    }

    pub(super) fn result(&self, callee: &Value<'r>) -> Value<'r> {
        let result = |callee: &Value<'r>| match callee {
            Value::Function(function) => self.value_within(function, self.scope(function.place).result),
            Value::Class(_) | Value::Receiver(_) => self.plain_step(callee, Step::Instance),
            Value::Library(name, held) => library::step(name, held, Step::Result),
            _ => Value::Unknown,
        };
        Value::either(self.callables(callee).iter().map(result))
    }

    /// What the overloads of `callee` take at a position.
    pub(super) fn parameter(&self, callee: &Value<'r>, position: usize) -> Value<'r> {
        let mut callables = self.callables(callee);
        if let [Value::Class(class)] = &callables[..] {
            callables = self.constructors(class);
        }
        let taken = callables.iter().map(|callee| match callee {
            Value::Function(function) => self.declared_parameter(function, position),
            Value::Library(name, held) => library::step(name, held, Step::Parameter(position as u32)),
            Value::LibraryMember(owner, name) => library::callback(owner, name),
            _ => Value::Nothing,
        });
        // A primitive among the overloads is no place for a lambda or an object.
        let is_telling = |value: &Value<'r>| !matches!(value, Value::Library(library::PRIMITIVE, _));
        let is_overloaded = callables.len() > 1;
        match Value::either(taken.filter(|value| !is_overloaded || is_telling(value))) {
            Value::Nothing => Value::Unknown,
            value => value,
        }
    }

    fn declared_parameter(&self, function: &Bound<'r>, position: usize) -> Value<'r> {
        let parameters = self.scope(function.place).parameters;
        let listed: Vec<&Parameter> =
            parameters.iter().filter(|it| it.form != ParameterForm::Receiver).collect();
        let rest =
            listed.iter().position(|it| it.form == ParameterForm::Rest).filter(|rest| *rest <= position);
        let Some(parameter) = listed.get(rest.unwrap_or(position)) else { return Value::Nothing };
        let Some(rest) = rest else { return self.value_within(function, parameter.value) };
        let taken = self.value(function.place.file, parameter.value).map(|list| match list {
            Value::Library(TUPLE, parts) => parts.get(position - rest).cloned().unwrap_or(Value::Nothing),
            _ => self.plain_step(list, Step::Element),
        });
        self.substitute(&taken, &function.given)
    }

    /// The functions and classes that calling `value` may run.
    fn callables(&self, value: &Value<'r>) -> Vec<Value<'r>> {
        let callables = |value: &Value<'r>| match value {
            Value::Generic { file, bound, .. } => self.callables(&self.value(*file, *bound)),
            Value::Receiver(inner) if matches!(**inner, Value::Instance(_)) => self.callables(inner),
            Value::Instance(bound) => self.call_operators(value, bound),
            Value::Module(Module::Scope(place)) => {
                let whole = self.bindings(place.file, DEFAULT_EXPORT).next();
                vec![whole.map_or(Value::Unknown, |whole| self.value(place.file, whole.binding.value))]
            }
            _ => vec![value.clone()],
        };
        self.limited(|| Some(value.choices().iter().flat_map(callables).collect()))
            .unwrap_or(vec![Value::Unknown])
    }

    fn call_operators(&self, value: &Value<'r>, bound: &Bound<'r>) -> Vec<Value<'r>> {
        for name in [CALL_SIGNATURE, "__call__", "__invoke"] {
            if self.facts(bound.place.file).declares(name) {
                let meaning = self.member(value, Query { name, want: Want::Call, from: bound.place.file });
                // Overloads are not joined, since there may be more of them than a union holds.
                let overloads = meaning.found.iter().map(|found| {
                    self.substitute(
                        &self.value(found.declaration.file, found.declaration.binding.value),
                        &found.given,
                    )
                });
                if meaning.is_found() {
                    return overloads.collect();
                }
            }
        }
        // An interface of one method takes a lambda, and a Go type may be defined as a function.
        if self.scope(bound.place).kind == ScopeKind::Interface
            && self.dialect(bound.place.file).is_some_and(|dialect| dialect.has_packages())
            && let [only] = self.functions_in(bound)[..]
        {
            return vec![Value::Function(Bound { place: only, ..bound.clone() })];
        }
        let mut functions = self.bases(bound);
        functions.retain(|base| matches!(base, Value::Function(_)));
        if functions.is_empty() { vec![Value::Unknown] } else { functions }
    }

    fn functions_in(&self, owner: &Bound<'r>) -> Vec<Place> {
        let places = self.facts(owner.place.file).scope_ids().map(|scope| Place { scope, ..owner.place });
        let is_member = |place: &Place| {
            let scope = self.scope(*place);
            scope.kind == ScopeKind::Function && scope.parent == owner.place.scope
        };
        places.filter(is_member).collect()
    }

    fn constructors(&self, class: &Bound<'r>) -> Vec<Value<'r>> {
        let name = self.scope(class.place).name;
        let all = ["constructor", "__init__", "__construct", &name]
            .map(|name| self.bindings(class.place.file, name));
        let own = all.into_iter().flatten().filter(|declaration| declaration.owner() == class.place);
        own.map(|constructor| self.value_within(class, constructor.binding.value)).collect()
    }

    /// The function, with its type parameters taken from the arguments.
    fn inferred(&self, function: &Bound<'r>, argument: &dyn Fn(usize) -> Value<'r>) -> Bound<'r> {
        let scope = self.scope(function.place);
        if !has_generic(&self.value(function.place.file, scope.result), 0) {
            return function.clone();
        }
        let mut given = Vec::new();
        for (at, parameter) in
            scope.parameters.iter().filter(|it| it.form != ParameterForm::Receiver).enumerate()
        {
            let pattern = self.value_within(function, parameter.value);
            if has_generic(&pattern, 0) {
                self.unify(&pattern, &argument(at), &mut given);
            }
        }
        given.retain(|(slot, _)| function.given.iter().all(|(known, _)| known != slot));
        function.with(given)
    }

    /// Notes what each type parameter in `pattern` stands for in `actual`.
    pub(super) fn unify(&self, pattern: &Value<'r>, actual: &Value<'r>, given: &mut Substitution<'r>) {
        self.limited(|| match (pattern, actual) {
            (_, Value::Unknown | Value::Nothing) => {}
            (Value::Generic { file, at, .. }, _) => given.push((Some((*file, *at)), actual.clone())),
            (_, Value::Receiver(inner)) => self.unify(pattern, inner, given),
            (Value::Library(_, patterns), Value::Library(_, held)) => {
                patterns.iter().zip(held.iter()).for_each(|(pattern, held)| self.unify(pattern, held, given));
            }
            (Value::Instance(pattern), Value::Instance(actual) | Value::Class(actual)) => {
                for (slot, pattern) in pattern.given.iter() {
                    let held = actual.given.iter().rfind(|(own, _)| own == slot);
                    held.into_iter().for_each(|(_, held)| self.unify(pattern, held, given));
                }
            }
            _ => {}
        });
    }
}

fn has_generic(value: &Value, depth: usize) -> bool {
    const DEEPEST: usize = 3;
    let inner = |value| depth < DEEPEST && has_generic(value, depth + 1);
    match value {
        Value::Generic { .. } => true,
        Value::Library(_, held) | Value::Either(held) => held.iter().any(inner),
        Value::Instance(bound) | Value::Class(bound) => bound.given.iter().any(|(_, value)| inner(value)),
        _ => false,
    }
}
