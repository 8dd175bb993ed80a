use serde_json::json;

use super::{SHOP, project};

#[test]
fn a_declaration_comes_with_its_overrides_its_calls_and_its_doubts() {
    let sandbox = project(SHOP);
    let expected = "shop/locks.py#Lock.release: 1 declaration, 2 uses (1 only possible); 2 namesakes left out
shop/locks.py:2-3 method Lock.release
  overridden by shop/locks.py:7-8 method FileLock.release
  calls log_event

shop/jobs.py
  6 in finish: lock.release()

Possible, since the code does not settle them:
shop/plugin.py
  2 in tidy: thing.release()
";
    for _cold_and_warm in 0..2 {
        assert_eq!(sandbox.warlock(&["refs", "shop/locks.py#Lock.release"]).succeeds().out, expected);
    }
    let found = sandbox.warlock(&["refs", "FileLock.release", "--json"]).succeeds().json();
    assert_eq!([&found["uses"][0]["via"], &found["overridden"][0]["symbol"]], ["Lock.release"; 2]);
    sandbox.warlock(&["refs", "shop/locks.py#Lock.relaese"]).fails(1, "near matches");
    sandbox.warlock(&["refs", "shop/lock.py#Lock"]).fails(2, "does not exist");
}

#[test]
fn a_bare_name_lists_every_line_by_its_declaration() {
    let found = project(SHOP).warlock(&["refs", "release", "--json"]).succeeds().json();
    let meant: Vec<_> = found["uses"].as_array().unwrap().iter().map(|it| &it["declaration"]).collect();
    let build = "shop/builds.py#Build.release";
    assert_eq!(json!(meant), json!([build, build, "shop/locks.py#Lock.release", null]));
}

#[test]
fn an_edit_elsewhere_changes_what_an_unchanged_file_means() {
    let sandbox = project(SHOP);
    let resolved = |name| {
        let found = sandbox.warlock(&["refs", name, "--json"]).succeeds().json();
        found["use_count"].as_u64().unwrap() - found["possible_use_count"].as_u64().unwrap()
    };
    assert_eq!(resolved("Lock.release"), 1);
    sandbox.write("shop/builds.py", "from shop.locks import Lock\nclass Build(Lock): ...\n");
    assert_eq!([resolved("Lock.release"), resolved("Build.release")], [3, 3]);
}
