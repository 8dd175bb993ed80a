//! Whatever happens to a repository, the cached answer is the one computed from nothing.

use std::collections::BTreeMap;
use std::fs;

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
