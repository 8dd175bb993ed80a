//! `show DIRECTORY --budget`.

use crate::support::Sandbox;

fn map(sandbox: &Sandbox, directory: &str, budget: usize) -> String {
    let text = sandbox.warlock(&["show", directory, "--budget", &budget.to_string()]).succeeds().out;
    assert!(text.chars().count() <= 4 * budget, "{text}");
    text
}

#[test]
fn the_heaviest_product_code_comes_first_and_the_reply_says_what_it_lacks() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("shop/ledger.py", format!("class Ledger:\n{}", "    def post(self): pass\n".repeat(100)));
    sandbox.write("tests/test_all.py", "def test_it(): pass\n".repeat(400));
    (0..40).for_each(|number| sandbox.write(format!("shop/tax/rate_{number}.py"), "RATE = 1\n"));
    for budget in [70, 100, 150] {
        let text = map(&sandbox, ".", budget);
        assert!(text.contains("shop/\n  ledger.py: Ledger, post"), "{text}");
        assert!(text.contains("(cut)") && text.contains(" of 46 files"), "{text}");
    }
    sandbox.pact();
    assert!(map(&sandbox, "shop", 200).contains("shop/ — Python code around `Ledger`"));
    let whole = map(&sandbox, "shop", 4000);
    assert!(
        !whole.contains("(cut)") && whole.contains("  queue.rs: Outbox, flush_letters, waiting — Struct."),
        "{whole}"
    );
}

#[test]
fn a_stale_line_is_never_given() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    sandbox.replace("shop/mail/queue.rs", "flush_letters", "send_parcels");
    let text = map(&sandbox, "shop/mail", 300);
    assert!(
        text.contains("send_parcels") && !text.contains("flush_letters") && text.contains("[stale]"),
        "{text}"
    );
}

#[test]
fn a_budget_that_is_too_small_or_for_a_file_is_refused() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["show", ".", "--budget", "5"]).fails(1, "give at least");
    sandbox.warlock(&["show", "site/home.tsx", "--budget", "500"]).fails(1, "is for a directory");
}
