//! The resolver's memory, and its limits, which are counted and never timed.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;

use super::project::{FileId, Project};
use super::value::{Declaration, Meaning, Module, Place, Value};
use crate::source::names::facts::Facts;
use crate::source::names::model::{Binding, BindingKind, ExprId, Scope};
use crate::source::outline::{Dialect, Language};

/// What lies deeper, or takes more steps for one use of a name, is unknown.
const DEEPEST: usize = 100;
const MOST_STEPS: usize = 200_000;

pub(super) struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone + Default> Memo<K, V> {
    /// While `work` runs the answer is the default one, which ends a circle.
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        self.0.borrow_mut().insert(key.clone(), V::default());
        let value = work();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }
}

#[derive(Default)]
pub(super) struct Memory<'r> {
    pub values: Memo<(FileId, ExprId), Value<'r>>,
    pub modules: Memo<(FileId, &'r str), Value<'r>>,
    pub packages: Memo<(Module, &'r str), Rc<[Declaration<'r>]>>,
    pub extensions: Memo<(Option<Place>, &'r str), Rc<[Declaration<'r>]>>,
    pub traits: Memo<Place, Rc<[Place]>>,
    pub lineages: Memo<(FileId, u32), Rc<[Declaration<'r>]>>,
    pub declared: Memo<(&'r str, Dialect), bool>,
    pub satisfied: Memo<(Place, Place), bool>,
    pub global_usings: Memo<(), Rc<[Value<'r>]>>,
    pub manifests: Memo<FileId, Rc<serde_json::Value>>,
    pub folders: Memo<String, Rc<[&'r str]>>,
    holders: Memo<String, Rc<[FileId]>>,
    declarers: Memo<String, Rc<[FileId]>>,
}

/// Answers questions about one state of a project.
pub struct Resolver<'r> {
    pub(super) project: &'r dyn Project,
    pub(super) memory: Memory<'r>,
    /// The imports that are being followed, and the scopes that are being searched, each for a name.
    under_way: RefCell<Vec<(FileId, Visit, &'r str)>>,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    Import(u32),
    Wildcards(u32),
    Members(u32),
}

impl<'r> Resolver<'r> {
    pub fn new(project: &'r dyn Project) -> Self {
        let (memory, under_way, depth, steps) = Default::default();
        Self { project, memory, under_way, depth, steps }
    }

    /// Every recursion passes through here. The default of `T` must mean that nothing is known.
    pub(super) fn limited<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        self.steps.set(if depth == 0 { 0 } else { self.steps.get() + 1 });
        if depth == DEEPEST || self.steps.get() > MOST_STEPS {
            return T::default();
        }
        self.depth.set(depth + 1);
        let done = work();
        self.depth.set(depth);
        done
    }

    /// Finds nothing if this very visit is under way.
    pub(super) fn once(
        &self,
        file: FileId,
        visit: Visit,
        name: &'r str,
        work: impl FnOnce() -> Meaning<'r>,
    ) -> Meaning<'r> {
        if self.under_way.borrow().contains(&(file, visit, name)) {
            return Meaning::default();
        }
        self.under_way.borrow_mut().push((file, visit, name));
        let meaning = self.limited(|| Some(work())).unwrap_or_else(Meaning::unknown);
        self.under_way.borrow_mut().pop();
        meaning
    }

    pub(super) fn facts(&self, file: FileId) -> &'r Facts {
        self.project.facts(file)
    }

    pub(super) fn scope(&self, place: Place) -> Scope<'r> {
        self.facts(place.file).scope(place.scope)
    }

    pub(super) fn dialect(&self, file: FileId) -> Option<Dialect> {
        self.facts(file).dialect()
    }

    /// Whether a name in one file can refer to a declaration in the other.
    pub(super) fn can_refer(&self, from: FileId, to: FileId) -> bool {
        let [from, to] = [from, to].map(|file| Language::of_path(self.project.path(file)));
        // A script with no extension may be in any language.
        from.zip(to).is_none_or(|(from, to)| from.can_refer_to(to))
    }

    pub(super) fn holders(&self, name: &str) -> Rc<[FileId]> {
        self.memory.holders.get(name.to_owned(), || self.project.holders(name).into())
    }

    pub(super) fn declarers(&self, name: &str) -> Rc<[FileId]> {
        self.memory.declarers.get(name.to_owned(), || self.project.declarers(name).into())
    }

    pub(super) fn bindings(
        &self,
        file: FileId,
        name: &str,
    ) -> impl Iterator<Item = Declaration<'r>> + use<'r> {
        let facts = self.facts(file);
        let spelling = facts.spelling(name).unwrap_or_default();
        facts.bindings(name).into_iter().map(move |binding| Declaration { file, name: spelling, binding })
    }

    /// Those that a type or a module holds itself.
    pub(super) fn bindings_in(
        &self,
        place: Place,
        name: &str,
    ) -> impl Iterator<Item = Declaration<'r>> + use<'r> {
        self.bindings(place.file, name).filter(move |it| it.owner() == place)
    }

    /// What these files declare under a name, apart from their imports.
    pub(super) fn declared_in(
        &self,
        files: impl Iterator<Item = FileId>,
        name: &str,
    ) -> Vec<Declaration<'r>> {
        let files: Vec<FileId> = files.collect();
        self.project.prepare(&files);
        let all = files.into_iter().flat_map(|file| self.bindings(file, name));
        all.filter(|it| !is_import(&it.binding) && it.binding.kind != BindingKind::Generic).collect()
    }
}

pub(super) fn is_import(binding: &Binding) -> bool {
    matches!(binding.kind, BindingKind::Import | BindingKind::Export)
}
