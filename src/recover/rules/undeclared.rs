//! New code that calls or imports something of the project's own which nobody has written yet.

use foldhash::HashSet;

use super::wording::{code, excerpts, places, some_of};
use crate::base::words;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Occurrence, Scene, WorkFile};
use crate::source::names::Written;
use crate::source::outline::Feature;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut wanted, mut claims) = (Vec::new(), Vec::new());
    for file in scene.sources().filter(|file| scene.uses.complete && file.now().syntax_error.is_none()) {
        for name in candidates(scene, file) {
            // Any other sort of occurrence may be what binds the name.
            let expected =
                |found: Occurrence| (scene.is_added(&found) && expects(scene, &found, name)).then_some(found);
            let Some(uses) = scene.uses.in_code(name).map(expected).collect::<Option<Vec<Occurrence>>>()
            else {
                continue;
            };
            let is_module = scene.snapshot().files().iter().any(|file| file.path.as_str().contains(name));
            let Some(first) = uses.first().filter(|_| !is_module) else { continue };
            let claim = Claim::inference(
                format!("{} is used at {}, but seems not to be written yet.", code(name), places(&uses)),
                "It is called or imported as the project's own, and occurs nowhere else in the repository.",
                "It may be inherited from a library, generated, or brought in by a wildcard import.",
            );
            let records = excerpts(&uses).chain([scene.uses.record(name)]);
            claims.push(draft.claim(claim.at(&first.file.path, first.line), records));
            wanted.push(format!("{} ({}:{})", code(name), first.file.path, first.line));
        }
    }
    draft.recommend(
        Urgency::Broken,
        format!("Write what the new code relies on: {}.", some_of(wanted)),
        claims,
    );
}

/// A cheap first sieve, since following a name may mean parsing other files.
fn candidates<'a>(scene: &Scene, file: &'a WorkFile) -> Vec<&'a str> {
    let calls = file.overall.added_lines().map(|(_, _, line)| line).filter(|line| line.contains('('));
    let imported = scene.reach.imports.own(file.path()).filter_map(|import| import.member.as_deref());
    let held: HashSet<&str> = calls.flat_map(words::identifiers).chain(imported).collect();
    let is_expected = |name: &&str| {
        let first = file
            .overall
            .added_lines()
            .find(|(_, _, line)| line.contains(name) && words::identifiers(line).any(|word| word == *name));
        first.is_some_and(|(line, ..)| {
            expects(scene, &Occurrence { file: file.overall.new.clone(), line }, name)
        })
    };
    file.new_names().into_iter().filter(|name| held.contains(name)).filter(is_expected).collect()
}

fn expects(scene: &Scene, found: &Occurrence, name: &str) -> bool {
    let import = scene.reach.imports.taking(&found.file.path, name);
    if import.is_some_and(|import| import.lines.contains(&found.line)) {
        return true;
    }
    let facts = found.file.facts();
    let is_snake_case = name.contains('_') && !name.contains(char::is_uppercase) && !name.starts_with("__");
    let is_hardly_built_in = is_snake_case && Feature::FewBuiltins.holds_for(&found.file.path);
    let is_own = |written: Written| {
        let is_called = written.is_called && !name.starts_with("assert");
        is_called && (written.is_own_member || written.is_bare && is_hardly_built_in)
            || written.is_bare && import.is_some()
    };
    let is_declared = import.is_none() && facts.declares(name);
    !is_declared && facts.written(name).filter(|it| it.line == found.line).any(is_own)
}
