//! The uses that a change has left behind: of what is gone, or with the arguments of an old signature.

use std::sync::Arc;

use super::changes::{self, Alteration, FileChange};
use crate::base::{RepoPath, Result, Warnings, words};
use crate::map::index::Snapshot;
use crate::search::lookup::Subject;
use crate::search::route::Router;
use crate::search::workspace::Workspace;
use crate::source::names::{
    Certainty, FileId, Mismatch, Project, Reference, Removed, Resolver, Signature, Uses,
};
use crate::source::outline::{Dialect, Kind, Symbol};

/// One symbol's uses that no longer fit it.
pub struct Stranded {
    pub path: RepoPath,
    pub symbol: Symbol,
    pub uses: Vec<(RepoPath, usize, Mismatch)>,
}

/// A symbol that changed, with its uses and why each no longer fits.
pub(super) struct Examined<'r> {
    pub subject: Option<Subject>,
    pub uses: Uses<'r>,
    pub mismatches: Vec<Option<Mismatch>>,
}

pub fn stranded(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    changes: &[FileChange],
    warnings: &Warnings,
) -> Result<Vec<Stranded>> {
    if !changes.iter().any(FileChange::can_strand) {
        return Ok(Vec::new());
    }
    let index = &router.index().clone();
    let find = |workspace: &Workspace| {
        let (resolver, mut all) = (Resolver::new(workspace), Vec::new());
        for file in changes {
            for (change, symbol) in file.edits.iter().filter(|(change, _)| *change <= Alteration::Signature) {
                let Examined { uses, mismatches, .. } =
                    examine(workspace, &resolver, changes, file, *change, symbol);
                let place = |(it, why): (&Reference, Option<Mismatch>)| {
                    Some((workspace.path(it.file).clone(), it.line, why?))
                };
                let uses = uses.references.iter().zip(mismatches).filter_map(place).collect();
                all.push(Stranded { path: file.path.clone(), symbol: symbol.clone(), uses });
            }
        }
        all.retain(|stranded| !stranded.uses.is_empty());
        Ok(all)
    };
    router.search(snapshot, warnings, |corpus| Workspace::with(index, snapshot, corpus, warnings, find))
}

pub(super) fn examine<'r>(
    workspace: &Workspace,
    resolver: &Resolver<'r>,
    all: &[FileChange],
    file: &FileChange,
    change: Alteration,
    symbol: &Symbol,
) -> Examined<'r> {
    let edit = Edit { workspace, all, file, symbol };
    match workspace.file(file.path.as_str()).filter(|_| change != Alteration::Removed) {
        Some(home) => edit.of_what_remains(resolver, home, change),
        None => edit.of_what_is_gone(resolver),
    }
}

/// The change to one symbol, among `all` that were made.
struct Edit<'a> {
    workspace: &'a Workspace<'a>,
    all: &'a [FileChange],
    file: &'a FileChange,
    symbol: &'a Symbol,
}

impl Edit<'_> {
    fn of_what_is_gone<'r>(&self, resolver: &Resolver<'r>) -> Examined<'r> {
        let removed = Removed { path: &self.file.path, symbol: self.symbol, facts: &self.file.old.facts };
        let Uses { references, others } = resolver.dangling(&removed);
        let is_sole = self.is_sole(None);
        let judge = |it: Reference<'r>| (is_sure(&it, is_sole).then_some(Mismatch::Removed), it);
        let mut judged: Vec<_> = references.into_iter().map(judge).collect();
        for orphan in resolver.orphans(&removed) {
            // One that the change wrote has moved down from its base.
            if self.change_of(orphan.file).is_none_or(|file| !file.added.contains(&orphan.line())) {
                let reference =
                    Reference::spelled(orphan.file, orphan.line(), orphan.name, Certainty::Resolved);
                judged.push((Some(Mismatch::Override), reference));
            }
        }
        judged.sort_by_key(|(_, reference)| (reference.file, reference.line));
        let (mismatches, references) = judged.into_iter().unzip();
        Examined { subject: None, uses: Uses { references, others }, mismatches }
    }

    fn of_what_remains<'r>(&self, resolver: &Resolver<'r>, home: FileId, change: Alteration) -> Examined<'r> {
        let Self { file, symbol, .. } = *self;
        let subject = Subject { file: home, symbols: file.new.namesakes(symbol).cloned().collect() };
        let declarations = subject.declarations(resolver);
        let uses = resolver.uses(&symbol.name, home, &declarations);
        let is_redeclared = change == Alteration::Signature;
        let is_sole = is_redeclared && self.is_sole(Some(home));
        let is_unexported = changes::is_unexported(&file.old, &file.new, symbol);
        let (old, new) = (file.old.signature(symbol), file.new.signature(symbol));
        let mismatch = |reference: &Reference| {
            if !is_redeclared || !is_sure(reference, is_sole) {
                return None;
            }
            if is_unexported && reference.file != home {
                return Some(Mismatch::Removed);
            }
            let call = reference.call.as_ref()?;
            let is_inherited = || declarations.iter().any(|it| resolver.inherits_overload_for(it, call));
            new.mismatch(&old, call, |position| self.is_as_before(reference, position, &old))
                .filter(|_| !is_inherited())
        };
        Examined { mismatches: uses.references.iter().map(mismatch).collect(), subject: Some(subject), uses }
    }

    fn change_of(&self, file: FileId) -> Option<&FileChange> {
        self.all.iter().find(|other| other.path == *self.workspace.path(file))
    }

    /// Whether the argument at a position still has the type that the `old` signature asked for.
    fn is_as_before(&self, reference: &Reference, position: usize, old: &Signature) -> bool {
        let (Some(call), line) = (&reference.call, reference.line) else { return false };
        let caller = self.change_of(reference.file);
        let is_edited =
            |first, last| caller.is_some_and(|caller| caller.added.range(first..=last).next().is_some());
        // A variable may have been given the new type further up.
        let mut around =
            caller.iter().flat_map(|caller| &caller.new.symbols).filter(|it| it.kind.is_callable());
        let may_be_adapted =
            around.any(|it| (it.start..=it.end).contains(&line) && is_edited(it.start, it.end));
        // What is passed as a type that is gone has taken that type's new name too.
        let is_gone = |name: &str| {
            let mut edits = self.all.iter().flat_map(|file| &file.edits);
            edits.any(|(change, it)| *change == Alteration::Removed && it.kind.is_type() && it.name == name)
        };
        let was_renamed = || old.types_at(position).flat_map(words::identifiers).any(is_gone);
        !is_edited(line, line + call.more_lines as usize)
            && (call.is_literal(position) || !may_be_adapted && !was_renamed())
    }

    /// Whether a use that is only possible can hardly mean anything else.
    fn is_sole(&self, home: Option<FileId>) -> bool {
        let Self { workspace, file, symbol, .. } = *self;
        // Unrelated types often have a field of the same name, and Rust's own a method such as `is_some`.
        let is_commonplace = symbol.kind == Kind::Field
            || symbol.kind == Kind::Method && file.old.facts.dialect() == Some(Dialect::Rust);
        let was_declared_here = file.old.namesakes(symbol).next().is_some();
        let is_rival =
            |other: FileId, namesake: &Symbol| Some(other) != home || namesake.parent != symbol.parent;
        let has_rival = |other: FileId| {
            workspace.facts(other).symbols_named(&symbol.name).iter().any(|it| is_rival(other, it))
        };
        // Digits make no second word: a library may well have a `Float64`.
        words::is_distinctive(symbol.name.trim_end_matches(char::is_numeric))
            && was_declared_here
            && !is_commonplace
            && !workspace.declarers(&symbol.name).into_iter().any(has_rival)
    }
}

fn is_sure(reference: &Reference, is_sole: bool) -> bool {
    reference.via.is_none() && (reference.certainty == Certainty::Resolved || is_sole && reference.is_code)
}
