//! What a function asks of its callers, and whether a call still gives it.

use std::fmt;

use serde::Serialize;

use super::compatible::{admits, squeezed};
use super::facts::Facts;
use super::model::{Arguments, Expr, Parameter, ParameterForm, ScopeKind, Step};
use crate::source::outline::{Dialect, Symbol};

/// All the overloads of one function.
#[derive(Default)]
pub struct Signature<'f>(Vec<Overload<'f>>);

struct Overload<'f> {
    parameters: Vec<Parameter<'f>>,
    result: &'f str,
    dialect: Option<Dialect>,
}

/// Why a call that fitted the old signature may not fit the new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mismatch {
    /// What it uses is gone.
    Removed,
    /// Their number, or their names.
    Arguments,
    /// A parameter has another type or another place.
    Type,
    /// It is no use, but overrides a method that is gone.
    Override,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Removed => "still used",
            Self::Arguments => "old arguments",
            Self::Type => "old parameter type",
            Self::Override => "overrides nothing",
        })
    }
}

impl<'f> Signature<'f> {
    /// Empty unless `symbols` are functions.
    pub fn of<'s>(facts: &'f Facts, symbols: impl IntoIterator<Item = &'s Symbol>) -> Self {
        let mut overloads = Vec::new();
        for symbol in symbols {
            for binding in facts.bindings_of(symbol) {
                let function = match facts.expr(binding.value) {
                    Expr::Step(getter, Step::Result) => facts.expr(getter),
                    other => other,
                };
                let Expr::Declared(scope) = function else { continue };
                let scope = facts.scope(scope);
                if scope.kind == ScopeKind::Function {
                    overloads.push(Overload {
                        parameters: scope.parameters,
                        result: scope.result_text,
                        dialect: facts.dialect(),
                    });
                }
            }
        }
        Self(overloads)
    }

    /// The type of the parameter that takes the argument at a position.
    pub fn types_at(&self, position: usize) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(move |overload| Some(positional(&overload.parameters).nth(position)?.type_text))
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        !self.0.iter().map(Overload::spelling).eq(other.0.iter().map(Overload::spelling))
    }

    /// `None` if the call fits, or never did. A changed type counts only for an argument that `is_as_before`.
    pub fn mismatch(
        &self,
        old: &Self,
        call: &Arguments,
        is_as_before: impl Fn(usize) -> bool,
    ) -> Option<Mismatch> {
        let fitted: Vec<&Overload> =
            old.0.iter().filter(|overload| accepts(&overload.parameters, call)).collect();
        if call.is_spread || fitted.is_empty() || self.0.is_empty() {
            return None;
        }
        let fitting: Vec<&Overload> =
            self.0.iter().filter(|overload| accepts(&overload.parameters, call)).collect();
        if fitting.is_empty() {
            return Some(Mismatch::Arguments);
        }
        let is_kept = |old: &&Overload| fitting.iter().any(|new| !new.retyped(old, call).any(&is_as_before));
        (!fitted.iter().any(is_kept)).then_some(Mismatch::Type)
    }
}

impl Overload<'_> {
    fn spelling(&self) -> (Vec<(&str, String, ParameterForm, bool)>, String) {
        let parameters =
            self.parameters.iter().map(|it| (it.name, squeezed(it.type_text), it.form, it.is_keyword));
        (parameters.collect(), squeezed(self.result))
    }

    /// The positions of the call's arguments that now go to another kind of parameter.
    fn retyped<'a>(&'a self, old: &'a Self, call: &'a Arguments) -> impl Iterator<Item = usize> + 'a {
        let by_place =
            positional(&old.parameters).zip(positional(&self.parameters)).take(call.positional as usize);
        let named = |overload: &'a Self, name: &str| overload.parameters.iter().find(|it| it.name == name);
        let by_name = call.named.iter().filter_map(move |name| named(old, name).zip(named(self, name)));
        let is_changed = move |(before, now): &(&Parameter, &Parameter)| {
            let has_moved =
                !before.name.is_empty() && before.name != now.name && named(self, before.name).is_some();
            has_moved || !admits(now.type_text, before.type_text, self.dialect)
        };
        by_place.chain(by_name).enumerate().filter(move |(_, pair)| is_changed(pair)).map(|(at, _)| at)
    }
}

fn positional<'a, 'f>(parameters: &'a [Parameter<'f>]) -> impl Iterator<Item = &'a Parameter<'f>> {
    parameters.iter().filter(|parameter| parameter.form != ParameterForm::Receiver && !parameter.is_keyword)
}

pub(super) fn accepts(parameters: &[Parameter], call: &Arguments) -> bool {
    let given = call.positional as usize;
    let has_rest = |is_keyword| {
        parameters.iter().any(|it| it.form == ParameterForm::Rest && it.is_keyword == is_keyword)
    };
    let unfilled = positional(parameters).skip(given).chain(parameters.iter().filter(|it| it.is_keyword));
    let mut required = unfilled.filter(|parameter| parameter.form == ParameterForm::Required);
    let is_known = |name: &&str| parameters.iter().any(|it| it.name.trim_start_matches('$') == *name);
    (has_rest(false) || given <= positional(parameters).count())
        && (has_rest(true) || call.named.iter().all(is_known))
        && required.all(|parameter| call.named.contains(&parameter.name.trim_start_matches('$')))
}
