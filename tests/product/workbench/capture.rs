//! Keeps the README's picture true. `scripts/picture` takes it again.

use std::fs;
use std::path::Path;

use super::select;
use crate::support::terminal::{Terminal, cell_at};
use crate::support::{Sandbox, picture};

const PRICES: &str = "\
TAX_PERCENT = 20


def total(items):
    net = sum(item.price for item in items)
    return net + net * TAX_PERCENT // 100


def discount(price):
    return price // 10
";
const SHOP: [(&str, &str); 10] = [
    ("cart/prices.py", PRICES),
    ("cart/basket.py", "class Basket:\n    def add(self, item):\n        self.items.append(item)\n"),
    ("cart/limits.py", "# Set by the warehouse.\nMAX_ITEMS = 50\n"),
    (
        "api/orders.py",
        "from cart.prices import discount, total\n\n\ndef create_order(items):\n    due = total(items)\n    \
         return due - discount(due)\n",
    ),
    ("api/refunds.py", "def create_refund(order):\n    raise TooLate()\n"),
    ("store/lease.rs", "pub struct Lease;\nimpl Lease {\n    pub fn renew(&self) {}\n}\n"),
    ("store/sweep.rs", "pub fn delete_expired_files() {}\n"),
    (
        "tests/test_prices.py",
        "from cart import prices\n\n\ndef test_total():\n    assert prices.total([]) == 0\n",
    ),
    ("web/basket.tsx", "export function Basket() {\n  return <ul />;\n}\n"),
    ("web/checkout.tsx", "export function Checkout() {\n  return <form />;\n}\n"),
];

#[test]
fn the_picture_in_the_readme_is_of_a_real_run() {
    let mut sandbox = Sandbox::new();
    sandbox.repo = sandbox.outside().join("shop");
    fs::rename(sandbox.outside().join("repo"), &sandbox.repo).unwrap();
    SHOP.iter().for_each(|(path, content)| sandbox.write(path, content));
    sandbox.pact();
    sandbox.commit("Open the shop");
    sandbox.replace("cart/limits.py", "the warehouse", "the couriers");
    sandbox.replace("cart/prices.py", "discount(price)", "rebate(price, percent=10)");
    sandbox.replace("cart/prices.py", "price // 10", "price * percent // 100");

    sandbox.set_env("COLORTERM", "truecolor");
    let mut terminal = Terminal::start(&sandbox, Sandbox::BINARY, &[], (100, 26));
    terminal.sees("2 stale");
    select(&mut terminal, "cart/prices.py");
    terminal.sees_all(&["≈ limits.py", "still used", "+def rebate"]);

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/workbench.svg");
    if std::env::var_os("UPDATE_CAPTURE").is_some() {
        // The grammar's colours come a frame after the text.
        let screen = terminal.wait("colours", |screen| {
            let colour = |text| cell_at(screen, text).fgcolor();
            colour("return net") != colour("net + net")
        });
        return fs::write(path, picture::svg(&screen)).unwrap();
    }
    let shown = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    terminal.wait("the README's picture; run scripts/picture", |screen| picture::svg(screen) == shown);
}
