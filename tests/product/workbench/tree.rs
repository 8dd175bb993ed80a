use super::{assert_screen, pacted, select};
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
    terminal.press("n").sees_all(&["╭ site/home.tsx", "+  return <h1>hello</h1>;"]);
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

#[test]
fn a_chain_of_directories_is_one_row_and_a_long_name_keeps_its_extension() {
    let sandbox = Sandbox::new();
    sandbox.write("app/src/main/RealInterceptorChainForTheShopTest.kt", "class Chain\n");
    sandbox.write("app/src/main/Cart.kt", "class Cart\n");
    sandbox.write("build.sh", "make\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("j");
    assert_screen(&terminal, "chain", &["╭ app/src/main ─", "No page yet"]);
    terminal.press("h").sees("▸ ○ app/src/main/");
    terminal.press("p").sees("Pages to write");
    terminal.press(ENTER).sees_all(&["▸ ● app/src/main/", "✓ Pacted"]);
    terminal.press("h").sees("╭ repo ─");
}

#[test]
fn the_divider_moves_by_key_by_mouse_and_by_setting() {
    let sandbox = pacted();
    let divider_at = |terminal: &Terminal, column: u16| {
        terminal
            .wait("the divider", |screen| screen.cell(1, column).is_some_and(|cell| cell.contents() == "╭"));
    };
    let mut terminal = Terminal::workbench(&sandbox);
    divider_at(terminal.press(">"), 32);
    divider_at(terminal.press(&"<".repeat(9)), 14);
    divider_at(terminal.press("\x1b[<0;14;9M\x1b[<32;40;9M\x1b[<0;40;9m"), 40);
    sandbox.write_config("[workbench]\ntree_width = 500\n");
    divider_at(&Terminal::workbench(&sandbox), 50);
}

#[test]
fn directories_that_show_only_their_hits_say_so_until_esc() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    let screen = terminal.press("H3flush_letters").sees_all(&["flush_letters:7", "Hits only", "+1"]);
    assert!(!screen.contains("• stamp.ts"), "{screen}");
    terminal.press(ESC).press(ESC).sees("Esc show all");
    terminal.press(ESC).sees_all(&["╭ Files", "• stamp.ts", "#1"]);
}

#[test]
fn the_palette_finds_an_action_by_name_and_opens_its_pane() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees("No page yet");
    terminal.press(":budget");
    assert_screen(&terminal, "palette", &["› budget", "more_budget"]);
    terminal.press(ESC).press(":less_budget\r").sees_all(&["╭ Pack", "of 6,000 tokens"]);
    terminal.press(ESC).press(":zzzz").sees("Nothing matches");
}
