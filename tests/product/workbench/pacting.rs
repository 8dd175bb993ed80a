use std::sync::{Mutex, mpsc};

use super::{accept_plan, make_page_newer, pacted, select, settle};
use crate::support::Sandbox;
use crate::support::model::{Model, Reply};
use crate::support::terminal::{ENTER, ESC, TAB, Terminal};

/// Answers nothing until the sender is dropped.
fn held_model() -> (Model, mpsc::Sender<()>) {
    let (hold, held) = mpsc::channel();
    let held = Mutex::new(held);
    let model = Model::new(move |_| {
        _ = held.lock().unwrap().recv();
        Reply::honest()
    });
    (model, hold)
}

#[test]
fn pact_edit_see_yellow_refresh_see_green() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees_all(&["5 unpacted", "No page yet", "○ mail/"]);
    let grey = terminal.cell("mail/").fgcolor();
    terminal.press("p").sees_all(&[
        "Pact plan",
        "Pages to write        5",
        "Files to describe     4",
        "◉ built-in",
    ]);
    terminal.press(ENTER).sees_all(&["5 fresh", "✓ Pacted", "● mail/"]);
    let green = terminal.cell("● mail/").fgcolor();
    sandbox.warlock(&["check"]).succeeds();

    sandbox.replace("shop/mail/queue.rs", "12", "13");
    terminal.press("1").sees_all(&[
        "3 stale",
        "◐ mail/",
        "± queue.rs",
        "● cart/",
        "edited     shop/mail/queue.rs",
    ]);
    let yellow = terminal.cell("◐ mail/").fgcolor();
    assert!(grey != green && green != yellow && yellow != grey);

    terminal.press("p").sees_all(&["Files to describe     1", "Lines kept            3"]);
    terminal.press(ENTER).sees_all(&["5 fresh", "✓ Pacted"]);
    sandbox.warlock(&["check"]).succeeds();
    assert_eq!(terminal.press("q").ends(), 0);
}

#[test]
fn keys_act_on_the_selection_and_unpact_asks_first() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::workbench(&sandbox);
    select(&mut terminal, "queue");
    terminal.press("p").sees_all(&["Pact plan", "Directory             shop/mail"]);
    terminal.press(ENTER).sees_all(&["1 fresh", "4 unpacted", "✓ Pacted"]);
    terminal.press("u").sees("Remove 1 page at and below shop/mail?");
    terminal.press("n").sees_no("Remove 1 page");
    assert!(sandbox.path("shop/mail/WARLOCK.md").exists());
    terminal.press("uy").sees_all(&["Removed 1 page", "5 unpacted"]);
}

#[test]
fn auto_refresh_mends_stale_pages_and_makes_no_others() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact", "shop"]).succeeds();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("a").sees("↻ auto");
    sandbox.replace("shop/cart/basket.py", "basket_weight", "basket_volume");
    terminal.press("2").sees_all(&["✓ Pacted shop", "3 fresh", "2 unpacted"]);
    assert!(sandbox.read("shop/cart/WARLOCK.md").contains("basket_volume"));
}

#[test]
fn the_dialog_switches_to_a_model_and_shows_who_wrote_what() {
    let (sandbox, model) = (pacted(), Model::honest());
    sandbox.write_config(&model.config("openai").replace("[model]", "[model.profiles.local]"));
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("p").sees_all(&["◉ built-in", "Already fresh"]);
    terminal.press(TAB).sees_all(&["Pact plan", "◉ local", "Estimated cost", "unpriced"]);
    assert!(model.asked().is_empty());
    terminal.press(ENTER).sees_all(&["✓ Pacted", "9 calls", "100% of lines accepted", "✦"]);
    terminal.press("1").sees("by a model");
    terminal.press("p").press("k").press(ESC).press("a").sees_all(&["Pact plan", "◉ built-in"]);
    sandbox.write_config("[workbench]\nauto_refresh = true\n");
    assert!(!Terminal::workbench(&sandbox).sees("never replaces a model's lines").contains("↻ auto"));
}

#[test]
fn a_failure_says_why_and_can_be_retried() {
    let sandbox = Sandbox::with_sample();
    let has_failed = Mutex::new(false);
    let model = Model::new(move |asked| match &*asked.text {
        text if text.contains("Path: site/home.tsx") => {
            Reply::sentence("Shows the home banner with `made_up_name`.")
        }
        text if text.contains("Path: shop/mail/queue.rs")
            && !std::mem::replace(&mut has_failed.lock().unwrap(), true) =>
        {
            Reply::error(400, "the stand-in is busy")
        }
        _ => Reply::honest(),
    });
    sandbox.write_config(&model.config("openai"));
    let mut terminal = Terminal::workbench(&sandbox);
    accept_plan(terminal.press("p"));
    terminal.sees_all(&[
        "Partly pacted",
        "✗ failed     shop/mail/queue.rs",
        "busy",
        "↩ sent back",
        "! repaired",
        "2 fresh",
    ]);
    terminal.press("\tj").sees("made_up_name");
    accept_plan(terminal.press("r"));
    terminal.sees_all(&["✓ Pacted", "5 fresh"]);
}

#[test]
fn the_tree_works_during_a_run_which_esc_cancels_and_quit_asks_about() {
    let sandbox = Sandbox::with_sample();
    let (model, _hold) = held_model();
    sandbox.write_config(&model.config("openai"));
    let mut terminal = Terminal::workbench(&sandbox);
    accept_plan(terminal.press("p"));
    terminal.press("H").sees_all(&["Pacting", "▸ ○ shop/"]);
    assert!(!terminal.press("1").sees("Each page appears").contains("see the plan"));
    terminal.press("2").sees("Pacting");
    terminal.press("q").sees("A pact is running");
    terminal.press(ESC).sees_no("A pact is running");
    terminal.press(ESC).sees_all(&["Cancelled", "5 unpacted"]);

    accept_plan(terminal.press("r"));
    terminal.press("q").sees("A pact is running");
    assert_eq!(terminal.press(ENTER).ends(), 0);
}

#[test]
fn auto_refresh_with_a_model_needs_a_cap_which_covers_every_run() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.write_config(&model.config("openai"));
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("a").sees("set a cap");
    terminal.press(ENTER).press("$1\r").sees_all(&["Cannot pact", "unpriced"]);
    terminal.press("c").sees("how many calls");
    terminal.press(ESC).sees("Cannot pact");
    terminal.press(ENTER).press("c10\r").sees_all(&["Pact plan", "10 calls"]);
    terminal.press(ENTER).sees_all(&["5 fresh", "✓ Pacted", "↻ auto"]);

    sandbox.replace("shop/mail/queue.rs", "12", "13");
    sandbox.replace("shop/cart/basket.py", "12", "13");
    assert!(!terminal.sees_all(&["✗ Stopped", "at the cap, after 10 calls in all"]).contains("--max"));
    terminal.sees_no("↻ auto");
    assert_eq!(model.asked().len(), 10);
}

#[test]
fn the_first_run_of_auto_refresh_is_not_paid_for_twice() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::new(|_| Reply::error(400, "no")));
    sandbox.warlock(&["pact", "site"]).succeeds();
    sandbox.warlock(&["pact", "shop/cart"]).succeeds();
    sandbox.replace("shop/cart/basket.py", "12", "13");
    sandbox.write_config(&format!("{}max_calls = 50\n", model.config("openai")));
    let mut terminal = Terminal::workbench(&sandbox);
    accept_plan(terminal.press("a"));
    terminal.sees("✗");
    let asked_about = |path: &str| {
        model.asked().iter().filter(|asked| asked.text.contains(&format!("Path: {path}"))).count()
    };
    sandbox.replace("site/home.tsx", "welcome", "hello");
    terminal.wait("the next refresh", |_| asked_about("site/home.tsx") == 2);
    assert_eq!(asked_about("shop/cart/basket.py"), 1);
}

#[test]
fn esc_cancels_a_run_only_when_it_has_no_other_meaning() {
    let (sandbox, (model, _hold)) = (Sandbox::with_sample(), held_model());
    sandbox.write_config(&model.config("openai"));
    let mut terminal = Terminal::workbench(&sandbox);
    accept_plan(terminal.press("p"));
    select(&mut terminal, "queue");
    terminal.press("/").press(ESC).press("s").sees_all(&["Stale only", "▸ Pacting"]);
    terminal.press(ESC).press("1").press(ESC).sees("Stop the pact?");
    terminal.press(ESC).press("2").sees("▸ Pacting");
    terminal.press("1").press(ESC).press(ENTER).press("2").sees("Cancelled");
}

#[test]
fn an_open_plan_follows_the_files() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("p").sees("Already fresh");
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    terminal.sees("Files to describe     1");
    terminal.press(ENTER).sees_all(&["✓ Pacted", "5 fresh"]);
}

#[test]
fn a_plan_that_has_grown_unseen_spends_nothing() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.write_config(&model.config("openai"));
    sandbox.warlock(&["pact", "--yes"]).succeeds();
    let (calls, other_name) = (model.asked().len(), sandbox.outside().join("other name"));
    std::fs::hard_link(sandbox.path("shop/mail/queue.rs"), &other_name).unwrap();
    let mut terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    terminal.press("p").sees("Already fresh");
    std::fs::write(other_name, "fn unseen() {}\n").unwrap();
    terminal.press(ENTER).sees_all(&["✗ Stopped", "the plan has grown", "3 stale"]);
    assert_eq!(model.asked().len(), calls);
    accept_plan(terminal.press("r"));
    terminal.sees_all(&["✓ Pacted", "5 fresh"]);
}

#[test]
fn a_run_that_edits_overtake_is_no_success() {
    let (sandbox, (model, hold)) = (Sandbox::with_sample(), held_model());
    sandbox.write_config(&model.config("openai"));
    let mut terminal = Terminal::workbench(&sandbox);
    accept_plan(terminal.press("p"));
    terminal.wait("a call", |_| !model.asked().is_empty());
    sandbox.write("site/late.py", "late = 1\n");
    drop(hold);
    terminal.sees_all(&["◐ Stale again", "2 stale"]);
    accept_plan(terminal.press("r"));
    terminal.sees_all(&["✓ Pacted", "5 fresh"]);
}

#[test]
fn unpact_counts_the_pages_that_it_will_remove() {
    let sandbox = pacted();
    make_page_newer(&sandbox, "shop/mail/WARLOCK.md");
    std::fs::remove_file(sandbox.path("shop/cart/basket.py")).unwrap();
    let mut terminal = Terminal::workbench(&sandbox);
    for page in ["WARLOCK.md", "shop/WARLOCK.md", "site/WARLOCK.md"] {
        std::fs::remove_file(sandbox.path(page)).unwrap();
    }
    terminal.sees("3 unpacted");
    terminal.press("u").sees("Remove 1 page at");
    terminal.press("y").sees("Removed 1 page");
    assert!(!sandbox.path("shop/cart").exists() && sandbox.path("shop/mail/WARLOCK.md").exists());
}

#[test]
fn the_first_plan_offers_three_ways_and_starts_on_local() {
    for (presses, way) in [("", "local"), ("v", "shared"), ("vv", "exact")] {
        let sandbox = Sandbox::with_sample();
        sandbox.commit("Open the shop");
        let mut terminal = Terminal::workbench(&sandbox);
        terminal.press("p").sees_all(&["◉ local", "○ shared", "○ exact"]);
        terminal.press(presses).sees(&format!("◉ {way}"));
        accept_plan(&mut terminal);
        terminal.sees_all(&["5 fresh", "Pacted repo"]);
        assert_eq!(sandbox.warlock(&["status", "--json"]).json()["pages"], way);
        assert_eq!(sandbox.git(&["status", "--porcelain"]).is_empty(), way == "local");
        assert!(!terminal.press("P").sees("Pact plan").contains("nothing to commit"));
    }
}

#[test]
fn a_shared_line_that_another_process_renews_turns_green() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact", "--pages", "shared"]).succeeds();
    let terminal = Terminal::workbench(&sandbox);
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    terminal.sees("3 stale");
    assert_eq!(sandbox.pact()["pages_written"], 0);
    terminal.sees("5 fresh");
}

#[test]
fn a_first_pact_on_a_terminal_mentions_the_other_ways() {
    let sandbox = Sandbox::with_sample();
    Terminal::start(&sandbox, Sandbox::BINARY, &["pact"], (200, 20))
        .sees_all(&["--pages shared", "--pages local"]);
}

#[test]
fn enter_straight_after_tab_runs_the_plan_once_it_is_ready() {
    let (sandbox, model) = (pacted(), Model::honest());
    sandbox.write_config(&model.config("openai").replace("[model]", "[model.profiles.local]"));
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("p\t\r").sees_all(&["✓ Pacted", "9 calls"]);
}
