//! The record of what happened, which outlasts the yellow.

use super::{accept_plan, assert_screen, pacted, save, settle, shop_model, shop_with_callers, unpacted_shop};
use crate::support::Sandbox;
use crate::support::terminal::{ENTER, ESC, Terminal};

#[test]
fn an_edit_and_its_refresh_stay_after_the_tree_is_green_again() {
    let sandbox = unpacted_shop();
    sandbox.warlock(&["pact"]).succeeds();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("8").sees("Nothing has happened yet");
    save(&sandbox, "cart/limits.py", "50", "60");
    terminal.sees("+    return 60");
    save(&sandbox, "cart/limits.py", "most_items", "largest_order");
    terminal.sees_all(&["1 entry", "2 saves", "+def largest_order"]);
    terminal.press("a").sees_all(&["0 stale", "2 entries"]);
    terminal.press("j");
    assert_screen(&terminal, "activity", &["2 saves"]);

    terminal.press(ENTER).sees_all(&["-    return 50", "+    return 60"]);
    terminal.press("G").press(ENTER).sees_all(&["╭ cart/limits.py", "2     return 60"]);
    terminal.press(ESC).sees_all(&["╭ Activity", "-    return 50"]);
}

#[test]
fn after_a_pact_each_old_line_stands_beside_its_new_one() {
    let (sandbox, model) = (shop_with_callers(), shop_model());
    sandbox.write_config(&model.config("openai"));
    sandbox.replace("cart/limits.py", "most_items", "largest_order");
    let mut terminal = Terminal::start(&sandbox, Sandbox::BINARY, &[], (120, 24));
    terminal.sees("2 stale");
    accept_plan(terminal.press("p"));
    terminal.sees_all(&["✓ Pacted", "8 review the lines"]);
    terminal.press("8").sees("rewritten");
    terminal.press(ENTER);
    assert_screen(&terminal, "review", &["Esc entries", " │ + "]);
}

#[test]
fn a_pact_by_another_program_and_a_branch_switch_are_recorded() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    terminal.press("8z");
    save(&sandbox, "site/home.tsx", "HomeBanner", "FrontDoor");
    terminal.sees("+export function FrontDoor");
    sandbox.warlock(&["pact"]).succeeds();
    terminal.sees_all(&["pages written by another program", "rewritten"]);
    sandbox.git(&["switch", "-qc", "topic"]);
    terminal.sees("switched main → topic");
}

#[test]
fn edits_are_recorded_without_a_pact_and_a_passing_file_leaves_nothing() {
    let sandbox = Sandbox::with_sample();
    sandbox.commit("Open the shop");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("8z").sees("Nothing has happened yet");
    save(&sandbox, "site/home.tsx", "welcome", "hello");
    terminal.sees("+  return <h1>hello</h1>;");
    sandbox.write("site/.home.tsx.swp", "draft");
    terminal.sees("added    site/.home.tsx.swp");
    std::fs::remove_file(sandbox.path("site/.home.tsx.swp")).unwrap();
    terminal.sees_no(".swp");
    save(&sandbox, "site/home.tsx", "hello", "welcome");
    assert!(!terminal.sees_all(&["restored site/home.tsx", "2 entries"]).contains("warning"));

    let drafts = sandbox.outside().join("many");
    (0..50).for_each(|number| sandbox.write(drafts.join(format!("{number}.txt")), "text"));
    std::fs::rename(drafts, sandbox.path("many")).unwrap();
    terminal.sees_all(&["changed  50 files", "added    many/0.txt"]);
}
