//! The command that a manifest suggests for running a project's tests.

use serde_json::Value;

use super::ecosystem::Ecosystem;
use crate::base::RepoPath;
use crate::map::index::Snapshot;

/// A manifest, what one of its lines must hold, the tool that this suggests, and its usual command.
const RUNNERS: [(&str, &str, Tool, &str); 27] = [
    ("Cargo.toml", "[workspace]", Tool::Cargo, "cargo test --workspace"),
    ("Cargo.toml", "", Tool::Cargo, "cargo test"),
    ("go.mod", "", Tool::Go, "go test ./..."),
    ("package.json", "\"test\"", Tool::Node, "npm test"),
    ("deno.json", "\"test\"", Tool::Paths, "deno task test"),
    ("deno.json", "", Tool::Paths, "deno test"),
    ("pyproject.toml", "pytest", Tool::Pytest, "pytest"),
    ("pytest.ini", "pytest", Tool::Pytest, "pytest"),
    ("setup.cfg", "pytest", Tool::Pytest, "pytest"),
    ("tox.ini", "pytest", Tool::Pytest, "pytest"),
    ("requirements.txt", "pytest", Tool::Pytest, "pytest"),
    ("Pipfile", "pytest", Tool::Pytest, "pytest"),
    ("manage.py", "django", Tool::Django, "python manage.py test"),
    ("pom.xml", "", Tool::Maven, "mvn test"),
    ("build.gradle", "", Tool::Gradle, "gradle test"),
    ("build.gradle.kts", "", Tool::Gradle, "gradle test"),
    ("build.sbt", "", Tool::Sbt, "sbt test"),
    ("Directory.Build.props", "", Tool::Dotnet, "dotnet test"),
    ("Gemfile", "rspec", Tool::Paths, "bundle exec rspec"),
    ("composer.json", "\"test\":", Tool::Script, "composer test"),
    ("composer.json", "pestphp/pest\"", Tool::Paths, "vendor/bin/pest"),
    ("composer.json", "phpunit/phpunit", Tool::Paths, "vendor/bin/phpunit"),
    ("mix.exs", "", Tool::Paths, "mix test"),
    ("Package.swift", "testTarget", Tool::Swift, "swift test"),
    ("pubspec.yaml", "flutter_test", Tool::Paths, "flutter test"),
    ("pubspec.yaml", " test:", Tool::Paths, "dart test"),
    ("Makefile", "test:", Tool::Make, "make test"),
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

/// It decides how single tests are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Cargo,
    Django,
    Dotnet,
    Go,
    Gradle,
    Make,
    Maven,
    Node,
    /// It takes the files as its arguments.
    Paths,
    Pytest,
    Sbt,
    /// A package manager's script, which takes the files after `--`.
    Script,
    Swift,
    /// It is not known to take files, so all tests are run.
    Whole,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Runner {
    pub manifest: RepoPath,
    /// The line that suggests it, unless the manifest's name is enough.
    pub line: Option<usize>,
    pub launcher: Option<Launcher>,
    pub(super) tool: Tool,
    /// Runs all the tests, from the manifest's folder.
    pub(super) command: &'static str,
}

/// What shows the package manager or the wrapper script: a line of a file, or that the file exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launcher {
    pub path: RepoPath,
    pub line: Option<usize>,
}

impl Runner {
    pub fn of(snapshot: &Snapshot, manifest: &RepoPath) -> Option<Self> {
        let mut rows = RUNNERS.into_iter().filter(|(name, ..)| *name == manifest.name()).peekable();
        rows.peek()?;
        let text = read(snapshot, manifest)?;
        let (tool, usual, line) =
            rows.find_map(|(_, sign, tool, usual)| Some((tool, usual, sign_in(&text, sign, tool)?)))?;
        let beside = |files: &[(&str, &'static str)]| nearest(snapshot, manifest.parent(), files);
        let above = |files: &[(&str, &'static str)]| nearest(snapshot, manifest.ancestors(), files);
        let launched = match tool {
            Tool::Node => declared_manager(snapshot, manifest).or_else(|| above(&node_files())),
            Tool::Pytest => above(&PYTHON_MANAGERS),
            Tool::Maven => beside(&[("mvnw", "./mvnw test")]),
            Tool::Gradle => beside(&[("gradlew", "./gradlew test")]),
            _ => None,
        };
        let (command, launcher) = launched.unzip();
        Some(Self { manifest: manifest.clone(), line, launcher, tool, command: command.unwrap_or(usual) })
    }

    pub(super) fn taking_paths(manifest: &RepoPath, command: &'static str) -> Self {
        Self { manifest: manifest.clone(), line: None, launcher: None, tool: Tool::Paths, command }
    }

    /// Whether it is of the same language as a source file.
    pub fn serves(&self, source: &RepoPath) -> bool {
        Ecosystem::of_source(source)
            .is_some_and(|own| own.manifests().any(|name| name == self.manifest.name()))
    }

    pub fn is_for_node(&self) -> bool {
        self.tool == Tool::Node
    }

    /// From the repository's root.
    pub fn command_for_all(&self) -> String {
        as_one_command(&self.in_its_folder(self.command))
    }

    pub(super) fn in_its_folder(&self, command: &str) -> String {
        match self.manifest.directory() {
            "" => command.to_owned(),
            directory => format!("cd {} && {command}", shell_words::quote(directory)),
        }
    }
}

/// So that all of a script runs under whatever is put before it, such as `warlock run --`.
pub(super) fn as_one_command(script: &str) -> String {
    if !script.contains(" && ") {
        return script.to_owned();
    }
    let reads_alike_in_double_quotes = !script.contains(['"', '$', '`', '\\', '!']);
    if reads_alike_in_double_quotes {
        format!("sh -c \"{script}\"")
    } else {
        format!("sh -c {}", shell_words::quote(script))
    }
}

pub(super) fn read(snapshot: &Snapshot, path: &RepoPath) -> Option<String> {
    snapshot.read(snapshot.file(path)?).ok().map(|content| content.any_text().unwrap_or_default().to_owned())
}

/// The line that holds `sign`, or no line if none is needed.
fn sign_in(text: &str, sign: &str, tool: Tool) -> Option<Option<usize>> {
    if sign.is_empty() {
        return Some(None);
    }
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'));
    let (line, _) = match tool {
        Tool::Make => lines.find(|(_, line)| line.starts_with(sign))?,
        Tool::Node => {
            // The script that `npm init` writes only fails.
            json(text)["scripts"]["test"].as_str().filter(|script| !script.contains("no test specified"))?;
            lines
                .skip_while(|(_, line)| !line.contains("\"scripts\""))
                .find(|(_, line)| line.contains(sign))?
        }
        _ => lines.find(|(_, line)| line.contains(sign))?,
    };
    Some(Some(line))
}

pub(super) fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_default()
}

/// By the `packageManager` of this package, or else of the workspace around it.
fn declared_manager(snapshot: &Snapshot, package: &RepoPath) -> Option<(&'static str, Launcher)> {
    package.ancestors().map(|folder| folder.join("package.json")).find_map(|path| {
        let text = read(snapshot, &path)?;
        let members = json(&text);
        let declared = members["packageManager"].as_str()?.split('@').next()?;
        let (.., command) = NODE_MANAGERS.into_iter().find(|(name, ..)| *name == declared)?;
        let line = text.lines().position(|line| line.contains("\"packageManager\"")).map(|at| at + 1);
        Some((command, Launcher { path, line }))
    })
}

fn node_files() -> Vec<(&'static str, &'static str)> {
    NODE_MANAGERS
        .into_iter()
        .flat_map(|(_, files, command)| files.iter().map(move |file| (*file, command)))
        .collect()
}

/// The command that goes with the first of `files` in the first of `folders` that has one.
fn nearest(
    snapshot: &Snapshot,
    folders: impl IntoIterator<Item = RepoPath>,
    files: &[(&str, &'static str)],
) -> Option<(&'static str, Launcher)> {
    let in_folder = |folder: RepoPath| files.iter().map(move |(name, command)| (folder.join(name), *command));
    let (path, command) =
        folders.into_iter().flat_map(in_folder).find(|(path, _)| snapshot.file(path).is_some())?;
    Some((command, Launcher { path, line: None }))
}
