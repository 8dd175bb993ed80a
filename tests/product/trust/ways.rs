//! Shared and local pages.

use std::fs;

use serde_json::json;

use crate::support::Sandbox;
use crate::support::model::{HONEST, Model, Reply};

const QUEUE: &str = "shop/mail/queue.rs";

fn committed(way: &str) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.write("docs/guide.md", "# Guide\n\nWeigh it.\n");
    sandbox.write("src/main/java/Till.java", "public class Till { public void open() {} }\n");
    sandbox.commit("Open the shop");
    sandbox.warlock(&["pact", "--pages", way]).succeeds();
    if way != "local" {
        sandbox.commit("Map it");
    }
    sandbox
}

fn dirty(sandbox: &Sandbox) -> String {
    sandbox.git(&["status", "--porcelain"])
}

#[test]
fn an_edit_under_a_line_that_holds_is_yellow_until_read_and_changes_no_page() {
    let mut sandbox = committed("shared");
    sandbox.replace(QUEUE, "12", "13");
    sandbox.replace("docs/guide.md", "Weigh", "Stamp");
    assert_eq!(sandbox.directories_that_are("stale"), [".", "docs", "shop", "shop/mail"]);
    sandbox.warlock(&["check"]).succeeds();
    sandbox.warlock(&["check", "--require-fresh"]).exits(3);
    assert_eq!(sandbox.warlock(&["pact", "--dry-run", "--json"]).json()["pages_to_write"], 0);
    let report = sandbox.pact();
    assert_eq!([&report["renewed"], &report["pages_written"]], [1, 0]);
    assert_eq!(sandbox.directories_that_are("stale"), [""; 0]);
    assert_eq!(dirty(&sandbox), format!(" M docs/guide.md\n M {QUEUE}\n"));

    sandbox.new_machine();
    assert_eq!(sandbox.directories_that_are("stale").len(), 4);
    assert_eq!(sandbox.pact()["pages_written"], 0);
    sandbox.warlock(&["check", "--require-fresh"]).succeeds();
}

#[test]
fn the_gate_refuses_each_way_in_which_a_line_stops_holding() {
    let sandbox = committed("shared");
    let queue = sandbox.read(QUEUE);
    for (path, text) in [
        (QUEUE, queue.replace("flush_letters", "send_letters")),
        (QUEUE, queue.replace("pub fn flush_letters", "// flush_letters\n    pub fn send")),
        (QUEUE, format!("pub struct Courier;\n{queue}")),
        (QUEUE, queue.replace("+ 12", &"+ 1\n".repeat(500))),
        (QUEUE, "\0binary".to_owned()),
        ("shop/mail/new.rs", "fn new() {}\n".to_owned()),
        ("src/main/kotlin/Till.kt", "class Till\n".to_owned()),
    ] {
        sandbox.write(path, &text);
        let verdict = sandbox.warlock(&["check", "--json"]).exits(3).json();
        assert!(!verdict["changes"].as_array().unwrap().is_empty(), "{text}");
        assert!(sandbox.pact()["pages_written"].as_u64() > Some(0), "{text}");
        sandbox.assert_all_fresh();
        sandbox.git(&["reset", "-q", "--hard"]);
        sandbox.git(&["clean", "-qfd"]);
    }
    fs::remove_file(sandbox.path("WARLOCK.md")).unwrap();
    assert!(sandbox.warlock(&["check"]).exits(3).out.contains("missing     WARLOCK.md"));
    sandbox.warlock(&["check", "shop"]).succeeds();
    sandbox.git(&["reset", "-q", "--hard"]);
    fs::rename(sandbox.path("docs/guide.md"), sandbox.path("docs/manual.md")).unwrap();
    sandbox.warlock(&["check"]).exits(3);
}

#[test]
fn a_renewal_vouches_only_for_the_line_that_was_checked() {
    let sandbox = committed("shared");
    let (page, queue) = (sandbox.read("shop/mail/WARLOCK.md"), sandbox.read(QUEUE));
    sandbox.replace(QUEUE, "Outbox", "Courier");
    sandbox.pact();
    let other_page = sandbox.read("shop/mail/WARLOCK.md");
    sandbox.write("shop/mail/WARLOCK.md", page);
    sandbox.write(QUEUE, queue.replace("12", "13"));
    sandbox.pact();
    sandbox.write("shop/mail/WARLOCK.md", other_page);
    assert_eq!(sandbox.status()["shop/mail"]["state"], "stale");
}

#[test]
fn a_chain_of_directories_shares_one_line() {
    let sandbox = committed("shared");
    let paged = |sandbox: &Sandbox| {
        sandbox.all_pages().into_keys().filter(|path| path.starts_with("src")).collect::<Vec<_>>()
    };
    assert_eq!(paged(&sandbox), ["src/main/java"]);
    assert!(sandbox.read("WARLOCK.md").contains("- `src/main/java/` — "));
    assert!(!sandbox.warlock(&["show", "."]).succeeds().out.contains("Not on the page"));
    sandbox.replace("src/main/java/Till.java", "Till", "Drawer");
    assert_eq!(sandbox.directories_that_are("stale"), [".", "src", "src/main", "src/main/java"]);

    sandbox.write("src/build.py", "def build(): pass\n");
    sandbox.pact();
    assert_eq!(paged(&sandbox), ["src", "src/main/java"]);
    fs::remove_file(sandbox.path("src/build.py")).unwrap();
    sandbox.pact();
    assert_eq!(paged(&sandbox), ["src/main/java"]);
    sandbox.assert_all_fresh();
}

#[test]
fn a_model_is_shown_the_standing_line_and_may_keep_it() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact", "--pages", "shared"])).succeeds();
    let pages = sandbox.all_pages();
    sandbox.replace(QUEUE, "12", "13");
    let keeping = Model::new(|_| Reply::Text(json!({"keep": true, "line": ""}).to_string()));
    sandbox.warlock(&keeping.args(&["pact"])).succeeds();
    assert!(
        matches!(&keeping.asked()[..], [asked] if asked.text.contains(&format!("Standing entry: {HONEST}")))
    );
    assert_eq!(sandbox.all_pages(), pages);
    sandbox.warlock(&["check", "--require-fresh"]).succeeds();

    sandbox.replace(QUEUE, "13", "14");
    let rewording = Model::new(|_| Reply::sentence("Counts the letters that wait."));
    sandbox.warlock(&rewording.args(&["pact"])).succeeds();
    assert!(sandbox.page_line(QUEUE).contains("Counts the letters"));
}

#[test]
fn a_teammate_without_a_model_carries_a_paid_line_through_edits_and_a_move() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact", "--pages", "shared"])).succeeds();
    sandbox.replace(QUEUE, "12", "13");
    sandbox.new_machine();
    fs::rename(sandbox.path(QUEUE), sandbox.path("site/queue.rs")).unwrap();
    sandbox.replace("shop/cart/basket.py", "12", "13");
    sandbox.pact();
    assert!(
        ["site/queue.rs", "shop/cart/basket.py"].iter().all(|file| sandbox.page_line(file).contains(HONEST))
    );
    sandbox.write("site/queue.rs", "pub fn draw_circle() {}\n");
    assert_eq!(sandbox.pact()["model_lines_replaced"], 1);
}

#[test]
fn changing_the_way_costs_no_call_even_with_edits_that_this_machine_never_read() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.write("src/main/java/Case.java", "public class Case {}\n");
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    model.forget();
    for (step, way) in ["shared", "local", "shared", "exact", "local", "exact"].into_iter().enumerate() {
        sandbox.new_machine();
        let plan =
            sandbox.warlock(&model.args(&["pact", "--pages", way, "--dry-run", "--json"])).succeeds().json();
        assert_eq!(plan["estimate"]["calls"], 0, "{way}");
        sandbox.warlock(&model.args(&["pact", "--pages", way])).succeeds();
        sandbox.warlock(&["check", "--require-model", "--require-fresh"]).succeeds();
        assert_eq!(sandbox.warlock(&["status", "--json"]).json()["pages"], way);
        if way == "shared" {
            sandbox.replace(QUEUE, "+ 1", &format!("+ 1{step}"));
        }
    }
    assert_eq!(model.asked().len(), 0);
    sandbox.warlock(&["pact", "shop", "--pages", "shared"]).fails(1, "pact the whole repository");
}

#[test]
fn local_pages_follow_branches_and_work_trees_and_leave_no_trace() {
    let mut sandbox = Sandbox::with_sample();
    sandbox.commit("Open the shop");
    sandbox.write(".git/info/exclude", "\u{feff}*.log");
    let model = Model::honest();
    sandbox.warlock(&model.args(&["pact", "--pages", "local"])).succeeds();
    assert_eq!(dirty(&sandbox), "");
    sandbox.git(&["switch", "-qc", "bare"]);
    sandbox.git(&["rm", "-rq", "site"]);
    sandbox.commit("Close the site");
    assert_eq!(sandbox.warlock(&["pact"]).succeeds().err, "");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.pact();
    assert!(sandbox.page_line("site/home.tsx").contains(HONEST));

    sandbox.git(&["worktree", "add", "-q", "--detach", "../linked"]);
    let (main, linked) = (sandbox.repo.clone(), sandbox.outside().join("linked"));
    sandbox.repo = linked.clone();
    sandbox.pact();
    assert!(sandbox.page_line(QUEUE).contains(HONEST) && dirty(&sandbox).is_empty());
    sandbox.warlock(&["unpact", "."]).succeeds();
    sandbox.repo = main;
    assert_eq!(dirty(&sandbox), "");
    assert!(sandbox.warlock(&["unpact", "."]).succeeds().err.contains("`warlock pact --pages local`"));
    assert_eq!(sandbox.read(".git/info/exclude"), "\u{feff}*.log");
}

#[test]
fn tracked_pages_cannot_become_local() {
    let sandbox = committed("exact");
    sandbox.warlock(&["pact", "--pages", "local"]).fails(1, "git tracks pages here");
    assert!(!sandbox.read(".git/info/exclude").contains("WARLOCK"));
}

#[test]
fn a_commit_hook_and_a_sparse_checkout_work_in_each_way() {
    for (way, staged) in [("exact", 2), ("shared", 1), ("local", 1)] {
        let sandbox = committed(way);
        sandbox.replace(QUEUE, "12", "13");
        sandbox.git(&["add", QUEUE]);
        sandbox.warlock(&["pact", "--staged"]).succeeds();
        sandbox.warlock(&["check", "--staged", "--require-fresh"]).succeeds();
        assert_eq!(sandbox.git(&["diff", "--cached", "--name-only"]).lines().count(), staged, "{way}");
        sandbox.commit("Raise it");

        sandbox.git(&["sparse-checkout", "set", "shop"]);
        sandbox.warlock(&["check"]).succeeds();
        sandbox.replace(QUEUE, "13", "14");
        sandbox.pact();
        sandbox.warlock(&["check", "--require-fresh"]).succeeds();
        assert!(sandbox.read("WARLOCK.md").contains("- `src/"), "{way}");
    }
}

#[test]
fn the_hook_renews_a_paid_shared_line_and_never_replaces_one() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact", "--pages", "shared"])).succeeds();
    sandbox.commit("Open the shop");
    let refresh = || sandbox.warlock_reading(&["hook", "refresh"], "{}").succeeds().out;
    sandbox.replace(QUEUE, "12", "13");
    assert_eq!(refresh(), "");
    assert_eq!(sandbox.directories_that_are("stale"), [""; 0]);
    sandbox.replace(QUEUE, "Outbox", "Courier");
    assert!(refresh().contains("was described by a model"));
}

#[test]
fn init_git_merges_by_union_and_is_undone_exactly() {
    let sandbox = committed("shared");
    sandbox.write(".gitattributes", "*.png binary");
    sandbox.commit("Mark pictures");
    sandbox.warlock(&["init", "--git", "--yes"]).succeeds();
    assert_eq!(dirty(&sandbox), " M .gitattributes\n?? .ignore\n");
    sandbox.pact();
    sandbox.commit("Set up git");
    for (switch, name) in [(&["switch", "-qc", "other"][..], "m1"), (&["switch", "-q", "main"], "m2")] {
        sandbox.git(switch);
        sandbox.write(format!("shop/mail/{name}.py"), format!("def handle_{name}(): pass\n"));
        sandbox.pact();
        sandbox.commit("Handle it");
    }
    sandbox.git(&["merge", "-q", "--no-edit", "other"]);
    sandbox.warlock(&["check"]).succeeds();
    sandbox.warlock(&["init", "--remove", "--git", "--yes"]).succeeds();
    assert_eq!(sandbox.read(".gitattributes"), "*.png binary");
    assert!(!sandbox.path(".ignore").exists());
}
