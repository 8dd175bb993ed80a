//! `.warlockignore` and `.warlockfold` mean what the same lines mean to `git check-ignore`.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::Sandbox;

const FOLDERS: [&str; 8] = ["", "a/", "a/a/", "a/b/", "a/b/1/", "b/", "{a,b}/", "é/"];
const NAMES: [&str; 11] = ["x.py", "1.py", "B.py", "ab", "a b", "a ", "!a", "#a", "[a]", "-", "{a,b}.py"];
const PIECES: [&str; 36] = [
    "a",
    "a",
    "b",
    "1",
    "x",
    "é",
    "/",
    "/",
    "/",
    "*",
    "*",
    "?",
    ".py",
    "**/",
    "/**",
    "/***/",
    "{a,b}",
    "[ab]",
    "[!a]",
    "[^a]",
    "[a-c]",
    "[c-a]",
    "[]a]",
    "[a-]",
    "[\\]-b]",
    "[+-0]",
    "[[:digit:]]",
    "[![:lower:]]",
    "[[:no:]]",
    "[",
    "\\[a]",
    "\\!",
    "\\#",
    " ",
    "\\ ",
    "\t",
];

fn any_rules() -> impl Strategy<Value = String> {
    let line = (select(&["", "", "", "!", "#"][..]), prop::collection::vec(select(&PIECES[..]), 1..4));
    let line = line.prop_map(|(sign, pieces)| format!("{sign}{}\n", pieces.concat()));
    // Git's own reading of `a**/` has changed between its versions.
    let is_settled = |line: &String| {
        let mut runs = line.match_indices("**").map(|(at, _)| line[..at].trim_end_matches('*'));
        runs.all(|before| matches!(before, "" | "!") || before.ends_with('/')) && !line.contains("\\/")
    };
    prop::collection::vec(line.prop_filter("versions differ", is_settled), 1..5)
        .prop_map(|lines| lines.concat())
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    })
}

/// Of `paths`, those that git leaves alone under these `.gitignore` files.
fn kept_by_git(judge: &Sandbox, rules: &[(String, &str)], paths: &[String]) -> BTreeSet<String> {
    rules.iter().for_each(|(folder, lines)| judge.write(format!("{folder}.gitignore"), lines));
    judge.write("../paths", paths.iter().map(|path| format!("./{path}\0")).collect::<String>());
    let mut command = judge.command("git", &["check-ignore", "-z", "--stdin"]);
    let output = command.stdin(std::fs::File::open(judge.path("../paths")).unwrap()).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    let output = String::from_utf8(output.stdout).unwrap();
    let ignored: BTreeSet<&str> = output.split('\0').map(|path| path.trim_start_matches("./")).collect();
    paths.iter().filter(|path| !ignored.contains(path.as_str())).cloned().collect()
}

/// A pack's manifest accounts for every file, also in a folded directory.
fn mapped(sandbox: &Sandbox) -> BTreeSet<String> {
    sandbox
        .warlock(&["pack", "--path", ".", "--task", "none", "--budget", "1", "--manifest", "../all.json"])
        .succeeds();
    let manifest: serde_json::Value = serde_json::from_str(&sandbox.read("../all.json")).unwrap();
    let entries = manifest["excluded"].as_array().unwrap().iter();
    let ranked = entries.filter(|entry| entry["reason"].as_str().unwrap().contains("no room"));
    ranked.map(|entry| entry["path"].as_str().unwrap().to_owned()).collect()
}

/// Two repositories with the same files: one for warlock's rules and one for git's.
fn twins(files: &[String]) -> [Sandbox; 2] {
    [Sandbox::new(), Sandbox::new()].map(|sandbox| {
        sandbox.git(&["config", "core.ignoreCase", "false"]);
        files.iter().for_each(|path| sandbox.write(path, "x = 1\n"));
        sandbox
    })
}

#[test]
fn a_file_is_off_the_map_exactly_when_git_would_ignore_it() {
    // Each run tries the rules of several projects at once.
    let projects = ["p0/", "p1/", "p2/", "p3/", "p4/", "p5/", "p6/", "p7/"];
    let folders = projects.iter().flat_map(|project| FOLDERS.map(|folder| format!("{project}{folder}")));
    let files: Vec<String> = folders.flat_map(|folder| NAMES.map(|name| format!("{folder}{name}"))).collect();
    let [sandbox, judge] = twins(&files);
    let holders = || projects.iter().flat_map(|project| [project.to_string(), format!("{project}a/")]);

    let outcome = runner(40).run(&prop::collection::vec(any_rules(), 2 * projects.len()), |lines| {
        let rules: Vec<(String, &str)> = holders().zip(lines.iter().map(String::as_str)).collect();
        rules.iter().for_each(|(folder, lines)| sandbox.write(format!("{folder}.warlockignore"), lines));
        let mapped = &mapped(&sandbox) & &files.iter().cloned().collect();
        let kept = kept_by_git(&judge, &rules, &files);
        prop_assert_eq!(mapped.symmetric_difference(&kept).collect::<Vec<_>>(), Vec::<&String>::new());
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_directory_is_folded_exactly_when_git_would_ignore_it() {
    let [sandbox, judge] = twins(&FOLDERS.map(|folder| format!("{folder}x.py")));
    let folders: Vec<String> =
        FOLDERS[1..].iter().map(|folder| folder.trim_end_matches('/').into()).collect();
    // Unlike git's, a `!` here also reaches into a folded directory.
    let folding = any_rules()
        .prop_map(|lines| lines.split_inclusive('\n').map(|line| line.trim_start_matches('!')).collect());

    let outcome = runner(60).run(&folding, |lines: String| {
        sandbox.write(".warlockfold", &lines);
        let paged = sandbox
            .status()
            .into_iter()
            .filter(|(path, directory)| path != "." && directory["folded"] == false);
        let paged: BTreeSet<String> = paged.map(|(path, _)| path).collect();
        prop_assert_eq!(paged, kept_by_git(&judge, &[(String::new(), &lines)], &folders));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_line_that_cannot_mean_what_it_seems_to_gets_a_warning() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".warlockignore", "*.{py,rs}\n[ab\n\\{a,b}\n");
    let warnings = sandbox.warlock(&["status"]).succeeds().err;
    assert!(
        warnings.contains(":1 matches its braces literally") && warnings.contains(":2 is skipped"),
        "{warnings}"
    );
    assert_eq!(warnings.lines().count(), 2);

    sandbox.write(".warlockignore", "gone\n".repeat(10_001));
    sandbox.warlock(&["status"]).fails(1, "has over 10,000 rules");
}
