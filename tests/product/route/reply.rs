use serde_json::json;

use super::hits;
use crate::support::{Sandbox, made_up_token};

const TILL: &str = "class Till:
    def open(self):
        return 1

    def refund(self, sale):
        # The pigeon brings the money back.
        sale.check()
        rebate = sale.price * 2  # rebate, says the albatross
        return rebate
";

fn till() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("till.py", TILL);
    sandbox
}

fn reply(sandbox: &Sandbox, task: &str) -> String {
    sandbox.warlock(&["route", "--", task]).succeeds().out
}

#[test]
fn the_lines_that_match_stand_under_their_symbol() {
    let sandbox = till();
    let task = "the rebate is twice the price";
    let expected = "till.py\n  Till.refund 5-9\n    5: def refund(self, sale):\n    \
                    8: rebate = sale.price * 2\n    9: return rebate\n";
    assert_eq!(reply(&sandbox, task), expected);
    assert_eq!(hits(&sandbox, task)[0]["lines"][1], json!({"line": 8, "text": "rebate = sale.price * 2"}));
    sandbox.write("till.py", format!("\u{FEFF}{}", TILL.replace('\n', "\r\n")));
    assert_eq!(reply(&sandbox, task), expected);
}

#[test]
fn a_comment_is_evidence_but_is_never_shown() {
    let sandbox = till();
    for word in ["pigeon", "albatross"] {
        assert_eq!(reply(&sandbox, word), "till.py\n  Till.refund 5-9\n    5: def refund(self, sale):\n");
    }
}

#[test]
fn a_hit_without_a_line_to_quote_gives_its_reason() {
    assert_eq!(reply(&till(), "till.py"), "till.py\n  Till 1-9\n    1: class Till:\n");
    let sandbox = Sandbox::new();
    sandbox.write("ledger.py", "x = 1\n");
    assert_eq!(reply(&sandbox, "ledger"), "ledger.py\n  (its path has ledger)\n");
}

#[test]
fn the_line_of_a_frame_is_quoted_though_it_has_no_word_of_the_task() {
    assert!(reply(&till(), "File \"till.py\", line 7").contains("    7: sale.check()\n"));
}

#[test]
fn a_quoted_line_is_masked_and_cannot_drive_a_terminal() {
    let sandbox = Sandbox::new();
    let token = made_up_token();
    sandbox.write("deploy.py", format!("def push():\n    upload('{token}', '\u{1b}[2J')\n"));
    let text = reply(&sandbox, "upload");
    assert!(text.contains("upload('[REDACTED]', '\u{FFFD}[2J')") && text.contains("never copy"), "{text}");
    assert!(!hits(&sandbox, "upload")[0].to_string().contains(&token));
}

#[test]
fn a_long_line_is_cut_around_its_match() {
    let sandbox = Sandbox::new();
    sandbox.write("table.py", format!("ROWS = [{0}'walrus', {0}]\n", "'é', ".repeat(60)));
    let text = hits(&sandbox, "walrus")[0]["lines"][0]["text"].as_str().unwrap().to_owned();
    assert!(text.starts_with('…') && text.ends_with('…') && text.contains("walrus"), "{text}");
}

#[test]
fn a_reply_stays_short_and_every_file_has_a_line() {
    let sandbox = Sandbox::new();
    let body =
        "    parcel_weight = weigh(parcel, scale, tare, rounding) + packing_weight(parcel)\n".repeat(9);
    for file in 0..12 {
        let functions: String = (0..5).map(|number| format!("def ship_{number}():\n{body}\n")).collect();
        sandbox.write(format!("depot_{file}.py"), functions);
    }
    let text = reply(&sandbox, "parcel weight");
    assert!(text.len() <= 1800 && text.matches(".py\n  ship_").count() == 8, "{text}");
}
