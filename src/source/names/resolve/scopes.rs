//! What a plain name means where it stands.

use std::cmp::Reverse;
use std::rc::Rc;

use super::library;
use super::packages::inner_package;
use super::project::FileId;
use super::resolver::{Resolver, Visit, is_import};
use super::value::{Bound, Declaration, Meaning, Module, Place, Query, Searched, Value};
use crate::source::names::model::{BindingKind, Expr, ExprId, GLOBAL_USING, Scope, ScopeId, ScopeKind, Want};
use crate::source::outline::Dialect;

impl<'r> Resolver<'r> {
    pub(super) fn in_scope(&self, query: Query<'r>, from: ScopeId, at: u32) -> Meaning<'r> {
        let (file, facts) = (query.from, self.facts(query.from));
        let Some(dialect) = facts.dialect() else { return Meaning::unknown() };
        if dialect == Dialect::Rust && ["self", "super", "crate"].contains(&query.name) {
            return self.member(&Value::Module(Module::Scope(self.module_around(file, from))), query);
        }
        let namesakes: Vec<Declaration> = self.bindings(file, query.name).collect();
        let (mut meaning, mut is_deferred) = (Meaning::default(), false);
        for (id, scope) in facts.scopes_from(from) {
            // Only Python's class body sees the class's members as plain names, and only directly.
            let hides_members = scope.kind.has_members() && (dialect != Dialect::Python || is_deferred);
            let is_seen = |it: &&Declaration| match it.binding.kind {
                BindingKind::Generic => true,
                BindingKind::Export | BindingKind::Assigned => false,
                _ => !hides_members,
            };
            let own: Vec<_> =
                namesakes.iter().filter(|it| it.binding.scope == id).filter(is_seen).copied().collect();
            let own = if dialect.has_function_scope() {
                self.followed(reaching(own, (!is_deferred).then_some(at), id == ScopeId::FILE), query)
            } else {
                self.innermost(own, at, query)
            };
            if !own.is_empty() {
                return own;
            }
            meaning.add(own);
            let place = Place { file, scope: id };
            if meaning.settle_with(self.around(place, &scope, query)) {
                return meaning;
            }
            is_deferred |= scope.kind == ScopeKind::Function;
            if dialect == Dialect::Rust && scope.kind == ScopeKind::Namespace {
                break;
            }
        }
        self.unbound(query, from, dialect, meaning)
    }

    fn innermost(&self, mut own: Vec<Declaration<'r>>, at: u32, query: Query<'r>) -> Meaning<'r> {
        own.retain(|it| (it.binding.from..=it.binding.until).contains(&at));
        own.sort_by_key(|it| Reverse(it.binding.from));
        let mut groups =
            own.chunk_by(|a, b| a.binding.from == b.binding.from).map(|it| self.followed(it.to_vec(), query));
        groups.find(|meaning| !meaning.is_empty() || !meaning.searched.is_empty()).unwrap_or_default()
    }

    /// What a scope sees besides its own bindings: its receiver's members, its package and its wildcards.
    fn around(&self, place: Place, scope: &Scope<'r>, query: Query<'r>) -> Meaning<'r> {
        let dialect = self.dialect(place.file);
        let mut meaning = Meaning::default();
        if dialect.is_some_and(Dialect::has_implicit_receiver)
            && (scope.kind.has_members() || scope.receiver != ExprId::UNKNOWN)
        {
            let receiver = match scope.receiver {
                ExprId::UNKNOWN => Value::Instance(Bound::plain(place)),
                declared => self.value(place.file, declared),
            };
            meaning = self.member(&receiver, query);
            // A library's base may have any member, but it seldom has a type, or a name with a capital in Java.
            let is_type = query.want == Want::Type
                || query.name.starts_with(char::is_uppercase) && dialect != Some(Dialect::CSharp);
            meaning.others.retain(|_| !is_type);
        }
        let shared: Vec<Module> = match (scope.kind, dialect) {
            (ScopeKind::File, Some(Dialect::Go)) => {
                vec![Module::Folder(self.project.path(place.file).directory().into())]
            }
            (ScopeKind::Package, Some(Dialect::CSharp)) => {
                outer_packages(&scope.name).map(Module::Package).collect()
            }
            (ScopeKind::Package, _) => vec![Module::Package(scope.name.as_ref().into())],
            (ScopeKind::File | ScopeKind::Namespace, _) => {
                meaning.searched.push(Searched::Module(Module::Scope(place)));
                Vec::new()
            }
            _ => Vec::new(),
        };
        for module in shared {
            if meaning.is_found() || meaning.settle_with(self.in_package(&module, query)) {
                return meaning;
            }
        }
        if !meaning.is_found() {
            meaning.settle_with(self.through_wildcards(place, scope, query));
        }
        meaning
    }

    pub(super) fn through_wildcards(&self, place: Place, scope: &Scope<'r>, query: Query<'r>) -> Meaning<'r> {
        self.once(place.file, Visit::Wildcards(place.scope.0), query.name, || {
            // The path of a wildcard is not looked for in wildcards, or each would wait for all the others.
            let is_path = |wildcard: &&ExprId| self.first_name(place.file, **wildcard) == Some(query.name);
            let opened = scope.wildcards.iter().filter(|wildcard| !is_path(wildcard));
            self.in_any(opened.map(|wildcard| self.value(place.file, *wildcard)), query)
        })
    }

    fn first_name(&self, file: FileId, mut path: ExprId) -> Option<&'r str> {
        loop {
            match self.facts(file).expr(path) {
                Expr::Member { of, .. } if of.0 < path.0 => path = of,
                Expr::Name { name, .. } => return Some(name),
                _ => return None,
            }
        }
    }

    fn in_any(&self, opened: impl Iterator<Item = Value<'r>>, query: Query<'r>) -> Meaning<'r> {
        let mut meaning = Meaning::default();
        for opened in opened {
            let mut inside = self.member(&opened, query);
            // Whether a library has the name cannot be told.
            inside
                .others
                .retain(|other| matches!(other, Value::Module(Module::Scope(_) | Module::Folder(_))));
            if meaning.settle_with(inside) {
                break;
            }
        }
        meaning
    }

    /// A name that nothing in sight declares is a library's, unless the repository has one like it.
    fn unbound(
        &self,
        query: Query<'r>,
        from: ScopeId,
        dialect: Dialect,
        mut meaning: Meaning<'r>,
    ) -> Meaning<'r> {
        let Query { name, want, from: file } = query;
        if dialect == Dialect::CSharp
            && meaning.settle_with(self.in_any(self.global_usings(file).iter().cloned(), query))
        {
            return meaning;
        }
        let is_lower = !name.starts_with(char::is_uppercase);
        // Rust has no global values, so a macro declared this one.
        if dialect == Dialect::Rust && want == Want::Value && name != "None" {
            meaning.others.push(Value::Unknown);
            return meaning;
        }
        if dialect == Dialect::Rust && is_lower && want != Want::Call {
            meaning.others.push(self.module(file, name));
            return meaning;
        }
        let is_declared =
            || self.memory.declared.get((name, dialect), || self.is_declared_at_a_top(file, name));
        let may_be_member = dialect.has_implicit_receiver() && want != Want::Type;
        let may_be_package = dialect == Dialect::Go && is_lower && !library::is_built_in_of_go(name);
        if !library::is_known(name) && (may_be_member && is_lower || may_be_package || is_declared()) {
            meaning.others.push(Value::Unknown);
        } else if !dialect.has_packages() || want == Want::Call {
            meaning.others.push(Value::Outside(name));
        }
        if dialect.has_packages() && want != Want::Call {
            let scopes = self.facts(file).scopes_from(from).map(|(_, scope)| scope);
            let own =
                scopes.filter(|scope| scope.kind == ScopeKind::Package).find(|_| dialect == Dialect::CSharp);
            let own = own.map(|scope| scope.name).unwrap_or_default();
            let outer = outer_packages(&own).chain(["".into()]);
            meaning
                .others
                .extend(outer.map(|outer| Value::Module(Module::Package(inner_package(&outer, name)))));
        }
        meaning
    }

    /// A name that many files declare is taken to be, without reading them.
    fn is_declared_at_a_top(&self, asker: FileId, name: &str) -> bool {
        const MOST_READ: usize = 8;
        let mut files = self.project.main_declarers(name);
        files.retain(|file| self.can_refer(asker, *file));
        let is_at_top = |it: &Declaration<'r>| {
            it.binding.kind == BindingKind::Type || !self.scope(it.owner()).kind.has_members()
        };
        files.len() > MOST_READ || self.declared_in(files.into_iter(), name).iter().any(is_at_top)
    }

    fn global_usings(&self, asker: FileId) -> Rc<[Value<'r>]> {
        self.memory.global_usings.get((), || {
            let files: Vec<FileId> =
                self.holders("global").iter().copied().filter(|file| self.can_refer(asker, *file)).collect();
            self.project.prepare(&files);
            let usings = files.into_iter().flat_map(|file| self.bindings(file, GLOBAL_USING));
            let mut opened: Vec<Value> = Vec::new();
            for package in usings.map(|using| self.value(using.file, using.binding.value)) {
                if !opened.contains(&package) {
                    opened.push(package);
                }
            }
            opened.into()
        })
    }

    /// Imports give way to what they import, and what the place cannot use is dropped.
    pub(super) fn followed(&self, declarations: Vec<Declaration<'r>>, query: Query<'r>) -> Meaning<'r> {
        let follow = |it: Declaration<'r>| {
            if is_import(&it.binding) {
                self.once(it.file, Visit::Import(it.binding.at), it.name, || {
                    self.meaning(it.file, it.binding.value)
                })
            } else {
                Meaning::of([it], &Rc::default())
            }
        };
        let mut meaning: Meaning = declarations.into_iter().map(follow).collect();
        self.keep_wanted(&mut meaning, query, false);
        meaning
    }

    pub(super) fn keep_wanted(&self, meaning: &mut Meaning<'r>, query: Query<'r>, is_member: bool) {
        let Some(dialect) = self.dialect(query.from) else { return };
        let fits = |kind| match (query.want, kind) {
            (Want::Any, _) | (Want::Type, BindingKind::Type | BindingKind::Generic) => true,
            (Want::Type, _) => dialect == Dialect::Python,
            (Want::Call, kind) => !matches!(kind, BindingKind::Variable | BindingKind::Assigned),
            (Want::Value, kind) => kind != BindingKind::Function,
        };
        let is_strict = query.want == Want::Type || dialect.keeps_methods_apart(is_member);
        let is_contested = dialect.has_packages() && meaning.declarations().any(|it| fits(it.binding.kind));
        if is_strict || is_contested {
            meaning.found.retain(|found| fits(found.declaration.binding.kind));
        }
        // In Rust a module hides no function or constant of its name.
        if dialect == Dialect::Rust && matches!(query.want, Want::Call | Want::Value) {
            meaning.found.retain(|found| !self.is_module(&found.declaration));
        }
    }

    fn is_module(&self, declaration: &Declaration<'r>) -> bool {
        declaration.binding.kind == BindingKind::Type
            && self.scope_of(declaration).is_none_or(|scope| scope.kind == ScopeKind::Namespace)
    }
}

/// The assignments whose values may reach an offset: back to the last one that is sure to have run.
fn reaching(mut all: Vec<Declaration>, at: Option<u32>, is_module: bool) -> Vec<Declaration> {
    let Some(at) = at else { return all };
    let is_variable = |it: &Declaration| it.binding.kind == BindingKind::Variable;
    let is_before = |it: &Declaration| it.binding.from <= at;
    if !all.iter().any(is_before) {
        // In `list = list()` at the top of a module, the right side is still the language's own.
        all.retain(|it| !is_module || !is_variable(it));
        return all;
    }
    let is_sure = |it: &&Declaration| is_variable(it) && is_before(it) && at <= it.binding.until;
    let last_sure = all.iter().filter(is_sure).map(|it| it.binding.from).max().unwrap_or(0);
    all.retain(|it| is_before(it) && (it.binding.from >= last_sure || it.binding.is_annotated));
    all
}

/// `A.B` and `A`, for `A.B`.
fn outer_packages(name: &str) -> impl Iterator<Item = Rc<str>> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0)).map(Rc::from)
}
