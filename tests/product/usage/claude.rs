use serde_json::{Value, json};

use super::{classes, column, lines, report};
use crate::support::Sandbox;

const HAIKU: &str = "claude-haiku-4-5-20251001";

fn response(id: &str, clock: &str, model: &str, [input, output, read, write]: [u64; 4]) -> Value {
    let usage = json!({
        "input_tokens": input, "output_tokens": output,
        "cache_read_input_tokens": read, "cache_creation_input_tokens": write,
    });
    json!({
        "type": "assistant", "sessionId": "s", "cwd": "/shop", "timestamp": format!("2026-01-05T{clock}:00.000Z"),
        "message": {"id": id, "model": model, "usage": usage, "content": []},
    })
}

fn with_block(mut row: Value, block: Value) -> Value {
    row["message"]["content"] = json!([block]);
    row
}

fn with_logs(logs: &[(&str, &[Value])]) -> Sandbox {
    let sandbox = Sandbox::without_git();
    for (name, rows) in logs {
        sandbox.write(sandbox.home().join(".claude/projects/-shop").join(name), lines(rows));
    }
    sandbox
}

#[test]
fn a_response_counts_once_with_its_largest_output_in_whichever_file_that_is() {
    let part = |output| response("m1", "10:00", HAIKU, [10, output, 1000, 200]);
    for (first, second) in [(50, 7), (7, 50)] {
        let sandbox =
            with_logs(&[("s.jsonl", &[part(1), part(first)]), ("s/subagents/a.jsonl", &[part(second)])]);
        let report = report(&sandbox, &[]);
        assert_eq!(classes(&report["totals"]), [10, 50, 1000, 200]);
        assert_eq!([&report["totals"]["calls"], &report["reading"]["repeated_rows"]], [1, 2]);
        assert_eq!(format!("{:.6}", report["totals"]["cost"].as_f64().unwrap()), "0.000610");
    }
}

#[test]
fn torn_and_unknown_rows_are_counted_and_the_rest_is_read() {
    let sandbox = Sandbox::without_git();
    let good = response("m1", "10:00", HAIKU, [1, 2, 3, 4]);
    let odd = r#"{"type": "assistant", "message": {"id": "m2", "usage": {"input_tokens": "many"}}}"#;
    let log = format!(
        "\u{FEFF}{good}\r\n\n{{\"type\": \"hologram\"}}\n{odd}\n{{\"type\": \"summary\"}}\n{{\"type\": \"assis"
    );
    sandbox.write("one.log", log);
    let report = report(&sandbox, &["--logs", "one.log"]);
    assert_eq!(classes(&report["totals"]), [1, 2, 3, 4]);
    assert_eq!(report["reading"]["unknown_types"], json!({"assistant": 1, "hologram": 1}));
    let text = sandbox.warlock(&["usage", "--logs", "one.log"]).out;
    assert!(text.contains("1 torn row skipped, 2 unknown rows skipped (assistant and hologram)"), "{text}");
}

#[test]
fn an_unknown_model_is_unpriced_until_the_user_prices_it() {
    let sandbox = with_logs(&[("s.jsonl", &[response("m1", "10:00", "mys\x1b[2Jtery", [1, 0, 0, 0])])]);
    assert_eq!(report(&sandbox, &[])["totals"]["cost"], Value::Null);
    let text = sandbox.warlock(&["usage"]).out;
    assert!(text.contains("unpriced") && !text.contains("$0") && !text.contains('\x1b'), "{text}");

    let sandbox = with_logs(&[("s.jsonl", &[response("m1", "10:00", HAIKU, [2_000_000, 0, 0, 0])])]);
    sandbox.write_config("[prices]\n\"claude-haiku-4-5\" = { input = 7, output = 9 }");
    assert_eq!(report(&sandbox, &[])["totals"]["cost"], 14.0);
}

#[test]
fn days_follow_the_time_zone_and_filters_select() {
    let rows = [response("m1", "10:00", HAIKU, [1, 0, 0, 0]), response("m2", "23:30", HAIKU, [2, 0, 0, 0])];
    let mut sandbox = with_logs(&[("s.jsonl", &rows)]);
    sandbox.set_env("TZ", "JST-9");
    assert_eq!(column(&report(&sandbox, &[])["days"], "name"), json!(["2026-01-05", "2026-01-06"]));
    for (flags, input) in [
        (["--since", "2026-01-06"], 2),
        (["--until", "2026-01-05"], 1),
        (["--project", "/shop"], 3),
        (["--project", "/sho"], 0),
        (["--source", "codex"], 0),
    ] {
        assert_eq!(report(&sandbox, &flags)["totals"]["input"], input, "{flags:?}");
    }
}

#[test]
fn tool_results_are_carried_until_a_compaction_and_thinking_is_the_unseen_output() {
    let call = |id, output| response(id, "10:00", HAIKU, [1, output, 0, 0]);
    let result = |id, content| json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": id, "content": content}]}});
    let rows = [
        with_block(call("m1", 1), json!({"type": "thinking", "thinking": ""})),
        with_block(call("m1", 300), json!({"type": "text", "text": "word".repeat(100)})),
        with_block(call("m2", 40), json!({"type": "tool_use", "id": "t1", "name": "Read", "input": {}})),
        with_block(
            call("m2", 40),
            json!({"type": "tool_use", "id": "t2", "name": "Screenshot", "input": {}}),
        ),
        result("t1", json!("line".repeat(2000))),
        result("t2", json!([{"type": "image", "source": {"data": "A".repeat(90_000)}}])),
        call("m3", 1),
        call("m4", 1),
        json!({"type": "system", "subtype": "compact_boundary"}),
        call("m5", 1),
    ];
    let report = report(&with_logs(&[("s.jsonl", &rows)]), &[]);
    assert_eq!(column(&report["tools"], "name"), json!(["Read", "Screenshot"]));
    assert_eq!(column(&report["tools"], "estimated_tokens"), json!([2000, 1500]));
    assert_eq!(column(&report["tools"], "estimated_tokens_carried"), json!([4000, 3000]));
    assert_eq!(report["totals"]["estimated_thinking"], 200);
}

#[test]
fn each_cache_bust_has_a_cost_and_a_cause_and_a_replay_adds_none() {
    let mut for_an_hour = response("m7", "10:34", HAIKU, [0, 1, 30_000, 100]);
    for_an_hour["message"]["usage"]["cache_creation"] = json!({"ephemeral_1h_input_tokens": 100});
    let rows = [
        response("m1", "10:00", HAIKU, [0, 1, 0, 90_000]),
        response("m2", "10:01", HAIKU, [0, 1, 90_000, 10_000]),
        response("m3", "10:30", HAIKU, [0, 1, 0, 100_000]),
        response("m4", "10:31", "claude-opus-5", [0, 1, 0, 100_000]),
        json!({"type": "system", "subtype": "compact_boundary"}),
        response("m5", "10:32", HAIKU, [0, 1, 0, 30_000]),
        for_an_hour,
        response("m8", "10:59", HAIKU, [0, 1, 10_000, 20_100]),
    ];
    let busts = &report(&with_logs(&[("a.jsonl", &rows), ("b.jsonl", &rows)]), &[])["cache_busts"];
    assert_eq!(column(busts, "likely_cause"), json!(["model_change", "idle", "compaction", "unknown"]));
    assert_eq!(column(busts, "tokens"), json!([100_000, 100_000, 30_000, 20_100]));
    assert_eq!(format!("{:.4}", busts[1]["cost"].as_f64().unwrap()), "0.1150");
}

#[test]
fn an_advisor_is_billed_under_its_own_model_and_stated_thinking_is_believed() {
    let mut row = response("m1", "10:00", HAIKU, [10, 50, 0, 0]);
    row["message"]["usage"]["output_tokens_details"] = json!({"thinking_tokens": 31});
    row["message"]["usage"]["iterations"] = json!([
        {"type": "message", "input_tokens": 10, "output_tokens": 50},
        {"type": "advisor_message", "model": "claude-opus-5", "input_tokens": 9000, "output_tokens": 700},
    ]);
    let rows = [row.clone(), row];
    let report = report(&with_logs(&[("s.jsonl", &rows), ("t.jsonl", &rows)]), &[]);
    assert_eq!(classes(&report["totals"]), [9010, 750, 0, 0]);
    assert_eq!(column(&report["models"], "name"), json!(["claude-opus-5", HAIKU]));
    assert_eq!(report["totals"]["estimated_thinking"], 31);
}

fn calls_and_input(logs: &[(&str, &[Value])]) -> [u64; 2] {
    let totals = &report(&with_logs(logs), &[])["totals"];
    ["calls", "input"].map(|member| totals[member].as_u64().unwrap())
}

#[test]
fn calls_that_a_gateway_gave_one_id_all_count_and_their_copies_do_not() {
    for id in ["relay", "msg_000000000000000000000000"] {
        let row = |clock, input, output| response(id, clock, HAIKU, [input, output, 0, 0]);
        let rows = [row("10:00", 100, 5), row("10:00", 100, 9), row("10:01", 200, 9), row("10:01", 400, 3)];
        assert_eq!(calls_and_input(&[("a.jsonl", &rows)]), [3, 700]);
        assert_eq!(calls_and_input(&[("a.jsonl", &rows), ("fork.jsonl", &rows[..3])]), [3, 700]);
        assert_eq!(calls_and_input(&[("a.jsonl", &rows), ("b.jsonl", &[row("11:00", 800, 9)])]), [4, 1500]);
        // The first row has only an estimate of the prompt.
        assert_eq!(calls_and_input(&[("a.jsonl", &[row("10:00", 90, 0), row("10:00", 100, 9)])]), [1, 100]);
    }
    let [early, late] = ["10:00", "11:00"].map(|clock| response("relay", clock, HAIKU, [100, 9, 0, 0]));
    assert_eq!(calls_and_input(&[("a.jsonl", &[early.clone(), late.clone()])]), [2, 200]);
    assert_eq!(calls_and_input(&[("a.jsonl", &[early]), ("b.jsonl", &[late])]), [2, 200]);
}

#[test]
fn tool_calls_that_a_gateway_gave_one_id_all_count() {
    let call = |input| {
        let block = json!({"type": "tool_use", "id": "call_0", "name": "Read", "input": {}});
        with_block(response("relay", "10:00", HAIKU, [input, 9, 0, 0]), block)
    };
    let result =
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "call_0"}]}});
    let rows = [call(100), result.clone(), call(200), result];
    let report = report(&with_logs(&[("a.jsonl", &rows), ("fork.jsonl", &rows)]), &[]);
    assert_eq!(column(&report["tools"], "results"), json!([2]));
}

#[test]
fn a_subagents_calls_count_once_from_progress_rows_or_its_own_log() {
    let own = [
        response("msg_01SubagentsFirstReply00", "10:01", HAIKU, [20, 1, 0, 9000]),
        response("msg_01SubagentsSecondReply0", "10:20", HAIKU, [40, 1, 0, 9100]),
    ];
    let progress = |data| json!({"type": "progress", "sessionId": "s", "data": data});
    let mut parent = vec![
        response("m1", "10:00", HAIKU, [1, 5, 0, 0]),
        progress(json!({"type": "bash_progress", "message": "half way"})),
    ];
    parent.extend(own.iter().map(|row| progress(json!({"type": "agent_progress", "message": row}))));
    assert_eq!(calls_and_input(&[("s.jsonl", &parent)]), [3, 61]);

    let report = report(&with_logs(&[("s.jsonl", &parent), ("s/subagents/a.jsonl", &own)]), &[]);
    assert_eq!([&report["totals"]["calls"], &report["reading"]["unknown_rows"]], [3, 0]);
    assert_eq!(column(&report["cache_busts"], "likely_cause"), json!(["idle"]));
}
