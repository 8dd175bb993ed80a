//! What macOS and Windows do to a checkout, set up by hand so that it is tested everywhere.

use crate::support::Sandbox;

#[test]
fn where_the_disk_ignores_case_a_path_is_spelled_as_git_spells_it() {
    let sandbox = Sandbox::with_sample();
    sandbox.commit("Open the shop");
    // Such a disk finds `HEAD` under this name too.
    if !sandbox.path(".git/head").exists() {
        sandbox.warlock(&["show", "Shop/Cart/BASKET.py"]).fails(2, "does not exist");
        sandbox.write(".git/head", sandbox.read(".git/HEAD"));
    }
    let shown = sandbox.warlock(&["show", "Shop/Cart/BASKET.py#basket_weight"]).succeeds().out;
    assert!(shown.starts_with("shop/cart/basket.py"), "{shown}");
    let hits = sandbox.warlock(&["route", "letters", "--path", "SHOP/mail", "--json"]).succeeds().json();
    assert_eq!(hits["hits"][0]["path"], "shop/mail/queue.rs");
}

#[cfg(unix)]
#[test]
fn a_checkout_with_crlf_and_with_links_as_text_is_green() {
    let mut sandbox = Sandbox::with_sample();
    std::os::unix::fs::symlink("cart/basket.py", sandbox.path("shop/latest.py")).unwrap();
    sandbox.pact();
    sandbox.commit("Open the shop");
    sandbox.git(&["clone", "-q", "-c", "core.symlinks=false", "-c", "core.autocrlf=true", ".", "../clone"]);
    sandbox.repo = sandbox.outside().join("clone");
    sandbox.new_machine();

    assert_eq!(sandbox.read("shop/latest.py"), "cart/basket.py");
    assert!(sandbox.read("shop/WARLOCK.md").contains("\r\n"));
    sandbox.assert_all_fresh();
    assert_eq!(sandbox.pact()["pages_written"], 0);
}
