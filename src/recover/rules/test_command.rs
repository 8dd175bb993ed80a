//! The command that probably runs the tests.

use std::collections::BTreeSet;

use super::wording::code;
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::observe::{FileVersion, Scene, WorkFile};
use crate::search::impact::{Launcher, Runner};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    guess(scene).into_iter().for_each(|(manifest, runner)| claim(scene, manifest, &runner, draft));
}

fn claim(scene: &Scene, manifest: &FileVersion, runner: &Runner, draft: &mut DossierDraft) {
    let claim = Claim::inference(
        format!("The tests probably run with {}.", code(runner.command_for_all())),
        &format!("That is the convention for a {} such as this one.", manifest.path.name()),
        "The project may need other flags or services.",
    );
    let record =
        runner.line.map_or_else(|| manifest.opening(EvidenceSource::Manifest), |line| manifest.around(line));
    let launcher = runner.launcher.as_ref().map(|launcher| evidence_of(scene, launcher));
    draft.claim(claim.at(&manifest.path, runner.line.unwrap_or(1)), [record].into_iter().chain(launcher));
}

/// From the outermost manifest of each changed language, or else from the outermost that suggests a command.
pub fn guess<'a>(scene: &'a Scene) -> Vec<(&'a FileVersion, Runner)> {
    let suggested =
        scene.manifests.iter().filter_map(|it| Some((&**it, Runner::of(scene.snapshot(), &it.path)?)));
    let suggested: Vec<(&FileVersion, Runner)> = suggested.collect();
    let for_source =
        |source: &WorkFile| suggested.iter().position(|(_, runner)| runner.serves(source.path()));
    let mut chosen: BTreeSet<usize> = scene.sources().filter_map(for_source).collect();
    if chosen.is_empty() {
        // A Python project often has a package.json for its static files alone.
        let has_sources = scene.sources().next().is_some();
        chosen.extend(suggested.iter().position(|(_, runner)| !has_sources || !runner.is_for_node()));
    }
    chosen.into_iter().map(|at| suggested[at].clone()).collect()
}

fn evidence_of(scene: &Scene, Launcher { path, line }: &Launcher) -> Evidence {
    match scene.manifests.iter().find(|manifest| manifest.path == *path).zip(*line) {
        Some((manifest, line)) => manifest.around(line),
        None => Evidence::new(EvidenceSource::Listing, &path.to_string(), &format!("{path} exists.")),
    }
}
