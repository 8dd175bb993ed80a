//! Files and folders whose names alone say what they are.

use super::manifest;
use crate::base::RepoPath;
use crate::source::outline::{self, Outline, Role};

/// In lower case. A pattern that ends in `*` is a prefix, and one that starts with it a suffix.
#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("license* licence* copying* unlicense* *-license *.license", "the licence"),
    ("notice* copyright*", "legal notices"),
    ("authors* contributors* maintainers* .mailmap", "the people who work on the project"),
    ("changelog* changes* history* news* release-notes* release_notes*", "the change log"),
    ("contributing*", "how to contribute"),
    ("code_of_conduct* code-of-conduct*", "the code of conduct"),
    ("security.md", "the security policy"),
    ("agents.md claude.md gemini.md .cursorrules", "instructions for coding agents"),
    ("codeowners", "who reviews which paths"),
    (".gitignore", "paths that git ignores"),
    (".gitattributes", "how git treats each kind of file"),
    (".gitmodules", "the git submodules"),
    (".git-blame-ignore-revs", "commits that blame skips"),
    (".warlockignore", "paths that are left off the map"),
    (".warlockfold", "directories that get no page"),
    (".dockerignore", "paths that are left out of container builds"),
    (".npmignore", "paths that are left out of the package"),
    (".ignore .rgignore *ignore", "paths that a tool skips"),
    ("manifest.in", "files that go into the source package"),
    (".editorconfig", "editor settings"),
    (".tool-versions .nvmrc .node-version .python-version .ruby-version rust-toolchain*", "the tool versions to use"),
    ("rustfmt.toml .rustfmt.toml .prettierrc* .clang-format .formatter.exs .scalafmt.conf .swiftformat *stylua.toml", "formatter settings"),
    ("analysis_options.yaml detekt.yml phpstan.neon* psalm.xml .credo.exs .luacheckrc .shellcheckrc .swiftlint.yml", "linter settings"),
    ("clippy.toml .clippy.toml .eslintrc* .flake8 .pylintrc ruff.toml .rubocop* .golangci* .clang-tidy biome.json", "linter settings"),
    ("tsconfig* jsconfig*", "TypeScript compiler settings"),
    ("deny.toml", "rules for dependencies"),
    (".pre-commit-config.yaml", "checks that run before a commit"),
    ("dependabot.yml renovate.json", "settings for dependency updates"),
    ("codecov.yml .codecov.yml .coveragerc", "test coverage settings"),
    (".readthedocs.* mkdocs.yml book.toml", "settings for the documentation site"),
    ("tox.ini pytest.ini .rspec .busted phpunit.xml* dart_test.yaml", "test runner settings"),
    (".travis.yml .gitlab-ci.yml .cirrus.yml appveyor.yml azure-pipelines.yml jenkinsfile", "the CI pipeline"),
    ("dockerfile* containerfile *.dockerfile", "builds a container image"),
    ("docker-compose* compose.yaml compose.yml", "containers that run together"),
    ("makefile* gnumakefile *.mk", "build rules for Make"),
    ("justfile .justfile", "tasks for Just"),
    ("cmakelists.txt *.cmake", "build rules for CMake"),
    ("configure.ac", "build configuration for Autoconf"),
    ("pom.xml", "the Maven build and its dependencies"),
    ("*.gradle *.gradle.kts", "the Gradle build"),
    ("gradlew gradlew.bat mvnw mvnw.cmd", "fetches and runs the build tool"),
    ("*.csproj *.fsproj *.vbproj *.vcxproj", "the project file, with its dependencies"),
    ("*.sln *.slnx", "the solution, which lists the projects"),
    ("cartfile gemfile pipfile podfile requirements*.txt requirements.txt", "the dependencies"),
    ("*.gemspec", "the manifest of a Ruby gem"),
    ("*.podspec", "the manifest of a pod"),
    ("*.sbt", "the sbt build"),
    ("mix.exs", "the Mix project and its dependencies"),
    ("package.swift package@swift-*.swift", "the Swift package and its dependencies"),
    ("go.mod", "the Go module and its dependencies"),
    ("py.typed", "marks the package as typed"),
    (".env.*", "sample environment variables"),
];

/// The files above that are written in a programming language or in JSON.
const BUILD_FILES: &str = "gradlew.bat mvnw.cmd gemfile podfile biome.json renovate.json mix.exs .formatter.exs .credo.exs package.swift \
    package@swift-*.swift *.gemspec *.gradle.kts *.podspec *.sbt";

#[rustfmt::skip]
const FOLDERS: &[(&str, &str)] = &[
    (".github", "GitHub workflows and settings"),
    (".circleci .ci .buildkite .gitlab", "continuous integration"),
    (".vscode .idea .zed", "editor settings"),
    (".devcontainer", "the development container"),
    (".changeset", "notes for the next release"),
    (".husky .githooks", "git hooks"),
    (".cargo", "Cargo settings"),
    ("doc docs documentation man", "documentation"),
    ("locale locales i18n l10n translations", "translations"),
    ("templates", "templates"),
    ("demo demos example examples playground playgrounds sample samples", "examples"),
    ("fixtures testdata __fixtures__", "test data"),
    ("__snapshots__ snapshots", "test snapshots"),
    ("public static", "files that are served as they are"),
    ("vendor third_party node_modules", "other projects' code"),
];

#[rustfmt::skip]
const FORMATS: &[(&str, &str)] = &[
    ("png jpg jpeg gif webp avif ico bmp tif tiff svg icns", "image"),
    ("ttf otf woff woff2 eot", "font"),
    ("mp3 wav ogg flac", "sound file"),
    ("mp4 webm mov", "video"),
    ("zip gz tgz bz2 xz zst tar 7z jar whl", "archive"),
    ("pdf", "PDF document"),
    ("mo", "compiled translation"),
    ("so dll dylib exe a o class pyc wasm", "compiled file"),
    ("db sqlite sqlite3", "database"),
];

fn fits(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => pattern == name,
    })
}

fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(patterns, _)| fits(patterns, name)).map(|(_, what)| *what)
}

pub fn file(path: &RepoPath) -> Option<&'static str> {
    let name = path.name().to_lowercase();
    // `history.py` and `license.json` are code and data like any other.
    let is_named_by_chance = !name.starts_with('.') && !name.contains("config") && name.ends_with(".json")
        || outline::is_source(path);
    if is_named_by_chance && !fits(BUILD_FILES, &name) {
        return None;
    }
    look_up(FILES, &name)
}

/// Whether it is described as source code, and not by its name or as data.
pub fn is_program(path: &RepoPath, outline: &Outline) -> bool {
    outline.language.is_some_and(|language| language.role == Role::Program) && file(path).is_none()
}

/// Whether its keys are the same in every project, as those of a manifest or a linter's settings are.
pub fn is_routine(path: &RepoPath) -> bool {
    file(path).is_some() || manifest::names_a_package(path)
}

/// `vite` for `vite.config.ts`, and `eslintrc` for `.eslintrc.js`.
pub fn configured_tool(path: &RepoPath) -> Option<&str> {
    let name = path.name();
    name.split('.')
        .find(|part| !part.is_empty())
        .filter(|_| name.contains(".config.") || name.starts_with('.'))
}

pub fn folder(path: &RepoPath) -> Option<&'static str> {
    look_up(FOLDERS, &path.name().to_lowercase())
}

/// A singular noun for a file that holds no text to read.
pub fn format(path: &RepoPath) -> Option<&'static str> {
    look_up(FORMATS, &path.extension()?)
}
