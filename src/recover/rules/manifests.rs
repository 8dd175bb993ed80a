//! Manifests and the README as evidence, and dependencies that changed without their lock file.

use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::evidence::EvidenceSource;
use crate::recover::observe::{Scene, WorkFile};
use crate::recover::roles::is_manifest;
use crate::search::impact::Ecosystem;
use crate::source::repo::Status;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    for manifest in &scene.manifests {
        draft.keep(manifest.opening(EvidenceSource::Manifest));
    }
    for document in
        scene.documents.iter().filter(|document| document.path.name().to_lowercase().starts_with("readme"))
    {
        draft.keep(document.opening(EvidenceSource::Document));
    }
    for file in scene.work.iter().filter(|file| is_manifest(file.path()) && changes_dependencies(file)) {
        unlocked(scene, file, draft);
    }
}

fn changes_dependencies(file: &WorkFile) -> bool {
    let is_dependency = |path: &str| {
        path.to_lowercase().contains("dependenc") || path.starts_with("require") || path.ends_with(".deps")
    };
    file.overall.old.exists
        && file.now().exists
        && file.overall.symbols.iter().any(|edit| is_dependency(&edit.symbol.qualified()))
}

fn unlocked(scene: &Scene, file: &WorkFile, draft: &mut DossierDraft) {
    let path = file.path();
    let names = Ecosystem::locks_of(path);
    let mut candidates =
        path.ancestors().flat_map(|directory| names.clone().map(move |name| directory.join(name)));
    let lock = candidates.find(|lock| scene.snapshot().file(lock).is_some());
    let Some(lock) = lock.filter(|lock| scene.file(lock).is_none() && lock.is_within(&scene.scope)) else {
        return;
    };
    let claim = Claim::inference(
        format!("The dependencies in {path} changed and {lock} did not."),
        "An install or a build would usually have rewritten the lock file.",
        "Some changes, such as a feature flag, leave it as it is.",
    );
    let claim = draft.claim(
        claim.at(path, file.overall.first_line()),
        file.diff_records().chain(scene.status.iter().map(Status::record)),
    );
    draft.recommend(Urgency::Loose, format!("Bring {lock} up to date with {path}."), [claim]);
}
