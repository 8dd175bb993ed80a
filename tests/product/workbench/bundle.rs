use super::{edited, pacted, select, use_editor};
use crate::support::Sandbox;
use crate::support::terminal::{CLEAR_FIELD, ENTER, Terminal};

#[test]
fn a_bundle_is_built_from_files_picked_in_the_tree() {
    let sandbox = Sandbox::new();
    sandbox.write("message.json", r#"{"message": "Ship the new basket page on Monday, after the review."}"#);
    sandbox.write("levels.txt", "--- 1 ---\nShip the basket on Monday.\n--- 01 ---\nShip.\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("6").sees("One message at ten lengths");
    terminal.press("jvjm").sees_all(&["levels.txt:3", "✗ missing"]);
    terminal.press("w").sees("Nothing is written");

    sandbox.write("levels.txt", "--- 1 ---\nShip the basket on Monday.\n--- 2 ---\nShip 40 baskets.\n");
    terminal.sees_no("levels.txt:3");
    terminal.press("fj").sees_all(&[
        "copy of 2",
        "1 warning",
        "Level 2 ",
        "Ship 40 baskets.",
        "│ Ship the new basket",
    ]);
    terminal.press("w").press(ENTER).sees("Wrote bundle.json");
    sandbox.warlock(&["bundle", "verify", "bundle.json", "--message-file", "message.json"]).succeeds();
    assert!(
        sandbox.warlock(&["bundle", "show", "bundle.json", "--level", "9"]).out.contains("Ship 40 baskets.")
    );

    sandbox.replace("levels.txt", "40 baskets", "it");
    terminal.sees("✓ ready");
    terminal.press("w").press(ENTER).sees("exists. Replace it?");
    assert!(sandbox.read("bundle.json").contains("40 baskets"));
    terminal.press("y").sees("Wrote bundle.json");
    assert!(!sandbox.read("bundle.json").contains("40 baskets"));

    terminal.press("w").press(CLEAR_FIELD).press("levels.txt\r").sees("Replace it?");
    terminal.press("y").sees("✗ ");
    assert!(sandbox.read("levels.txt").starts_with("--- 1 ---"));
    select(terminal.press("\t"), "bundle");
    terminal.press("o").sees("✓ verified");
}

#[test]
fn new_files_start_from_a_page_or_the_recovery_summary() {
    let mut sandbox = pacted();
    use_editor(&mut sandbox, "printf -- '--- 1 ---\\nA shop.\\n' > \"$file\"");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("6c").sees("The page of repo");
    terminal.press(ENTER).press(ENTER).sees_all(&["brief.levels.txt", "is empty"]);
    assert!(sandbox.read("brief.message.json").contains("`shop/`"));
    terminal.press("e").sees("✗ missing");
    assert!(edited(&sandbox).ends_with(" brief.levels.txt"));

    terminal.press("cj").press(ENTER).press(ENTER).sees("already exists");
    terminal.press("cj").press(ENTER).press("-two\r").sees("brief-two.levels.txt");
    assert!(sandbox.read("brief-two.message.json").contains("untracked"));
}
