use super::{pacted, settle};
use crate::support::terminal::{ENTER, ESC, Terminal};

#[test]
fn the_dossier_follows_the_work_down_to_its_evidence_and_is_exported() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("5z").sees("nothing uncommitted");
    sandbox.replace("shop/cart/basket.py", "return gross_grams + 12", "return gross_grams + 40");
    terminal.sees_all(&["1 unstaged", "Next steps"]);
    sandbox.git(&["add", "-A"]);
    terminal.sees("1 staged");

    terminal.press("]]").sees_all(&["M  shop/cart/basket.py", "staged ─", "+    return gross_grams + 40"]);
    terminal.press("ibasket_weight\r").sees_all(&["FACT ─", "ev_"]);
    terminal.press(ESC).press(ESC).press("fff").sees_all(&["UNKNOWN, by kind", "UNKNOWN ─"]);

    terminal.press("W").press(ENTER).sees("Wrote ~/repo-recovery.json");
    let exported: serde_json::Value =
        serde_json::from_str(&sandbox.read(sandbox.home().join("repo-recovery.json"))).unwrap();
    assert_eq!(exported["claims"], sandbox.warlock(&["recover", "--report", "json"]).json()["claims"]);
    terminal.press("w").press(ENTER).sees("Wrote ~/repo-recovery.md");
    assert!(sandbox.read(sandbox.home().join("repo-recovery.md")).contains("basket_weight"));
}

#[test]
fn a_test_log_is_kept_while_it_is_missing_until_it_is_named_again() {
    let sandbox = pacted();
    let log = sandbox.home().join("test.log");
    sandbox.write(&log, "FAILED test_basket.py::test_weight\n1 failed\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("5zT~/test.log\r").sees("test_weight");
    terminal.press("Tgone.log\r").sees_all(&["does not exist", "test_weight"]);
    std::fs::remove_file(&log).unwrap();
    terminal.sees("left out for now");
    sandbox.write(&log, "FAILED test_basket.py::test_volume\n1 failed\n");
    terminal.sees("test_volume");
    terminal.press("T~/test.log\r").sees_no("test_volume");
}

#[test]
fn keys_act_on_the_item_under_the_cursor_and_on_no_other() {
    let sandbox = pacted();
    std::fs::remove_file(sandbox.path("shop/mail/stamp.ts")).unwrap();
    sandbox.replace("site/home.tsx", "welcome", "hello");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("5").sees("Next steps");
    terminal.press(" ").sees("No file is selected here");
    assert!(!terminal.press("]] ").sees("stamp.ts is not in the tree").contains(" 1 marked"));
    terminal.press("j\tg\t 4").sees_all(&["1 marked", "✓ site/home.tsx"]);
}

#[test]
fn a_push_is_seen() {
    let sandbox = pacted();
    sandbox.git(&["init", "-q", "--bare", "../remote.git"]);
    sandbox.git(&["remote", "add", "origin", "../remote.git"]);
    sandbox.git(&["push", "-qu", "origin", "main"]);
    sandbox.git(&["commit", "-qm", "Go on", "--allow-empty"]);
    let mut terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    terminal.press("5z").sees("1 ahead");
    sandbox.git(&["push", "-q"]);
    terminal.sees_no("1 ahead");
}

#[test]
fn the_cursor_stays_on_its_file_as_others_come() {
    let sandbox = pacted();
    sandbox.replace("site/home.tsx", "welcome", "hello");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("5z").sees("Next steps");
    terminal.press("]]").sees("site/home.tsx ─");
    sandbox.replace("shop/cart/basket.py", "12", "40");
    terminal.sees_all(&["M shop/cart/basket.py", "site/home.tsx ─"]);
}
