//! The workbench, driven through a real pseudo-terminal.
#![cfg(unix)]

mod activity;
mod ask;
mod bundle;
mod capture;
mod export;
mod following;
mod models;
mod pack;
mod pacting;
mod recovery;
mod refreshing;
mod screen;
mod settings;
mod tree;
mod type_ahead;
mod usage;
mod watching;
mod yellow;

use crate::support::Sandbox;
use crate::support::model::{Model, Reply};
use crate::support::terminal::{ENTER, Terminal, text_of};

/// The sample, with its five pages written and committed.
fn pacted() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact"]).succeeds();
    sandbox.commit("Open the shop");
    sandbox
}

fn shop_model() -> Model {
    Model::new(|_| {
        Reply::sentence("Covers the cart: its prices, notes and limits, a web checkout, or tests.")
    })
}

/// [`unpacted_shop`], with a stand-in model's lines, so that no kept screen depends on the built-in wording.
fn shop_with_callers() -> Sandbox {
    let sandbox = unpacted_shop();
    sandbox.warlock(&shop_model().args(&["pact"])).succeeds();
    sandbox.commit("Open the shop");
    sandbox
}

/// A cart whose `total` has a caller in another directory, and a test.
fn unpacted_shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cart/prices.py", "TAX = 20\n\n\ndef total(items):\n    # before shipping\n    return sum(items) + TAX\n\n\ndef discount(price):\n    return price // 10\n");
    sandbox.write("cart/notes.py", "# What to tell the packer.\ndef note():\n    return 'fragile'\n");
    sandbox.write("cart/limits.py", "def most_items():\n    return 50\n");
    sandbox.write("web/checkout.py", "from cart.prices import discount, total\n\n\ndef pay(items):\n    due = total(items)\n    return due - discount(due)\n");
    sandbox.write(
        "tests/test_prices.py",
        "from cart.prices import total\n\n\ndef test_total():\n    assert total([1]) == 21\n",
    );
    sandbox
}

/// In one step, so that no scan finds the file empty.
#[track_caller]
fn save(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let (text, draft) = (sandbox.read(path), sandbox.outside().join("draft"));
    assert!(text.contains(old), "no {old:?} in {path}");
    sandbox.write(&draft, text.replace(old, new));
    std::fs::rename(draft, sandbox.path(path)).unwrap();
}

/// Waits for the whole screen to be `screens/NAME.txt`, times of day apart. `UPDATE_CAPTURE=1` writes that file
/// from the first screen that shows all of `awaited`.
#[track_caller]
fn assert_screen(terminal: &Terminal, name: &str, awaited: &[&str]) {
    let path = format!("{}/tests/product/workbench/screens/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let time = regex::Regex::new(r"\d\d:\d\d:\d\d").unwrap();
    let timeless = |screen: &str| time.replace_all(screen, "hh:mm:ss").into_owned();
    let screen = terminal.sees_all(awaited);
    if std::env::var_os("UPDATE_CAPTURE").is_some() {
        return std::fs::write(path, timeless(&screen)).unwrap();
    }
    let wanted = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    terminal.wait(&format!("this screen:\n{wanted}"), |screen| timeless(&text_of(screen)) == wanted);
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
