//! Who uses a declaration, and what a function calls.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::library;
use super::project::FileId;
use super::resolver::{Resolver, is_import};
use super::value::{Declaration, Meaning, Place, Query, Value};
use crate::base::words;
use crate::source::names::model::{
    Arguments, BindingKind, DEFAULT_EXPORT, Expr, ExprId, ScopeKind, Site, SiteRole, Want,
};
use crate::source::outline::{Dialect, Language, Role, Symbol, part};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Resolved,
    Possible,
}

#[derive(Clone, Debug)]
pub struct Reference<'r> {
    pub file: FileId,
    pub line: usize,
    /// As it is written there, which an import may have changed.
    pub name: &'r str,
    pub certainty: Certainty,
    /// The declaration that the code names, if that is not the one that was asked about.
    pub via: Option<Declaration<'r>>,
    pub call: Option<Arguments<'r>>,
    /// It was read as an expression or a type, and is no string, key or word in another language.
    pub is_code: bool,
}

impl<'r> Reference<'r> {
    /// A line that holds a name, of which no more is known.
    pub fn spelled(file: FileId, line: usize, name: &'r str, certainty: Certainty) -> Self {
        Self { file, line, name, certainty, via: None, call: None, is_code: false }
    }
}

#[derive(Default)]
pub struct Uses<'r> {
    /// One for each line, in the order of the files.
    pub references: Vec<Reference<'r>>,
    /// The lines on which the name is known to mean something else.
    pub others: Vec<(FileId, usize)>,
}

/// `None` for a use of something else.
pub(super) type Verdict<'r> = Option<(Certainty, Option<Declaration<'r>>)>;

pub(super) const POSSIBLE: Verdict = Some((Certainty::Possible, None));
pub(super) const RESOLVED: Verdict = Some((Certainty::Resolved, None));

impl<'r> Resolver<'r> {
    /// The bindings of one of a file's symbols.
    pub fn declarations(&self, file: FileId, symbol: &Symbol) -> Vec<Declaration<'r>> {
        let facts = self.facts(file);
        let name = facts.spelling(&symbol.name).unwrap_or_default();
        let own = facts.bindings_of(symbol).into_iter().filter(|binding| !is_import(binding));
        own.map(|binding| Declaration { file, name, binding }).collect()
    }

    /// The uses of `targets`, which are overloads of one another. `name` and `home` are theirs.
    pub fn uses(&self, name: &str, home: FileId, targets: &[Declaration<'r>]) -> Uses<'r> {
        let mut lines = Lines::default();
        // A constructor is called by the name of its class.
        let constructed = targets.iter().filter(|it| it.binding.kind == BindingKind::Constructor);
        let classes: Vec<Declaration> =
            constructed.filter_map(|it| self.declaration_of(it.owner())).collect();
        let is_class_too = targets.iter().any(|it| it.binding.kind == BindingKind::Type);
        if let Some(class) = classes.first().filter(|_| !is_class_too) {
            self.search(class.name, class.name, home, &classes, &mut lines);
            let mut heirs = self.heirs_of_constructor(&targets[0]);
            heirs.sort_by_key(|heir| heir.name);
            for namesakes in heirs.chunk_by(|a, b| a.name == b.name) {
                self.search(namesakes[0].name, namesakes[0].name, namesakes[0].file, namesakes, &mut lines);
            }
            lines.0.retain(|_, reference| reference.as_ref().is_some_and(|it| it.call.is_some()));
        }
        if is_class_too || classes.first().is_none_or(|class| class.name != name) {
            // Whoever calls a constructor by its own name derives from the class, and so names that too.
            self.search(name, classes.first().map_or(name, |class| class.name), home, targets, &mut lines);
        }
        lines.into_uses()
    }

    pub(super) fn declaration_of(&self, place: Place) -> Option<Declaration<'r>> {
        self.bindings(place.file, &self.scope(place).name).find(|it| self.place_of(it) == Some(place))
    }

    /// Judges every site of a name, and of each other name that an import gives to a target.
    /// The files that hold `sought` are searched.
    fn search(
        &self,
        name: &str,
        sought: &str,
        home: FileId,
        targets: &[Declaration<'r>],
        lines: &mut Lines<'r>,
    ) {
        let (mut pending, mut done) = (vec![(name, self.holders(sought).to_vec())], 0);
        let whole = self.bindings(home, DEFAULT_EXPORT).filter(|it| it.binding.kind == BindingKind::Export);
        if whole
            .into_iter()
            .any(|it| self.meaning(home, it.binding.value).declarations().any(|it| targets.contains(&it)))
        {
            pending.push((DEFAULT_EXPORT, self.importers(home)));
        }
        while let Some((written, files)) = pending.get(done).cloned() {
            done += 1;
            self.project.prepare(&files);
            for (file, spelling, site) in files.into_iter().flat_map(|file| self.sites(file, written)) {
                let verdict = self.judge(file, &site, name, home, targets);
                if written != name && verdict.is_none_or(|(certainty, _)| certainty != Certainty::Resolved) {
                    continue;
                }
                if let (SiteRole::Import(alias), Some((Certainty::Resolved, _))) = (&site.role, verdict)
                    && *alias != written
                {
                    let files = if *alias == DEFAULT_EXPORT {
                        self.importers(file)
                    } else {
                        self.holders(alias).to_vec()
                    };
                    let next = (*alias, files);
                    pending.extend((!pending.contains(&next)).then_some(next));
                }
                let site =
                    if self.can_refer(file, home) { site } else { Site { expr: ExprId::UNKNOWN, ..site } };
                lines.add(file, spelling, site, verdict);
            }
        }
    }

    pub(super) fn sites(
        &self,
        file: FileId,
        name: &str,
    ) -> impl Iterator<Item = (FileId, &'r str, Site<'r>)> + use<'r> {
        let facts = self.facts(file);
        let spelling = facts.spelling(name).unwrap_or_default();
        facts.sites(name).into_iter().map(move |site| (file, spelling, site))
    }

    /// The files that may import one: they name it, or lie beside it.
    fn importers(&self, file: FileId) -> Vec<FileId> {
        let path = self.project.path(file);
        let mut files = self.holders(part::module_parts(path).next().unwrap_or_default()).to_vec();
        files.extend(self.project.files_in(path.directory()));
        files.retain(|other| {
            Language::of_path(self.project.path(*other)).is_some() && self.can_refer(*other, file)
        });
        files
    }

    fn judge(
        &self,
        file: FileId,
        site: &Site<'r>,
        name: &str,
        home: FileId,
        targets: &[Declaration<'r>],
    ) -> Verdict<'r> {
        if !self.can_refer(file, home) {
            return POSSIBLE.filter(|_| self.may_cross_languages(file, name));
        }
        self.follow_chain(file, site.expr);
        let verdict = self.judge_expr(file, site.expr, name, targets);
        // A Go key that is spelled like a constant may be that constant, or a field.
        if matches!((&site.role, self.facts(file).expr(site.expr)), (SiteRole::Label, Expr::Name { .. })) {
            let is_value = targets.iter().any(|it| it.binding.kind == BindingKind::Variable);
            return POSSIBLE.filter(|_| verdict == RESOLVED && is_value);
        }
        let can_be_labelled = |it: &Declaration<'r>| {
            let owner = self.scope(it.owner()).kind;
            // In TypeScript an object with that key can stand in for a class with a getter.
            let is_getter = self.dialect(it.file) == Some(Dialect::EcmaScript) && self.place_of(it).is_none();
            owner == ScopeKind::Interface
                || owner.has_members() && (is_getter || it.binding.kind == BindingKind::Variable)
        };
        // A key can implement an interface's method that the target implements too.
        let is_through_base = verdict.is_some_and(|(_, via)| via.is_some_and(|via| can_be_labelled(&via)));
        let is_stray_label = matches!(site.role, SiteRole::Label) && !targets.iter().any(can_be_labelled);
        if is_stray_label { POSSIBLE.filter(|_| is_through_base) } else { verdict }
    }

    /// A template calls into any code. Other files share only a name that is unlikely to be chance.
    fn may_cross_languages(&self, file: FileId, name: &str) -> bool {
        words::is_distinctive(name)
            || Language::of_path(self.project.path(file)).is_some_and(|it| it.role == Role::Template)
    }

    fn judge_expr(&self, file: FileId, id: ExprId, name: &str, targets: &[Declaration<'r>]) -> Verdict<'r> {
        let meaning = self.meaning(file, id);
        if meaning.declarations().any(|found| targets.contains(&found)) {
            return RESOLVED;
        }
        let relations =
            meaning.declarations().flat_map(|found| targets.iter().map(move |target| (found, target)));
        let nearest =
            relations.filter_map(|(found, target)| Some((self.relation(&found, target)?, Some(found))));
        if let Some(verdict) = nearest.min_by_key(|(certainty, _)| *certainty) {
            return Some(verdict);
        }
        let is_plain = matches!(self.facts(file).expr(id), Expr::Name { .. });
        let is_implicit = self.dialect(file).is_none_or(Dialect::has_implicit_receiver);
        // What nothing in sight declares may be a global of another script.
        let is_unbound = is_plain && meaning.is_unbound(name);
        let is_field_access = matches!(self.facts(file).expr(id), Expr::Member { want: Want::Value, .. })
            && self.dialect(file).is_some_and(|dialect| dialect.keeps_methods_apart(true));
        let may_be = |target: &Declaration<'r>| {
            let is_out_of_sight = is_plain && !is_implicit && self.scope(target.owner()).kind.has_members()
                || is_field_access && target.binding.kind == BindingKind::Function;
            !is_out_of_sight
                && (is_unbound
                    || meaning.is_doubtful()
                    || !meaning.is_found() && self.may_hide(&meaning, target))
        };
        let is_copy = |found: Declaration<'r>| self.limited(|| self.is_copy(&found, name, targets));
        let is_possible = targets.iter().any(may_be)
            || targets.is_empty() && !meaning.is_found()
            || meaning.declarations().any(is_copy);
        POSSIBLE.filter(|_| is_possible)
    }

    /// Whether a variable is given what may be a target, as in `const { save } = cart`.
    fn is_copy(&self, variable: &Declaration<'r>, name: &str, targets: &[Declaration<'r>]) -> bool {
        let source = variable.binding.value;
        let is_namesake = matches!(self.facts(variable.file).expr(source), Expr::Name { name: own, .. } | Expr::Member { name: own, .. } if own == name);
        is_namesake
            && !variable.binding.is_annotated
            && self.judge_expr(variable.file, source, name, targets).is_some()
    }

    /// Whether what seems to be a library's may yet be the target.
    fn may_hide(&self, meaning: &Meaning<'r>, target: &Declaration<'r>) -> bool {
        let dialect = self.dialect(target.file);
        let is_member = self.scope(target.owner()).kind.has_members();
        let may_hide = |other: &Value<'r>| match other {
            Value::LibraryMember(owner, _) => {
                // In these languages a library's interface is satisfied without a word.
                let is_open = !matches!(**owner, Value::Library(name, _) if library::is_closed(name));
                let is_structural = is_open && matches!(dialect, Some(Dialect::Go | Dialect::EcmaScript));
                is_member && (is_structural || self.may_serve_library(target))
            }
            _ => is_member && dialect == Some(Dialect::Rust) && self.may_serve_library(target),
        };
        dialect.is_none() || meaning.others.iter().any(may_hide)
    }

    /// How a use of `found` bears on another declaration of its name.
    fn relation(&self, found: &Declaration<'r>, target: &Declaration<'r>) -> Option<Certainty> {
        if self.implements(target, found) || self.implements(found, target) {
            return Some(Certainty::Resolved);
        }
        // Two that override one method are renamed together, though a call of one never runs the other.
        let is_sibling = self.dialect(target.file) != Some(Dialect::Rust)
            && self.overridden(target).iter().any(|base| self.overridden(found).contains(base));
        let is_lookalike = self.could_implement(target, found)
            || self.could_implement(found, target) && self.dialect(target.file) != Some(Dialect::Go);
        (is_sibling || is_lookalike).then_some(Certainty::Possible)
    }

    /// Each line that holds a name, with the declaration that it means, if that is known.
    pub fn meanings(&self, file: FileId, name: &str) -> Vec<(usize, Declaration<'r>)> {
        let meant = |(_, _, site): (FileId, &str, Site)| {
            self.follow_chain(file, site.expr);
            Some((site.line as usize, self.meaning(file, site.expr).declarations().next()?))
        };
        self.sites(file, name).filter_map(meant).collect()
    }

    /// What a type has under a name, by inheritance too.
    pub fn member_named(&self, owner: &Declaration<'r>, name: &'r str) -> Vec<Declaration<'r>> {
        let query = Query { name, want: Want::Any, from: owner.file };
        self.member(&self.value(owner.file, owner.binding.value), query).declarations().collect()
    }

    /// What the calls on some lines resolve to, in the order of the lines.
    pub fn callees(&self, file: FileId, lines: RangeInclusive<usize>) -> Vec<Declaration<'r>> {
        let sites = self.facts(file).names().flat_map(|name| self.sites(file, name)).map(|(_, _, site)| site);
        let mut calls: Vec<Site> = sites
            .filter(|site| matches!(site.role, SiteRole::Call(_)) && lines.contains(&(site.line as usize)))
            .collect();
        calls.sort_by_key(|site| (site.line, site.expr.0));
        calls.iter().filter_map(|site| self.meaning(file, site.expr).declarations().next()).collect()
    }
}

/// The surest verdict on each line.
#[derive(Default)]
pub(super) struct Lines<'r>(BTreeMap<(FileId, usize), Option<Reference<'r>>>);

impl<'r> Lines<'r> {
    pub(super) fn add(&mut self, file: FileId, name: &'r str, site: Site<'r>, verdict: Verdict<'r>) {
        let line = site.line as usize;
        let known = self.0.entry((file, line)).or_default();
        let Some((certainty, via)) = verdict else { return };
        let is_code = site.expr != ExprId::UNKNOWN && !matches!(site.role, SiteRole::Label);
        let call = if let SiteRole::Call(arguments) = site.role { Some(arguments) } else { None };
        let reference = Reference { file, line, name, certainty, via, call, is_code };
        let rank = |it: &Reference| (it.certainty, it.call.is_none());
        if known.as_ref().is_none_or(|known| rank(&reference) < rank(known)) {
            *known = Some(reference);
        }
    }

    pub(super) fn into_uses(self) -> Uses<'r> {
        let others =
            self.0.iter().filter(|(_, reference)| reference.is_none()).map(|(line, _)| *line).collect();
        Uses { others, references: self.0.into_values().flatten().collect() }
    }
}
