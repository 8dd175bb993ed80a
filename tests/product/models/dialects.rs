//! Servers that copy a provider's API, and differ from it.

use serde_json::{Value, json};

use super::{assert_holds, assert_model_wrote_the_page, one_file, with_files};
use crate::support::model::{Asked, HONEST, Model, Reply, fill};

fn answer(asked: &Asked) -> String {
    fill(&asked.schema, HONEST).to_string()
}

fn http(status: u16, body: &Value) -> Reply {
    Reply::Http(status, Vec::new(), body.to_string())
}

#[test]
fn an_answer_is_read_from_the_reasoning_or_from_chunks() {
    let shapes: [fn(String) -> Value; 2] = [
        |text| json!({"content": "", "reasoning_content": text}),
        |text| json!({"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": text}]}),
    ];
    for shape in shapes {
        let model =
            Model::new(move |asked| http(200, &json!({"choices": [{"message": shape(answer(asked))}]})));
        let sandbox = one_file();
        sandbox.warlock(&model.args(&["pact"])).succeeds();
        assert_model_wrote_the_page(&sandbox);
        assert_eq!(model.asked().len(), 2);
    }
}

#[test]
fn a_failed_generation_is_asked_again_with_room_to_think() {
    let model = Model::new(|asked| match asked.body["max_tokens"].as_u64() {
        Some(4096..) => Reply::honest(),
        _ => http(
            400,
            &json!({"error": {"code": "json_validate_failed", "failed_generation": "spend limit {"}}),
        ),
    });
    let sandbox = one_file();
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    assert_model_wrote_the_page(&sandbox);
}

#[test]
fn a_bad_key_that_is_answered_with_400_ends_the_run() {
    let model = Model::new(|_| http(400, &json!([{"error": {"message": "Please pass a valid API key"}}])));
    let run = with_files(6).warlock(&model.args(&["pact", "--jobs", "1"])).exits(4);
    assert_holds(&run.err, "export your key in OPENAI_API_KEY");
    assert_eq!(model.asked().len(), 1);
}

#[test]
fn ollamas_cloud_gets_the_schema_in_the_prompt() {
    let model = Model::honest();
    let args = ["pact", "--yes", "--provider", "ollama", "--model", "big:cloud", "--base-url", &model.url];
    one_file().warlock(&args).succeeds();
    assert_holds(&model.file_passes()[0].text, "must fit this JSON schema");
}

#[test]
fn a_reply_that_anthropic_could_not_hold_to_the_schema_is_discarded() {
    let model = Model::new(|asked| match asked.number {
        0 => {
            let text = json!({"line": "Handles a case, in a reply to discard."}).to_string();
            http(
                200,
                &json!({"content": [{"type": "text", "text": text}], "stop_reason": "schema_enforcement_failed"}),
            )
        }
        _ => Reply::honest(),
    });
    let sandbox = one_file();
    sandbox.warlock(&model.args_for("anthropic", &["pact"])).succeeds();
    assert_holds(&sandbox.page_line("case_0.py"), HONEST);
}
