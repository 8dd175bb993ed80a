//! What an expression is found to be, and what a name is found to mean.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::project::FileId;
use crate::source::names::model::{Binding, ExprId, ScopeId, Want};

/// A union of more is cut, and counts as doubtful.
const WIDEST_UNION: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub scope: ScopeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Module {
    /// A file, or a namespace inside one.
    Scope(Place),
    /// A Go package, or a Python one with no `__init__.py`.
    Folder(Rc<str>),
    /// The dotted name may as well be a library's.
    Package(Rc<str>),
    /// An import that leads into the repository, to a path without its ending at which nothing is.
    Absent(Rc<str>),
}

/// A type parameter, or with no offset the receiver.
pub type Slot = Option<(FileId, u32)>;
/// What stands in for type parameters.
pub type Substitution<'r> = Vec<(Slot, Value<'r>)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Bound<'r> {
    pub place: Place,
    pub given: Rc<Substitution<'r>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<'r> {
    #[default]
    Unknown,
    Nothing,
    /// A library's module, type or function, by its last name.
    Outside(&'r str),
    /// A value of a library's type, with its type arguments.
    Library(&'r str, Rc<[Self]>),
    LibraryMember(Rc<Self>, &'r str),
    Module(Module),
    Class(Bound<'r>),
    Instance(Bound<'r>),
    Function(Bound<'r>),
    /// The receiver, seen as its bases see it.
    Super(Bound<'r>),
    Generic {
        file: FileId,
        at: u32,
        bound: ExprId,
    },
    /// The object on which a method was called, which is at least this.
    Receiver(Rc<Self>),
    Either(Rc<[Self]>),
}

impl<'r> Value<'r> {
    pub fn either(choices: impl IntoIterator<Item = Self>) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for choice in choices {
            for choice in choice.choices() {
                let choice = if kept.len() < WIDEST_UNION { choice } else { &Self::Unknown };
                if *choice != Self::Nothing && !kept.iter().any(|known| known.is_like(choice)) {
                    kept.push(choice.clone());
                }
            }
        }
        if kept.len() > 1 { Self::Either(kept.into()) } else { kept.pop().unwrap_or(Self::Nothing) }
    }

    pub fn choices(&self) -> &[Self] {
        if let Self::Either(choices) = self { choices } else { std::slice::from_ref(self) }
    }

    pub fn map(&self, change: impl FnMut(&Self) -> Self) -> Self {
        Self::either(self.choices().iter().map(change))
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Instance(a), Self::Instance(b)) | (Self::Function(a), Self::Function(b)) => {
                a.place == b.place
            }
            _ => self == other,
        }
    }

    /// The type or function of the repository that it is, or is a value of.
    pub fn bound(&self) -> Option<&Bound<'r>> {
        match self {
            Self::Class(bound) | Self::Instance(bound) | Self::Function(bound) => Some(bound),
            Self::Receiver(inner) => inner.bound(),
            _ => None,
        }
    }

    pub fn place(&self) -> Option<Place> {
        self.bound().map(|bound| bound.place)
    }
}

impl<'r> Bound<'r> {
    pub fn plain(place: Place) -> Self {
        Self { place, given: Rc::default() }
    }

    pub fn with(&self, more: impl IntoIterator<Item = (Slot, Value<'r>)>) -> Self {
        Self { place: self.place, given: Rc::new(self.given.iter().cloned().chain(more).collect()) }
    }
}

/// One place at which a name is bound.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'r> {
    pub file: FileId,
    pub name: &'r str,
    pub(super) binding: Binding,
}

impl Declaration<'_> {
    pub fn line(&self) -> usize {
        self.binding.line as usize
    }

    fn identity(&self) -> (FileId, u32, &str) {
        (self.file, self.binding.at, self.name)
    }

    /// The scope that holds it.
    pub(super) fn owner(&self) -> Place {
        Place { file: self.file, scope: self.binding.scope }
    }
}

impl PartialEq for Declaration<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Declaration<'_> {}

impl Hash for Declaration<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// A name that is looked for, and the file that asks.
#[derive(Clone, Copy)]
pub struct Query<'r> {
    pub name: &'r str,
    pub want: Want,
    pub from: FileId,
}

#[derive(Clone)]
pub struct Found<'r> {
    pub declaration: Declaration<'r>,
    pub given: Rc<Substitution<'r>>,
    /// How many bases lie between the type that was asked and the one that has it.
    pub depth: usize,
}

/// Somewhere that a name was looked for in vain.
#[derive(Clone, PartialEq)]
pub enum Searched {
    Module(Module),
    Type(Place),
}

#[derive(Clone, Default)]
pub struct Meaning<'r> {
    pub found: Vec<Found<'r>>,
    /// What else it may be: a module, something of a library, or something unknown.
    pub others: Vec<Value<'r>>,
    pub searched: Vec<Searched>,
}

impl<'r> Meaning<'r> {
    pub fn other(value: Value<'r>) -> Self {
        Self { others: vec![value], ..Self::default() }
    }

    pub fn unknown() -> Self {
        Self::other(Value::Unknown)
    }

    pub fn missing_from(searched: Searched) -> Self {
        Self { searched: vec![searched], ..Self::default() }
    }

    pub fn of(declarations: impl IntoIterator<Item = Declaration<'r>>, given: &Rc<Substitution<'r>>) -> Self {
        let found =
            declarations.into_iter().map(|declaration| Found { declaration, given: given.clone(), depth: 0 });
        Self { found: found.collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.others.is_empty()
    }

    /// Whether it is something in the repository.
    pub fn is_found(&self) -> bool {
        let is_module = |value: &Value| matches!(value, Value::Module(Module::Scope(_) | Module::Folder(_)));
        !self.found.is_empty() || self.others.iter().any(is_module)
    }

    pub fn is_doubtful(&self) -> bool {
        self.is_empty() || self.others.contains(&Value::Unknown)
    }

    /// Whether a plain name is taken for a library's only because nothing in sight declares it.
    pub fn is_unbound(&self, name: &str) -> bool {
        let is_guess = |other: &Value| {
            matches!(other, Value::Outside(own) if *own == name)
                || matches!(other, Value::Module(Module::Package(_)))
        };
        !self.searched.is_empty() && self.others.iter().any(is_guess)
    }

    /// What a Python package lacks may be a submodule that is gone from `path`.
    pub fn may_be_absent(&mut self, path: &str) {
        if self.is_empty() {
            self.others.extend([Value::Module(Module::Absent(path.into())), Value::Unknown]);
        }
    }

    pub fn add(&mut self, mut other: Self) {
        self.found.append(&mut other.found);
        self.others.append(&mut other.others);
        self.searched.append(&mut other.searched);
    }

    /// Takes the place of this one if it is found, and else adds its doubts. True if it was found.
    pub fn settle_with(&mut self, other: Self) -> bool {
        let is_found = other.is_found();
        if is_found {
            *self = other
        } else {
            self.add(other)
        }
        is_found
    }

    pub fn declarations(&self) -> impl Iterator<Item = Declaration<'r>> {
        self.found.iter().map(|found| found.declaration)
    }
}

impl FromIterator<Self> for Meaning<'_> {
    fn from_iter<I: IntoIterator<Item = Self>>(meanings: I) -> Self {
        let mut all = Self::default();
        meanings.into_iter().for_each(|meaning| all.add(meaning));
        all
    }
}
