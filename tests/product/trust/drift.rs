//! Yellow says how much it matters, and what changed.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Sandbox, made_up_token};

const QUEUE: &str = "shop/mail/queue.rs";

fn drift(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let status = sandbox.warlock(&["status", "--json"]).succeeds().json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    status["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| (text(&change["path"]), text(&change["drift"])))
        .collect()
}

fn diff(sandbox: &Sandbox, path: &str) -> String {
    sandbox.warlock(&["status", "--diff", path]).succeeds().out
}

#[test]
fn each_edit_gets_its_grade() {
    let sandbox = Sandbox::new();
    let python = "def pay(total):\n    if total:\n        total += 1\n    return total\n";
    let rust = "pub fn greet() -> &'static str {\n    \"a b\"\n}\n";
    let secret = format!("def sign():\n    return '{}'\n", made_up_token());
    let cases = [
        ("comment.py", python, python.replace("+= 1", "+= 1  # tip"), "comments"),
        ("indent.py", python, python.replace("    return", "        return"), "body"),
        ("renamed.py", python, python.replace("pay", "charge"), "names"),
        ("reflowed.rs", rust, rust.replace("{\n    ", "{ ").replace("() ->", "()->"), "comments"),
        ("string.rs", rust, rust.replace("a b", "a  b"), "body"),
        ("prose.md", "# Title\n\nOld words.\n", "# Title\n\nNew words.\n".to_owned(), "body"),
        ("wrapped.md", "# Title\n\nOld words.\n", "# Title\n\nOld\nwords.\n".to_owned(), "comments"),
        ("tag.go", "//go:build linux\npackage a\n", "//go:build darwin\npackage a\n".to_owned(), "body"),
        ("run.py", "#!/bin/python2\ngo()\n", "#!/bin/python3\ngo()\n".to_owned(), "body"),
        ("indent.nim", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n".to_owned(), "body"),
        ("masked.py", &secret, secret.replace("Zq7", "Zq8"), "body"),
        ("picture.png", "\0old", "\0new".to_owned(), "unknown"),
    ];
    cases.iter().for_each(|(path, old, ..)| sandbox.write(path, old));
    sandbox.pact();
    cases.iter().for_each(|(path, _, new, _)| sandbox.write(path, new));
    assert_eq!(
        drift(&sandbox),
        cases.iter().map(|(path, .., grade)| ((*path).to_owned(), (*grade).to_owned())).collect()
    );
    let shown = diff(&sandbox, ".");
    assert!(shown.contains("-Old words.\n+New words.\n") && !shown.contains("Zq"), "{shown}");
    assert!(diff(&sandbox, "masked.py").contains("\n+    return "));
    let cache = sandbox.contents(sandbox.home());
    assert!(!cache.values().any(|bytes| memchr::memmem::find(bytes, made_up_token().as_bytes()).is_some()));
}

#[test]
fn the_pacted_bytes_are_found_in_an_earlier_commit_or_said_to_be_lost() {
    let mut sandbox = Sandbox::with_sample();
    sandbox.pact();
    sandbox.commit("Open the shop");
    for (old, new) in [("12", "13"), ("13", "14")] {
        sandbox.replace(QUEUE, old, new);
        sandbox.commit("Raise it");
    }
    sandbox.new_machine();
    assert!(diff(&sandbox, QUEUE).contains("+ 12;\n+        let sent_today = self.waiting + 14;"));

    sandbox.replace(QUEUE, "14", "15");
    sandbox.pact();
    sandbox.replace(QUEUE, "15", "16");
    sandbox.new_machine();
    assert_eq!(drift(&sandbox)[QUEUE], "unknown");
    assert!(diff(&sandbox, ".").contains("neither git nor the cache has what the pact read"));
}

#[test]
fn a_shared_diff_starts_at_the_last_renewal() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact", "--pages", "shared"]).succeeds();
    sandbox.replace(QUEUE, "12", "13");
    sandbox.pact();
    sandbox.replace(QUEUE, "13", "14");
    assert!(diff(&sandbox, "shop").contains("-        let sent_today = self.waiting + 13;"));
}

#[test]
fn a_move_is_a_move() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    fs::rename(sandbox.path(QUEUE), sandbox.path("site/outbox.rs")).unwrap();
    let status = sandbox.warlock(&["status"]).succeeds().out;
    assert!(
        status.contains(&format!("moved       {QUEUE} → site/outbox.rs\n")) && !status.contains("removed"),
        "{status}"
    );
    let changes = &sandbox.warlock(&["check", "--json"]).exits(3).json()["changes"];
    assert_eq!(
        [&changes[0]["kind"], &changes[0]["moved_to"], &changes[1]["moved_from"]],
        ["removed", "site/outbox.rs", QUEUE]
    );
}

#[test]
fn the_files_that_changed_in_a_folded_directory_are_named() {
    for from_git in [false, true] {
        let mut sandbox = Sandbox::with_sample();
        ["docs/a.md", "docs/deep/b.md", "docs/c.md"]
            .iter()
            .for_each(|path| sandbox.write(path, format!("# {path}\n\nOld.\n")));
        sandbox.pact();
        if from_git {
            sandbox.commit("Open the shop");
            sandbox.new_machine();
        }
        sandbox.replace("docs/deep/b.md", "Old", "New");
        sandbox.write("docs/d.md", "# More\n");
        if from_git {
            sandbox.commit("Say more");
        }
        let grades: Vec<String> =
            drift(&sandbox).into_iter().map(|(path, grade)| format!("{path} {grade}")).collect();
        assert_eq!(grades, ["docs body", "docs/d.md names", "docs/deep/b.md body"]);
        let shown = diff(&sandbox, "docs/deep/b.md");
        assert!(shown.contains("-Old.\n+New.\n") && !shown.contains("d.md"), "{shown}");
    }
}
