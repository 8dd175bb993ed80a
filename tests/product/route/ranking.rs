use serde_json::json;

use super::{best, hits, paths};
use crate::support::Sandbox;

fn shop() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.write("tests/test_basket.py", "def test_basket_weight():\n    assert basket_weight([1]) == 13\n");
    sandbox.write("docs/manual.md", "# Manual\n\n## Shipping\n\nThe basket weight sets the postage.\n");
    sandbox
}

#[test]
fn a_hit_has_its_line_state_symbols_and_reason() {
    let hit = &hits(&shop(), "letters are flushed twice")[0];
    assert_eq!((&hit["path"], &hit["state"]), (&json!("shop/mail/queue.rs"), &json!("unpacted")));
    assert_eq!(hit["symbols"][0], json!({"name": "flush_letters", "kind": "method", "start": 7, "end": 10}));
    assert!(hit["why"].as_str().unwrap().contains("letters"), "{hit}");
    assert!(hit["score"].as_f64().unwrap() > 0.0 && !hit["line"].as_str().unwrap().is_empty());
}

#[test]
fn tests_and_docs_come_first_only_when_asked_for() {
    let sandbox = shop();
    assert_eq!(best(&sandbox, "basket weight is wrong"), "shop/cart/basket.py");
    assert_eq!(best(&sandbox, "fix the basket weight and add a test"), "shop/cart/basket.py");
    assert_eq!(best(&sandbox, "flaky test of the basket weight"), "tests/test_basket.py");
    assert_eq!(best(&sandbox, "explain the basket weight in the docs"), "docs/manual.md");
}

#[test]
fn the_product_still_shows_among_the_tests_that_were_asked_for() {
    let sandbox = shop();
    for number in 0..9 {
        sandbox.write(format!("tests/test_weight_{number}.py"), "def test_it():\n    basket_weight([])\n");
    }
    let found = paths(&sandbox, "flaky test of the basket weight");
    assert!(
        found[0].starts_with("tests/") && found[..5].contains(&"shop/cart/basket.py".into()),
        "{found:?}"
    );
}

#[test]
fn a_product_name_that_starts_with_test_asks_for_no_test() {
    let sandbox = shop();
    sandbox.write("shop/client.py", "def test_client():\n    return 1\n");
    sandbox.write("tests/test_login.py", "def test_login():\n    assert test_client()\n");
    assert_eq!(best(&sandbox, "test_client drops its cookies"), "shop/client.py");
}

#[test]
fn a_file_that_is_not_code_wins_when_it_alone_fits() {
    let sandbox = shop();
    sandbox.write("deploy/nightly.yml", "nightly:\n  cron: daily\n  upload: artifacts\n  items: 2\n");
    assert_eq!(best(&sandbox, "nightly cron uploads no artifacts for items"), "deploy/nightly.yml");
}

#[test]
fn a_stack_frame_leads_to_its_file_and_function() {
    let sandbox = shop();
    for folder in ["north", "south"] {
        sandbox.write(
            format!("{folder}/till.py"),
            "def first():\n    return 1\n\n\ndef second():\n    return 2\n",
        );
    }
    let trace =
        "Traceback (most recent call last):\n  File \"/srv/app/south/till.py\", line 6\nKeyError: 7\n";
    let hit = &sandbox.warlock_reading(&["route", "--json", "-"], trace).succeeds().json()["hits"][0];
    assert_eq!((&hit["path"], &hit["symbols"][0]["name"]), (&json!("south/till.py"), &json!("second")));
    assert!(hit["why"].as_str().unwrap().contains("line 6"), "{hit}");
}

#[test]
fn a_quoted_message_beats_its_scattered_words() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "def go():\n    raise Stop('closed refund cannot account')\n");
    sandbox.write("b.py", "def go():\n    raise Stop('cannot refund closed account')\n");
    assert_eq!(best(&sandbox, "it says: cannot refund closed account"), "b.py");
}

#[test]
fn past_commits_teach_words_that_the_code_lacks() {
    let sandbox = shop();
    sandbox.commit("Open the shop");
    sandbox.replace("shop/mail/stamp.ts", "postage", "paid");
    sandbox.commit("Stop the franking machine from jamming");
    let hit = &hits(&sandbox, "franking jams again")[0];
    assert_eq!(hit["path"], "shop/mail/stamp.ts");
    assert!(hit["why"].as_str().unwrap().contains("commit"), "{hit}");
}

#[test]
fn a_word_that_is_still_being_typed_finds_its_file() {
    assert_eq!(best(&shop(), "outb"), "shop/mail/queue.rs");
}

#[test]
fn any_text_is_a_task() {
    let sandbox = shop();
    sandbox.write("说明.md", "# 发票总额\n");
    assert_eq!(best(&sandbox, "发票"), "说明.md");
    assert_eq!(best(&sandbox, "--stamp\" OR (* NEAR/ \u{1b}[2J `"), "shop/mail/stamp.ts");
    assert!(
        paths(&sandbox, "xylophone").is_empty()
            && paths(&sandbox, "?! :1 a.b:99999999999999999999").is_empty()
    );
    let flood: String = (0..50_000).map(|number| format!("w{number}x a/b{number}.py:1 ")).collect();
    let task = [b"stamp \xff\0\n", flood.as_bytes()].concat();
    assert!(sandbox.warlock_reading(&["route", "-"], task).succeeds().out.contains("stamp.ts"));
}

#[test]
fn a_report_reads_the_same_however_it_was_saved() {
    let sandbox = shop();
    let report = "Outbox stalls\r\n\r\nflush_letters never returns\r\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{report}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let answer = |bytes: &[u8]| sandbox.warlock_reading(&["route", "--json", "-"], bytes).succeeds().out;
    assert_eq!(answer(&utf16), answer(report.replace('\r', "").as_bytes()));
}

#[test]
fn top_and_path_narrow_the_answer() {
    let sandbox = shop();
    let listed = |args: &[&str]| {
        sandbox.warlock(&[&["route", "--json"], args].concat()).succeeds().json()["hits"].clone()
    };
    assert_eq!(listed(&["--top", "1", "basket"]).as_array().unwrap().len(), 1);
    assert_eq!(listed(&["--path", "docs", "basket"])[0]["path"], "docs/manual.md");
    sandbox.warlock(&["route", "--top", "0", "basket"]).fails(1, "--top");
    sandbox.warlock(&["route", " "]).fails(1, "empty");
    sandbox.warlock(&["route", "--path", "gone", "basket"]).fails(2, "gone");
}

#[test]
fn a_hit_has_the_state_of_its_line() {
    let sandbox = shop();
    sandbox.warlock(&["pact"]).succeeds();
    sandbox.replace("shop/mail/stamp.ts", "postage", "paid");
    assert_eq!(hits(&sandbox, "print stamp")[0]["state"], "stale");
    assert_eq!(hits(&sandbox, "outbox")[0]["state"], "fresh");
    assert!(paths(&sandbox, "outbox").iter().all(|path| !path.ends_with("WARLOCK.md")));
}

#[test]
fn a_hit_shows_its_notes() {
    let sandbox = shop();
    sandbox.warlock(&["note", "add", "--file", "shop/mail/queue.rs", "Never drain on Sundays"]).succeeds();
    assert!(
        sandbox.warlock(&["route", "outbox"]).succeeds().out.contains("note (fresh): Never drain on Sundays")
    );
}
