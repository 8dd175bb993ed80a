//! What a model is shown, and what becomes of its lines.

use super::{assert_holds, one_file};
use crate::support::Sandbox;
use crate::support::model::{Model, Reply};

#[test]
fn a_line_that_is_sent_back_is_shown_with_its_faults() {
    let model = Model::new(|_| Reply::sentence("Handles a case with `Gavel`, in court."));
    one_file().warlock(&model.args(&["pact"])).succeeds();
    assert_holds(
        &model.file_passes()[1].text,
        "`Gavel` is not in the input, where you wrote “Handles a case with `Gavel`, in court.”",
    );
}

#[test]
fn tests_are_left_out_before_the_code_that_they_test_but_not_from_a_file_of_tests() {
    let steps: String = (0..500).map(|number| format!("    ring_up_{number}();\n")).collect();
    let tests: String =
        (0..500).map(|number| format!("    #[test]\n    fn rings_{number}() {{ check(); }}\n")).collect();
    let source = format!("pub fn checkout() {{\n{steps}}}\n#[cfg(test)]\nmod tests {{\n{tests}}}\n");
    for (path, kept, left_out) in
        [("till.rs", "ring_up_250", "rings_7"), ("tests/till.rs", "rings_7", "ring_up_250")]
    {
        let (sandbox, model) = (Sandbox::new(), Model::honest());
        sandbox.write(path, &source);
        sandbox.warlock(&model.args(&["pact"])).succeeds();
        let shown = &model.file_passes()[0].text;
        assert!(shown.contains(kept) && !shown.contains(left_out), "{path}");
    }
}

#[test]
fn route_and_pack_search_a_models_lines_for_as_long_as_the_pages_hold_them() {
    let sandbox = Sandbox::with_sample();
    let model = Model::new(|asked| {
        if asked.text.contains("Path: shop/cart/basket.py") {
            Reply::sentence("Adds the tare to a basket.")
        } else {
            Reply::honest()
        }
    });
    let hits = || sandbox.warlock(&["route", "--json", "tare"]).succeeds().json()["hits"].clone();
    assert!(hits()[0].is_null());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    assert_eq!([&hits()[0]["path"], &hits()[0]["why"]], ["shop/cart/basket.py", "its line has tare"]);
    let pack = sandbox.warlock(&["pack", "--path", ".", "--task", "tare", "--budget", "2000"]).succeeds().out;
    assert_holds(&pack, "gross_grams");
    sandbox.warlock(&["unpact", "."]).succeeds();
    assert!(hits()[0].is_null());
}

#[cfg(unix)]
#[test]
fn doctor_and_a_first_pact_name_what_the_machine_has_and_run_none_of_it() {
    let mut sandbox = Sandbox::with_sample();
    let ran = sandbox.outside().join("ran");
    sandbox.install("codex", &format!("touch {}", ran.display()));
    sandbox.set_env("GROQ_API_KEY", "plum-orchard-key");
    let (doctor, first) =
        (sandbox.warlock(&["doctor"]).succeeds().out, sandbox.warlock(&["pact"]).succeeds().err);
    for said in [doctor, first] {
        assert!(
            said.contains("GROQ_API_KEY") && said.contains("codex program") && !said.contains("plum"),
            "{said}"
        );
    }
    assert!(!sandbox.warlock(&["pact"]).succeeds().err.contains("GROQ") && !ran.exists());
}
