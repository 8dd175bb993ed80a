//! Files that hold the task's words, and still must not lead.

use super::{best, hits, paths};
use crate::support::Sandbox;

#[test]
fn a_bare_name_leads_to_its_declaration() {
    let sandbox = Sandbox::new();
    sandbox.write("src/core.rs", "pub struct Engine {\n    fuel: u8,\n}\n\nfn idle(engine: Engine) {}\n");
    let uses = "    let engine: Engine = Engine::from(engine);\n".repeat(6);
    sandbox.write("src/engine_room.rs", format!("fn start_engine(engine: Engine) {{\n{uses}}}\n"));
    sandbox.write("src/parts.rs", "enum Part {\n    Engine,\n    Wheel,\n}\n");
    for name in ["Engine", "core::Engine", "`Engine`"] {
        let hit = &hits(&sandbox, name)[0];
        assert_eq!((&hit["path"], &hit["symbols"][0]["name"]), (&"src/core.rs".into(), &"Engine".into()));
        assert_eq!(hit["lines"][0]["text"], "pub struct Engine {");
    }
}

#[test]
fn the_file_that_a_search_names_beats_its_sibling() {
    let sandbox = Sandbox::new();
    let class = |name: &str, uses: usize| {
        format!("class {name}:\n    def read(self):\n{}", "        parcel_reader.skip(token)\n".repeat(uses))
    };
    sandbox.write("post/parcel_reader.py", class("ParcelReader", 2));
    sandbox.write("post/parcel_tree_reader.py", class("ParcelTreeReader", 4));
    assert_eq!(best(&sandbox, "parcel reader and its tokens"), "post/parcel_reader.py");
    assert_eq!(best(&sandbox, "parcel tree reader and its tokens"), "post/parcel_tree_reader.py");
}

#[test]
fn recent_work_guides_a_change_and_not_a_search() {
    let sandbox = Sandbox::new();
    for path in ["a.py", "b.py"] {
        sandbox.write(path, "def settle(voucher):\n    return voucher.refund(0)\n");
    }
    sandbox.commit("Open the shop");
    sandbox.replace("b.py", "(0)", "(1)");
    sandbox.commit("Round up");
    assert_eq!(best(&sandbox, "a voucher is refunded twice"), "b.py");
    assert_eq!(best(&sandbox, "how a voucher is refunded"), "a.py");
}

#[test]
fn history_has_no_say_about_a_declared_name() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "class Voucher:\n    pass\n");
    sandbox.write("b.py", "limit = 0\n");
    sandbox.commit("Open the shop");
    sandbox.replace("b.py", "0", "1");
    sandbox.commit("Limit each Voucher");
    assert_eq!(paths(&sandbox, "Voucher"), ["a.py"]);
}

#[test]
fn a_member_that_is_named_with_its_owner_leads_there() {
    let sandbox = Sandbox::new();
    for (path, owner, other) in [("a.py", "Cart", "Order"), ("b.py", "Order", "Cart")] {
        sandbox
            .write(path, format!("class {owner}:\n    def total(self): pass\n\nclass {other}:\n    pass\n"));
    }
    assert_eq!(best(&sandbox, "fix Order.total"), "b.py");
}

#[test]
fn a_name_or_a_comment_asks_for_no_tests_or_docs() {
    let sandbox = Sandbox::new();
    sandbox.write("shop/harness.py", "class TestClient:\n    cookies = {}\n");
    sandbox.write("tests/test_login.py", "def test_login(client):\n    assert client.cookies\n");
    sandbox.write("docs/cookies.md", "# Cookies\n\nThe client keeps cookies.\n");
    assert_eq!(best(&sandbox, "how the test client keeps cookies"), "shop/harness.py");
    assert_eq!(best(&sandbox, "fix the doc comment of cookies"), "shop/harness.py");
}

#[test]
fn the_frame_where_a_trace_ends_leads() {
    let sandbox = Sandbox::new();
    for extension in ["py", "js"] {
        sandbox.write(format!("shop/rates.{extension}"), "rate = 1\ny = table[key]\n");
        sandbox.write(format!("shop/client.{extension}"), "x = 1\nresponse = checkout_request(session)\n");
        sandbox.write(format!("shop/hooks.{extension}"), "x = 1\ny = 2\n");
        sandbox.write(format!("tests/test_checkout.{extension}"), "x = 1\ntest_checkout(client, session)\n");
    }
    let noise = "collected a.b\n".repeat(500);
    let pytest = format!(
        "=== test session starts ===\n{noise}tests/test_checkout.py:2: in test_checkout\n    \
         test_checkout(client, session)\nshop/client.py:2: in post\n    response = checkout_request(session)\n\
         shop/rates.py:2: in rate\n    y = table[key]\n/venv/site-packages/plugs/hooks.py:2: in call\n\
         shop/client.py:1: DeprecationWarning: old\n"
    );
    let node = "FAIL test checkout\n    at rate (/srv/shop/rates.js:2:5)\n    \
                at checkout_request (/srv/shop/client.js:2:1)\n    at /srv/tests/test_checkout.js:2:1\n";
    for (trace, extension) in [(pytest.as_str(), "py"), (node, "js")] {
        let found = paths(&sandbox, trace);
        assert_eq!(found[0], format!("shop/rates.{extension}"), "{found:?}");
        assert!(found[..5].contains(&format!("tests/test_checkout.{extension}")), "{found:?}");
    }
}

#[test]
fn built_code_ranks_below_its_source() {
    let function = |name: &str| {
        let lines: String =
            ["first", "second", "third", "fourth"].map(|it| format!("  {name}(socket, {it})\n")).concat();
        format!("function {name}_step(socket) {{\n{lines}}}\n")
    };
    let source = ["reconnect", "join", "leave"].map(function).concat();
    let other = ["heartbeat", "push", "pull"].map(function).concat();
    for (path, text) in [
        ("dist/socket.js", source.clone()),
        ("static/socket.umd.js", source.clone()),
        ("static/socket.js", format!("{source}//# sourceMappingURL=socket.js.map\n")),
        ("static/socket.js", format!("var __defProp = Object.defineProperty;\n{source}")),
        ("single/socket.js", format!("{source}{other}")),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("web/channel.js", &source);
        sandbox.write("web/pulse.js", &other);
        sandbox.write(path, text);
        let found = paths(&sandbox, "the socket does not reconnect");
        assert!(found[0] == "web/channel.js" && found.contains(&path.into()), "{path}: {found:?}");
        assert_eq!(best(&sandbox, path), path);
    }
}

#[test]
fn a_class_is_no_copy_of_the_interfaces_that_it_implements() {
    let sandbox = Sandbox::new();
    let methods = |verb: &str, body: &str| -> String {
        (0..12)
            .map(|number| format!("  public void {verb}Parcel{number}(Parcel parcel)\n  {body}\n"))
            .collect()
    };
    sandbox.write("Sending.java", format!("interface Sending {{\n{}}}\n", methods("send", ";")));
    sandbox.write("Taking.java", format!("interface Taking {{\n{}}}\n", methods("take", ";")));
    let both = ["send", "take"].map(|verb| methods(verb, "{ weigh(parcel); }")).concat();
    sandbox.write("Depot.java", format!("class Depot implements Sending, Taking {{\n{both}}}\n"));
    assert!(hits(&sandbox, "fix the parcel").iter().all(|hit| hit["score"].as_f64().unwrap() > 0.05));
}

#[test]
fn a_name_that_only_a_tests_helper_declares_leads_there() {
    let sandbox = Sandbox::new();
    sandbox.write("lib/testing/utils.py", "def assert_allclose(a, b):\n    pass\n");
    (0..9).for_each(|n| sandbox.write(format!("lib/part{n}.py"), "def assert_one(a):\n    pass\n"));
    assert_eq!(best(&sandbox, "assert_allclose"), "lib/testing/utils.py");
}
