//! `pact --batch`.

use super::{PRICED, assert_holds, assert_model_wrote_the_page, ledger, with_files};
use crate::support::model::{Asked, HONEST, Model, Reply};
use crate::support::{Run, Sandbox};

fn pact(sandbox: &Sandbox, model: &Model, flags: &[&str]) -> Run {
    sandbox.warlock(&model.args_for("anthropic", &[&["pact"], flags].concat()))
}

fn is_batched(asked: &Asked) -> bool {
    asked.path.ends_with("/batches")
}

#[test]
fn file_passes_go_in_one_batch_at_half_price() {
    let (sandbox, model) = (with_files(3), Model::honest());
    sandbox.write_config(PRICED);
    pact(&sandbox, &model, &["--batch"]).succeeds();
    assert_model_wrote_the_page(&sandbox);
    assert_eq!((model.batches(), model.file_passes().iter().map(is_batched).collect()), (1, vec![true; 3]));
    let share = |row: &serde_json::Value| {
        let tokens = row["usage"]["input"].as_f64().unwrap() + 20.0;
        format!("{:.2}", row["cost"].as_f64().unwrap() * 1000.0 / tokens)
    };
    assert_eq!(ledger(&sandbox).iter().map(share).collect::<Vec<_>>(), ["0.50", "0.50", "0.50", "1.00"]);
}

#[test]
fn a_batch_that_was_left_is_collected_and_a_file_edited_since_is_read_again() {
    let (sandbox, model) = (with_files(3), Model::honest());
    model.hold_batches(true);
    assert_holds(&pact(&sandbox, &model, &["--batch", "--no-wait"]).exits(4).err, "still running");
    assert_holds(&pact(&sandbox, &model, &[]).exits(4).err, "still running");
    assert!(!sandbox.path("WARLOCK.md").exists());
    assert_eq!((model.batches(), model.asked().len()), (1, 3));

    model.forget();
    model.hold_batches(false);
    sandbox.replace("case_1.py", "handle", "rework");
    pact(&sandbox, &model, &[]).succeeds();
    assert_eq!(model.file_passes().len(), 1);
    assert_holds(&model.file_passes()[0].text, "rework_case_1");
    assert_model_wrote_the_page(&sandbox);
}

#[test]
fn a_batched_line_is_checked_and_an_expired_one_is_asked_for_again() {
    let model = Model::new(|asked| match is_batched(asked) {
        true if asked.text.contains("case_0") => Reply::sentence("Calls `made_up` for a case."),
        true if asked.text.contains("case_1") => Reply::HangUp,
        _ => Reply::sentence(HONEST),
    });
    let sandbox = with_files(3);
    let run = pact(&sandbox, &model, &["--batch", "--json"]).succeeds();
    assert_holds(&run.err, "no usable answer for 1 file");
    assert_eq!((run.json()["sent_back"].as_u64(), model.file_passes().len()), (Some(1), 5));
    assert!(!sandbox.read("WARLOCK.md").contains("made_up"));
}

#[test]
fn a_cap_holds_for_a_batch() {
    let (sandbox, model) = (with_files(5), Model::honest());
    pact(&sandbox, &model, &["--batch", "--max-calls", "2"]).exits(4);
    assert_eq!(model.asked().len(), 2);
    pact(&sandbox, &model, &["--batch"]).succeeds();
    assert_eq!((model.batches(), model.file_passes().len()), (2, 5));
}

#[test]
fn a_batch_that_the_provider_no_longer_has_is_given_up() {
    let (sandbox, model) = (with_files(2), Model::honest());
    model.hold_batches(true);
    pact(&sandbox, &model, &["--batch", "--no-wait"]).exits(4);
    model.forget();
    model.lose_batches();
    assert_holds(&pact(&sandbox, &model, &[]).succeeds().err, "no usable answer for 2 files");
    assert_eq!(model.file_passes().len(), 2);
}
