//! Asks the resolver where the work's imports lead, and which imports lead to a file that the work took away.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::work::WorkFile;
use crate::base::{RepoPath, Result};
use crate::map::index::Snapshot;
use crate::recover::roles::share_a_language;
use crate::search::workspace::{Restored, Workspace};
use crate::source::names::{FileId, Import, Origin, Project, Resolver};
use crate::source::outline::{self, part};

#[derive(Default)]
pub struct Imports {
    /// By the changed file that has them.
    own: BTreeMap<RepoPath, Vec<OwnImport>>,
    /// By the file that is gone, the places that still import it.
    dangling: BTreeMap<RepoPath, BTreeSet<(RepoPath, usize)>>,
}

/// An import of the project's own code.
pub struct OwnImport {
    pub lines: RangeInclusive<usize>,
    pub member: Option<String>,
    /// Where it looks for a module, if nothing is there.
    pub missing: Option<RepoPath>,
}

impl Imports {
    pub fn follow(workspace: &Workspace, sources: &[&WorkFile]) -> Result<Self> {
        let resolver = Resolver::new(workspace);
        let changed: Vec<FileId> =
            sources.iter().filter_map(|file| workspace.file(file.path().as_str())).collect();
        workspace.prepare(&changed);
        let own_imports = |file: FileId| {
            let (path, imports) = (workspace.path(file), resolver.imports(file));
            let own = imports.iter().filter_map(|import| OwnImport::of(import, path, workspace.snapshot));
            (path.clone(), own.collect())
        };
        let vacated = sources.iter().filter_map(|file| file.vacated());
        let gone: Vec<&RepoPath> = vacated.filter(|old| workspace.snapshot.file(old).is_none()).collect();
        let mut own: BTreeMap<RepoPath, Vec<OwnImport>> = changed.into_iter().map(own_imports).collect();
        forget_the_ignored(workspace, &mut own)?;
        Ok(Self { own, dangling: dangling(workspace, &resolver, &gone) })
    }

    pub fn own(&self, path: &RepoPath) -> impl Iterator<Item = &OwnImport> + use<'_> {
        self.own.get(path).into_iter().flatten()
    }

    /// An import in a changed file that takes `name` out of the project's own code.
    pub fn taking(&self, path: &RepoPath, name: &str) -> Option<&OwnImport> {
        self.own(path).find(|import| import.member.as_deref() == Some(name))
    }

    pub fn still_of(&self, gone: &RepoPath) -> impl Iterator<Item = &(RepoPath, usize)> + use<'_> {
        self.dangling.get(gone).into_iter().flatten()
    }
}

impl OwnImport {
    fn of(import: &Import, importer: &RepoPath, snapshot: &Snapshot) -> Option<Self> {
        let origin = import.steps.iter().flatten().next()?;
        let mut missing = None;
        if let Origin::Folder(place) | Origin::Absent(place) = origin {
            let place = RepoPath::from_stored(place);
            if !lies_among_code(&place, importer, snapshot) {
                return None;
            }
            missing = is_vacant(&place, snapshot).then_some(place);
        }
        Some(Self { lines: import.lines.clone(), member: import.member.map(str::to_owned), missing })
    }
}

/// What git would ignore is made by a build, and is not missing.
fn forget_the_ignored(workspace: &Workspace, own: &mut BTreeMap<RepoPath, Vec<OwnImport>>) -> Result<()> {
    let as_file = |importer: &RepoPath, stem: &RepoPath| {
        RepoPath::from_stored(&format!("{}.{}", stem.as_str(), importer.extension().unwrap_or_default()))
    };
    let missing = own.iter().flat_map(|(importer, imports)| {
        imports.iter().filter_map(|it| Some(as_file(importer, it.missing.as_ref()?)))
    });
    let missing: Vec<RepoPath> = missing.collect();
    let Some(git) = workspace.index.repo().git().filter(|_| !missing.is_empty()) else { return Ok(()) };
    let ignored = git.ignored(&missing)?;
    for (importer, imports) in own {
        imports
            .retain(|it| it.missing.as_ref().is_none_or(|stem| !ignored.contains(&as_file(importer, stem))));
    }
    Ok(())
}

/// A folder `redis` that holds only settings does not make `import redis.client` the project's own.
fn lies_among_code(place: &RepoPath, importer: &RepoPath, snapshot: &Snapshot) -> bool {
    let nearest =
        [place.clone()].into_iter().chain(place.ancestors()).find(|it| snapshot.directory(it).is_some());
    let files = snapshot.files_within(&nearest.unwrap_or_default());
    files.iter().any(|file| outline::is_source(&file.path) && share_a_language(&file.path, importer))
}

/// A file with an ending that the resolver does not try, such as `.json` or `.pyx`, may be the module too.
fn is_vacant(stem: &RepoPath, snapshot: &Snapshot) -> bool {
    let fills =
        |path: &RepoPath| path.as_str().strip_prefix(stem.as_str()).is_some_and(|rest| rest.starts_with('.'));
    let around = snapshot.files_within(&stem.parent().unwrap_or_default());
    // Nothing is known of what lies outside the repository.
    !stem.as_str().starts_with("..")
        && snapshot.directory(stem).is_none()
        && !around.iter().any(|file| fills(&file.path))
}

/// The imports that would lead to one of the files that are `gone` if it were put back, and now lead nowhere.
fn dangling(
    workspace: &Workspace,
    resolver: &Resolver,
    gone: &[&RepoPath],
) -> BTreeMap<RepoPath, BTreeSet<(RepoPath, usize)>> {
    let restored = Restored::new(workspace, gone);
    let resolver_before = Resolver::new(&restored);
    let was_at = |origin: &Origin| match origin {
        Origin::File(file) => restored.gone(*file),
        Origin::Folder(folder) => gone.iter().copied().find(|old| old.directory() == &**folder),
        Origin::Absent(_) => None,
    };
    let importers = possible_importers(workspace, gone);
    workspace.prepare(&importers);
    let mut found: BTreeMap<RepoPath, BTreeSet<_>> = BTreeMap::new();
    for file in importers {
        for (before, now) in resolver_before.imports(file).iter().zip(resolver.imports(file)) {
            let steps = before.steps.iter().zip(&now.steps);
            let lost = steps.filter(|(_, now)| matches!(now, None | Some(Origin::Absent(_))));
            for old in lost.filter_map(|(before, _)| was_at(before.as_ref()?)) {
                found
                    .entry(old.clone())
                    .or_default()
                    .insert((workspace.path(file).clone(), *now.lines.start()));
            }
        }
    }
    found
}

/// An import spells the file's name, or that of its folder if it is of the whole folder.
fn possible_importers(workspace: &Workspace, gone: &[&RepoPath]) -> Vec<FileId> {
    let mut files = BTreeSet::new();
    for old in gone {
        let names = if workspace.has_folder(old.directory()) { 1 } else { 2 };
        let holders = part::module_parts(old).take(names).flat_map(|name| workspace.holders(name));
        files.extend(holders.filter(|file| share_a_language(workspace.path(*file), old)));
    }
    files.into_iter().collect()
}
