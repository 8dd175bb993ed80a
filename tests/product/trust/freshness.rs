//! None of these is green.

use std::fs::{self, File};
use std::thread::sleep;
use std::time::Duration;

use crate::support::Sandbox;
use crate::support::model::{Model, Reply};

/// Lets the files age past one tick of the clock, so that the stat cache vouches for them.
pub fn settle(sandbox: &Sandbox) {
    sleep(Duration::from_millis(120));
    sandbox.status();
}

#[test]
fn an_edit_that_keeps_the_size_and_the_modification_time() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    settle(&sandbox);
    let path = sandbox.path("shop/mail/queue.rs");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    sandbox.warlock(&["check"]).exits(3);
}

#[test]
fn an_edit_during_the_pass() {
    let sandbox = Sandbox::with_sample();
    let path = sandbox.path("site/home.tsx");
    let model = Model::new(move |_| {
        fs::write(&path, "export function Rewritten() {}\n").unwrap();
        Reply::honest()
    });
    sandbox.warlock(&model.args(&["pact", "site"])).succeeds();
    assert_eq!(sandbox.directories_that_are("stale"), ["site"]);
}

#[test]
fn a_page_that_was_changed_by_hand_in_any_way() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    let (page, line) = (sandbox.read("shop/mail/WARLOCK.md"), sandbox.page_line("shop/mail/queue.rs"));
    for damaged in [
        page.replace(") — ", ") — Never "),
        page.replace("`Outbox`", "`Inbox`"),
        page.replace("<!-- b", "<!-- m"),
        page.replace(&line, ""),
        page.replace(&line, &format!("{line}\n\n{line}")),
        page.replace("## Files", "## Files\n\nAll tests pass."),
        page.replace("# shop/mail", "# shop/post"),
        page[..page.floor_char_boundary(page.len() / 2)].to_owned(),
        String::new(),
    ] {
        sandbox.write("shop/mail/WARLOCK.md", &damaged);
        assert_eq!(sandbox.directories_that_are("stale"), [".", "shop", "shop/mail"], "{damaged}");
        sandbox.pact();
        assert_eq!(sandbox.read("shop/mail/WARLOCK.md"), page);
    }
}

#[test]
fn a_parent_whose_line_was_written_from_another_purpose() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.pact();
    sandbox.warlock(&model.args(&["pact", "site"])).succeeds();
    assert_eq!(sandbox.directories_that_are("stale"), ["."]);
    assert!(sandbox.warlock(&["check"]).exits(3).out.contains("reworded    site/"));
}

#[test]
fn a_page_in_a_directory_that_has_lost_its_files() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    let page = sandbox.read("shop/cart/WARLOCK.md");
    fs::remove_file(sandbox.path("shop/cart/basket.py")).unwrap();
    assert_eq!(sandbox.pact()["pages_removed"], 1);
    assert!(!sandbox.path("shop/cart").exists());
    sandbox.write("shop/cart/WARLOCK.md", page);
    assert_eq!(sandbox.directories_that_are("stale"), [".", "shop"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_read() {
    for file in ["site/home.tsx", "site/art/logo.svg"] {
        let sandbox = Sandbox::with_sample();
        sandbox.write("site/art/logo.svg", "<svg/>");
        sandbox.pact();
        sandbox.commit("Start");
        fs::remove_file(sandbox.path(file)).unwrap();
        assert!(sandbox.command("mkfifo", &[file]).status().unwrap().success());
        assert!(sandbox.warlock(&["pact"]).exits(4).err.contains(file));
        sandbox.warlock(&["check", "site"]).exits(3);
    }
}

#[cfg(unix)]
#[test]
fn a_directory_that_became_a_link() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    sandbox.commit("Start");
    settle(&sandbox);
    let moved = sandbox.outside().join("site");
    fs::rename(sandbox.path("site"), &moved).unwrap();
    std::os::unix::fs::symlink(&moved, sandbox.path("site")).unwrap();
    let outside = sandbox.contents(&moved);
    sandbox.warlock(&["check"]).exits(3);
    sandbox.pact();
    sandbox.warlock(&["unpact", "."]).succeeds();
    assert_eq!(sandbox.contents(&moved), outside);
}
