//! Which manifests, lock files and source files belong together.

use crate::base::RepoPath;

/// Each list is separated by spaces.
pub struct Ecosystem {
    /// The lock files go with the first.
    manifests: &'static str,
    locks: &'static str,
    extensions: &'static str,
}

const fn row(manifests: &'static str, locks: &'static str, extensions: &'static str) -> Ecosystem {
    Ecosystem { manifests, locks, extensions }
}

static ECOSYSTEMS: [Ecosystem; 12] = [
    row("Cargo.toml", "Cargo.lock", "rs"),
    row("go.mod", "", "go"),
    row(
        "package.json deno.json",
        "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb",
        "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    ),
    row(
        "pyproject.toml pytest.ini setup.cfg tox.ini requirements.txt Pipfile manage.py setup.py",
        "uv.lock poetry.lock pdm.lock",
        "py pyi pyx",
    ),
    row("pom.xml build.gradle build.gradle.kts build.sbt", "", "java kt scala groovy"),
    row("Directory.Build.props", "", "cs fs"),
    row("Gemfile", "", "rb"),
    row("composer.json", "composer.lock", "php"),
    row("mix.exs", "mix.lock", "ex exs"),
    row("Package.swift", "", "swift"),
    row("pubspec.yaml", "pubspec.lock", "dart"),
    row("Makefile CMakeLists.txt", "", ""),
];

impl Ecosystem {
    pub fn of_manifest(path: &RepoPath) -> Option<&'static Self> {
        ECOSYSTEMS.iter().find(|ecosystem| ecosystem.manifests().any(|name| name == path.name()))
    }

    pub(super) fn of_source(path: &RepoPath) -> Option<&'static Self> {
        let extension = path.extension()?;
        ECOSYSTEMS
            .iter()
            .find(|ecosystem| ecosystem.extensions.split_whitespace().any(|own| own == extension))
    }

    pub(super) fn manifests(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.manifests.split_whitespace()
    }

    /// The names of the lock files that may go with a manifest.
    pub fn locks_of(manifest: &RepoPath) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let locked =
            ECOSYSTEMS.iter().find(|ecosystem| ecosystem.manifests().next() == Some(manifest.name()));
        locked.map_or("", |ecosystem| ecosystem.locks).split_whitespace()
    }
}
