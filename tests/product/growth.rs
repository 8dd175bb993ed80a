//! Inputs far past the usual size give the right answer, or a quick refusal.

use serde_json::Value;

use crate::support::Sandbox;

#[cfg(unix)]
#[test]
fn a_deep_tree_is_pacted_and_a_link_anywhere_on_the_way_is_seen() {
    let sandbox = Sandbox::new();
    let folder = |depth: usize| "d/".repeat(depth);
    (1..=200).for_each(|depth| sandbox.write(folder(depth) + "a.py", format!("def f{depth}(): pass\n")));
    sandbox.pact();
    sandbox.assert_all_fresh();

    sandbox.commit("Nest");
    let middle = sandbox.path(folder(100) + "d");
    std::fs::rename(&middle, sandbox.outside().join("moved")).unwrap();
    std::os::unix::fs::symlink(sandbox.outside().join("moved"), &middle).unwrap();
    assert!(!sandbox.warlock(&["show", &(folder(150) + "a.py")]).exits(2).out.contains("f150"));
}

#[test]
fn fifty_thousand_notes_are_read_and_counted() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["note", "add", "--file", "site", "The banner is fixed"]).succeeds();
    let ledger = sandbox.home().join(".local/share/warlock/notes.jsonl");
    let mut row: Value = serde_json::from_str(&sandbox.read(&ledger)).unwrap();
    let with_id = |number: usize| {
        row["id"] = format!("{number:08x}").into();
        format!("{row}\n")
    };
    sandbox.write(&ledger, (0..50_000).map(with_id).collect::<String>());
    let out = sandbox.warlock(&["show", "site/home.tsx"]).succeeds().out;
    assert!(out.ends_with("[49,995 more notes; see `warlock note list`]\n"), "{out}");
}

#[test]
fn a_task_past_its_limit_is_refused_and_not_cut() {
    let run = Sandbox::with_sample().warlock_reading(&["route", "-"], "stamp ".repeat(3 << 20));
    run.fails(1, "the task is over 16.0 MB");
}

#[test]
fn no_ignore_rule_takes_exponential_time() {
    let sandbox = Sandbox::with_sample();
    let name = "a".repeat(200);
    sandbox.write(format!("{}{name}", "a/".repeat(40)), "x\n");
    sandbox.write(".warlockignore", format!("{}b*\n{}b/*\n", "*a".repeat(30), "**/a/".repeat(20)));
    assert!(sandbox.status().contains_key("a"));
}
