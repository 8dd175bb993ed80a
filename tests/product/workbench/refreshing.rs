//! `pact --watch`, which refreshes by the workbench's policy.

use super::{make_page_newer, pacted};
use crate::support::Sandbox;
use crate::support::terminal::Terminal;

#[test]
fn a_watch_mends_pages_too_and_tries_a_failure_again_once_its_cause_is_gone() {
    let sandbox = pacted();
    sandbox.replace("site/home.tsx", "welcome", "hello");
    let original = make_page_newer(&sandbox, "shop/cart/WARLOCK.md");
    let terminal = Terminal::start(&sandbox, Sandbox::BINARY, &["pact", "--watch", "--json"], (400, 20));
    let sees_pacts = |count: usize| {
        let documents = |screen: &vt100::Screen| -> Vec<serde_json::Value> {
            screen.contents().lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
        };
        documents(&terminal.wait("a pact", |screen| documents(screen).len() >= count)).remove(count - 1)
    };
    assert_eq!(sees_pacts(1)["failed"][0]["path"], "shop/cart");

    let without_its_line = original.replace(&sandbox.page_line("shop/cart/basket.py"), "");
    sandbox.write(sandbox.outside().join("page"), without_its_line);
    std::fs::rename(sandbox.outside().join("page"), sandbox.path("shop/cart/WARLOCK.md")).unwrap();
    assert_eq!(sees_pacts(2)["failed"], serde_json::json!([]));
    sandbox.warlock(&["check"]).succeeds();
}

/// Both say the same of a hold.
fn start_refreshing(sandbox: &Sandbox, in_the_workbench: bool) -> Terminal {
    if !in_the_workbench {
        return Terminal::start(sandbox, Sandbox::BINARY, &["pact", "--watch"], (200, 20));
    }
    sandbox.write_config("[workbench]\nauto_refresh = true\n");
    Terminal::workbench(sandbox)
}

#[track_caller]
fn sees_all_fresh_again(terminal: &Terminal, in_the_workbench: bool) {
    terminal.sees(if in_the_workbench { "5 fresh" } else { "written" });
}

#[test]
fn no_refresh_touches_a_page_until_a_rebase_is_over() {
    for in_the_workbench in [false, true] {
        let sandbox = pacted();
        let original = sandbox.read("site/home.tsx");
        for (switch, word) in
            [(&["switch", "-qc", "topic"][..], "hello"), (&["switch", "-q", "main"], "howdy")]
        {
            sandbox.git(switch);
            sandbox.replace("site/home.tsx", "welcome", word);
            sandbox.commit("Greet");
        }
        sandbox.try_git(&["rebase", "main", "topic"]).exits(1);
        let pages = sandbox.all_pages();
        let terminal = start_refreshing(&sandbox, in_the_workbench);
        sandbox.write("site/home.tsx", original.replace("welcome", "hi"));
        terminal.sees("git rebase is in progress");
        assert_eq!(sandbox.all_pages(), pages);
        sandbox.git(&["add", "site/home.tsx"]);
        sandbox.git(&["-c", "core.editor=true", "rebase", "--continue"]);
        sees_all_fresh_again(&terminal, in_the_workbench);
        sandbox.assert_all_fresh();
    }
}

#[test]
fn no_refresh_erases_typed_text_and_the_other_pages_go_on() {
    for in_the_workbench in [false, true] {
        let sandbox = pacted();
        let page = sandbox.read("site/WARLOCK.md");
        let typed = format!("{page}\nAsk before changing the banner.\n");
        sandbox.write("site/WARLOCK.md", &typed);
        sandbox.replace("shop/mail/queue.rs", "12", "13");
        let terminal = start_refreshing(&sandbox, in_the_workbench);
        terminal.sees("`site/WARLOCK.md` was edited by hand");
        assert_eq!(sandbox.read("site/WARLOCK.md"), typed);
        assert_eq!(sandbox.directories_that_are("stale"), [".", "site"]);
    }
}

#[test]
fn a_built_in_watch_replaces_no_paid_line() {
    let (sandbox, model) = (Sandbox::with_sample(), crate::support::model::Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    let paid = sandbox.all_pages();
    sandbox.replace("shop/mail/queue.rs", "flush_letters", "send_letters");
    start_refreshing(&sandbox, false).sees("was described by a model");
    assert_eq!(sandbox.all_pages(), paid);
}
