//! The workbench, driven through a real pseudo-terminal.
#![cfg(unix)]

mod ask;
mod bundle;
mod capture;
mod export;
mod models;
mod pack;
mod pacting;
mod recovery;
mod refreshing;
mod screen;
mod settings;
mod tree;
mod usage;
mod watching;

use crate::support::Sandbox;
use crate::support::terminal::{ENTER, Terminal};

/// The sample, with its five pages written and committed.
fn pacted() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact"]).succeeds();
    sandbox.commit("Open the shop");
    sandbox
}

/// Moves the selection through the filter, and clears it again.
#[track_caller]
fn select(terminal: &mut Terminal, name: &str) {
    terminal.press(&format!("/'{name}"));
    terminal.sees_all(&[&format!("/ '{name}"), " 1 found "]);
    terminal.press(crate::support::terminal::ESC);
    terminal.sees_no(" found ");
}

#[track_caller]
fn accept_plan(terminal: &mut Terminal) {
    terminal.sees("Pact plan");
    terminal.press(ENTER);
    terminal.sees_no("Pact plan");
}

/// Makes a directory's page one that this release cannot read, and returns what it held.
fn make_page_newer(sandbox: &Sandbox, page: &str) -> String {
    let original = sandbox.read(page);
    sandbox.replace(page, "<!-- warlock 1 ", "<!-- warlock 99 ");
    original
}

/// Waits until the watches are set, so that a later change cannot be found by one of the first scans.
#[track_caller]
fn settle(sandbox: &Sandbox, terminal: &Terminal) {
    let original = sandbox.read("site/home.tsx");
    for _ in 0..2 {
        sandbox.write("site/home.tsx", "");
        terminal.sees("2 stale");
        sandbox.write("site/home.tsx", &original);
        terminal.sees("0 stale");
    }
}

/// Makes `$EDITOR` a shell script. It records its arguments, which [`edited`] gives.
fn use_editor(sandbox: &mut Sandbox, script: &str) {
    let path = sandbox.outside().join("my editor");
    sandbox
        .write(&path, format!("#!/bin/sh\necho \"$@\" > \"$HOME/edited\"\nfor file; do :; done\n{script}\n"));
    sandbox.set_env("EDITOR", format!("sh '{}'", path.display()));
}

fn edited(sandbox: &Sandbox) -> String {
    sandbox.read(sandbox.home().join("edited")).trim().replace(&format!("{}/", sandbox.repo.display()), "")
}
