//! What a module or a package has under a name.

use std::rc::Rc;

use super::project::FileId;
use super::resolver::Resolver;
use super::value::{Declaration, Meaning, Module, Place, Query, Searched, Value};
use crate::source::names::model::{BindingKind, DEFAULT_EXPORT, Expr, Scope, ScopeId, ScopeKind};
use crate::source::outline::Dialect;

impl<'r> Resolver<'r> {
    pub(super) fn in_module(&self, module: &Module, query: Query<'r>) -> Meaning<'r> {
        let mut meaning = match module {
            Module::Scope(place) => return self.in_file(*place, query),
            Module::Folder(_) | Module::Package(_) => self.in_package(module, query),
            Module::Absent(_) => Meaning {
                others: vec![Value::Unknown],
                ..Meaning::missing_from(Searched::Module(module.clone()))
            },
        };
        match module {
            Module::Package(outer) if !meaning.is_found() => {
                meaning.others.push(Value::Module(Module::Package(inner_package(outer, query.name))));
            }
            Module::Folder(folder) if self.dialect(query.from) == Some(Dialect::Python) => {
                let path = format!("{folder}/{}", query.name);
                match self.python_module(&path) {
                    Some(submodule) => meaning.others.push(Value::Module(submodule)),
                    None => meaning.may_be_absent(&path),
                }
            }
            _ => {}
        }
        meaning
    }

    fn in_file(&self, place: Place, query: Query<'r>) -> Meaning<'r> {
        let Some(dialect) = self.dialect(place.file) else { return Meaning::unknown() };
        if dialect == Dialect::Rust && ["self", "super", "crate"].contains(&query.name) {
            return Meaning::other(self.relative_module(place, query.name));
        }
        let mut own: Vec<Declaration> = self.bindings_in(place, query.name).collect();
        let is_exported = own.iter().any(|it| it.binding.kind == BindingKind::Export);
        // Python's blocks are no scopes, and the others' keep their names to themselves.
        let end = own.iter().map(|it| it.binding.until).max();
        let is_outermost = |it: &Declaration| dialect == Dialect::Python || Some(it.binding.until) == end;
        own.retain(|it| if is_exported { it.binding.kind == BindingKind::Export } else { is_outermost(it) });
        let mut meaning = self.followed(own, query);
        if !meaning.is_empty() {
            return meaning;
        }
        meaning.searched.push(Searched::Module(Module::Scope(place)));
        let path = self.project.path(place.file);
        let is_package = dialect == Dialect::Python && path.name().starts_with("__init__.");
        let submodule_path = is_package.then(|| path.parent().unwrap_or_default().join(query.name));
        if let Some(submodule) = submodule_path.as_ref().and_then(|path| self.python_module(path.as_str())) {
            return Meaning::other(Value::Module(submodule));
        }
        if query.name == DEFAULT_EXPORT && dialect == Dialect::EcmaScript {
            return Meaning::other(Value::Module(Module::Scope(place)));
        }
        if !meaning.settle_with(self.through_wildcards(place, &self.scope(place), query))
            && let Some(whole) =
                self.bindings(place.file, DEFAULT_EXPORT).find(|it| it.binding.kind == BindingKind::Export)
        {
            meaning.settle_with(self.member(&self.value(place.file, whole.binding.value), query));
        }
        submodule_path.inspect(|path| meaning.may_be_absent(path.as_str()));
        meaning
    }

    /// What the files of a package declare at their tops.
    pub(super) fn in_package(&self, package: &Module, query: Query<'r>) -> Meaning<'r> {
        let declared = self.memory.packages.get((package.clone(), query.name), || {
            let declarers = self.declarers(query.name);
            let is_near = |file: &FileId| match package {
                Module::Folder(folder) => {
                    self.project.path(*file).directory() == &**folder
                        && self.project.path(*file).name().ends_with(".go")
                }
                _ => self.can_refer(query.from, *file),
            };
            let mut all = self.declared_in(declarers.iter().copied().filter(is_near), query.name);
            all.retain(|declaration| self.is_at_top_of(package, declaration));
            all.into()
        });
        let mut declared: Vec<Declaration> =
            declared.iter().copied().filter(|it| self.can_refer(query.from, it.file)).collect();
        // Two builds in one repository may each declare the name.
        let nearness = |it: &Declaration| self.nearness(query.from, it.file);
        let nearest = declared.iter().map(nearness).max();
        let is_type = |it: &Declaration| it.binding.kind == BindingKind::Type;
        declared.retain(|it| {
            !is_type(it) || Some(nearness(it)) == nearest || self.scope_of(it).is_some_and(|it| it.is_partial)
        });
        let mut meaning = self.followed(declared, query);
        meaning.searched.extend(meaning.is_empty().then(|| Searched::Module(package.clone())));
        meaning
    }

    fn is_at_top_of(&self, package: &Module, declaration: &Declaration<'r>) -> bool {
        let Module::Package(name) = package else { return declaration.binding.scope == ScopeId::FILE };
        let mut scopes = self.facts(declaration.file).scopes_from(declaration.binding.scope);
        let outer = scopes.find(|(_, scope)| scope.kind != ScopeKind::Extension);
        outer.is_some_and(|(_, scope)| scope.kind == ScopeKind::Package && scope.name == **name)
    }

    /// The function or type that a declaration declares.
    pub(super) fn scope_of(&self, declaration: &Declaration<'r>) -> Option<Scope<'r>> {
        Some(self.scope(self.place_of(declaration)?))
    }

    pub(super) fn place_of(&self, declaration: &Declaration<'r>) -> Option<Place> {
        let Expr::Declared(scope) = self.facts(declaration.file).expr(declaration.binding.value) else {
            return None;
        };
        Some(Place { file: declaration.file, scope })
    }

    /// How many folders two files share.
    pub(super) fn nearness(&self, a: FileId, b: FileId) -> usize {
        let [a, b] = [a, b].map(|file| self.project.path(file).directory().split('/'));
        a.zip(b).take_while(|(a, b)| a == b).count()
    }

    pub(super) fn module_around(&self, file: FileId, from: ScopeId) -> Place {
        let inline = self.facts(file).scopes_from(from).find(|(_, scope)| scope.kind == ScopeKind::Namespace);
        Place { file, scope: inline.map_or(ScopeId::FILE, |(id, _)| id) }
    }

    /// Rust's `self`, `super` or `crate`.
    fn relative_module(&self, place: Place, keyword: &str) -> Value<'r> {
        let parent = |place: &Place| match place.scope {
            ScopeId::FILE => Some(Place { file: self.rust_parent(place.file)?, scope: ScopeId::FILE }),
            _ => Some(self.module_around(place.file, self.scope(*place).parent)),
        };
        const DEEPEST: usize = 64;
        let mut outward = std::iter::successors(Some(place), parent).take(DEEPEST);
        let module = match keyword {
            "self" => outward.next(),
            "super" => outward.nth(1),
            _ => outward.last(),
        };
        module.map_or(Value::Unknown, |place| Value::Module(Module::Scope(place)))
    }
}

pub(super) fn inner_package(outer: &str, name: &str) -> Rc<str> {
    if outer.is_empty() { name.into() } else { format!("{outer}.{name}").into() }
}
