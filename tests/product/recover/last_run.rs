//! The last test run that `warlock run` saw.

use std::fs;

use super::{CART, project, recover};
use crate::support::{Run, Sandbox, made_up_token};

const PASSES: &str = "echo '=== 12 passed in 0.3s ==='";
const FAILS: &str =
    "echo 'FAILED tests/test_cart.py::test_weight - no'; echo '=== 1 failed in 0.3s ==='; exit 1";
const RULE: &str = "last_test_run";

/// A project whose `pytest` is the script that [`pytest`] is given.
fn with_runner() -> Sandbox {
    let mut sandbox = project();
    sandbox.install("pytest", ". \"$(dirname \"$0\")/script\"");
    sandbox
}

fn run(sandbox: &Sandbox, script: &str, command: &[&str]) -> Run {
    sandbox.write(sandbox.outside().join("bin/script"), script);
    sandbox.warlock(&[&["run", "--"], command].concat())
}

fn pytest(sandbox: &Sandbox, script: &str) -> Run {
    run(sandbox, script, &["pytest", "-q"])
}

#[track_caller]
fn vouches_for_nothing(sandbox: &Sandbox, words: &str) {
    recover(sandbox, &[]).fact(words);
    let handoff = sandbox.warlock(&["handoff"]).succeeds().out;
    assert!(handoff.contains(words) && !handoff.contains("passed"), "{handoff}");
}

#[test]
fn a_pass_stands_while_the_code_is_the_same() {
    let sandbox = with_runner();
    sandbox.replace(CART, "12", "15");
    assert_eq!(pytest(&sandbox, &format!("{PASSES}; touch report.xml")).succeeds().err, "");
    let passed =
        "The last test run passed, and no code has changed since. It was `pytest -q`, ending in \"12 passed";
    recover(&sandbox, &[]).fact(passed).step(1, "then commit");
    assert!(sandbox.warlock(&["handoff"]).succeeds().out.contains(passed));

    sandbox.replace(CART, "15", "16");
    vouches_for_nothing(&sandbox, "but the code has changed since: shop/cart.py");
    recover(&sandbox, &[]).step(1, "Run the tests");
    sandbox.replace(CART, "16", "15");
    sandbox.replace("README.md", "Shop", "The shop");
    sandbox.commit("Use a heavier box");
    recover(&sandbox, &[]).fact(passed);
    fs::remove_file(sandbox.path("shop/post.py")).unwrap();
    vouches_for_nothing(&sandbox, "changed since: shop/post.py");
}

#[test]
fn a_pass_of_other_tests_does_not_take_a_failure_back() {
    let sandbox = with_runner();
    sandbox.replace(CART, "12", "15");
    pytest(&sandbox, FAILS);
    for filter in ["post", "mail"] {
        run(&sandbox, PASSES, &["pytest", "-k", filter]);
    }
    recover(&sandbox, &[])
        .step(1, "Make `pytest -q` pass: it failed on this same code, naming `tests/test_cart.py");
    sandbox.replace(CART, "15", "16");
    recover(&sandbox, &[]).step(1, "Run the tests");
    sandbox.replace(CART, "16", "15");
    pytest(&sandbox, PASSES);
    recover(&sandbox, &[]).step(1, "then commit");
}

#[test]
fn text_that_lies_among_the_code_is_code() {
    let sandbox = with_runner();
    pytest(&sandbox, PASSES);
    ["notes.md", "shop/README.md", "docs/guide.asciidoc"]
        .iter()
        .for_each(|path| sandbox.write(path, "Hello\n"));
    recover(&sandbox, &[]).fact("no code has changed since");
    sandbox.write("shop/templates/mail.txt", "Dear {name}\n");
    vouches_for_nothing(&sandbox, "changed since: shop/templates/mail.txt");
    recover(&sandbox, &[]).step(1, "Run the tests");
    pytest(&sandbox, PASSES);
    sandbox.write(CART, sandbox.read(CART) + "# >>> basket_weight([])\n");
    recover(&sandbox, &[]).step(1, "Run the tests");
}

#[test]
fn code_that_the_map_does_not_read_counts_too() {
    let sandbox = with_runner();
    sandbox.write(".warlockignore", "vendor/\n");
    for path in ["vendor/lib.py", ".env"] {
        sandbox.write(path, "A = 1\n");
        pytest(&sandbox, PASSES).succeeds();
        sandbox.write(path, "A = 22\n");
        vouches_for_nothing(&sandbox, &format!("changed since: {path}"));
    }
}

#[test]
fn a_change_during_the_run_is_seen_even_if_it_is_undone() {
    let sandbox = with_runner();
    sandbox.replace(CART, "12", "15");
    for (script, path) in [
        (format!("git stash -q; {PASSES}; git stash pop -q"), CART),
        (format!("{PASSES}; echo 'a = 1' > shop/new.py"), "shop/new.py"),
        (format!("{PASSES}; rm shop/new.py"), "shop/new.py"),
    ] {
        pytest(&sandbox, &script).succeeds();
        vouches_for_nothing(&sandbox, &format!("the code changed while it ran: {path}"));
    }
}

#[test]
fn a_failure_is_the_next_step_until_the_code_changes() {
    let sandbox = with_runner();
    pytest(&sandbox, FAILS).exits(1);
    recover(&sandbox, &[]).fact("failed, and no code").step(1, "Fix `tests/test_cart.py::test_weight`");
    sandbox.replace(CART, "12", "15");
    recover(&sandbox, &[]).fact("it names `tests/test_cart.py::test_weight`").step(1, "Run the tests");
}

#[test]
fn a_pass_needs_both_the_status_and_the_summary() {
    let sandbox = with_runner();
    for (script, command, ending) in [
        (format!("{PASSES}; exit 2"), "pytest", "run failed"),
        (format!("{PASSES}; kill -TERM $$"), "exec pytest", "was interrupted"),
        (format!("echo '!!! KeyboardInterrupt !!!'; {PASSES}; exit 2"), "pytest", "was interrupted"),
        ("echo 'Ran 0 tests in 0.0s'; echo OK".to_owned(), "pytest", "without a clear result"),
        (FAILS.to_owned(), "pytest | tail -1", "run failed"),
        (format!("{PASSES}; {FAILS}"), "pytest | head -1", "without a clear result"),
    ] {
        run(&sandbox, &script, &["sh", "-c", command]);
        vouches_for_nothing(&sandbox, ending);
    }
}

#[test]
fn only_a_run_of_this_work_trees_tests_is_remembered() {
    let mut sandbox = with_runner();
    sandbox.write("../test.log", "=== 12 passed in 0.3s ===\n");
    sandbox.write("../build.sh", "echo OK\n");
    sandbox.git(&["worktree", "add", "-q", "../second"]);
    for command in [
        "cat ../test.log",
        "sh ../build.sh",
        "pytest --version",
        "cd ../second && pytest",
        "pytest ../second/tests",
    ] {
        run(&sandbox, PASSES, &["sh", "-c", command]).succeeds();
        recover(&sandbox, &[]).nothing_from(RULE);
    }
    sandbox.write("../build.sh", "pytest\n");
    run(&sandbox, PASSES, &["sh", "../build.sh"]).succeeds();
    recover(&sandbox, &[]).fact("run passed");
    sandbox.repo = sandbox.outside().join("second");
    recover(&sandbox, &[]).nothing_from(RULE);
}

#[test]
fn what_is_stored_is_masked_and_its_damage_is_reported() {
    let sandbox = with_runner();
    let token = made_up_token();
    let script = format!("echo 'FAILED a.py::test_login[{token}]'; echo '1 failed for {token}'; exit 1");
    run(&sandbox, &script, &["env", "DB_PASSWORD=plum-orchard-7", "pytest", &format!("--token={token}")])
        .exits(1);
    let stored = sandbox.contents(sandbox.home());
    let (path, bytes) = stored.iter().find(|(path, _)| path.ends_with("test-run/1.json")).unwrap();
    let record = String::from_utf8_lossy(bytes);
    assert!(!record.contains(&token[4..]) && !record.contains("plum-orchard"), "{record}");

    sandbox.write(path, include_str!("../formats/v1/test-run.json"));
    recover(&sandbox, &[]).fact("failed, and no code has changed since. It was `pytest -q`");
    sandbox.write(path, &bytes[..20]);
    recover(&sandbox, &[]).nothing_from(RULE).warns("is damaged; run the tests again");
}

#[test]
fn a_run_inside_a_sandbox_is_remembered_too() {
    let mut sandbox = with_runner();
    sandbox.block_home();
    assert_eq!(pytest(&sandbox, FAILS).exits(1).err, "");
    recover(&sandbox, &[]).fact("The last test run failed");
}
