//! The project's own command, narrowed to some test files.

use std::collections::BTreeSet;

use super::ecosystem::Ecosystem;
use super::node;
use super::runner::{self, Runner, Tool};
use crate::base::RepoPath;
use crate::map::index::Snapshot;
use crate::search::workspace::Workspace;
use crate::source::names::Project;

/// `None` if no manifest suggests a runner for any of them.
pub fn running(workspace: &Workspace, tests: &[&RepoPath]) -> Option<String> {
    let mut groups: Vec<(Runner, Vec<&RepoPath>)> = Vec::new();
    for test in tests {
        let Some(runner) = runner_for(workspace.snapshot, test) else { continue };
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
    (!groups.is_empty()).then(|| runner::as_one_command(&commands.collect::<Vec<_>>().join(" && ")))
}

/// From the nearest manifest of the test's language.
fn runner_for(snapshot: &Snapshot, test: &RepoPath) -> Option<Runner> {
    let ecosystem = Ecosystem::of_source(test)?;
    let manifests =
        || test.ancestors().flat_map(|folder| ecosystem.manifests().map(move |name| folder.join(name)));
    let mut runners = manifests().filter_map(|path| Runner::of(snapshot, &path));
    let nearest = runners.next()?;
    match nearest.tool {
        // A module of such a build is run from the top, where the wrapper is.
        Tool::Maven | Tool::Gradle => {
            runners.filter(|outer| outer.tool == nearest.tool).last().or(Some(nearest))
        }
        Tool::Node => {
            let mut scripts: Vec<Runner> = [nearest].into_iter().chain(runners).collect();
            let narrowable =
                scripts.iter().find(|it| node::script_takes_files(snapshot, &it.manifest)).cloned();
            let direct = || manifests().find_map(|path| node::direct_runner(snapshot, &path));
            narrowable.or_else(direct).or_else(|| Some(Runner { tool: Tool::Whole, ..scripts.pop()? }))
        }
        _ => Some(nearest),
    }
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
        Tool::Cargo => return cargo(workspace.snapshot, &runner.manifest, &inside),
        Tool::Go => return go(workspace, tests, &inside),
        Tool::Make | Tool::Whole => return command.to_owned(),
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

/// A file is a target that the manifest or its place makes it, or a module of one, or else holds unit tests.
fn cargo(snapshot: &Snapshot, manifest: &RepoPath, tests: &[RepoPath]) -> String {
    let text = runner::read(snapshot, manifest).unwrap_or_default();
    let manifest: serde_json::Value = toml::from_str(&text).unwrap_or_default();
    let declared_target = |test: &RepoPath| {
        let targets = manifest["test"].as_array()?.iter();
        let paths =
            targets.filter_map(|target| Some((RepoPath::from_stored(target["path"].as_str()?), target)));
        let own_path = paths.clone().find(|(path, _)| path == test);
        let is_its_root = |path: &RepoPath| {
            let is_the_only_target = manifest["package"]["autotests"] == false && paths.clone().count() == 1;
            (path.name() == "main.rs" || is_the_only_target)
                && test.is_within(&path.parent().unwrap_or_default())
        };
        own_path.or_else(|| paths.clone().find(|(path, _)| is_its_root(path)))?.1["name"].as_str()
    };
    let (mut targets, mut modules) = (BTreeSet::new(), BTreeSet::new());
    for test in tests {
        let path = test.as_str().trim_end_matches(".rs").trim_end_matches("/mod");
        let parts: Vec<&str> = path.split('/').collect();
        match (declared_target(test), &parts[..]) {
            (Some(name), _) | (None, &["tests", name, ..]) => _ = targets.insert(["--test", name]),
            (None, ["src", "bin", name, ..]) => _ = targets.insert(["--bin", name]),
            (None, ["examples", name, ..]) => _ = targets.insert(["--example", name]),
            (None, ["src", "lib" | "main"]) => _ = modules.insert("tests".to_owned()),
            (None, ["src", inner @ ..]) => _ = modules.insert(inner.join("::")),
            (None, _) => modules.extend(parts.last().map(|name| (*name).to_owned())),
        }
    }
    let integration = (!targets.is_empty()).then(|| shell_words::join(targets.iter().flatten()));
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
    let files = || tests.iter().filter_map(|test| workspace.file(test.as_str()));
    let symbols = files().flat_map(|file| workspace.facts(file).symbols());
    let is_run = |name: &str| ["Test", "Example", "Fuzz"].iter().any(|start| name.starts_with(start));
    let tags: BTreeSet<&str> = files().flat_map(|file| build_tags(workspace.text(file))).collect();
    let tags = (!tags.is_empty()).then(|| ["-tags".to_owned(), Vec::from_iter(tags).join(",")]);
    let names: BTreeSet<String> =
        symbols.filter(|it| it.parent.is_none() && is_run(&it.name)).map(|it| it.name).collect();
    let packages: BTreeSet<String> = inside.iter().map(|test| format!("./{}", test.directory())).collect();
    let pattern = format!("^({})$", Vec::from_iter(names.iter().map(String::as_str)).join("|"));
    let filter = (1..=MOST_NAMED).contains(&names.len()).then(|| ["-run".to_owned(), pattern]);
    format!(
        "go test {}",
        shell_words::join(packages.into_iter().chain(tags.into_iter().chain(filter).flatten()))
    )
}

/// The tags without which Go skips a file in silence. Those of a system or a release cannot be given.
fn build_tags(text: &str) -> impl Iterator<Item = &str> {
    const SET_BY_GO: &str = "386 aix amd64 android arm arm64 cgo darwin dragonfly freebsd gc gccgo ignore illumos ios \
        js linux loong64 mips mips64 netbsd openbsd plan9 ppc64 ppc64le race riscv64 s390x solaris unix wasip1 wasm windows";
    let mut header = text.lines().take_while(|line| !line.starts_with("package "));
    let constraint = header.find_map(|line| line.strip_prefix("//go:build ")).unwrap_or_default();
    // All that follows a negated group is left out, since giving a tag of that group would skip the file.
    let terms = constraint.split("!(").next().unwrap_or_default().split([' ', '(', ')', '&', '|']);
    terms.filter(|term| {
        term.starts_with(char::is_alphabetic)
            && !term.contains('.')
            && !SET_BY_GO.split(' ').any(|set| set == *term)
    })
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
