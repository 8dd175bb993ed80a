//! What a file is for, and in which language, told from its path.

use crate::base::RepoPath;
use crate::source::outline::Language;
use crate::source::outline::part::Part;

const MANIFESTS: &[&str] = &[
    "CMakeLists.txt",
    "Cargo.toml",
    "Directory.Build.props",
    "Gemfile",
    "Makefile",
    "Package.swift",
    "Pipfile",
    "build.gradle",
    "build.gradle.kts",
    "build.sbt",
    "composer.json",
    "deno.json",
    "go.mod",
    "mix.exs",
    "package.json",
    "pom.xml",
    "pubspec.yaml",
    "pyproject.toml",
    "pytest.ini",
    "requirements.txt",
    "setup.cfg",
    "setup.py",
];
const HISTORY_STEMS: [&str; 6] = ["change", "history", "licen", "migrat", "news", "release"];

pub fn is_document(path: &RepoPath) -> bool {
    let is_prose =
        |extension: String| ["adoc", "markdown", "md", "mdx", "rst", "txt"].contains(&extension.as_str());
    path.extension().is_some_and(is_prose) && Part::of(path) == Part::Docs
}

pub fn is_manifest(path: &RepoPath) -> bool {
    MANIFESTS.contains(&path.name())
}

/// A change log rightly speaks of names and values that are gone.
pub fn tells_history(path: &RepoPath) -> bool {
    let path = path.as_str().to_ascii_lowercase();
    path.split('/').any(|part| HISTORY_STEMS.iter().any(|stem| part.starts_with(stem)))
}

/// Whether a change to it can change what the tests say.
pub fn is_code(path: &RepoPath) -> bool {
    !is_document(path)
        && path.extension().is_none_or(|extension| !["log", "pyc"].contains(&extension.as_str()))
}

/// Whether a name in one file can refer to a declaration in the other.
pub fn share_a_language(a: &RepoPath, b: &RepoPath) -> bool {
    match [a, b].map(Language::of_path) {
        [Some(a), Some(b)] => a.can_refer_to(b),
        _ => a.extension() == b.extension(),
    }
}
