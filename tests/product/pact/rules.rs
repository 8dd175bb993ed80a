//! The six rules of a pact.

use serde_json::json;

use crate::support::model::{HONEST, Model, Reply};
use crate::support::{SAMPLE, Sandbox};

const LIES: [&str; 4] = ["InkJet", "lunar_tables", "SmokeSignal", "wax_seal"];

#[test]
fn a_directory_is_never_granted_over_a_failed_child() {
    let sandbox = Sandbox::with_sample();
    let model =
        Model::new(
            |asked| if asked.text.contains("sent_today") { Reply::error(400, "no") } else { Reply::honest() },
        );
    let report = sandbox.warlock(&model.args(&["pact", "--json"])).exits(4).json();
    assert_eq!(report["failed"][0]["path"], "shop/mail/queue.rs");
    assert_eq!(sandbox.directories_that_are("fresh"), ["shop/cart", "site"]);
    assert_eq!(sandbox.directories_that_are("unpacted"), [".", "shop", "shop/mail"]);
}

#[test]
fn each_file_is_read_alone_and_without_its_comments() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    assert_eq!(model.file_passes().len(), SAMPLE.len());
    for asked in model.file_passes() {
        let seen = ["basket_weight", "flush_letters", "printStamp", "HomeBanner"]
            .map(|name| asked.text.contains(name));
        assert_eq!(seen.iter().filter(|seen| **seen).count(), 1);
    }
    assert!(model.asked().iter().all(|asked| LIES.iter().all(|lie| !asked.text.contains(lie))));
}

#[test]
fn sizes_and_names_come_from_the_parser() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    let expected =
        format!("- `queue.rs` ({} B) — {HONEST} · declares `Outbox`, `flush_letters`", SAMPLE[1].1.len());
    assert!(
        sandbox.page_line("shop/mail/queue.rs").starts_with(&expected),
        "{}",
        sandbox.read("shop/mail/WARLOCK.md")
    );
}

#[test]
fn a_directory_pass_reads_lines_and_is_capped_however_wide_the_directory() {
    let (sandbox, model) = (Sandbox::new(), Model::honest());
    for n in 0..300 {
        sandbox.write(
            format!("wide/a_\"rather\"_long_name_{n}.py"),
            format!("def case_{n}():\n    return inner_detail\n"),
        );
    }
    for n in 0..30 {
        sandbox.write(format!("wide/part{n}/case.py"), format!("def case_{n}(): pass\n"));
    }
    sandbox.warlock(&model.args(&["pact", "wide"])).succeeds();
    let widest = model.directory_passes().pop().unwrap();
    assert!(widest.body.to_string().len() < 16_000 && !widest.text.contains("inner_detail"));
    assert!(
        (0..300).all(|n| widest.text.contains(&format!("name_{n}.py"))),
        "lines are shortened, not dropped"
    );
    assert_eq!(widest.schema["properties"]["directories"]["properties"], json!({}));
    assert!(sandbox.read("wide/WARLOCK.md").contains(&format!("- `part29/` — {HONEST}")));
}

#[test]
fn a_faulty_line_goes_back_twice_with_its_fault_named_and_is_then_repaired() {
    for (draft, fault) in [
        ("Weighs the basket with `MoonScale`.", "`MoonScale` is not in the input"),
        ("Weighs the basket through lunar_tables.", "`lunar_tables` is not in the input"),
        ("Defines `gross_grams` for the basket.", "used here but not defined here"),
        ("Evicts cold pages.", "shares no word"),
        ("shop/cart/basket.py", "not a sentence"),
        ("The basket: what a reader would come to this file to find or change.", "repeats the instructions"),
    ] {
        let sandbox = Sandbox::with_sample();
        let model = Model::new(
            move |asked| if asked.is_file_pass() { Reply::sentence(draft) } else { Reply::honest() },
        );
        let report = sandbox.warlock(&model.args(&["pact", "shop/cart", "--json"])).succeeds().json();
        assert_eq!((&report["sent_back"], &report["repaired"]), (&json!(2), &json!(1)), "{draft}");
        assert!(model.file_passes()[2].text.contains(fault), "{}", model.file_passes()[2].text);
        let line = sandbox.page_line("shop/cart/basket.py");
        assert!(line.contains("<!-- r") && !line.contains(draft), "{line}");
    }
}

#[test]
fn a_line_that_is_mended_at_the_second_try_is_kept() {
    let sandbox = Sandbox::with_sample();
    let model =
        Model::new(
            |asked| if asked.number == 0 { Reply::sentence("Uses `Nothing`.") } else { Reply::honest() },
        );
    sandbox.warlock(&model.args(&["pact", "site"])).succeeds();
    assert!(sandbox.page_line("site/home.tsx").contains(HONEST));
}

#[test]
fn an_edit_stales_its_ancestors_and_rewrites_one_line() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    let before = sandbox.all_pages();
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    assert_eq!(sandbox.directories_that_are("stale"), [".", "shop", "shop/mail"]);
    assert_eq!(sandbox.status()["shop"]["changed"], json!(["shop/mail/queue.rs"]));

    let report = sandbox.pact();
    assert_eq!([&report["file_passes"], &report["directory_passes"], &report["reused"]], [1, 0, 3]);
    let old_lines: Vec<&str> = before.values().flat_map(|page| page.lines()).collect();
    let after = sandbox.all_pages();
    let new_lines: Vec<&str> =
        after.values().flat_map(|page| page.lines()).filter(|line| !old_lines.contains(line)).collect();
    assert_eq!(new_lines, [sandbox.page_line("shop/mail/queue.rs")]);
    sandbox.assert_all_fresh();
}

#[test]
fn a_purpose_that_the_model_keeps_rewords_nothing_above_it() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    let before = sandbox.all_pages();
    sandbox.write("shop/mail/case.py", "def new_case(): pass\n");
    let keeper = Model::new(|asked| {
        if asked.is_file_pass() {
            Reply::honest()
        } else {
            Reply::Text(json!({"keep": true, "purpose": "", "directories": {}}).to_string())
        }
    });
    sandbox.warlock(&keeper.args(&["pact"])).succeeds();
    assert_eq!(keeper.directory_passes().len(), 1);
    assert_eq!((&sandbox.all_pages()["shop"], &sandbox.all_pages()["."]), (&before["shop"], &before["."]));
    sandbox.assert_all_fresh();
}

#[test]
fn a_purpose_is_asked_for_again_once_a_name_in_it_has_left_the_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("case.py", "def case():\n    return old_helper()\n");
    let first = Model::new(|_| Reply::sentence("Covers a case with `old_helper`."));
    sandbox.warlock(&first.args(&["pact"])).succeeds();
    sandbox.replace("case.py", "old_helper", "new_helper");
    let second = Model::honest();
    sandbox.warlock(&second.args(&["pact"])).succeeds();
    assert_eq!(second.directory_passes().len(), 1);
    assert!(!sandbox.read("WARLOCK.md").contains("old_helper"));
}

#[test]
fn the_built_in_describer_keeps_a_models_lines_and_counts_those_it_must_replace() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.pact();
    sandbox.warlock(&["check", "--require-model"]).exits(3);
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    sandbox.warlock(&["check", "--require-model"]).succeeds();
    let paid = sandbox.all_pages();
    sandbox.warlock(&["pact", "--force"]).succeeds();
    assert_eq!(sandbox.all_pages(), paid);

    sandbox.replace("site/home.tsx", "welcome", "goodbye");
    assert_eq!(sandbox.warlock(&["pact", "--dry-run", "--json"]).json()["model_lines_replaced"], 1);
    assert_eq!(sandbox.pact()["model_lines_replaced"], 1);
    assert_eq!(
        [&sandbox.status()["site"]["model_lines"], &sandbox.status()["site"]["builtin_lines"]],
        [1, 1]
    );
}

#[test]
fn the_built_in_describer_is_deterministic_and_repeats_no_comment() {
    let (one, other) = (Sandbox::with_sample(), Sandbox::with_sample());
    one.pact();
    other.warlock(&["pact", "--jobs", "1"]).succeeds();
    assert_eq!(one.all_pages(), other.all_pages());
    assert!(one.all_pages().values().all(|page| LIES.iter().all(|lie| !page.contains(lie))));
}
