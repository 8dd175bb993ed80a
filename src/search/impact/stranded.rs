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
    let home = workspace.file(file.path.as_str()).filter(|_| change != Alteration::Removed);
    let subject =
        home.map(|home| Subject { file: home, symbols: file.new.namesakes(symbol).cloned().collect() });
    let removed = Removed { path: &file.path, symbol, facts: &file.old.facts };
    let mut uses = match &subject {
        Some(subject) => resolver.uses(&symbol.name, subject.file, &subject.declarations(resolver)),
        None => resolver.dangling(&removed),
    };
    let is_unexported = changes::is_unexported(&file.old, &file.new, symbol) && subject.is_some();
    let is_listed = file.old.namesakes(symbol).next().is_some();
    let is_sole = change <= Alteration::Signature && is_listed && is_sole(workspace, file, symbol, home);
    let (old, new) = (file.old.signature(symbol), file.new.signature(symbol));
    let removed_types = all
        .iter()
        .flat_map(|file| &file.edits)
        .filter(|(change, it)| *change == Alteration::Removed && it.kind.is_type());
    // What is passed as a type that is gone has taken that type's new name too.
    let was_renamed = |old: &Signature, position| {
        let mut names = old.types_at(position).flat_map(words::identifiers);
        names.any(|name| removed_types.clone().any(|(_, removed)| removed.name == name))
    };
    let mismatch = |reference: &Reference| {
        let is_sure = reference.certainty == Certainty::Resolved || is_sole && reference.is_code;
        if change > Alteration::Signature || !is_sure || reference.via.is_some() {
            return None;
        }
        if change == Alteration::Removed || is_unexported && Some(reference.file) != home {
            return Some(Mismatch::Removed);
        }
        let call = reference.call.as_ref()?;
        let caller = all.iter().find(|other| other.path == *workspace.path(reference.file));
        let is_edited =
            |first, last| caller.is_some_and(|caller| caller.added.range(first..=last).next().is_some());
        let mut around =
            caller.iter().flat_map(|caller| &caller.new.symbols).filter(|it| it.kind.is_callable());
        // A variable may have been given the new type further up.
        let may_be_adapted =
            around.any(|it| (it.start..=it.end).contains(&reference.line) && is_edited(it.start, it.end));
        let is_rewritten = is_edited(reference.line, reference.line + call.more_lines as usize);
        let is_as_before = |position| {
            !is_rewritten && (call.is_literal(position) || !may_be_adapted && !was_renamed(&old, position))
        };
        new.mismatch(&old, call, is_as_before)
    };
    let mut judged: Vec<_> =
        uses.references.drain(..).map(|reference| (mismatch(&reference), reference)).collect();
    for orphan in if subject.is_none() { resolver.orphans(&removed) } else { Vec::new() } {
        let reference = Reference::spelled(orphan.file, orphan.line(), orphan.name, Certainty::Resolved);
        judged.push((Some(Mismatch::Override), reference));
    }
    judged.sort_by_key(|(_, reference)| (reference.file, reference.line));
    let mismatches;
    (mismatches, uses.references) = judged.into_iter().unzip();
    Examined { mismatches, subject, uses }
}

/// Whether a use that is only possible can hardly mean anything else.
fn is_sole(workspace: &Workspace, file: &FileChange, symbol: &Symbol, home: Option<FileId>) -> bool {
    // Unrelated types often have a field of the same name, and Rust's own a method such as `is_some`.
    let is_commonplace = symbol.kind == Kind::Field
        || symbol.kind == Kind::Method && file.old.facts.dialect() == Some(Dialect::Rust);
    let is_rival = |other: FileId, namesake: &Symbol| Some(other) != home || namesake.parent != symbol.parent;
    let has_rival = |other: FileId| {
        workspace.facts(other).symbols_named(&symbol.name).iter().any(|it| is_rival(other, it))
    };
    // Digits make no second word: a library may well have a `Float64`.
    words::is_distinctive(symbol.name.trim_end_matches(char::is_numeric))
        && !is_commonplace
        && !workspace.declarers(&symbol.name).into_iter().any(has_rival)
}
