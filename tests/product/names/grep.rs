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
fn context_keeps_its_spacing_and_gives_no_line_twice() {
    let sandbox = project(SHOP);
    let till = "def pay(due):\r\n    if due:\r\n        ring(due)\r\n    ring(0)\r\n    close()  # last\r\n\r\n\r\nkey = 'KEY'\r\nring(1)";
    sandbox.write("till.py", till.replace("KEY", &made_up_token()));
    let expected = "3 lines in 1 file
till.py
-- in pay
2-    if due:
3:        ring(due)
4:    ring(0)
5-    close()  # last
--
8-key = '[REDACTED]'
9:ring(1)
[";
    let out = sandbox.warlock(&["grep", "-n", "-C1", r"\bring\("]).succeeds().out;
    assert!(out.starts_with(expected) && out.contains("masked"), "{out}");
    let found = sandbox.warlock(&["grep", "--json", "-C", "255", "-B", "0", r"ring\(0"]).succeeds().json();
    let around = ["before", "after"].map(|side| found["matches"][0][side].as_array().unwrap().len());
    assert_eq!(around, [0, 5]);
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

#[test]
fn lines_past_the_limit_are_counted_as_they_would_be_shown() {
    let sandbox = project("\n--- a.py\nsign_in(1)");
    sandbox.write("b.py", format!("sign_in(\"{}\")\n", made_up_token()));
    sandbox.write("c.py", "sign_in(2)\n");
    let count = |pattern: &str| {
        sandbox.warlock(&["grep", "--json", "--limit", "1", pattern]).succeeds().json()["match_count"].clone()
    };
    assert_eq!([count(&format!(r"\(1|{}", &made_up_token()[..12])), count(r"\(1|REDACTED")], [1, 2]);
    sandbox.write("c.py", "sign_in(2)\r\n");
    assert_eq!(count(r"\)$"), 3);
}
