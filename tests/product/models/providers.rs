//! What each HTTP provider is sent.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::{Value, json};

use super::{assert_holds, assert_model_wrote_the_page, ledger, linger, one_file, with_files};
use crate::support::model::{Asked, HONEST, Model, Reply};

const KEY: &str = "plum-orchard-key";

fn first_request(provider: &str, flags: &[&str]) -> Asked {
    let (mut sandbox, model) = (one_file(), Model::honest());
    sandbox.set_env("OPENAI_API_KEY", KEY);
    sandbox.set_env("ANTHROPIC_API_KEY", format!("{KEY}\n"));
    sandbox.warlock(&model.args_for(provider, &[&["pact"], flags].concat())).succeeds();
    assert_model_wrote_the_page(&sandbox);
    assert_eq!(ledger(&sandbox)[0]["usage"]["input"], model.asked()[0].text.len() / 3);
    model.asked().remove(0)
}

#[test]
fn openai_gets_a_strict_schema() {
    let asked = first_request("openai", &["--effort", "low"]);
    assert_eq!(asked.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(asked.body["response_format"]["json_schema"]["strict"], true);
    assert_eq!(asked.body["reasoning_effort"], "low");
    assert!(asked.body["max_tokens"].as_u64() > Some(4096), "an effort needs room to think");
}

#[test]
fn ollama_is_told_its_context_and_not_to_cut_stream_or_think() {
    let asked = first_request("ollama", &["--context-tokens", "4096"]);
    assert_eq!((asked.path.as_str(), asked.headers.get("authorization")), ("/api/chat", None));
    assert_eq!(["stream", "think", "truncate"].map(|option| &asked.body[option]), [false; 3]);
    assert_eq!(asked.body["options"]["num_ctx"], 4096);
}

#[test]
fn anthropic_gets_a_cacheable_prefix() {
    let asked = first_request("anthropic", &["--effort", "medium"]);
    assert_eq!([&asked.headers["x-api-key"], &asked.headers["anthropic-version"]], [KEY, "2023-06-01"]);
    assert_eq!(asked.body["system"][0]["cache_control"], json!({"type": "ephemeral"}));
    assert_eq!(asked.body["output_config"]["effort"], "medium");
}

#[test]
fn the_first_call_goes_alone_only_where_a_prefix_is_cached() {
    for (provider, goes_alone) in [("anthropic", true), ("openai", false)] {
        let (arrived, beside_the_first) = (AtomicUsize::new(0), std::sync::Arc::new(AtomicUsize::new(0)));
        let counted = beside_the_first.clone();
        let model = Model::new(move |asked| {
            arrived.fetch_add(1, SeqCst);
            // Where company is expected it is awaited, so that a slow machine cannot fail the test.
            let patience = if goes_alone && asked.number == 0 { 5 } else { 250 };
            (0..patience).take_while(|_| arrived.load(SeqCst) < 4).for_each(|_| linger());
            counted.fetch_add(if asked.number == 0 { arrived.load(SeqCst) - 1 } else { 0 }, SeqCst);
            Reply::honest()
        });
        with_files(4).warlock(&model.args_for(provider, &["pact"])).succeeds();
        assert_eq!((beside_the_first.load(SeqCst), model.peak()), if goes_alone { (0, 3) } else { (3, 4) });
    }
}

#[test]
fn each_tier_has_its_model_and_effort_and_a_failing_line_escalates() {
    let model = Model::new(|asked| {
        Reply::sentence(if asked.body["model"] == "stand-in" {
            "Calls `made_up` for a case."
        } else {
            HONEST
        })
    });
    let sandbox = one_file();
    let tiers = [
        "--effort",
        "none",
        "--directory-model",
        "wide",
        "--escalation-model",
        "strong",
        "--escalation-effort",
        "high",
    ];
    sandbox.warlock(&model.args(&[&["pact"], &tiers[..]].concat())).succeeds();
    let sent: Value = model
        .asked()
        .iter()
        .map(|asked| json!([asked.body["model"], asked.body["reasoning_effort"]]))
        .collect();
    assert_eq!(sent, json!([["stand-in", "none"], ["stand-in", "none"], ["strong", "high"], ["wide", null]]));
    let passes: Value = ledger(&sandbox).iter().map(|row| row["pass"].clone()).collect();
    assert_eq!(passes, json!(["file", "file", "escalation", "directory"]));
    assert_model_wrote_the_page(&sandbox);
}

#[test]
fn an_option_that_the_server_refuses_is_dropped_for_the_whole_run() {
    let model = Model::new(|asked| match (asked.body.get("max_tokens"), asked.body.get("response_format")) {
        (Some(_), _) => Reply::error(400, "Use 'max_completion_tokens' instead."),
        (_, Some(_)) => Reply::error(400, "This response_format type is unavailable"),
        _ => Reply::Text(json!({"line": HONEST, "purpose": HONEST}).to_string()),
    });
    let run = one_file().warlock(&model.args(&["pact"])).succeeds();
    assert_holds(&run.err, "takes no JSON schema");
    assert_eq!(model.asked().len(), 4);
    assert_holds(&model.asked()[3].text, r#""purpose":{"type":"string"}"#);
}

#[test]
fn a_key_that_the_server_echoes_reaches_no_output_or_file() {
    for status in [401, 200] {
        let model = Model::new(move |_| match status {
            200 => Reply::sentence(format!("Covers a case for {KEY}.")),
            _ => Reply::error(status, &format!("Incorrect key: {KEY}")),
        });
        let mut sandbox = one_file();
        sandbox.set_env("OPENAI_API_KEY", KEY);
        let run = sandbox.warlock(&model.args(&["pact", "--json"])).exits(if status == 200 { 0 } else { 4 });
        let files = sandbox
            .contents(sandbox.outside())
            .into_values()
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(files.chain([run.out, run.err]).all(|text| !text.contains(KEY)));
    }
}

#[test]
fn neither_a_proxy_nor_a_redirect_takes_a_loopback_call_elsewhere() {
    let (mut sandbox, elsewhere) = (one_file(), Model::honest());
    for name in ["HTTP_PROXY", "http_proxy", "ALL_PROXY"] {
        sandbox.set_env(name, &elsewhere.url);
    }
    let location = format!("{}/v1/chat/completions", elsewhere.url);
    let model = Model::new(move |_| Reply::Http(307, vec![("location", location.clone())], String::new()));
    assert_holds(&sandbox.warlock(&model.args(&["pact"])).exits(4).err, "307");
    assert_eq!((model.asked().len(), elsewhere.asked().len()), (1, 0));
}

#[test]
fn directories_with_as_many_subdirectories_share_a_schema() {
    let model = Model::new(|asked| {
        if asked.text.contains("subdirectory_2 is site/") {
            let lines = json!({"subdirectory_1": "Sells what the shop holds.", "site": "Shows the site."});
            Reply::Text(json!({"purpose": HONEST, "directories": lines}).to_string())
        } else {
            Reply::honest()
        }
    });
    let sandbox = crate::support::Sandbox::with_sample();
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    let schemas: std::collections::BTreeSet<String> =
        model.directory_passes().iter().map(|asked| asked.schema.to_string()).collect();
    assert_eq!(schemas.len(), 2, "{schemas:?}");
    assert_holds(&sandbox.read("WARLOCK.md"), "`shop/` — Sells what the shop holds.");
    assert_holds(&sandbox.read("WARLOCK.md"), "`site/` — Shows the site.");
}
