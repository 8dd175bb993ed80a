//! Cursors, search, definitions, uses and the way back.

use super::{assert_screen, edited, select, shop_with_callers, use_editor};
use crate::support::Sandbox;
use crate::support::terminal::{ENTER, ESC, TAB, Terminal};

const CTRL_O: &str = "\x0f";

#[test]
fn enter_leads_from_a_page_through_an_outline_to_the_source_and_esc_leads_back() {
    let sandbox = shop_with_callers();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees("Directories");
    terminal.press(TAB).press(ENTER).sees("╭ cart ─");
    terminal.press("G").press(ENTER).sees_all(&["╭ cart/prices.py", "Outline"]);
    terminal.press("j").press(ENTER);
    assert_screen(&terminal, "source", &["# before shipping"]);
    assert_ne!(terminal.cell("def total").bgcolor(), terminal.cell("def discount").bgcolor());
    terminal.press(ESC).sees("Outline");
    terminal.press(ESC).sees("╭ cart ─");
    terminal.press(ESC).sees("╭ repo ─");
    terminal.press(CTRL_O).sees("no jump to go back from");
}

#[test]
fn a_symbol_leads_to_its_uses_and_a_use_to_a_definition() {
    let sandbox = shop_with_callers();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("@dscnt\r").sees_all(&["╭ cart/prices.py", "9 def discount"]);
    terminal.press("f").sees("Uses of discount · 2");
    terminal.press("\x0e");
    assert_screen(&terminal, "uses", &["6     return due"]);
    terminal.press(ENTER).sees("╭ web/checkout.py");
    terminal.press("kd").sees_all(&["╭ cart/prices.py", "4 def total"]);
    terminal.press(CTRL_O).sees("╭ web/checkout.py");
    terminal.press(CTRL_O).sees("Uses of discount");
}

#[test]
fn slash_searches_whatever_has_the_focus() {
    let mut sandbox = Sandbox::new();
    use_editor(&mut sandbox, "exit 9");
    let line = |number| {
        if number % 70 == 0 { format!("Needle_{number} = 1\n") } else { format!("hay_{number} = 1\n") }
    };
    sandbox.write("stack.py", (1..=200).map(line).collect::<String>());
    let mut terminal = Terminal::workbench(&sandbox);
    select(&mut terminal, "stack");
    terminal.press("]]").sees("1 hay_1 = 1");
    terminal.press(TAB).press("/needle\r").sees("Needle_70");
    assert!(terminal.cell("Needle_70").inverse());
    terminal.press("nnNe").sees("status: 9");
    assert_eq!(edited(&sandbox), "+140 stack.py");
    terminal.press("/NEEDLE").sees("no match for NEEDLE");
    terminal.press(ESC).sees_no("no match");

    terminal.press("3hay\r").sees("why");
    terminal.press("/hay_199\r").sees_all(&["› hay ", "hay_199 = 1"]);
}

#[test]
fn source_takes_its_colours_from_the_grammar_in_every_theme() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "text = '''\nreturn inside\n'''\ndef run():\n    return outside\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("j]]").sees("5     return outside");
    for theme in ["light", "colourblind", "terminal", "dark"] {
        terminal.press("t").sees(&format!("Theme: {theme}"));
        let [string, quoted, keyword, name] =
            ["'''", "return inside", "return outside", "outside"].map(|text| terminal.cell(text).fgcolor());
        assert!(string == quoted && keyword != quoted && keyword != name, "{theme}");
    }
}

#[test]
fn grep_lists_lines_as_they_are_typed_and_says_what_is_wrong_with_a_pattern() {
    let sandbox = shop_with_callers();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("F").sees("Lines appear as you type");
    terminal.press("TOTAL").sees("Nothing matches");
    terminal.press(crate::support::terminal::CLEAR_FIELD).press("total(").sees("the pattern is not valid");
    terminal.press("\x7f\\(items");
    assert_screen(&terminal, "grep", &["› total\\(items", "Grep · 2", "# before shipping"]);
    terminal.press("\x0e").press(ENTER).sees("╭ web/checkout.py");
    terminal.press(ESC).sees("Grep · 2");
}

#[test]
fn a_definition_is_the_one_that_the_code_means_among_its_namesakes() {
    let sandbox = shop_with_callers();
    sandbox.write("api/sums.py", "def total(rows):\n    return len(rows)\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("@pay\r").sees("4 def pay");
    terminal.press("j").press(ENTER).sees("╭ cart/prices.py");
}
