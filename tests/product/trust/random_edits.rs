//! Whatever happens to a repository, the cached answer is the one computed from nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use fastrand::Rng;

use super::freshness::settle;
use crate::support::Sandbox;

const DIRECTORIES: [&str; 6] = ["", "a/", "a/b/", "a-b/", "c/", "c/.d/"];
const NAMES: [&str; 4] = ["one.py", "two.rs", "three.md", "four.py"];
const STEPS: usize = 25;

type Files = BTreeMap<String, String>;

fn any_path(random: &mut Rng) -> String {
    format!("{}{}", random.choice(DIRECTORIES).unwrap(), random.choice(NAMES).unwrap())
}

fn below(files: &Files, directory: &str) -> Files {
    let within = |path: &str| directory == "." || path.starts_with(&format!("{directory}/"));
    files.iter().filter(|(path, _)| within(path)).map(|(path, text)| (path.clone(), text.clone())).collect()
}

fn history(seed: u64) {
    let (mut random, mut sandbox) = (Rng::with_seed(seed), Sandbox::new());
    let mut files = Files::new();
    // What each directory held when a pact last covered it.
    let mut pacted: BTreeMap<String, Files> = BTreeMap::new();
    for step in 0..STEPS {
        let existing = random.choice(files.keys().cloned().collect::<Vec<_>>());
        match (random.u8(..10), existing) {
            (0, Some(path)) => {
                fs::remove_file(sandbox.path(&path)).unwrap();
                files.remove(&path);
            }
            (1, Some(from)) => {
                let (to, text) = (any_path(&mut random), files.remove(&from).unwrap());
                fs::remove_file(sandbox.path(&from)).unwrap();
                sandbox.write(&to, &text);
                files.insert(to, text);
            }
            (2, _) => _ = sandbox.git(&["add", "-A"]),
            (3, _) => settle(&sandbox),
            (4 | 5, _) => {
                let paged =
                    sandbox.status().into_iter().filter(|(_, directory)| directory["folded"] == false);
                let scope = random.choice(paged.map(|(path, _)| path).collect::<Vec<_>>()).unwrap();
                sandbox.warlock(&["pact", &scope]).succeeds();
                sandbox.warlock(&["check", &scope]).succeeds();
                pacted.insert(scope.clone(), below(&files, &scope));
            }
            _ => {
                let (path, text) = (any_path(&mut random), format!("fn f{step:02}() {{}}\n"));
                sandbox.write(&path, &text);
                files.insert(path, text);
            }
        }
        let (cached, home) = (sandbox.status(), sandbox.home());
        sandbox.new_machine();
        assert_eq!(cached, sandbox.status(), "seed {seed}, step {step}");
        sandbox.set_env("HOME", home);

        // Every text is written once, so a green directory can hold only texts that some pact has read.
        for (directory, _) in cached.iter().filter(|(_, directory)| directory["state"] == "fresh") {
            let was_read =
                |(path, text): (&String, &String)| pacted.values().any(|files| files.get(path) == Some(text));
            assert!(
                below(&files, directory).iter().all(was_read),
                "seed {seed}, step {step}: {directory} is green"
            );
        }
    }
    sandbox.pact();
    let from_nothing = Sandbox::new();
    files.iter().for_each(|(path, text)| from_nothing.write(path, text));
    from_nothing.pact();
    assert_eq!(sandbox.status(), from_nothing.status(), "seed {seed}");
}

#[test]
fn cached_states_and_hashes_match_those_computed_from_nothing() {
    (0..4).for_each(history);
}

/// Edits, merges, clones, lost caches and changes of way, in any order.
fn teamwork(seed: u64) {
    let (mut random, mut sandbox) = (Rng::with_seed(seed), Sandbox::new());
    let mut read: BTreeSet<(PathBuf, Vec<u8>)> = BTreeSet::new();
    let code = |sandbox: &Sandbox| {
        let inside =
            |(path, bytes): (PathBuf, Vec<u8>)| (path.strip_prefix(&sandbox.repo).unwrap().to_owned(), bytes);
        let files = sandbox.contents("").into_iter().map(inside);
        files
            .filter(|(path, _)| !path.starts_with(".git") && !path.ends_with("WARLOCK.md"))
            .collect::<Vec<_>>()
    };
    let commit = |sandbox: &Sandbox| {
        sandbox.git(&["add", "-A"]);
        sandbox.git(&["commit", "-qm", "Go on", "--allow-empty"]);
    };
    // Most edits leave the declared name, and so a shared line, as it was. No text is written twice.
    let edit = |sandbox: &Sandbox, random: &mut Rng, step: usize| {
        let name = if random.u8(..4) == 0 { step } else { 0 };
        let path = format!(
            "{}{}",
            random.choice(["", "a/b/", "a/b/c/d/", "e/.f/"]).unwrap(),
            random.choice(["one.py", "two.py"]).unwrap()
        );
        sandbox.write(path, format!("def f{name}():\n    return {}\n", random.u64(..)));
    };
    (0..6).for_each(|_| edit(&sandbox, &mut random, 0));
    let ways = ["shared", "local", "exact"];
    let mut way = Some(ways[seed as usize % ways.len()]);
    for step in 0..STEPS {
        match if step == 0 { 0 } else { random.u8(..12) } {
            0..=2 => {
                if way == Some("local") {
                    sandbox.git(&["rm", "-qrf", "--cached", "--ignore-unmatch", "*WARLOCK.md"]);
                }
                let choice = way.take().map(|way| vec!["--pages", way]).unwrap_or_default();
                sandbox.warlock(&[vec!["pact"], choice].concat()).succeeds();
                sandbox.warlock(&["check", "--require-fresh"]).succeeds();
                read.extend(code(&sandbox));
            }
            3 => way = random.choice(ways),
            4 => sandbox.new_machine(),
            5 => {
                commit(&sandbox);
                sandbox.git(&["clone", "-q", ".", &format!("../clone{step}")]);
                sandbox.repo = sandbox.outside().join(format!("clone{step}"));
            }
            6 => {
                commit(&sandbox);
                for switch in [&["switch", "-qc", &format!("side{step}")][..], &["switch", "-q", "-"]] {
                    sandbox.git(switch);
                    edit(&sandbox, &mut random, step);
                    sandbox.pact();
                    read.extend(code(&sandbox));
                    commit(&sandbox);
                }
                sandbox.try_git(&[
                    "merge",
                    "--no-edit",
                    "-X",
                    random.choice(["ours", "theirs"]).unwrap(),
                    &format!("side{step}"),
                ]);
                commit(&sandbox);
            }
            _ => edit(&sandbox, &mut random, step),
        }
        let green = sandbox.directories_that_are("fresh");
        for file in code(&sandbox) {
            let is_under_green =
                green.iter().any(|directory| directory == "." || file.0.starts_with(directory));
            assert!(
                !is_under_green || read.contains(&file),
                "seed {seed}, step {step}: {:?} is green",
                file.0
            );
        }
        // What passes the gate with no cache needs no line changed.
        let home = sandbox.home();
        sandbox.new_machine();
        let plan = sandbox.warlock(&["pact", "--dry-run", "--json"]).succeeds().json();
        let passes = sandbox.warlock(&["check"]).code == Some(0);
        assert!(!passes || plan["pages_to_write"] == 0, "seed {seed}, step {step}: {plan}");
        sandbox.set_env("HOME", home);
    }
}

#[test]
fn green_is_never_false_in_any_way_of_keeping_pages() {
    (0..4).for_each(teamwork);
}
