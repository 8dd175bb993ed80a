//! The command that probably runs the tests.

use super::wording::code;
use crate::recover::Claim;
use crate::recover::draft::Draft;
use crate::recover::evidence::EvidenceSource;
use crate::recover::observe::{FileVersion, Scene};

/// A manifest, what it must hold, and the command that this suggests.
const TEST_COMMANDS: [(&str, &str, &str); 13] = [
    ("Cargo.toml", "[workspace]", "cargo test --workspace"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("package.json", "\"test\":", "npm test"),
    ("pyproject.toml", "pytest", "pytest"),
    ("setup.cfg", "pytest", "pytest"),
    ("requirements.txt", "pytest", "pytest"),
    ("pom.xml", "", "mvn test"),
    ("build.gradle", "", "./gradlew test"),
    ("build.gradle.kts", "", "./gradlew test"),
    ("Directory.Build.props", "", "dotnet test"),
    ("Gemfile", "rspec", "bundle exec rspec"),
    ("Makefile", "\ntest:", "make test"),
];

pub fn check(scene: &Scene, draft: &mut Draft) {
    if let Some((command, manifest)) = guess(scene) {
        let claim = Claim::inference(
            format!("The tests probably run with {}.", code(command)),
            &format!("That is the convention for a {} such as this one.", manifest.path.name()),
            "The project may need other flags or services.",
        );
        draft.claim(claim.at(&manifest.path, 1), [manifest.opening(EvidenceSource::Manifest)]);
    }
}

/// From the outermost manifest that suggests one.
pub fn guess<'a>(scene: &'a Scene) -> Option<(String, &'a FileVersion)> {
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
