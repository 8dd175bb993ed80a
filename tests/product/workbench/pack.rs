use super::select;
use crate::support::Sandbox;
use crate::support::terminal::{CLEAR_FIELD, ENTER, ESC, TAB, Terminal};

#[test]
fn a_pack_is_shaped_by_keys_then_copied_and_saved() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::workbench(&sandbox);
    select(&mut terminal, "home");
    terminal.press(" 4flush the letters").sees_all(&[
        "of 8,000 tokens",
        "✓ site/home.tsx",
        "shop/mail/queue.rs",
    ]);
    terminal.press(ESC).press("-").sees("of 6,000 tokens");
    terminal.press("blots\r").sees("give a whole number");
    terminal.press(CLEAR_FIELD).press("3k\r").sees("of 3,000 tokens");

    // Saved in one step, since a file that is caught empty leaves the list.
    let saved = sandbox.outside().join("saved");
    sandbox.write(&saved, sandbox.read("shop/mail/queue.rs").replace("12", "4242"));
    std::fs::rename(saved, sandbox.path("shop/mail/queue.rs")).unwrap();
    terminal.press("zgj").sees("4242");
    terminal.press("y").sees("Copied the pack");
    let pack = terminal.clipboard();
    assert!(
        pack.starts_with("# Context Bundle") && pack.contains("HomeBanner") && pack.contains("4242"),
        "{pack}"
    );
    terminal.sees(&format!(" {} of 3,000", pack.chars().count().div_ceil(4)));

    terminal.press("x").sees("Dropped shop/mail/queue.rs");
    terminal.press("]").sees("✗ shop/mail/queue.rs");
    terminal.press(TAB).press("w").sees("~/repo-pack.md");
    terminal.press(ENTER).sees("Wrote ~/repo-pack.md");
    let saved = sandbox.read(sandbox.home().join("repo-pack.md"));
    assert!(saved.contains("HomeBanner") && !saved.contains("4242"), "{saved}");
}

#[test]
fn a_task_carries_over_from_ask() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("3basket weight").press(ESC).press("4");
    terminal.sees_all(&["╭ Pack", "› basket weight", "shop/cart/basket.py"]);
}

#[test]
fn a_fault_is_remedied_by_keys_and_not_by_flags() {
    let sandbox = Sandbox::without_git();
    sandbox.write(".env", "PLANTED=plum-orchard\n");
    sandbox.write("letters.py", "def flush_letters():\n    return 12\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("j 4letters").press(ESC).sees_all(&["cannot include .env", "unmark", "M clear the marks"]);
    assert!(!terminal.press("Md").sees_all(&["without git", "d turn the diff off"]).contains("--diff"));
    terminal.press("d").sees("flush_letters");
}

#[test]
fn the_near_misses_lead_the_excluded_files() {
    let sandbox = Sandbox::with_sample();
    let filler =
        |name: &str| (0..300).map(|at| format!("def {name}_{at}():\n    return {at}\n")).collect::<String>();
    for number in 0..30 {
        sandbox.write(format!("aside/tide{number}.py"), filler("tide"));
        sandbox.write(format!("zone/parcel{number}.py"), filler("parcel"));
    }
    sandbox.write_config("[workbench]\npack_budget = 500\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("4parcel").press(ESC).sees("zone/parcel");
    let screen = terminal.press("z]").sees_all(&["matching nothing in the task", "why  ranked"]);
    assert!(!screen.contains("aside/"), "{screen}");
}
