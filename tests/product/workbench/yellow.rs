//! A stale file or directory explains itself.

use super::{assert_screen, edited, pacted, save, select, shop_with_callers, use_editor};
use crate::support::terminal::{ENTER, ESC, TAB, Terminal};
use crate::support::{Sandbox, made_up_token};

/// One change of each drift.
fn edit_three_files(sandbox: &Sandbox) {
    sandbox.replace("cart/notes.py", "the packer", "whoever packs");
    sandbox.replace("cart/limits.py", "50", "80");
    sandbox.replace("cart/prices.py", "def discount(", "def rebate(");
}

#[test]
fn from_a_yellow_root_to_the_diff_to_a_broken_caller_and_into_the_editor() {
    let mut sandbox = shop_with_callers();
    use_editor(&mut sandbox, "exit 9");
    edit_three_files(&sandbox);
    let mut terminal = Terminal::workbench(&sandbox);
    assert_screen(&terminal, "stale-root", &["≠ prices.py", "≠ names", "≈ comments"]);

    terminal.press(TAB).press(ENTER);
    assert_screen(&terminal, "changes", &["still used"]);
    terminal.press("jjj").press(ENTER).sees_all(&["╭ web/checkout.py", "6     return due - discount(due)"]);
    terminal.press("e").sees("status: 9");
    assert_eq!(edited(&sandbox), "+6 web/checkout.py");

    terminal.press(ESC).sees("still used");
    terminal.press(ESC).sees("3 changes since the pact");
}

#[test]
fn a_wide_screen_sets_the_diff_beside_the_list_of_changes() {
    let sandbox = shop_with_callers();
    edit_three_files(&sandbox);
    let terminal = Terminal::start(&sandbox, Sandbox::BINARY, &[], (200, 50));
    assert_screen(&terminal, "stale-root-wide", &["≠ prices.py", "≈ comments", "+def rebate"]);
}

#[test]
fn names_drift_stands_out_and_can_be_kept_alone() {
    let sandbox = shop_with_callers();
    edit_three_files(&sandbox);
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees_all(&["≠ prices.py", "± limits.py", "≈ notes.py"]);
    assert_ne!(terminal.cell("≠ prices.py").fgcolor(), terminal.cell("± limits.py").fgcolor());
    let screen = terminal.press("S").sees_all(&["Names drift only", "≠ prices.py"]);
    assert!(!screen.contains("± limits.py") && !screen.contains("checkout.py"), "{screen}");

    save(&sandbox, "cart/limits.py", "most_items", "fewest_items");
    terminal.sees("≠ limits.py");
    terminal.press(ESC).sees("≈ notes.py");
}

#[test]
fn a_file_opens_on_its_changes_while_it_is_stale_and_its_source_has_a_gutter() {
    let sandbox = shop_with_callers();
    let mut terminal = Terminal::workbench(&sandbox);
    select(&mut terminal, "cart/prices");
    terminal.sees("Outline");
    save(&sandbox, "cart/prices.py", "TAX = 20\n", "TAX = 21\n");
    terminal.sees_all(&["± body", "changed TAX", "1 -TAX = 20", "1 +TAX = 21"]);
    assert_ne!(terminal.cell("-TAX").bgcolor(), terminal.cell("+TAX").bgcolor());

    save(&sandbox, "cart/prices.py", "    # before shipping\n", "");
    save(&sandbox, "cart/prices.py", "    return price //", "    price += 1\n    return price //");
    terminal.sees("changed discount");
    terminal.press("[");
    assert_screen(&terminal, "gutter", &["9+    price += 1"]);
    terminal.press("]").sees("Diff");
    sandbox.git(&["checkout", "."]);
    assert!(!terminal.sees_all(&["0 stale", "1 TAX = 20"]).contains("Changes"));
}

#[test]
fn a_file_that_goes_and_comes_back_is_still_selected_unless_a_key_was_pressed() {
    let sandbox = shop_with_callers();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("@discount\rj").sees("╭ cart/prices.py");
    terminal.press("t").sees("Theme:");
    std::fs::remove_file(sandbox.path("cart/prices.py")).unwrap();
    terminal.sees("removed    prices.py");
    // Git makes it empty, and then fills it.
    sandbox.write("cart/prices.py", "");
    terminal.sees("╭ cart/prices.py");
    sandbox.git(&["checkout", "."]);
    terminal.sees_all(&["0 stale", "╭ cart/prices.py", "return price"]);
    assert_ne!(terminal.cell("return price").bgcolor(), terminal.cell("def discount").bgcolor());

    std::fs::remove_file(sandbox.path("cart/prices.py")).unwrap();
    terminal.sees("removed    prices.py");
    terminal.press("t").sees("Theme: colourblind");
    sandbox.git(&["checkout", "."]);
    terminal.sees_all(&["0 stale", "╭ cart ─", "Lines: 4 by a model"]);
}

#[test]
fn a_removed_file_and_a_moved_one_are_opened_from_their_directory() {
    let sandbox = shop_with_callers();
    std::fs::remove_file(sandbox.path("cart/limits.py")).unwrap();
    std::fs::rename(sandbox.path("cart/notes.py"), sandbox.path("web/notes.py")).unwrap();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees_all(&["2 changes since", "moved      web/notes.py"]);
    terminal.press(TAB).press(ENTER).sees_all(&["╭ cart/limits.py", "Gone since", "-def most_items"]);
    terminal.press(ESC).sees("2 changes since");
    terminal.press("j").press(ENTER).sees("Moved here from cart/notes.py");
}

#[test]
fn a_change_in_a_folded_directory_is_found_and_shown() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".warlockfold", "site/\n");
    sandbox.write("site/about.tsx", "export const about = 1;\n");
    sandbox.warlock(&["pact"]).succeeds();
    sandbox.commit("Open the shop");
    sandbox.replace("site/home.tsx", "welcome", "hello");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees("edited     site/home.tsx");
    terminal.press(TAB).press(ENTER).sees_all(&["± home.tsx", "± body", "+  return <h1>hello</h1>;"]);
}

#[test]
fn a_diff_shows_no_credential() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    save(&sandbox, "shop/cart/basket.py", "MAX_ITEMS = 50", &format!("token = '{}'", made_up_token()));
    terminal.sees("3 stale");
    terminal.press("n").sees("+token = ");
    terminal.press("8").press(ENTER).sees_all(&["╭ Activity", "+token = "]);
    assert!(!terminal.output().contains(&made_up_token()[..12]));
}

#[test]
fn a_conflicted_page_is_called_so() {
    let sandbox = pacted();
    let page = sandbox.read("site/WARLOCK.md");
    sandbox.write("site/WARLOCK.md", format!("<<<<<<< ours\n{page}=======\n{page}>>>>>>> theirs\n"));
    Terminal::workbench(&sandbox).sees("conflicted site/WARLOCK.md");
}

#[test]
fn a_fresh_directory_lists_no_change() {
    let sandbox = pacted();
    sandbox.replace("shop/cart/basket.py", "basket_weight", "coupon_value");
    sandbox.warlock(&["pact"]).succeeds();
    sandbox.git(&["checkout", "shop/WARLOCK.md"]);
    let terminal = Terminal::start(&sandbox, Sandbox::BINARY, &["shop/cart"], (80, 24));
    let screen = terminal.sees_all(&["● fresh", "The page above has not caught up"]);
    assert!(!screen.contains("since the pact"), "{screen}");
}

#[test]
fn a_new_parameter_shows_the_callers_that_lack_it_though_the_change_is_committed() {
    let sandbox = shop_with_callers();
    sandbox.replace("cart/prices.py", "def total(items)", "def total(items, currency)");
    sandbox.commit("Take a currency");
    let mut terminal = Terminal::start(&sandbox, Sandbox::BINARY, &[], (100, 30));
    terminal.sees("2 stale");
    terminal.press("nz").sees_all(&["2 may break", "✗ web/checkout.py:5", "old arguments", "1 test"]);
}
