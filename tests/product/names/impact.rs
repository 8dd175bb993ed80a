use serde_json::json;

use super::{SHOP, committed, impact, project};
use crate::support::Sandbox;

#[test]
fn a_new_signature_leads_to_its_callers_and_their_tests() {
    let sandbox = committed(SHOP);
    sandbox.write("shop/jobs.py", sandbox.read("shop/jobs.py"));
    assert!(sandbox.warlock(&["impact"]).succeeds().out.starts_with("Nothing has changed"));
    sandbox.replace("shop/locks.py", "Lock:\n    def release(self)", "Lock:\n    def release(self, owner)");
    let out = sandbox.warlock(&["impact"]).succeeds().out;
    let opening = "shop/locks.py:2 Lock.release: new signature, 2 uses (1 only possible), 1 LEFT BEHIND
  [old arguments] shop/jobs.py:6 in finish: lock.release()
  [possible] shop/plugin.py:2 in tidy: thing.release()
  overridden by shop/locks.py#FileLock.release

Tests, likeliest first; others may reach this too:
  tests/test_jobs.py: uses finish, which uses Lock.release";
    assert!(out.starts_with(opening) && out.contains("Run: pytest tests/test_jobs.py"), "{out}");

    sandbox.commit("take an owner");
    assert_eq!(impact(&sandbox, &[])["symbols"], json!([]));
    assert_eq!(impact(&sandbox, &["--base", "HEAD~1"])["symbols"][0]["change"], "signature");
    sandbox.warlock(&["impact", "--base", "nowhere"]).fails(1, "knows no commit");
}

#[test]
fn a_line_outside_any_symbol_is_not_called_unchanged() {
    let out = committed(SHOP).warlock(&["impact", "shop/plugin.py:99"]).succeeds().out;
    assert!(out.starts_with("Outside any symbol, so no use was traced: shop/plugin.py"), "{out}");
}

#[test]
fn a_comment_changes_no_symbol_and_a_limit_is_counted() {
    let sandbox = committed(SHOP);
    sandbox.replace("shop/locks.py", "class Lock:", "class Lock:  # held by one job");
    let found = impact(&sandbox, &[]);
    assert_eq!([&found["symbols"], &found["other_files"]], [&json!([]), &json!(["shop/locks.py"])]);
    let out = sandbox.warlock(&["impact", "shop/locks.py", "--limit", "1"]).succeeds().out;
    assert!(out.contains("[4 more symbols;"), "{out}");
    assert_eq!(impact(&sandbox, &["Build.release"])["tests"][0]["path"], "tests/test_builds.py");
    sandbox.warlock(&["impact", "Nothing.here"]).fails(1, "no file or declaration");
}

#[test]
fn one_symbol_does_not_take_the_whole_limit() {
    let callers = format!("from api import load, save\n{}{}", "load()\n".repeat(9), "save()\n".repeat(2));
    let sandbox =
        committed(&format!("\n--- api.py\ndef load(): ...\ndef save(): ...\n--- app.py\n{callers}"));
    sandbox.write("api.py", "def load(path): ...\ndef save(path): ...\n");
    let found = impact(&sandbox, &["--limit", "6"]);
    assert_eq!([0, 1].map(|at| found["symbols"][at]["uses"].as_array().unwrap().len()), [4, 2]);
}

#[test]
fn without_a_commit_all_is_new_and_without_git_a_symbol_still_works() {
    assert_eq!(impact(&project(SHOP), &[])["symbols"][0]["change"], "added");
    let sandbox = Sandbox::without_git();
    sandbox.write("a.py", "def load(): ...\nload()\n");
    sandbox.warlock(&["impact"]).fails(1, "no git repository");
    assert_eq!(impact(&sandbox, &["load"])["symbols"][0]["use_count"], 1);
}

#[test]
fn a_pack_can_add_callers_but_none_that_it_excludes() {
    let sandbox = project(SHOP);
    let pack = ["pack", "--path", ".", "--task", "Lock.release", "--budget", "4000", "--callers"];
    let out = sandbox.warlock(&[&pack[..], &["--exclude", "shop/plugin.py"]].concat()).succeeds().out;
    assert!(out.contains("## Callers and tests") && out.contains("shop/jobs.py:6 in finish"), "{out}");
    assert!(!out.contains("thing.release"), "{out}");
}
