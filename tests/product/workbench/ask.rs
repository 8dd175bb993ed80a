use super::{edited, use_editor};
use crate::support::Sandbox;
use crate::support::terminal::{CLEAR_FIELD, ENTER, Terminal};

#[test]
fn hits_come_as_you_type_light_the_tree_and_open_at_their_line() {
    let mut sandbox = Sandbox::with_sample();
    use_editor(&mut sandbox, "exit 9");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("H3").sees("Ask the map");
    terminal.press("zebra").sees("No file matches");
    terminal.press(CLEAR_FIELD).press("flush the letters");
    let screen =
        terminal.sees_all(&["› flush the letters", " 1 ○ shop/mail/queue.rs", "flush_letters:7-10", "#1"]);
    assert!(screen.lines().any(|row| row.contains("◦ queue.rs") && row.contains("#1")), "{screen}");
    terminal.press(ENTER).sees("7▎    pub fn flush_letters");
    terminal.press("e").sees("status: 9; check $EDITOR");
    assert_eq!(edited(&sandbox), "+7 shop/mail/queue.rs");
    terminal.press("1").sees("╭ shop/mail/queue.rs");
}

#[test]
fn a_pasted_trace_is_text_and_the_hits_follow_the_files() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("43").sees("Ask the map");
    terminal.paste("quux 1\rzebra_stripes").sees_all(&["quux 1↵zebra_stripes", "No file matches"]);
    sandbox.write("shop/zoo.py", "def zebra_stripes():\n    return 40\n");
    terminal.sees(" 1 ○ shop/zoo.py");
}
