//! Product code that changed while its tests did not.

use std::cmp::Reverse;

use super::wording::some_of;
use crate::base::{RepoPath, words};
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::evidence::Evidence;
use crate::recover::observe::{Scene, WorkFile};
use crate::recover::roles::share_a_language;
use crate::source::outline;
use crate::source::outline::part::{self, Part};

const LIMITS: &str = "Tests are paired with code by name. The old tests may already cover the change.";

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let mut unpaired = Vec::new();
    for file in changed_products(scene).filter(|file| !has_changed_test(scene, file)) {
        let mut paired: Vec<String> = tests_of(scene, file).iter().map(ToString::to_string).collect();
        paired.extend(inline_tests(file).map(|line| format!("{}:{line}", file.path())));
        if paired.is_empty() {
            unpaired.push(file);
            continue;
        }
        let said = format!("{} changed and its tests did not: {}.", file.path(), some_of(&paired));
        let claim =
            Claim::inference(said, "A change in behaviour usually needs a change in its tests.", LIMITS);
        draft.claim(
            claim.at(file.path(), file.overall.first_line()),
            file.diff_records().chain(listing(scene)),
        );
    }
    let touches_tests = scene.work.iter().any(|file| file.part == Part::Test || changes_inline_tests(file));
    if !unpaired.is_empty()
        && !touches_tests
        && scene.snapshot().files().iter().any(|file| is_test(&file.path))
    {
        let said =
            format!("No test changed along with {}.", some_of(unpaired.iter().map(|file| file.path())));
        draft.claim(
            Claim::inference(said, "The repository has tests, and the work touches none.", LIMITS),
            listing(scene),
        );
    }
}

fn listing(scene: &Scene) -> Option<Evidence> {
    scene.status.as_ref().map(|status| status.record())
}

fn changed_products<'a>(scene: &'a Scene) -> impl Iterator<Item = &'a WorkFile> {
    scene
        .own_sources()
        .filter(|file| file.part == Part::Product && file.now().exists && file.overall.changes_code())
}

fn is_test(path: &RepoPath) -> bool {
    outline::is_source(path) && Part::of(path) == Part::Test
}

/// Tests of the same name. Of several, those whose paths have the most in common with the file's.
fn tests_of<'a>(scene: &'a Scene, file: &WorkFile) -> Vec<&'a RepoPath> {
    let (path, subject) = (file.path(), part::subject(file.path()));
    let paths = scene.snapshot().files().iter().map(|file| &file.path);
    let namesakes = paths.filter(|other| part::subject(other) == subject && share_a_language(other, path));
    let is_named_a_test =
        |other: &RepoPath| part::is_named_a_test(other) || other.directory().ends_with("tests");
    let mut tests: Vec<&RepoPath> =
        namesakes.filter(|other| Part::of(other) == Part::Test && is_named_a_test(other)).collect();
    let closeness = |test: &RepoPath| {
        let (shared, foreign): (Vec<_>, Vec<_>) = test
            .directory()
            .split('/')
            .partition(|folder| path.directory().split('/').any(|own| own == *folder));
        (shared.len(), Reverse(foreign.len()))
    };
    let closest = tests.iter().map(|test| closeness(test)).max();
    tests.retain(|test| Some(closeness(test)) == closest);
    tests
}

fn has_changed_test(scene: &Scene, file: &WorkFile) -> bool {
    let names = || {
        file.overall
            .symbols
            .iter()
            .map(|edit| edit.symbol.name.as_str())
            .filter(|name| words::is_distinctive(name))
    };
    let covers = |test: &WorkFile| {
        part::subject(test.path()) == part::subject(file.path())
            || test.overall.added_lines().any(|(_, _, line)| names().any(|name| line.contains(name)))
    };
    changes_inline_tests(file) || scene.work.iter().any(|test| test.part == Part::Test && covers(test))
}

/// The line on which the tests inside a product file begin.
fn inline_tests(file: &WorkFile) -> Option<usize> {
    file.now().symbols().iter().find(|symbol| symbol.test).map(|symbol| symbol.line)
}

fn changes_inline_tests(file: &WorkFile) -> bool {
    file.overall.symbols.iter().any(|edit| edit.symbol.test)
}
