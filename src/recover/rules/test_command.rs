//! The command that probably runs the tests.

use serde_json::Value;

use super::wording::code;
use crate::base::RepoPath;
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::observe::{FileVersion, Scene};

/// A manifest, what one of its lines must hold, and the runner that this suggests.
const RUNNERS: [(&str, &str, Runner); 25] = [
    ("Cargo.toml", "[workspace]", Runner::Plain("cargo test --workspace")),
    ("Cargo.toml", "", Runner::Plain("cargo test")),
    ("go.mod", "", Runner::Plain("go test ./...")),
    ("package.json", "\"test\"", Runner::Node),
    ("deno.json", "\"test\"", Runner::Plain("deno task test")),
    ("deno.json", "", Runner::Plain("deno test")),
    ("pyproject.toml", "pytest", Runner::Pytest),
    ("pytest.ini", "pytest", Runner::Pytest),
    ("setup.cfg", "pytest", Runner::Pytest),
    ("requirements.txt", "pytest", Runner::Pytest),
    ("Pipfile", "pytest", Runner::Pytest),
    ("pom.xml", "", Runner::Maven),
    ("build.gradle", "", Runner::Gradle),
    ("build.gradle.kts", "", Runner::Gradle),
    ("build.sbt", "", Runner::Plain("sbt test")),
    ("Directory.Build.props", "", Runner::Plain("dotnet test")),
    ("Gemfile", "rspec", Runner::Plain("bundle exec rspec")),
    ("composer.json", "\"test\":", Runner::Plain("composer test")),
    ("composer.json", "pestphp/pest\"", Runner::Plain("vendor/bin/pest")),
    ("composer.json", "phpunit/phpunit", Runner::Plain("vendor/bin/phpunit")),
    ("mix.exs", "", Runner::Plain("mix test")),
    ("Package.swift", "testTarget", Runner::Plain("swift test")),
    ("pubspec.yaml", "flutter_test", Runner::Plain("flutter test")),
    ("pubspec.yaml", " test:", Runner::Plain("dart test")),
    ("Makefile", "test:", Runner::Make),
];
/// A package manager, the files that show that a project uses it, and its command. `bun test` is no script.
const NODE_MANAGERS: [(&str, &[&str], &str); 4] = [
    ("pnpm", &["pnpm-lock.yaml", "pnpm-workspace.yaml"], "pnpm test"),
    ("yarn", &["yarn.lock", ".yarnrc.yml"], "yarn test"),
    ("bun", &["bun.lock", "bun.lockb"], "bun run test"),
    ("npm", &["package-lock.json", "npm-shrinkwrap.json"], "npm test"),
];
const PYTHON_MANAGERS: [(&str, &str); 4] = [
    ("uv.lock", "uv run pytest"),
    ("poetry.lock", "poetry run pytest"),
    ("pdm.lock", "pdm run pytest"),
    ("Pipfile.lock", "pipenv run pytest"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runner {
    Plain(&'static str),
    Make,
    /// These depend on the project's package manager or wrapper script.
    Node,
    Pytest,
    Maven,
    Gradle,
}

pub struct TestCommand<'a> {
    pub command: String,
    manifest: &'a FileVersion,
    /// The line that suggests it, unless the manifest's name is enough.
    line: Option<usize>,
    /// What shows the package manager or wrapper.
    launcher: Option<Evidence>,
}

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let Some(TestCommand { command, manifest, line, launcher }) = guess(scene) else { return };
    let claim = Claim::inference(
        format!("The tests probably run with {}.", code(command)),
        &format!("That is the convention for a {} such as this one.", manifest.path.name()),
        "The project may need other flags or services.",
    );
    let record =
        line.map_or_else(|| manifest.opening(EvidenceSource::Manifest), |line| manifest.around(line));
    draft.claim(claim.at(&manifest.path, line.unwrap_or(1)), [record].into_iter().chain(launcher));
}

/// From the outermost manifest that suggests one.
pub fn guess<'a>(scene: &'a Scene) -> Option<TestCommand<'a>> {
    let is_python_work =
        scene.sources().all(|file| file.path().name().ends_with(".py")) && scene.sources().next().is_some();
    let mut suggested = scene.manifests.iter().filter_map(|manifest| Some((&**manifest, runner(manifest)?)));
    // A Python project often has a package.json for its static files alone.
    let (manifest, (runner, line)) =
        suggested.find(|(_, (runner, _))| !(is_python_work && *runner == Runner::Node))?;
    let beside = |files: &[(&str, &'static str)]| nearest(scene, [manifest.path.parent()?], files);
    let above = |files: &[(&str, &'static str)]| nearest(scene, manifest.path.ancestors(), files);
    let (usual, launched) = match runner {
        Runner::Plain(command) => (command, None),
        Runner::Make => ("make test", None),
        Runner::Node => ("npm test", declared_manager(scene, manifest).or_else(|| above(&node_files()))),
        Runner::Pytest => ("pytest", above(&PYTHON_MANAGERS)),
        Runner::Maven => ("mvn test", beside(&[("mvnw", "./mvnw test")])),
        Runner::Gradle => ("gradle test", beside(&[("gradlew", "./gradlew test")])),
    };
    let (command, launcher) = launched.unzip();
    let command = match (manifest.path.directory(), command.unwrap_or(usual)) {
        ("", command) => command.to_owned(),
        (directory, command) => format!("cd {} && {command}", shell_words::quote(directory)),
    };
    Some(TestCommand { command, manifest, line, launcher })
}

/// With the line that shows it.
fn runner(manifest: &FileVersion) -> Option<(Runner, Option<usize>)> {
    let mut candidates = RUNNERS.into_iter().filter(|(name, ..)| *name == manifest.path.name());
    candidates.find_map(|(_, sign, runner)| {
        if sign.is_empty() {
            return Some((runner, None));
        }
        let mut lines = manifest.text.numbered().filter(|(_, line)| !line.trim_start().starts_with('#'));
        let (line, _) = match runner {
            Runner::Make => lines.find(|(_, line)| line.starts_with(sign))?,
            Runner::Node if !has_test_script(manifest) => return None,
            Runner::Node => lines
                .skip_while(|(_, line)| !line.contains("\"scripts\""))
                .find(|(_, line)| line.contains(sign))?,
            _ => lines.find(|(_, line)| line.contains(sign))?,
        };
        Some((runner, Some(line)))
    })
}

fn json(manifest: &FileVersion) -> Value {
    serde_json::from_str(manifest.text.as_str()).unwrap_or_default()
}

/// The one that `npm init` writes only fails.
fn has_test_script(package: &FileVersion) -> bool {
    json(package)["scripts"]["test"].as_str().is_some_and(|script| !script.contains("no test specified"))
}

/// By the `packageManager` of this package, or else of the workspace around it.
fn declared_manager(scene: &Scene, package: &FileVersion) -> Option<(&'static str, Evidence)> {
    let places: Vec<RepoPath> = package.path.ancestors().map(|folder| folder.join("package.json")).collect();
    let mut packages = scene.manifests.iter().rev().filter(|manifest| places.contains(&manifest.path));
    packages.find_map(|package| {
        let members = json(package);
        let declared = members["packageManager"].as_str()?.split('@').next()?;
        let (.., command) = NODE_MANAGERS.into_iter().find(|(name, ..)| *name == declared)?;
        let (line, _) = package.text.numbered().find(|(_, line)| line.contains("\"packageManager\""))?;
        Some((command, package.around(line)))
    })
}

fn node_files() -> Vec<(&'static str, &'static str)> {
    let managers = NODE_MANAGERS.into_iter();
    managers.flat_map(|(_, files, command)| files.iter().map(move |file| (*file, command))).collect()
}

/// The command that goes with the first of `files` in the first of `folders` that has one.
fn nearest(
    scene: &Scene,
    folders: impl IntoIterator<Item = RepoPath>,
    files: &[(&str, &'static str)],
) -> Option<(&'static str, Evidence)> {
    let in_folder = |folder: RepoPath| files.iter().map(move |(name, command)| (folder.join(name), *command));
    let mut candidates = folders.into_iter().flat_map(in_folder);
    let (path, command) = candidates.find(|(path, _)| scene.snapshot().file(path).is_some())?;
    let path = path.to_string();
    Some((command, Evidence::new(EvidenceSource::Listing, &path, &format!("{path} exists."))))
}
