//! Knows a dependency tree or a build's output by the names of the files in it.

use foldhash::HashMap;

use crate::base::RepoPath;
use crate::source::outline;

const DEPENDENCY_NAMES: &[&str] =
    &["bower_components", "dist-packages", "lua_modules", "node_modules", "site-packages"];
const BUILD_NAMES: &[&str] = &[
    ".bloop",
    ".dart_tool",
    ".gradle",
    ".kotlin",
    ".metals",
    ".next",
    ".nuxt",
    ".phpunit.cache",
    "DerivedData",
    "__pycache__",
];
/// Files that a tool leaves at the top of the directory that it fills.
const DEPENDENCY_MARKS: &[&str] = &[".package-lock.json", ".yarn-integrity", "Manifest.lock", "pyvenv.cfg"];
const VENDOR_MARKS: &[&str] = &["autoload.php", "modules.txt"];
const BUILD_MARKS: &[&str] = &["CACHEDIR.TAG", "CMakeCache.txt"];
const DESCRIPTORS: &[&str] =
    &[".cargo-checksum.json", "METADATA", "bower.json", "composer.json", "package.json"];
/// Where one of these stands above, packages side by side are the project's own.
const WORKSPACE_MARKS: &[&str] = &["lerna.json", "nx.json", "pnpm-workspace.yaml", "rush.json", "turbo.json"];
const OWN_PACKAGE_FOLDERS: &[&str] =
    &["apps", "components", "examples", "packages", "plugins", "services", "src"];
const DEPENDENCY_TREE: &str = "dependency tree (its name)";
const BUILD_OUTPUT: &str = "build output (its name)";
/// A name that means noise only beside one of these manifests.
const BESIDE_MANIFESTS: &[(&str, &str, &[&str])] = &[
    (".build", BUILD_OUTPUT, &["Package.swift"]),
    ("Carthage", DEPENDENCY_TREE, &["Cartfile"]),
    ("Pods", DEPENDENCY_TREE, &["Podfile"]),
    ("_build", BUILD_OUTPUT, &["mix.exs", "rebar.config"]),
    ("build", BUILD_OUTPUT, &["build.gradle", "build.gradle.kts", "pubspec.yaml"]),
    ("deps", DEPENDENCY_TREE, &["mix.exs"]),
    ("dist", BUILD_OUTPUT, &["package.json", "pyproject.toml", "setup.py"]),
    ("target", BUILD_OUTPUT, &["build.sbt", "pom.xml"]),
];
const COMPILED_ENDINGS: &[&str] = &[
    ".a", ".class", ".dll", ".dylib", ".map", ".min.css", ".min.js", ".o", ".obj", ".pyc", ".rlib", ".rmeta",
    ".so",
];
const MANY_PACKAGES: usize = 20;

/// What shows that a directory is the project's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ownership {
    Unknown,
    /// A manifest above it declares workspaces.
    Workspace,
    Tracked,
}

#[derive(Default)]
struct Tally {
    mark: Option<String>,
    packages: usize,
    has_compiled: bool,
    /// What its name suggests, though people give that name to their own code too.
    guess: Option<&'static str>,
}

pub fn by_name(directory_name: &str) -> Option<&'static str> {
    let dependency = DEPENDENCY_NAMES.contains(&directory_name).then_some(DEPENDENCY_TREE);
    dependency.or(BUILD_NAMES.contains(&directory_name).then_some(BUILD_OUTPUT))
}

/// The outermost noisy directories below `scope`, each with its reason. `paths` are sorted.
/// One that git tracks is never left out on a guess, from its bare name or the number of its packages.
pub fn directories(
    paths: &[&RepoPath],
    scope: &RepoPath,
    ownership: impl Fn(&RepoPath) -> Ownership,
) -> Vec<(RepoPath, String)> {
    let has = |directory: &str, name: &str| {
        let path = RepoPath::from_stored(directory).join(name);
        paths.binary_search(&&path).is_ok()
    };
    let mut tallies: HashMap<&str, Tally> = HashMap::default();
    for run in paths.chunk_by(|a, b| a.directory() == b.directory()) {
        let directory = run[0].directory();
        for folder in upwards(directory) {
            let beside_manifest = BESIDE_MANIFESTS.iter().find(|(name, _, manifests)| {
                *name == name_of(folder) && manifests.iter().any(|manifest| has(parent_of(folder), manifest))
            });
            if let Some(reason) = by_name(name_of(folder)) {
                tallies.entry(folder).or_default().mark = Some(reason.to_owned());
            } else if let Some((_, reason, _)) = beside_manifest {
                tallies.entry(folder).or_default().guess = Some(reason);
            }
        }
        for name in run.iter().map(|path| path.name()) {
            if DEPENDENCY_MARKS.contains(&name)
                || VENDOR_MARKS.contains(&name) && name_of(directory) == "vendor"
            {
                tallies.entry(directory).or_default().mark =
                    Some(format!("dependency tree (it holds {name})"));
            } else if BUILD_MARKS.contains(&name) {
                tallies.entry(directory).or_default().mark = Some(format!("build output (it holds {name})"));
            } else if DESCRIPTORS.contains(&name) {
                tallies.entry(parent_of(directory)).or_default().packages += 1;
            } else if is_compiled(name) {
                tallies.entry(directory).or_default().has_compiled = true;
            }
        }
    }

    let is_below_scope =
        |directory: &&str| *directory != scope.as_str() && RepoPath::from_stored(directory).is_within(scope);
    let is_workspace = |directory: &str| {
        [directory, parent_of(directory)].iter().any(|folder| OWN_PACKAGE_FOLDERS.contains(&name_of(folder)))
            || upwards(directory)
                .any(|folder| WORKSPACE_MARKS.iter().any(|mark| has(parent_of(folder), mark)))
    };
    let mut found = Vec::new();
    for (directory, tally) in tallies.into_iter().filter(|(directory, _)| is_below_scope(directory)) {
        let ownership = || ownership(&RepoPath::from_stored(directory));
        let holds_compiled = || within(paths, directory).iter().any(|path| is_compiled(path.name()));
        let noisy = if let Some(mark) = tally.mark {
            Some((directory, mark))
        } else if let Some(guess) = tally.guess
            && (holds_compiled() || ownership() != Ownership::Tracked)
        {
            Some((directory, guess.to_owned()))
        } else if tally.packages >= MANY_PACKAGES
            && !is_workspace(directory)
            && ownership() == Ownership::Unknown
        {
            Some((directory, format!("dependency tree ({} packages side by side)", tally.packages)))
        } else {
            let built = upwards(directory).take_while(|folder| {
                tally.has_compiled && is_below_scope(folder) && is_mostly_compiled(within(paths, folder))
            });
            built.last().map(|top| (top, "build output (mostly compiled files)".to_owned()))
        };
        found.extend(noisy.map(|(directory, reason)| (RepoPath::from_stored(directory), reason)));
    }
    found.sort_by_cached_key(|(directory, reason)| (format!("{}/", directory.as_str()), reason.clone()));
    found.dedup_by(|inner, outer| inner.0.is_within(&outer.0));
    found
}

/// The entry of [`directories`] that holds `path`.
pub fn holder<'a>(noisy: &'a [(RepoPath, String)], path: &RepoPath) -> Option<&'a (RepoPath, String)> {
    let precedes = |(directory, _): &(RepoPath, String)| {
        directory.as_str().bytes().chain([b'/']).le(path.as_str().bytes())
    };
    noisy[..noisy.partition_point(precedes)].last().filter(|(directory, _)| path.is_within(directory))
}

fn is_compiled(name: &str) -> bool {
    COMPILED_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A source file counts as compiled if a source map stands beside it. Any other clears the directory.
fn is_mostly_compiled(paths: &[&RepoPath]) -> bool {
    let mut compiled = 0;
    for path in paths {
        let has_map =
            || paths.binary_search(&&RepoPath::from_stored(&format!("{}.map", path.as_str()))).is_ok();
        if is_compiled(path.name()) || has_map() {
            compiled += 1;
        } else if outline::is_source(path) && !path.name().ends_with(".d.ts") {
            return false;
        }
    }
    2 * compiled > paths.len()
}

fn within<'a>(paths: &'a [&'a RepoPath], directory: &str) -> &'a [&'a RepoPath] {
    let prefix = format!("{directory}/");
    let from = &paths[paths.partition_point(|path| path.as_str() < prefix.as_str())..];
    &from[..from.partition_point(|path| path.as_str().starts_with(&prefix))]
}

/// A directory and those above it, without the root.
pub fn upwards(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |folder| Some(parent_of(folder)))
        .take_while(|folder| !folder.is_empty())
}

fn parent_of(directory: &str) -> &str {
    directory.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn name_of(directory: &str) -> &str {
    directory.rsplit_once('/').map_or(directory, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(paths: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut paths: Vec<RepoPath> = paths.into_iter().map(|path| RepoPath::from_stored(&path)).collect();
        paths.sort();
        let found = directories(&paths.iter().collect::<Vec<_>>(), &RepoPath::root(), |_| Ownership::Unknown);
        found.into_iter().map(|(directory, reason)| format!("{directory}: {reason}")).collect()
    }

    #[test]
    fn many_packages_are_dependencies_unless_they_are_a_workspace() {
        let packages = || (0..25).map(|number| format!("ext/p{number}/package.json"));
        assert_eq!(found(packages()), ["ext: dependency tree (25 packages side by side)"]);
        assert!(found(packages().chain(["pnpm-workspace.yaml".into()])).is_empty());
    }

    #[test]
    fn objects_beside_their_sources_do_not_hide_them() {
        let paths = ["out/a/x.class", "out/b/y.js", "out/b/y.js.map", "src/x.c", "src/x.o", "src/y.o"];
        assert_eq!(found(paths.map(Into::into)), ["out: build output (mostly compiled files)"]);
    }
}
