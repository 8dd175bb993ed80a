use super::pacted;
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
    terminal.press("/basket_weight\r").sees_all(&["FACT ─", "ev_"]);
    terminal.press(ESC).press(ESC).press("fff").sees_all(&["UNKNOWN, by kind", "UNKNOWN ─"]);

    terminal.press("W").press(ENTER).sees("Wrote ~/repo-recovery.json");
    let exported: serde_json::Value =
        serde_json::from_str(&sandbox.read(sandbox.home().join("repo-recovery.json"))).unwrap();
    assert_eq!(exported["claims"], sandbox.warlock(&["recover", "--report", "json"]).json()["claims"]);
    terminal.press("w").press(ENTER).sees("Wrote ~/repo-recovery.md");
    assert!(sandbox.read(sandbox.home().join("repo-recovery.md")).contains("basket_weight"));
}

#[test]
fn a_missing_test_log_fails_with_a_way_back() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("5Tgone.log\r").sees_all(&["That failed", "try again"]);
    terminal.press("r").sees("nothing uncommitted");
}
