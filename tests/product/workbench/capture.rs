//! Keeps the README's picture true. `UPDATE_CAPTURE=1 cargo test capture` takes it again.

use std::fs;
use std::path::Path;

use super::accept_plan;
use crate::support::Sandbox;
use crate::support::terminal::Terminal;

const SHOP: [(&str, &str); 7] = [
    ("api/orders.py", "@app.post(\"/orders\")\ndef create_order(cart):\n    raise OutOfStock()\n"),
    ("api/refunds.py", "@app.post(\"/refunds\")\ndef create_refund(order):\n    raise TooLate()\n"),
    (
        "store/lease.rs",
        "pub const MAX_AGE: u64 = 3600;\npub struct Lease;\nimpl Lease {\n    pub fn renew(&self) {}\n    \
         pub fn expire(&self) {}\n}\n",
    ),
    (
        "store/sweep.rs",
        "pub fn delete_expired_files() {\n    let _ = std::env::var(\"SWEEP_INTERVAL\");\n}\n",
    ),
    ("store/backends/disk.rs", "pub struct Disk;\nimpl Store for Disk {\n    fn save_file(&self) {}\n}\n"),
    ("web/basket.tsx", "export function Basket() {\n  return <ul />;\n}\n"),
    ("web/checkout.tsx", "export function Checkout() {\n  return <form />;\n}\n"),
];

#[test]
fn the_capture_in_the_readme_is_of_a_real_run() {
    let sandbox = Sandbox::new();
    SHOP.iter().for_each(|(path, content)| sandbox.write(path, content));
    sandbox.commit("Open the shop");
    let mut terminal = Terminal::start(&sandbox, Sandbox::BINARY, &[], (96, 24));
    terminal.sees("5 unpacted");
    accept_plan(terminal.press("p"));
    terminal.sees_all(&["5 fresh", "✓ Pacted"]);
    sandbox.replace("store/lease.rs", "3600", "7200");
    terminal.sees("2 stale");
    terminal.press("1nh").sees_all(&["╭ store ─", "edited", "Directories"]);
    let screen = terminal.sees_no("Pacted");

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("README.md");
    let readme = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = readme.split_once("```text\n").unwrap();
    let (shown, after) = rest.split_once("\n```").unwrap();
    if std::env::var_os("UPDATE_CAPTURE").is_some() {
        return fs::write(&path, format!("{before}```text\n{}\n```{after}", screen.trim_end())).unwrap();
    }
    assert_eq!(shown, screen.trim_end(), "set UPDATE_CAPTURE=1 and run this again");
}
