//! Keeps the picture in the docs true. `UPDATE_CAPTURE=1 cargo test capture` takes it again.

use std::fs;
use std::path::Path;

use super::accept_plan;
use crate::support::Sandbox;
use crate::support::terminal::Terminal;

#[test]
fn the_capture_in_the_docs_is_of_a_real_run() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::start(&sandbox, Sandbox::BINARY, &[], (96, 20));
    terminal.sees("5 unpacted");
    accept_plan(terminal.press("p"));
    terminal.sees_all(&["5 fresh", "✓ Pacted"]);
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    terminal.sees("3 stale");
    let screen = terminal.press("1nh").sees("╭ shop/mail ─");

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/workbench.txt");
    if std::env::var_os("UPDATE_CAPTURE").is_some() {
        fs::write(&path, &screen).unwrap();
    }
    // The pane's prose is the describer's to change; the frame around it is the workbench's.
    let frame = |screen: &str| -> Vec<String> {
        screen.lines().map(|row| row.split_once("││").map_or(row, |(tree, _)| tree).to_owned()).collect()
    };
    assert_eq!(
        frame(&fs::read_to_string(path).unwrap()),
        frame(&screen),
        "set UPDATE_CAPTURE=1 and run this again"
    );
}
