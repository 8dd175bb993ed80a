use rustix::process::Signal;

use super::{edited, pacted, select, use_editor};
use crate::support::Sandbox;
use crate::support::terminal::{self, ENTER, ESC, Terminal};

#[test]
fn without_a_terminal_it_points_to_status() {
    Sandbox::with_sample().warlock(&[]).fails(1, "warlock status");
}

#[test]
fn a_signal_ends_it_with_the_terminal_restored() {
    let sandbox = Sandbox::with_sample();
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let mut terminal = Terminal::workbench(&sandbox);
        terminal.signal(signal);
        assert_eq!(terminal.ends(), 130);
    }
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_and_fg_takes_it_back() {
    let sandbox = Sandbox::with_sample();
    let script = format!("set -m; '{}'; echo stopped; read reply; fg", Sandbox::BINARY);
    let mut terminal = Terminal::start(&sandbox, "bash", &["-c", &script], (80, 24));
    terminal.sees("5 unpacted");
    terminal
        .press("\x1a")
        .wait("the shell", |screen| terminal::is_restored(screen) && screen.contents().contains("stopped"));
    terminal.press(ENTER).sees("5 unpacted");
    assert_eq!(terminal.press("q").ends(), 0);
}

#[test]
fn the_editor_gets_the_terminal_and_every_key() {
    let mut sandbox = pacted();
    use_editor(&mut sandbox, "echo editing; read words; echo \"$words\" >> \"$file\"");
    let mut terminal = Terminal::workbench(&sandbox);
    select(&mut terminal, "basket");
    terminal
        .press("e")
        .wait("the editor", |screen| terminal::is_restored(screen) && screen.contents().contains("editing"));
    terminal.press("quota = 1\r").sees("3 stale");
    assert_eq!(edited(&sandbox), "shop/cart/basket.py");
    assert!(sandbox.read("shop/cart/basket.py").ends_with("\nquota = 1\n"));
}

#[test]
fn a_missing_editor_is_an_error_and_no_more() {
    let mut sandbox = Sandbox::with_sample();
    sandbox.set_env("EDITOR", "no-such-editor");
    let mut terminal = Terminal::workbench(&sandbox);
    assert!(terminal.press("Ge").sees("no such program; check $EDITOR").contains("5 unpacted"));
}

#[test]
fn it_survives_any_keys_at_any_size() {
    let sandbox = pacted();
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    let mut terminal = Terminal::workbench(&sandbox);
    let keys: Vec<String> = "12345678jkhlgGJK[]{}<>/:@FsSnNLHMz +-bxdfompPiat?\x0f\r\t\x04\x15"
        .chars()
        .map(String::from)
        .collect();
    let keys = [keys, vec![ESC.to_owned(); 6]].concat();
    let mut random = fastrand::Rng::with_seed(7);
    for (columns, rows) in [(200, 50), (2, 2), (59, 9), (12, 40), (120, 5), (30, 12)] {
        terminal.resize(columns, rows);
        for _ in 0..80 {
            terminal.press_and_await_frame(&keys[random.usize(..keys.len())]);
        }
    }
    terminal.resize(80, 24);
    terminal.press(&ESC.repeat(4)).press("n?").sees("pact the selection");
    terminal.signal(Signal::TERM);
    assert_eq!(terminal.ends(), 130);
}

#[test]
fn a_long_burst_of_keys_is_read_to_its_end() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press(&("jk".repeat(1500) + "?")).sees("pact the selection");
}
