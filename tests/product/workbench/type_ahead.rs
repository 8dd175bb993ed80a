//! Keys that come faster than what they act on. Each test sends its keys in one write.

use std::fs;

use super::{edited, shop_with_callers, use_editor};
use crate::support::Sandbox;
use crate::support::terminal::{ESC, Terminal, is_restored};

/// Where the editor opens after these keys and an `e`.
#[track_caller]
fn place_after(keys: &str) -> String {
    let mut sandbox = shop_with_callers();
    use_editor(&mut sandbox, "exit 9");
    Terminal::workbench(&sandbox).press(&format!("{keys}e")).sees("status: 9");
    edited(&sandbox)
}

#[test]
fn a_move_after_a_jump_is_made_in_the_file_that_it_opens() {
    assert_eq!(place_after("@pay\rjj"), "+6 web/checkout.py");
}

#[test]
fn keys_after_a_definition_that_needs_no_list_are_for_the_definition() {
    assert_eq!(place_after("@pay\rjdj"), "+5 cart/prices.py");
}

#[test]
fn a_move_in_a_picker_is_made_among_the_rows_for_all_that_was_typed() {
    assert_eq!(place_after("Ftotal\\(items\x0e\r"), "+5 web/checkout.py");
}

#[test]
fn a_search_after_a_jump_is_made_in_the_file_that_it_opens() {
    assert_eq!(place_after("@total\r/price //\r"), "+10 cart/prices.py");
}

#[test]
fn a_key_after_a_filter_a_question_or_a_task_is_for_its_best_match() {
    assert_eq!(place_after("/limits\r"), "cart/limits.py");
    assert_eq!(place_after("3most_items\r"), "+1 cart/limits.py");
    assert_eq!(place_after("4most_items\r"), "cart/limits.py");
}

#[test]
fn an_editor_that_a_waiting_key_opens_gets_every_later_key() {
    let mut sandbox = shop_with_callers();
    use_editor(&mut sandbox, "echo editing; read words; echo \"$words\" >> \"$file\"");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("@pay\re");
    terminal.wait("the editor", |screen| is_restored(screen) && screen.contents().contains("editing"));
    terminal.press("quota = 1\r").sees("2 stale");
    assert!(sandbox.read("web/checkout.py").ends_with("\nquota = 1\n"));
}

/// The Recovery pane, which goes on loading for as long as `~/hold` exists, with two keys that wait for it.
fn held_up(sandbox: &mut Sandbox) -> Terminal {
    sandbox.before_git("while [ -e ~/hold ]; do sleep 0.02; done");
    let mut terminal = Terminal::workbench(sandbox);
    sandbox.write(sandbox.home().join("hold"), "");
    terminal.press("5\rf").sees_all(&["Gathering evidence", "with 2 keys to follow"]);
    terminal
}

#[test]
fn esc_takes_back_the_keys_that_wait() {
    let mut sandbox = shop_with_callers();
    let mut terminal = held_up(&mut sandbox);
    terminal.press(ESC).sees("Took back 2 keys");
    fs::remove_file(sandbox.home().join("hold")).unwrap();
    terminal.sees("nothing uncommitted");
    terminal.press("f").sees("FACT, by kind");
}

#[test]
fn ctrl_c_does_not_wait_its_turn() {
    let mut sandbox = shop_with_callers();
    assert_eq!(held_up(&mut sandbox).press("\x03").ends(), 0);
}
