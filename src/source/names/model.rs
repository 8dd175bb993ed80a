//! What every language's reader reduces a file to: scopes, bindings, expressions and sites.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprId(pub u32);

impl ExprId {
    pub const UNKNOWN: Self = Self(0);
    pub const NOTHING: Self = Self(1);
    pub const LITERAL: Self = Self(2);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ScopeId(pub u32);

impl ScopeId {
    pub const FILE: Self = Self(0);
}

/// The name under which a JavaScript module binds what it exports as a whole.
pub const DEFAULT_EXPORT: &str = "default";
/// The name under which a type binds its call signatures.
pub const CALL_SIGNATURE: &str = "()";
/// The name under which a C# file binds the namespaces that it opens for its whole project.
pub const GLOBAL_USING: &str = "global using";

/// What a place in the code needs a name to be, where one name can be several things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Want {
    #[default]
    Value,
    Call,
    Type,
    Any,
}

/// Only as much of an expression or a type as tells what its members are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Expr<'a> {
    #[default]
    Unknown,
    /// `None`, `null` and the like, which add nothing to a union.
    Nothing,
    /// A string, a number or another primitive.
    Literal,
    /// `at` is its offset in the file.
    Name {
        name: &'a str,
        want: Want,
        scope: ScopeId,
        at: u32,
    },
    Member {
        of: ExprId,
        name: &'a str,
        want: Want,
    },
    /// A name that is matched by its spelling. The qualifier is empty if it is no plain name.
    Spelled {
        name: &'a str,
        qualifier: Option<&'a str>,
        is_called: bool,
    },
    /// As an import writes it.
    Module(&'a str),
    /// A namespace that many files share, with dots between its parts.
    Package(&'a str),
    /// The function, type or namespace that a scope is.
    Declared(ScopeId),
    /// `this` or `self`, as seen from a scope.
    Receiver(ScopeId),
    Super(ScopeId),
    /// A type parameter, known by its offset.
    Generic {
        at: u32,
        bound: ExprId,
    },
    Apply(ExprId, Vec<ExprId>),
    Call(ExprId, Vec<ExprId>),
    /// A value of one of the language's own types, with what it holds.
    Library(&'a str, Vec<ExprId>),
    Either(Vec<ExprId>),
    Step(ExprId, Step),
}

pub const CLASS: &str = "Class";
pub const LIST: &str = "list";
pub const MAP: &str = "Map";
pub const TUPLE: &str = "tuple";

/// From one value to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// From a type to a value of it.
    Instance,
    /// From a value to its type.
    Class,
    /// What a loop over it gives.
    Element,
    Key,
    Index,
    Part(u32),
    /// What an optional value or a result holds.
    Unwrap,
    Await,
    /// Python's `with`.
    Enter,
    Parameter(u32),
    Result,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    #[default]
    File,
    /// Shared with the other files that name it.
    Package,
    /// A module inside a file.
    Namespace,
    Class,
    Interface,
    /// An object literal.
    Object,
    /// Members that are added to `receiver` from outside it.
    Extension,
    Alias,
    Function,
    Block,
}

impl ScopeKind {
    pub fn has_members(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Object | Self::Extension)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    pub line: u32,
    pub bases: Vec<ExprId>,
    pub generics: Vec<ExprId>,
    /// Whatever has all its members imported.
    pub wildcards: Vec<ExprId>,
    pub receiver: ExprId,
    #[serde(borrow)]
    pub parameters: Vec<Parameter<'a>>,
    /// What a function returns, or what an alias stands for.
    pub result: ExprId,
    pub result_text: &'a str,
    /// The methods that an interface asks for, where a type can satisfy it without saying so.
    #[serde(borrow)]
    pub required: Vec<&'a str>,
    /// Other files may hold more of it.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub type_text: &'a str,
    pub value: ExprId,
    pub form: ParameterForm,
    /// It can be given by name alone.
    pub is_keyword: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParameterForm {
    #[default]
    Required,
    Optional,
    Rest,
    /// `self`, which a call does not list.
    Receiver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BindingKind {
    Variable,
    /// A member that comes to be by an assignment such as `self.size = 0`.
    Assigned,
    Function,
    Constructor,
    /// A type or a module.
    Type,
    Generic,
    Import,
    /// An import that only other files see.
    Export,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub scope: ScopeId,
    pub kind: BindingKind,
    pub line: u32,
    /// The offset of its name, which tells it from every other binding of the file.
    pub at: u32,
    /// The offsets between which it is in force.
    pub from: u32,
    pub until: u32,
    pub value: ExprId,
    /// Its value is a declared type, and not what was assigned to it.
    pub is_annotated: bool,
}

/// One path that an import names, with the first and last line of its statement.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ImportPath {
    pub first_line: u32,
    pub last_line: u32,
    pub path: ExprId,
}

impl ImportPath {
    pub fn lines(&self) -> RangeInclusive<usize> {
        self.first_line as usize..=self.last_line as usize
    }
}

/// One place where a name is written, other than to declare it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site<'a> {
    pub line: u32,
    pub expr: ExprId,
    #[serde(borrow)]
    pub role: SiteRole<'a>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SiteRole<'a> {
    Plain,
    Call(#[serde(borrow)] Arguments<'a>),
    /// An import or an export, with the name that it gives.
    Import(&'a str),
    /// A key or a keyword argument.
    Label,
    /// A string that is nothing but a name or a path to one.
    Quoted,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arguments<'a> {
    pub positional: u32,
    #[serde(borrow)]
    pub named: Vec<&'a str>,
    /// One of them stands for any number.
    pub is_spread: bool,
    /// A bit for each position that holds a literal.
    pub literals: u32,
    /// How many lines the call goes on for.
    pub more_lines: u32,
}

impl Arguments<'_> {
    pub fn is_literal(&self, position: usize) -> bool {
        self.literals.checked_shr(position as u32).is_some_and(|bits| bits & 1 == 1)
    }
}
