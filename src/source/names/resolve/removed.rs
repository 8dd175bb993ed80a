//! Who still uses a declaration that is gone.

use foldhash::HashSet;

use super::library;
use super::project::FileId;
use super::resolver::Resolver;
use super::uses::{Lines, POSSIBLE, RESOLVED, Uses};
use super::value::{Declaration, Module, Place, Searched};
use crate::base::{RepoPath, words};
use crate::source::names::facts::Facts;
use crate::source::names::model::{Binding, BindingKind, Expr, Scope, ScopeKind, SiteRole};
use crate::source::outline::{Dialect, Language, Symbol};

/// A declaration that is no more, and the facts of the file that had it.
pub struct Removed<'a> {
    pub path: &'a RepoPath,
    pub symbol: &'a Symbol,
    pub facts: &'a Facts,
}

impl Removed<'_> {
    fn owner(&self) -> Option<Scope<'_>> {
        self.facts.bindings_of(self.symbol).first().map(|binding| self.facts.scope(binding.scope))
    }

    /// Whether a key or a keyword argument could mean it, and not a parameter of its class's constructor.
    fn could_be_labelled(&self) -> bool {
        let is_field = |field: &Binding| {
            let constructors = self.facts.bindings("__init__");
            field.kind != BindingKind::Assigned && constructors.iter().all(|it| it.scope != field.scope)
        };
        self.symbol.parent.is_some() && self.facts.bindings_of(self.symbol).iter().any(is_field)
    }

    /// Whether the language may supply it now: a derived trait's method, or one that every object has.
    fn may_be_provided(&self) -> bool {
        match self.facts.dialect() {
            Some(Dialect::Rust) => self.owner().is_some_and(|owner| !owner.bases.is_empty()),
            Some(Dialect::Go) if self.symbol.parent.is_none() => {
                library::is_built_in_of_go(&self.symbol.name)
            }
            _ => self.symbol.parent.is_some() && !self.symbol.is_telling(),
        }
    }
}

impl<'r> Resolver<'r> {
    /// The places that still name a declaration which is gone. One is resolved if it looks just where that was.
    pub fn dangling(&self, removed: &Removed) -> Uses<'r> {
        let name = removed.symbol.name.as_str();
        let language = Language::of_path(removed.path);
        let can_refer = |file: &FileId| {
            language.zip(Language::of_path(self.project.path(*file))).is_none_or(|(a, b)| b.can_refer_to(a))
        };
        let files: Vec<FileId> = self.holders(name).iter().copied().filter(can_refer).collect();
        self.project.prepare(&files);
        let mut lines = Lines::default();
        for (file, spelling, site) in files.into_iter().flat_map(|file| self.sites(file, name)) {
            let meaning = self.meaning(file, site.expr);
            let is_plain = matches!(self.facts(file).expr(site.expr), Expr::Name { .. });
            let is_out_of_sight = is_plain
                && removed.symbol.parent.is_some()
                && !self.dialect(file).is_none_or(Dialect::has_implicit_receiver);
            let is_stray_label = matches!(site.role, SiteRole::Label) && !removed.could_be_labelled();
            let verdict = if meaning.is_found() || is_out_of_sight || is_stray_label {
                None
            } else if meaning.searched.iter().any(|searched| self.held(searched, removed)) {
                // A base that is not in the repository may have had the member all along.
                let is_constant = !name.contains(char::is_lowercase);
                let has_unread_base =
                    removed.symbol.parent.is_some() && !meaning.others.is_empty() && !is_constant;
                if has_unread_base || removed.may_be_provided() { POSSIBLE } else { RESOLVED }
            } else {
                let is_open = meaning.is_doubtful() || is_plain && meaning.is_unbound(name);
                POSSIBLE.filter(|_| is_open && !matches!(site.role, SiteRole::Label))
            };
            lines.add(file, spelling, site, verdict);
        }
        lines.into_uses()
    }

    /// The methods that overrode one which is gone, and that say so or are never called.
    pub fn orphans(&self, removed: &Removed) -> Vec<Declaration<'r>> {
        let name = removed.symbol.name.as_str();
        let Some(owner) = self.owner_today(removed) else { return Vec::new() };
        let (ancestors, leaves_repository) = self.ancestry(owner);
        let has_it = |place: &Place| self.bindings_in(*place, name).next().is_some();
        if leaves_repository || removed.may_be_provided() || ancestors.iter().any(has_it) {
            return Vec::new();
        }
        let holders = self.holders(name);
        let mut namesakes =
            self.declared_in(holders.iter().copied().filter(|file| self.can_refer(*file, owner.file)), name);
        namesakes.retain(|it| it.binding.kind == BindingKind::Function && self.is_subtype(it.owner(), owner));
        let sites = holders.iter().flat_map(|file| self.meanings(*file, name));
        let called: HashSet<Declaration> = sites.map(|(_, meant)| meant).collect();
        let is_called = |it: &Declaration<'r>| {
            called.contains(it) || self.overridden(it).iter().any(|base| called.contains(base))
        };
        namesakes.retain(|it| self.claims_to_override(it) || !is_called(it));
        namesakes
    }

    /// Whether it stands in a trait's `impl`, or is marked as an override.
    fn claims_to_override(&self, method: &Declaration<'r>) -> bool {
        let symbols = self.facts(method.file).symbols_named(method.name);
        let start = symbols.iter().find(|it| it.line == method.line()).map_or(method.line(), |it| it.start);
        let header = self.project.text(method.file).lines().take(method.line()).skip(start - 1);
        self.scope(method.owner()).kind == ScopeKind::Extension
            || header.flat_map(words::identifiers).any(|word| word.eq_ignore_ascii_case("override"))
    }

    /// The type that had a member which is gone.
    fn owner_today(&self, removed: &Removed) -> Option<Place> {
        let owner =
            removed.owner().filter(|owner| owner.kind.has_members() && removed.symbol.kind.is_callable())?;
        let file = self.project.file(removed.path.as_str())?;
        self.bindings(file, &owner.name).find_map(|it| self.place_of(&it))
    }

    fn held(&self, searched: &Searched, removed: &Removed) -> bool {
        let (path, Some(owner)) = (&removed.path, removed.owner()) else { return false };
        let is_at_top = matches!(owner.kind, ScopeKind::File | ScopeKind::Package);
        match searched {
            Searched::Type(place) => {
                let is_home = owner.kind == ScopeKind::Extension
                    || owner.is_partial
                    || self.project.path(place.file) == *path;
                owner.kind.has_members() && is_home && self.scope(*place).name == owner.name
            }
            Searched::Module(Module::Scope(place)) => {
                self.project.path(place.file) == *path
                    && !owner.kind.has_members()
                    && self.scope(*place).name == owner.name
            }
            Searched::Module(Module::Folder(folder)) => is_at_top && path.directory() == &**folder,
            Searched::Module(Module::Package(name)) => is_at_top && owner.name == **name,
            Searched::Module(Module::Absent(stem)) => {
                is_at_top
                    && path.as_str().strip_prefix(&**stem).is_some_and(|rest| rest.starts_with(['.', '/']))
            }
        }
    }
}
