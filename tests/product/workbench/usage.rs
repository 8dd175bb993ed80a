use serde_json::json;

use crate::support::Sandbox;
use crate::support::terminal::Terminal;

#[test]
fn the_accounts_are_drawn_from_the_logs() {
    let sandbox = Sandbox::with_sample();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("7").sees("No usage yet");

    let row = |day: u32, project: &str| {
        let usage = json!({"input_tokens": 1000, "output_tokens": 500, "cache_read_input_tokens": 8500});
        let message = json!({"id": format!("msg_{day}"), "model": "house-model", "usage": usage});
        let time = format!("2026-03-{day:02}T12:00:00Z");
        format!(
            "{}\n",
            json!({"type": "assistant", "sessionId": format!("talk-{day}"), "cwd": project, "timestamp": time, "message": message})
        )
    };
    sandbox.write(sandbox.home().join(".claude/projects/other/first.jsonl"), row(2, "/elsewhere"));
    sandbox.write(
        sandbox.home().join(".claude/projects/shop/second.jsonl"),
        row(5, sandbox.repo.to_str().unwrap()),
    );
    terminal.press("r").sees_all(&[
        "unpriced  20.0k tokens in 2 calls",
        "Tokens by day",
        "█",
        "85%    17.0k",
    ]);
    terminal.press("]").sees_all(&["2026-03-05 ", "2026-03-02 ", "━━━━    10.0k"]);
    terminal.press("f").sees_no("2026-03-02");
    terminal.press("]").sees("house-model");
    terminal.press("]]").sees_all(&["2026-03-05 repo", "talk-5"]);

    sandbox.write_config("[prices\n");
    terminal.press("r").sees_all(&["That failed", "config.toml"]);
}
