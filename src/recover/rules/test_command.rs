//! The command that probably runs the tests.

use super::wording::code;
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::observe::{FileVersion, Scene};
use crate::search::impact::{Launcher, Runner};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let Some((manifest, runner)) = guess(scene) else { return };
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

/// From the outermost manifest that suggests one.
pub fn guess<'a>(scene: &'a Scene) -> Option<(&'a FileVersion, Runner)> {
    let is_python_work =
        scene.sources().all(|file| file.path().name().ends_with(".py")) && scene.sources().next().is_some();
    let mut suggested =
        scene.manifests.iter().filter_map(|it| Some((&**it, Runner::of(scene.snapshot(), &it.path)?)));
    // A Python project often has a package.json for its static files alone.
    suggested.find(|(_, runner)| !(is_python_work && runner.is_for_node()))
}

fn evidence_of(scene: &Scene, Launcher { path, line }: &Launcher) -> Evidence {
    match scene.manifests.iter().find(|manifest| manifest.path == *path).zip(*line) {
        Some((manifest, line)) => manifest.around(line),
        None => Evidence::new(EvidenceSource::Listing, &path.to_string(), &format!("{path} exists.")),
    }
}
