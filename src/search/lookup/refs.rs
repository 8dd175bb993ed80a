//! Where a name is declared, and who uses it.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::check_scope;
use super::near_names::near_names;
use super::references::References;
use super::subject::{self, Name, Subject};
use super::uses::{self, Declaration};
use crate::base::{RepoPath, Result, Warnings, words};
use crate::map::describe::check::holds_name;
use crate::map::index::Snapshot;
use crate::search::route::Router;
use crate::search::workspace::Workspace;
use crate::source::names::{self, Certainty, FileId, Project, Reference, Resolver};

#[derive(Clone, Debug, Default)]
pub struct RefsRequest {
    /// `name`, `Type.name` or `path#Type.name`.
    pub name: String,
    /// Where a relative path starts.
    pub from: RepoPath,
    /// Only what lies at or below it is listed.
    pub scope: RepoPath,
    pub limit: usize,
}

/// A use, and the place of its subject among those that were asked about.
type Claim<'r> = (Option<usize>, Reference<'r>);

pub fn refs(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    request: &RefsRequest,
    warnings: &Warnings,
) -> Result<References> {
    let index = &router.index().clone();
    check_scope(index, snapshot, &request.scope)?;
    let mut found = router.search(snapshot, warnings, |corpus| {
        Workspace::with(index, snapshot, corpus, warnings, |workspace| answer(workspace, request))
    })?;
    if found.advice(&request.scope).is_some() {
        let files = snapshot
            .file(&request.scope)
            .map_or_else(|| snapshot.files_within(&request.scope), std::slice::from_ref);
        found.near_matches =
            near_names(index, files, found.name.rsplit('.').next().unwrap_or_default(), warnings);
    }
    Ok(found)
}

fn answer(workspace: &Workspace, request: &RefsRequest) -> Result<References> {
    let RefsRequest { name: written, from, scope, .. } = request;
    let in_file =
        if written.contains(['#', ':']) { subject::at_path(workspace, from, written)? } else { None };
    let name = match &in_file {
        Some(_) => Name { dotted: written.clone(), own: String::new(), owner: None },
        None => Name::read(written)?,
    };
    workspace.warn_of_gaps(scope);
    let resolver = Resolver::new(workspace);
    let is_by_name = in_file.is_none();
    let subjects = in_file.map_or_else(|| name.subjects(workspace, &resolver), |in_file| in_file.subjects);
    let is_in_scope = |file: FileId| workspace.path(file).is_within(scope);
    let (mut claims, other_use_count) = if is_by_name && (name.owner.is_none() || subjects.is_empty()) {
        (by_spelling(workspace, &resolver, &name, &subjects, scope), 0)
    } else {
        by_declaration(&resolver, &subjects, &is_in_scope)
    };
    claims.sort_by_key(|(subject, reference)| {
        (reference.certainty, *subject, uses::order(workspace, reference))
    });
    let listed = subjects.iter().filter(|subject| is_in_scope(subject.file));
    let mut declarations: Vec<Declaration> = listed.flat_map(|subject| subject.listed(workspace)).collect();
    let mut found = References {
        name: name.dotted.clone(),
        declaration_count: declarations.len(),
        use_count: claims.len(),
        possible_use_count: claims.iter().filter(|(_, it)| it.certainty == Certainty::Possible).count(),
        other_use_count,
        scope: scope.clone(),
        ..References::default()
    };
    // A common name must not fill the reply with declarations alone.
    declarations.truncate(request.limit.saturating_sub(claims.len()).max(request.limit.div_ceil(2)));
    claims.truncate(request.limit - declarations.len());
    let (owners, references): (Vec<_>, Vec<_>) = claims.into_iter().unzip();
    (found.declarations, found.uses) = (declarations, uses::quote(workspace, &references));
    if let [subject] = &subjects[..] {
        add_relatives(workspace, &resolver, subject, &mut found);
        return Ok(found);
    }
    for (found, owner) in found.uses.iter_mut().zip(owners) {
        found.declaration = owner.map(|owner| subjects[owner].listed(workspace)[0].target());
    }
    Ok(found)
}

fn add_relatives(workspace: &Workspace, resolver: &Resolver, subject: &Subject, found: &mut References) {
    let declarations = subject.declarations(resolver);
    found.overrides = Declaration::all(workspace, declarations.iter().flat_map(|it| resolver.overrides(it)));
    found.overridden =
        Declaration::all(workspace, declarations.iter().flat_map(|it| resolver.overridden(it).to_vec()));
    let functions = subject.symbols.iter().filter(|symbol| symbol.kind.is_callable());
    found.calls = Declaration::all(
        workspace,
        functions.flat_map(|it| resolver.callees(subject.file, it.line..=it.end)),
    );
}

/// With the number of lines that mean none of the subjects.
fn by_declaration<'r>(
    resolver: &Resolver<'r>,
    subjects: &[Subject],
    is_in_scope: &dyn Fn(FileId) -> bool,
) -> (Vec<Claim<'r>>, usize) {
    let (mut claims, mut others) = (Vec::new(), Vec::new());
    for (at, subject) in subjects.iter().enumerate() {
        let uses = resolver.uses(subject.name(), subject.file, &subject.declarations(resolver));
        let references = uses.references.into_iter().filter(|reference| is_in_scope(reference.file));
        claims.extend(references.map(|it| (Some(at).filter(|_| it.certainty == Certainty::Resolved), it)));
        others.extend(uses.others.into_iter().filter(|(file, _)| is_in_scope(*file)));
    }
    claims.sort_by_key(|(_, it)| (it.file, it.line, it.certainty, it.via.is_some()));
    claims.dedup_by_key(|(_, it)| (it.file, it.line));
    others.sort_unstable();
    others.dedup();
    others.retain(|line| claims.binary_search_by_key(line, |(_, it)| (it.file, it.line)).is_err());
    (claims, others.len())
}

/// Every line of code that holds the name. With an owner, only in the files that mention it.
fn by_spelling<'r>(
    workspace: &Workspace,
    resolver: &Resolver<'r>,
    name: &'r Name,
    subjects: &[Subject],
    scope: &RepoPath,
) -> Vec<Claim<'r>> {
    let mut files = workspace.holders(&name.own);
    files.retain(|file| workspace.path(*file).is_within(scope));
    let lines: Vec<Vec<usize>> = files.par_iter().map(|file| lines_holding(workspace, *file, name)).collect();
    let declared = (0..)
        .zip(subjects)
        .flat_map(|(at, it)| it.declarations(resolver).into_iter().map(move |it| (it, at)));
    let subject_of: HashMap<names::Declaration, usize> = declared.collect();
    let mut claims = Vec::new();
    for (file, lines) in files.into_iter().zip(lines).filter(|(_, lines)| !lines.is_empty()) {
        let meanings = resolver.meanings(file, &name.own).into_iter();
        let meant = meanings.filter_map(|(line, it)| Some((line, *subject_of.get(&it)?)));
        let meant: HashMap<usize, usize> = meant.collect();
        for line in lines {
            let subject = meant.get(&line).copied();
            let certainty = if subject.is_some() { Certainty::Resolved } else { Certainty::Possible };
            claims.push((subject, Reference::spelled(file, line, &name.own, certainty)));
        }
    }
    claims
}

fn lines_holding(workspace: &Workspace, file: FileId, name: &Name) -> Vec<usize> {
    let (path, source) = (workspace.path(file), workspace.text(file));
    let mentions = |owner: &String| holds_name(path.as_str(), owner) || holds_name(source, owner);
    if !holds_name(source, &name.own) || !name.owner.iter().all(mentions) {
        return Vec::new();
    }
    let facts = workspace.facts(file);
    let namesakes = facts.symbols_named(&name.own);
    let is_use = |(number, line): &(usize, String)| {
        let declared = namesakes.iter().filter(|symbol| symbol.line == *number).count();
        declared == 0
            || words::identifiers(line).filter(|word| *word == name.own.trim_start_matches('#')).count()
                > declared
    };
    let lines = facts
        .outline(path, source)
        .code_lines(source, |line| line.contains(&name.own) && holds_name(line, &name.own));
    lines.into_iter().filter(is_use).map(|(number, _)| number).collect()
}
