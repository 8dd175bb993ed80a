//! From a change, or from named symbols, to what uses them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::affected::{self, Clues, SymbolUses};
use super::changes::{self, Alteration, FileChange};
use super::command;
use super::report::{Impact, ReachedSymbol};
use super::stranded::{self, Examined};
use crate::base::{Error, RepoPath, Result, Warnings, text, words};
use crate::map::index::{Index, Snapshot};
use crate::search::lookup::{self, Declaration, Name, Subject};
use crate::search::route::{Ranker, Router};
use crate::search::workspace::Workspace;
use crate::source::names::{Certainty, FileId, Project, Reference, Resolver, Uses};
use crate::source::outline::part::Part;
use crate::source::outline::{Outline, Symbol};

/// The uses of no more symbols than this are traced, unless the limit is higher.
const MOST_TRACED: usize = 150;
const BATCHES: usize = 8;
/// So many callers are followed one step further, to their own tests.
const MOST_FOLLOWED: usize = 12;
/// A caller whose name more files hold is not followed.
const WIDEST_FOLLOWED: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct ImpactRequest {
    /// Files, names or `path#Symbol`. With none, the change is examined.
    pub targets: Vec<String>,
    /// Examine what was committed since this branch left the revision, too.
    pub base: Option<String>,
    /// Where a relative path starts.
    pub from: RepoPath,
    /// How many symbols are listed, and how many uses in all.
    pub limit: usize,
}

struct Traced<'r> {
    path: RepoPath,
    symbol: Symbol,
    change: Option<Alteration>,
    examined: Examined<'r>,
}

pub fn impact(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    request: &ImpactRequest,
    warnings: &Warnings,
) -> Result<Impact> {
    let index = &router.index().clone();
    let mut changes = Vec::new();
    if request.targets.is_empty() || request.base.is_some() {
        // Git and the index each take about as long as the rest does.
        let since = || changes::since(index, snapshot, request.base.as_deref(), warnings);
        let (changed, prepared) = rayon::join(since, || router.prepare(snapshot, warnings));
        changes = changed?;
        prepared?;
    }
    of_changes(router, snapshot, &changes, request, warnings)
}

/// For changes that are measured from something other than a commit. The request's base is not looked at.
pub fn of_changes(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    changes: &[FileChange],
    request: &ImpactRequest,
    warnings: &Warnings,
) -> Result<Impact> {
    if changes.is_empty() && request.targets.is_empty() {
        return Ok(Impact::default());
    }
    let index = &router.index().clone();
    router.consult(snapshot, &[], warnings, |ranker| {
        Workspace::with(index, snapshot, ranker.corpus, warnings, |workspace| {
            trace(workspace, ranker, changes, request, warnings)
        })
    })
}

/// For whoever has a ranker at hand. No change is examined.
pub fn of_targets(
    index: &Index,
    snapshot: &Snapshot,
    ranker: &Ranker,
    request: &ImpactRequest,
    warnings: &Warnings,
) -> Result<Impact> {
    Workspace::with(index, snapshot, ranker.corpus, warnings, |workspace| {
        trace(workspace, ranker, &[], request, warnings)
    })
}

fn trace(
    workspace: &Workspace,
    ranker: &Ranker,
    changes: &[FileChange],
    request: &ImpactRequest,
    warnings: &Warnings,
) -> Result<Impact> {
    workspace.warn_of_gaps(&RepoPath::root());
    let (mut subjects, mut paths) = named(workspace, request)?;
    let resolver = Resolver::new(workspace);
    let edits = changes
        .iter()
        .flat_map(|file| file.edits.iter().map(move |(change, symbol)| (file, *change, symbol)));
    let mut edits: Vec<_> =
        edits.filter(|(file, _, symbol)| !symbol.test && !affected::is_runnable_test(&file.path)).collect();
    edits.sort_by_key(|(file, change, _)| (*change, Part::of(&file.path)));
    let (symbol_count, most) = (edits.len() + subjects.len(), MOST_TRACED.max(request.limit));
    if symbol_count > most {
        warnings.add(format!(
            "the uses of {} were not traced; raise the limit",
            text::count(symbol_count - most, "symbol")
        ));
    }
    edits.truncate(most);
    let mut traced = in_parallel(workspace, &edits, |resolver, &(file, change, symbol)| Traced {
        examined: stranded::examine(workspace, resolver, changes, file, change, symbol),
        path: file.path.clone(),
        symbol: symbol.clone(),
        change: Some(change),
    });
    subjects.truncate(most - edits.len());
    traced.extend(in_parallel(workspace, &subjects, |resolver, subject| {
        let uses = resolver.uses(subject.name(), subject.file, &subject.declarations(resolver));
        let (path, symbol) = (workspace.path(subject.file).clone(), subject.symbols[0].clone());
        let examined =
            Examined { mismatches: vec![None; uses.references.len()], subject: Some(subject.clone()), uses };
        Traced { path, symbol, change: None, examined }
    }));
    traced.sort_by_key(|it| {
        (Reverse(it.examined.mismatches.iter().flatten().count()), it.change, Reverse(it.resolved().count()))
    });

    // Comments can hold tests too, so they count if nothing else has changed.
    let is_all_cosmetic = changes.iter().all(FileChange::is_cosmetic);
    let live = || changes.iter().filter(move |file| is_all_cosmetic || !file.is_cosmetic());
    paths.extend(live().map(|file| file.path.clone()));
    let clues = Clues {
        paths,
        names: traced
            .iter()
            .flat_map(|it| it.symbol.parent.iter().chain([&it.symbol.name]))
            .map(String::as_str)
            .collect(),
        code: live().map(|file| file.differing.as_str()).collect(),
        usages: usages(workspace, &resolver, &traced),
        namesakes: traced.iter().flat_map(Traced::namesakes).collect(),
        edited_tests: live()
            .filter(|file| file.edits.iter().any(|(_, symbol)| symbol.test))
            .map(|file| &file.path)
            .collect(),
    };
    let (tests, test_count) = affected::tests(workspace, ranker, &clues)?;
    let is_other = |path: &&RepoPath| {
        traced.iter().all(|it| it.path != **path) && tests.iter().all(|it| it.path != **path)
    };
    let examined: BTreeSet<&RepoPath> = changes.iter().map(|file| &file.path).chain(&clues.paths).collect();
    let other_files = examined.into_iter().filter(is_other).cloned().collect();
    let command = command::running(workspace, &tests.iter().map(|test| &test.path).collect::<Vec<_>>());
    traced.truncate(request.limit);
    Ok(Impact {
        symbols: listed(workspace, &resolver, &traced, request.limit),
        symbol_count,
        other_files,
        tests,
        test_count,
        command,
    })
}

/// Each batch has a resolver of its own. Their number is fixed, so that no answer depends on the machine.
fn in_parallel<'r, T: Sync>(
    workspace: &'r Workspace,
    items: &[T],
    trace: impl Fn(&Resolver<'r>, &T) -> Traced<'r> + Sync,
) -> Vec<Traced<'r>> {
    let trace_batch = |batch: &[T]| {
        let resolver = Resolver::new(workspace);
        batch.iter().map(|item| trace(&resolver, item)).collect::<Vec<_>>()
    };
    items.par_chunks(items.len().div_ceil(BATCHES).max(1)).flat_map_iter(trace_batch).collect()
}

/// The symbols that the targets name, and their files.
fn named(workspace: &Workspace, request: &ImpactRequest) -> Result<(Vec<Subject>, Vec<RepoPath>)> {
    let (mut subjects, mut paths) = (Vec::new(), Vec::new());
    for written in &request.targets {
        if let Some(in_file) = lookup::at_path(workspace, &request.from, written)? {
            paths.push(workspace.path(in_file.file).clone());
            subjects.extend(in_file.subjects);
            continue;
        }
        let name = Name::read(written)?;
        let found = name.subjects(workspace, &Resolver::new(workspace));
        if found.is_empty() {
            let written = text::clip(written, 80);
            return Err(Error::input(format!(
                "no file or declaration is named `{written}`; look for it with `refs`"
            )));
        }
        paths.extend(found.iter().map(|subject| workspace.path(subject.file).clone()));
        subjects.extend(found);
    }
    paths.sort();
    paths.dedup();
    Ok((subjects, paths))
}

impl<'r> Traced<'r> {
    /// Its name, with each file that holds the name and no use of it.
    fn namesakes(&self) -> impl Iterator<Item = (&str, FileId)> {
        let Uses { references, others } = &self.examined.uses;
        let is_unused = |file: &FileId| references.binary_search_by_key(file, |it| it.file).is_err();
        others.iter().map(|(file, _)| *file).filter(is_unused).map(|file| (self.symbol.name.as_str(), file))
    }

    fn resolved(&self) -> impl Iterator<Item = &Reference<'r>> {
        self.examined.uses.references.iter().filter(|it| it.certainty == Certainty::Resolved)
    }
}

/// The uses of each symbol, and those of the product code that calls it.
fn usages<'r>(workspace: &Workspace, resolver: &Resolver<'r>, traced: &[Traced<'r>]) -> Vec<SymbolUses<'r>> {
    let direct = |it: &Traced<'r>| SymbolUses {
        symbol: it.symbol.qualified(),
        caller: None,
        references: it.examined.uses.references.clone(),
    };
    let mut usages: Vec<SymbolUses> = traced.iter().map(direct).collect();
    let is_product =
        |it: &&Reference| workspace.corpus.member(it.file).is_some_and(|member| member.part == Part::Product);
    let mut followed: Vec<_> =
        traced.iter().map(|it| (workspace.file(it.path.as_str()), it.symbol.line)).collect();
    let calls = traced
        .iter()
        .flat_map(|it| it.resolved().filter(is_product).take(MOST_FOLLOWED).map(move |call| (it, call)));
    for (callee, call) in calls {
        if usages.len() == traced.len() + MOST_FOLLOWED {
            break;
        }
        let outline = Outline::recalled(workspace.facts(call.file).symbols(), Vec::new());
        let around = outline
            .symbols
            .iter()
            .rfind(|it| !it.local && it.kind.is_callable() && (it.start..=it.end).contains(&call.line));
        let Some(caller) = around.filter(|it| !it.test && !followed.contains(&(Some(call.file), it.line)))
        else {
            continue;
        };
        followed.push((Some(call.file), caller.line));
        if caller.name.contains(words::is_identifier_char)
            && workspace.holders(&caller.name).len() <= WIDEST_FOLLOWED
        {
            let references =
                resolver.uses(&caller.name, call.file, &resolver.declarations(call.file, caller)).references;
            usages.push(SymbolUses {
                symbol: callee.symbol.qualified(),
                caller: Some(caller.qualified()),
                references,
            });
        }
    }
    usages
}

/// Divides a limit evenly, and hands on what the modest do not need.
fn shares(wanted: &[usize], mut limit: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..wanted.len()).collect();
    order.sort_by_key(|at| wanted[*at]);
    let mut shares = vec![0; wanted.len()];
    for (served, at) in order.into_iter().enumerate() {
        shares[at] = wanted[at].min(limit.div_ceil(wanted.len() - served));
        limit -= shares[at];
    }
    shares
}

/// The symbols share the limit, first for what they leave behind and then for their other uses.
fn listed(workspace: &Workspace, resolver: &Resolver, traced: &[Traced], limit: usize) -> Vec<ReachedSymbol> {
    let left_behind = |it: &Traced| it.examined.mismatches.iter().flatten().count();
    let stranded = shares(&traced.iter().map(left_behind).collect::<Vec<_>>(), limit);
    let others: Vec<usize> = traced.iter().map(|it| it.examined.mismatches.len() - left_behind(it)).collect();
    let others = shares(&others, limit - stranded.iter().sum::<usize>());
    let mut chosen = Vec::new();
    for (at, it) in traced.iter().enumerate() {
        let mut uses: Vec<_> = it.examined.uses.references.iter().zip(&it.examined.mismatches).collect();
        uses.sort_by_key(|(reference, mismatch)| (mismatch.is_none(), lookup::order(workspace, reference)));
        uses.truncate(stranded[at] + others[at]);
        chosen.push(uses);
    }
    let references: Vec<Reference> =
        chosen.iter().flatten().map(|(reference, _)| (*reference).clone()).collect();
    let mut quoted = lookup::quote(workspace, &references).into_iter();
    let reached = |(it, chosen): (&Traced, Vec<_>)| {
        let declarations = it.examined.subject.iter().flat_map(|subject| subject.declarations(resolver));
        let use_count = it.examined.uses.references.len();
        ReachedSymbol {
            path: it.path.clone(),
            symbol: it.symbol.qualified(),
            kind: it.symbol.kind,
            line: it.symbol.line,
            change: it.change,
            uses: chosen
                .into_iter()
                .zip(&mut quoted)
                .map(|((_, &mismatch), found)| lookup::Use { mismatch, ..found })
                .collect(),
            overrides: Declaration::all(workspace, declarations.flat_map(|it| resolver.overrides(&it))),
            use_count,
            possible_use_count: use_count - it.resolved().count(),
            left_behind_count: left_behind(it),
        }
    };
    traced.iter().zip(chosen).map(reached).collect()
}
