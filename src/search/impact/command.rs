//! The project's own command, narrowed to some test files.

use std::collections::BTreeSet;

use super::runner::{Runner, Tool};
use crate::base::RepoPath;
use crate::map::index::Snapshot;
use crate::search::workspace::Workspace;
use crate::source::names::Project;

/// `None` if no manifest suggests a runner for any of them.
pub fn running(workspace: &Workspace, tests: &[&RepoPath]) -> Option<String> {
    let (mut groups, mut read): (Vec<(Runner, Vec<&RepoPath>)>, _) = Default::default();
    for test in tests {
        let Some(runner) = runner_for(workspace.snapshot, test, &mut read) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == runner) {
            Some((_, group)) => group.push(test),
            None => groups.push((runner, vec![test])),
        }
    }
    let commands = groups.iter().map(|(runner, tests)| {
        let command = runner.in_its_folder(&narrowed(workspace, runner, tests));
        if groups.len() > 1 && !runner.manifest.directory().is_empty() {
            format!("({command})")
        } else {
            command
        }
    });
    (!groups.is_empty()).then(|| commands.collect::<Vec<_>>().join(" && "))
}

/// The nearest manifest of the test's language. `read` holds those that were read already.
fn runner_for(
    snapshot: &Snapshot,
    test: &RepoPath,
    read: &mut Vec<(RepoPath, Option<Runner>)>,
) -> Option<Runner> {
    let extension = test.extension()?;
    let names = || Runner::manifest_names().filter(|name| serves(name, &extension));
    let manifests = test.ancestors().flat_map(|folder| names().map(move |name| folder.join(name)));
    let mut runners = manifests.filter(|path| snapshot.file(path).is_some()).filter_map(|path| {
        let at = read.iter().position(|(known, _)| *known == path).unwrap_or_else(|| {
            read.push((path.clone(), Runner::of(snapshot, &path)));
            read.len() - 1
        });
        read[at].1.clone()
    });
    let nearest = runners.next()?;
    // A module of a Maven or Gradle build is run from the top, where the wrapper is.
    let is_module = matches!(nearest.tool, Tool::Maven | Tool::Gradle);
    Some(runners.filter(|outer| is_module && outer.tool == nearest.tool).last().unwrap_or(nearest))
}

fn serves(manifest: &str, extension: &str) -> bool {
    let served = match manifest {
        "Cargo.toml" => "rs",
        "go.mod" => "go",
        "package.json" | "deno.json" => "js jsx mjs cjs ts tsx mts cts",
        "pom.xml" | "build.gradle" | "build.gradle.kts" | "build.sbt" => "java kt scala groovy",
        "Directory.Build.props" => "cs fs",
        "Gemfile" => "rb",
        "composer.json" => "php",
        "mix.exs" => "exs",
        "Package.swift" => "swift",
        "pubspec.yaml" => "dart",
        "Makefile" => "",
        _ => "py",
    };
    served.split(' ').any(|served| served == extension)
}

fn narrowed(workspace: &Workspace, runner: &Runner, tests: &[&RepoPath]) -> String {
    let (command, folder) = (runner.command, runner.manifest.parent().unwrap_or_default());
    let inside: Vec<RepoPath> = tests.iter().filter_map(|test| test.relative_to(&folder)).collect();
    // A path that opens with a dash would be taken for a flag.
    let paths = || {
        inside
            .iter()
            .map(|path| if path.as_str().starts_with('-') { format!("./{path}") } else { path.to_string() })
    };
    let classes = || inside.iter().map(|path| path.name().split('.').next().unwrap_or_default());
    let arguments: Vec<String> = match runner.tool {
        Tool::Cargo => return cargo(&inside),
        Tool::Go => return go(workspace, tests, &inside),
        Tool::Make => Vec::new(),
        Tool::Node | Tool::Script => {
            let needs_dashes = runner.tool == Tool::Script || command.starts_with("npm ");
            needs_dashes.then(|| "--".to_owned()).into_iter().chain(paths()).collect()
        }
        Tool::Paths | Tool::Pytest => paths().collect(),
        Tool::Django => {
            inside.iter().map(|path| path.as_str().trim_end_matches(".py").replace('/', ".")).collect()
        }
        Tool::Maven => {
            vec![
                format!("-Dtest={}", classes().collect::<Vec<_>>().join(",")),
                "-Dsurefire.failIfNoSpecifiedTests=false".to_owned(),
            ]
        }
        Tool::Gradle => return gradle(command, &inside),
        Tool::Sbt => {
            return format!(
                "sbt {}",
                shell_words::quote(&format!("testOnly *{}", classes().collect::<Vec<_>>().join(" *")))
            );
        }
        Tool::Dotnet => vec![
            "--filter".to_owned(),
            classes().map(|class| format!("FullyQualifiedName~{class}")).collect::<Vec<_>>().join("|"),
        ],
        Tool::Swift => classes().flat_map(|class| ["--filter", class]).map(str::to_owned).collect(),
    };
    format!("{command} {}", shell_words::join(arguments))
}

/// A file under `tests` is a target or a module of one, and any other holds unit tests.
fn cargo(tests: &[RepoPath]) -> String {
    let (mut targets, mut modules) = (BTreeSet::new(), BTreeSet::new());
    for test in tests {
        let path = test.as_str().trim_end_matches(".rs").trim_end_matches("/mod");
        match path.split_once('/') {
            Some(("tests", inner)) => _ = targets.insert(inner.split('/').next().unwrap_or(inner)),
            Some(("src", "lib" | "main")) => _ = modules.insert("tests".to_owned()),
            Some(("src", inner)) => _ = modules.insert(inner.replace('/', "::")),
            _ => _ = modules.insert(path.rsplit('/').next().unwrap_or(path).to_owned()),
        }
    }
    let integration = (!targets.is_empty())
        .then(|| shell_words::join(targets.iter().flat_map(|target| ["--test", target])));
    let unit = (!modules.is_empty()).then(|| format!("-- {}", shell_words::join(&modules)));
    integration
        .into_iter()
        .chain(unit)
        .map(|arguments| format!("cargo test {arguments}"))
        .collect::<Vec<_>>()
        .join(" && ")
}

/// Go runs packages, so the files' test functions are named if they are few.
fn go(workspace: &Workspace, tests: &[&RepoPath], inside: &[RepoPath]) -> String {
    const MOST_NAMED: usize = 12;
    let symbols = tests
        .iter()
        .filter_map(|test| workspace.file(test.as_str()))
        .flat_map(|file| workspace.facts(file).symbols());
    let names: BTreeSet<String> =
        symbols.filter(|it| it.parent.is_none() && it.name.starts_with("Test")).map(|it| it.name).collect();
    let packages: BTreeSet<String> = inside.iter().map(|test| format!("./{}", test.directory())).collect();
    let pattern = format!("^({})$", Vec::from_iter(names.iter().map(String::as_str)).join("|"));
    let filter = (1..=MOST_NAMED).contains(&names.len()).then(|| ["-run".to_owned(), pattern]);
    format!("go test {}", shell_words::join(packages.into_iter().chain(filter.into_iter().flatten())))
}

/// A filter that matches nothing fails its task, so each module gets only its own classes.
fn gradle(command: &str, tests: &[RepoPath]) -> String {
    let mut by_module: Vec<(String, &str)> = tests
        .iter()
        .map(|test| {
            let module = test
                .as_str()
                .split_once("/src/")
                .map_or(String::new(), |(module, _)| format!(":{}:", module.replace('/', ":")));
            (module, test.name().split('.').next().unwrap_or_default())
        })
        .collect();
    by_module.sort();
    let task = |group: &[(String, &str)]| {
        let filters = group.iter().flat_map(|(_, class)| ["--tests".to_owned(), (*class).to_owned()]);
        [format!("{}test", group[0].0)].into_iter().chain(filters).collect::<Vec<_>>()
    };
    let tasks = by_module.chunk_by(|a, b| a.0 == b.0).flat_map(task);
    format!("{} {}", command.trim_end_matches(" test"), shell_words::join(tasks))
}
