//! What part a file plays, judged by its path.

use serde::{Deserialize, Serialize};

use super::language::{Language, is_source};
use crate::base::{RepoPath, words};

const TEST_FOLDERS: &[&str] = &[
    "__mocks__",
    "__snapshots__",
    "__tests__",
    "e2e",
    "fixtures",
    "fuzz",
    "integration_test",
    "spec",
    "specs",
    "test",
    "test_driver",
    "testdata",
    "testing",
    "tests",
    "testsuite",
    "unittests",
];
const TEST_WORDS: &[&str] = &["conftest", "spec", "specs", "test", "tests", "unittest"];
const EXAMPLE_FOLDERS: &[&str] = &[
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "demo",
    "demos",
    "example",
    "examples",
    "playground",
    "sample",
    "samples",
];
const DOC_FOLDERS: &[&str] = &["doc", "docs", "documentation", "man"];
const DOC_EXTENSIONS: &[&str] =
    &["1", "adoc", "markdown", "md", "mdx", "org", "po", "pot", "rdoc", "rst", "tex", "txt"];
const DOC_NAMES: &[&str] = &["changelog", "changes", "history", "news", "readme"];
const FOREIGN_FOLDERS: &[&str] = &[
    "_vendor",
    "bower_components",
    "lua_modules",
    "node_modules",
    "site-packages",
    "third_party",
    "thirdparty",
    "vendor",
];
/// Gradle's `src/main/java` and `src/commonMain/kotlin`. The folders below spell a package, as in
/// `com/example/shop`, and say nothing of a role.
const PACKAGE_ROOTS: &[&str] = &["main/java/", "main/kotlin/", "main/scala/"];
const SCRIPT_EXTENSIONS: &[&str] = &["cjs", "js", "mjs"];
/// Between the dots of a name, as in `shop.umd.js`.
const BUNDLE_WORDS: &[&str] = &["bundle", "chunk", "cjs", "esm", "iife", "umd"];
/// Lines that esbuild, webpack, Rollup and TypeScript's compiler write near the top.
const PREAMBLES: &[&str] = &[
    "var __defProp = Object.defineProperty;",
    "/******/ ",
    "typeof exports === 'object' && typeof module !== 'undefined' ? ",
    "Object.defineProperty(exports, \"__esModule\"",
];
const PREAMBLE_LINES: usize = 20;
/// Files that stand for their directory.
const INDEX_STEMS: &[&str] = &["__init__", "index", "mod"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    Product,
    Test,
    Example,
    Docs,
    /// Configuration, data, styles and templates.
    Support,
    /// Somebody else's code, or what a build made, kept in the tree.
    Foreign,
}

impl Part {
    pub fn of(path: &RepoPath) -> Self {
        Self::judge(path, is_source(path))
    }

    /// For a file that starts with `#!`, which is source whatever its name.
    pub fn of_script(path: &RepoPath) -> Self {
        Self::judge(path, true)
    }

    /// As far as its text tells more than its path.
    pub fn of_text(path: &RepoPath, text: &str) -> Self {
        if is_built(path, text) {
            Self::Foreign
        } else {
            Self::judge(path, is_source(path) || text.starts_with("#!"))
        }
    }

    fn judge(path: &RepoPath, is_source: bool) -> Self {
        // A package that is called "testing" has a `src` of its own, and is somebody's product.
        // The stand-in is as long, so that offsets still fit the path.
        let directory = path.directory().to_ascii_lowercase().replace("testing/src", "product/src");
        let package = PACKAGE_ROOTS.iter().find_map(|root| directory.find(root));
        let written = &path.directory()[..package.unwrap_or(directory.len())];
        let folders = || directory[..written.len()].split('/');
        let is_in = |names: &[&str]| folders().any(|folder| names.contains(&folder));
        let is_prose = path.extension().is_some_and(|extension| DOC_EXTENSIONS.contains(&&*extension))
            && !["CMakeLists.txt", "requirements.txt"].contains(&path.name())
            || !is_source && DOC_NAMES.iter().any(|name| name.eq_ignore_ascii_case(path.name()));
        if is_in(FOREIGN_FOLDERS) || is_released_script(path.name()) {
            Self::Foreign
        } else if is_in(TEST_FOLDERS)
            || folders().any(|folder| folder.ends_with(".tests") || folder.ends_with("-tests"))
            || is_test_target(written)
            || is_source && without_test_word(path).is_some()
        {
            Self::Test
        } else if is_prose || is_in(DOC_FOLDERS) {
            Self::Docs
        } else if is_in(EXAMPLE_FOLDERS) {
            Self::Example
        } else if is_source {
            Self::Product
        } else {
            Self::Support
        }
    }
}

/// Xcode's `ShopTests`, and Gradle's `src/jvmTest` and `src/testFixtures`.
fn is_test_target(directory: &str) -> bool {
    let is_source_set = |name: &str| words::split(name).any(|word| word == "Test") || name == "testFixtures";
    let mut parent = "";
    directory.split('/').any(|folder| {
        let is_in_sources = std::mem::replace(&mut parent, folder) == "src";
        folder.ends_with("Tests")
            || is_in_sources && folder.starts_with(char::is_lowercase) && is_source_set(folder)
    })
}

/// Whether a script bears the marks of a bundler or a compiler.
fn is_built(path: &RepoPath, text: &str) -> bool {
    if !path.extension().is_some_and(|extension| SCRIPT_EXTENSIONS.contains(&extension.as_str())) {
        return false;
    }
    let stem = path.name().rsplit_once('.').map_or("", |(stem, _)| stem);
    let is_preamble = |line: &str| PREAMBLES.iter().any(|preamble| line.trim_start().starts_with(preamble));
    path.directory().split('/').any(|folder| folder == "dist")
        || stem.split('.').skip(1).any(|word| BUNDLE_WORDS.contains(&word))
        || text.trim_end().lines().next_back().is_some_and(|line| line.starts_with("//# sourceMappingURL="))
        || text.lines().take(PREAMBLE_LINES).any(is_preamble)
}

/// As `jquery-3.5.1.js` is.
fn is_released_script(name: &str) -> bool {
    let version = name.strip_suffix(".js").and_then(|stem| stem.rsplit_once('-'));
    version.is_some_and(|(_, version)| {
        version.contains('.') && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
    })
}

/// `cart` for `test_cart.py`, `cart.spec.ts` and `CartTest.java`.
fn without_test_word(path: &RepoPath) -> Option<&str> {
    let name = path.name();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let last = words::split(stem).last()?;
    let is_specification = last == "Spec" || stem == "spec";
    let rest = match stem.strip_prefix("test_").or(stem.strip_prefix("test-")) {
        Some(rest) => rest,
        None if TEST_WORDS.contains(&&*last.to_ascii_lowercase()) && !is_specification => {
            stem.strip_suffix(last)?
        }
        None => Language::of_path(path)?.without_test_ending(name)?,
    };
    Some(rest.trim_end_matches(['.', '_', '-']))
}

/// The parts by which code names this file: `a/b/c.py` and `a/b/c/mod.rs` both give `c`, `b`, `a`.
pub fn module_parts(path: &RepoPath) -> impl Iterator<Item = &str> {
    let name = path.name();
    let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or(name);
    let folders = path.directory().rsplit('/').filter(|folder| !folder.is_empty());
    (!INDEX_STEMS.contains(&stem) || path.directory().is_empty()).then_some(stem).into_iter().chain(folders)
}

/// Whether a file stands for its directory or its crate, and so hands on what it imports.
pub fn gathers(path: &RepoPath) -> bool {
    path.name() == "lib.rs" || path.name().split('.').next().is_some_and(|stem| INDEX_STEMS.contains(&stem))
}

pub fn is_in_docs(path: &RepoPath) -> bool {
    path.directory().to_ascii_lowercase().split('/').any(|folder| DOC_FOLDERS.contains(&folder))
}

pub fn is_named_a_test(path: &RepoPath) -> bool {
    let has_ending =
        || super::Language::of_path(path).is_some_and(|it| it.without_test_ending(path.name()).is_some());
    path.name().rsplit_once('.').is_some_and(|(stem, _)| {
        let is_test_word = |word: &str| TEST_WORDS.contains(&&*word.to_ascii_lowercase());
        words::split(stem).next().is_some_and(is_test_word)
            || words::split(stem).last().is_some_and(is_test_word)
    }) || has_ending()
}

/// The name that a file shares with its tests.
pub fn subject(path: &RepoPath) -> &str {
    let tested = without_test_word(path).filter(|rest| !rest.is_empty() && !INDEX_STEMS.contains(rest));
    tested.or(module_parts(path).next()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_follow_the_conventions_of_each_language() {
        for (path, part) in [
            ("src/contest.rs", Part::Product),
            ("src/main/java/com/example/TypeSpec.java", Part::Product),
            ("packages/testing/src/mock.ts", Part::Product),
            ("cart_test.go", Part::Test),
            ("src/cart.spec.ts", Part::Test),
            ("Shop.Tests/Cart.cs", Part::Test),
            ("ShopUITests/Launch.swift", Part::Test),
            ("shop/src/jvmTest/kotlin/shop/Fakes.kt", Part::Test),
            ("shop/src/commonMain/kotlin/com/example/Cart.kt", Part::Product),
            ("core/CartSuite.scala", Part::Test),
            ("integration_test/app.dart", Part::Test),
            ("cart.bats", Part::Test),
            ("docs/conf.py", Part::Docs),
            ("examples/hello.rs", Part::Example),
            ("CMakeLists.txt", Part::Support),
            ("ChangeLog", Part::Docs),
            ("static/chart-4.2.1.js", Part::Foreign),
            ("vendor/left/pad.go", Part::Foreign),
        ] {
            assert_eq!(Part::of(&RepoPath::from_stored(path)), part, "{path}");
        }
    }

    #[test]
    fn a_test_shares_its_subject() {
        for path in ["tests/test_cart.py", "cart_test.go", "cart/index.test.ts", "cart/mod.rs", "cart.rb"] {
            assert_eq!(subject(&RepoPath::from_stored(path)), "cart", "{path}");
        }
    }
}
