//! How the project is built and tested, and dependencies that changed without their lock file.

use super::code;
use crate::recover::Claim;
use crate::recover::evidence::Source;
use crate::recover::findings::{Findings, Urgency};
use crate::recover::observe::{Scene, Version, WorkFile, is_manifest};

/// A manifest, what it must hold, and the command that this suggests.
const TEST_COMMANDS: [(&str, &str, &str); 10] = [
    ("Cargo.toml", "[workspace]", "cargo test --workspace"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("package.json", "\"test\":", "npm test"),
    ("pyproject.toml", "pytest", "pytest"),
    ("setup.cfg", "pytest", "pytest"),
    ("requirements.txt", "pytest", "pytest"),
    ("pom.xml", "", "mvn test"),
    ("Gemfile", "rspec", "bundle exec rspec"),
    ("Makefile", "\ntest:", "make test"),
];
/// A manifest, and each lock file that may go with it.
const LOCKS: [(&str, &[&str]); 3] = [
    ("Cargo.toml", &["Cargo.lock"]),
    ("package.json", &["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"]),
    ("pyproject.toml", &["uv.lock", "poetry.lock", "pdm.lock"]),
];

pub fn check(scene: &Scene, findings: &mut Findings) {
    for manifest in &scene.manifests {
        findings.keep(manifest.opening(Source::Manifest));
    }
    for document in
        scene.documents.iter().filter(|document| document.path.name().to_lowercase().starts_with("readme"))
    {
        findings.keep(document.opening(Source::Document));
    }
    for file in scene.work.iter().filter(|file| is_manifest(file.path()) && changes_dependencies(file)) {
        unlocked(scene, file, findings);
    }
    if let Some((command, manifest)) = test_command(scene) {
        let claim = Claim::inference(
            format!("The tests probably run with {}.", code(command)),
            &format!("That is the convention for a {} such as this one.", manifest.path.name()),
            "The project may need other flags or services.",
        );
        findings.claim(claim.at(&manifest.path, 1), [manifest.opening(Source::Manifest)]);
    }
}

/// From the outermost manifest that suggests one.
pub fn test_command<'a>(scene: &'a Scene) -> Option<(String, &'a Version)> {
    let mut suggested = scene.manifests.iter().flat_map(|manifest| {
        let fits = |(name, sign, _): &&(&str, &str, &str)| {
            manifest.path.name() == *name && manifest.text.as_str().contains(sign)
        };
        TEST_COMMANDS.iter().find(fits).map(|(.., command)| (*command, &**manifest))
    });
    let is_python_work =
        scene.sources().all(|file| file.path().name().ends_with(".py")) && scene.sources().next().is_some();
    // A Python project often has a package.json for its static files alone.
    let (command, manifest) = suggested.find(|(command, _)| !(is_python_work && *command == "npm test"))?;
    let command = match manifest.path.directory() {
        "" => command.to_owned(),
        directory => format!("cd {} && {command}", shell_words::quote(directory)),
    };
    Some((command, manifest))
}

fn changes_dependencies(file: &WorkFile) -> bool {
    let is_dependency = |path: &str| path.to_lowercase().contains("dependenc");
    file.overall.old.exists && file.overall.symbols.iter().any(|edit| is_dependency(&edit.symbol.qualified()))
}

fn unlocked(scene: &Scene, file: &WorkFile, findings: &mut Findings) {
    let path = file.path();
    let names = LOCKS.iter().filter(|(manifest, _)| *manifest == path.name()).flat_map(|(_, locks)| *locks);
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
    let claim =
        findings.claim(claim.at(path, *file.overall.added.first().unwrap_or(&1)), file.diff_records());
    findings.recommend(Urgency::Loose, format!("Bring {lock} up to date with {path}."), [claim]);
}
