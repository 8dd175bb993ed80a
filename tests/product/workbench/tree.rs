use super::{pacted, select};
use crate::support::terminal::{ENTER, ESC, Terminal};
use crate::support::{Sandbox, made_up_token};

#[test]
fn keys_and_the_mouse_move_open_and_close() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("H").sees_no("cart/ ");
    terminal.press("jlll").sees_all(&["╭ shop/cart ─", "• basket.py"]);
    terminal.press("hh").sees("╭ shop ─");
    terminal.press("G").sees("╭ site ─");
    terminal.click("● mail/").sees("╭ shop/mail ─");
    terminal.click("● mail/").click("  • stamp.ts").sees("╭ shop/mail/stamp.ts ─");
    terminal.click("7 Usage").sees("No usage yet");
    assert_eq!(terminal.click("q quit").ends(), 0);
}

#[test]
fn the_filter_and_the_stale_keys_narrow_the_tree() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    let screen = terminal.press("/bskt").sees_all(&["/ bskt", "1 found", "╭ shop/cart/basket.py"]);
    assert!(!screen.contains("site/"), "{screen}");
    terminal.press("zz").sees("No path matches");
    terminal.press(ESC).press("n").sees("Nothing is stale");

    sandbox.replace("site/home.tsx", "welcome", "hello");
    std::fs::remove_file(sandbox.path("shop/mail/stamp.ts")).unwrap();
    terminal.sees("4 stale");
    terminal.press("n").sees_all(&["╭ shop/mail ─", "removed    stamp.ts"]);
    terminal.press("n").sees_all(&["╭ site/home.tsx", "The file has changed"]);
    let screen = terminal.press("s").sees("Stale only");
    assert!(!screen.contains("cart/") && !screen.contains("queue.rs"), "{screen}");
    terminal.press(ESC).sees("cart/");
}

#[test]
fn a_page_has_no_receipts_and_a_pass_sees_no_comments() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("y").sees("Copied the page");
    assert!(terminal.clipboard().contains("`shop/`") && !terminal.clipboard().contains("<!--"));
    select(&mut terminal, "basket");
    terminal.sees_all(&["built-in line", "basket_weight  function"]);
    assert!(!terminal.press("]").sees("gross_grams").contains("lunar_tables"));
    terminal.press("]").sees("lunar_tables");
}

#[test]
fn foreign_text_cannot_drive_the_terminal_or_leak_a_secret() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "odd\x1b]0;title\x07发票.py",
        format!("clear = '\x1b]0;title\x07'\nkey = '{}'\n", made_up_token()),
    );
    sandbox.write(".env", "PLANTED=plum-orchard\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("j]]").sees("secret file");
    terminal.press("j").sees_all(&["发票.py", "clear = "]);
    terminal.press(ENTER).press("q").ends();
    let output = terminal.output();
    assert!(["\x1b]0;", "plum-orchard", &made_up_token()].iter().all(|text| !output.contains(text)));
}
