use super::{SHOP, project};
use crate::support::made_up_token;

#[test]
fn lines_are_grouped_by_symbol_with_the_product_first() {
    let sandbox = project(SHOP);
    sandbox.write("a_tests/test_first.py", "Build()\n");
    let expected = "4 lines in 3 files
shop/jobs.py
  in ship
    10: Build().release()
    11: log_event('shipped')
a_tests/test_first.py
  1: Build()
[1 more; narrow the pattern or the path]
";
    assert_eq!(sandbox.warlock(&["grep", r"Build\(|shipped", "--limit", "3"]).succeeds().out, expected);
    let count = |args: &[&str]| {
        sandbox.warlock(&[&["grep", "--json"], args].concat()).succeeds().json()["match_count"].clone()
    };
    assert_eq!([count(&["-iF", "BUILD(", "shop"]), count(&["-w", "ship"]), count(&["zebra"])], [1, 1, 0]);
    sandbox.warlock(&["grep", "Build("]).fails(1, "unclosed group");
}

#[test]
fn any_encoding_matches_and_no_secret_does() {
    let sandbox = project("\n--- .env\nmenu=café");
    let text = "\u{feff}menu=café\r\n";
    sandbox.write("bom.txt", text);
    sandbox.write("wide.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.write("login.py", format!("sign_in(\"{}\")\n", made_up_token()));
    let count = |pattern: &str| {
        sandbox.warlock(&["grep", "--json", pattern]).succeeds().json()["match_count"].clone()
    };
    assert_eq!([count("^menu=café$"), count(&made_up_token()[..12])], [2, 0]);
}
