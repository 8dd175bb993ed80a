use std::fs;
use std::os::unix::fs::symlink;

use super::{pacted, settle};
use crate::support::terminal::{CLEAR_FIELD, ESC, Terminal};

#[test]
fn a_copy_is_of_the_files_as_they_are_and_flags_stale_lines() {
    let sandbox = pacted();
    let other_name = sandbox.outside().join("other name");
    fs::hard_link(sandbox.path("shop/mail/queue.rs"), &other_name).unwrap();
    let mut terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    terminal.press("5").sees("nothing uncommitted");
    // No watch sees this, so every pane is behind.
    fs::write(other_name, "fn unseen() {}\n").unwrap();
    terminal.press("y").sees("Copied the summary");
    assert!(terminal.clipboard().contains("1 unstaged"), "{}", terminal.clipboard());
    terminal.press("1y").sees("Copied the page");
    assert!(terminal.clipboard().contains("[stale: changed below]"), "{}", terminal.clipboard());
}

#[test]
fn a_copy_is_of_what_was_asked_for_whatever_keys_follow() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("4flush the letters").press(ESC).press("y1").sees("Copied the pack");
    assert!(terminal.clipboard().contains("flush_letters"));
    assert_eq!(terminal.press("5y1gyGq").ends(), 0);
    assert!(terminal.clipboard().contains("`shop/`"), "{}", terminal.clipboard());
}

#[test]
fn quitting_waits_for_a_save_and_for_its_question() {
    let mut sandbox = pacted();
    let (link, real) = (sandbox.home().join("repo-recovery.md"), sandbox.outside().join("real.md"));
    sandbox.write(&real, "older");
    symlink(&real, &link).unwrap();
    // A slow clipboard holds the save up until the key to quit has been read.
    for program in ["xclip", "pbcopy"] {
        sandbox.install(program, "cat > /dev/null; until rm ~/go || [ ! -d ~ ]; do sleep 0.02; done");
    }
    sandbox.set_env("DISPLAY", "unused");
    let mut terminal = Terminal::workbench(&sandbox);
    for (name, answer) in [
        ("site", "site is not a regular file"),
        ("new/", "new/ is not a regular file"),
        ("~/repo-recovery.md", "Replace it?"),
    ] {
        terminal.press("5yw").press(CLEAR_FIELD).press(name).press("\rq").sees("and then quitting");
        sandbox.write(sandbox.home().join("go"), "");
        terminal.sees(answer);
    }
    assert_eq!(terminal.press("yq").ends(), 0);
    assert!(link.is_symlink() && sandbox.read(&real).contains("nothing uncommitted"));
}
