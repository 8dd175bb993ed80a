//! The providers that are programs, played by shell scripts.
#![cfg(unix)]

use serde_json::json;

use super::{assert_holds, assert_model_wrote_the_page, ledger, one_file};
use crate::support::model::HONEST;
use crate::support::{Run, Sandbox};

/// `--provider-command` names the script, so that no test can start a real agent.
fn pact(sandbox: &Sandbox, provider: &str, body: &str, flags: &[&str]) -> Run {
    sandbox.write_script("../stand-in", body);
    sandbox.warlock(
        &[&["pact", "--yes", "--provider", provider, "--provider-command", "../stand-in"], flags].concat(),
    )
}

fn answer() -> String {
    json!({"line": HONEST, "purpose": HONEST}).to_string()
}

#[test]
fn a_command_reads_the_prompt_in_an_empty_folder() {
    let sandbox = one_file();
    let body = format!(
        "cat >> ~/prompts; echo \"[$(ls -A)] $WARLOCK_REQUEST_MODEL\" > ~/seen; echo 'Sure: {}'",
        answer()
    );
    pact(&sandbox, "command", &body, &["--model", "small"]).succeeds();
    assert_model_wrote_the_page(&sandbox);
    assert_holds(&sandbox.read(sandbox.home().join("prompts")), "def handle_case_0");
    assert_eq!(sandbox.read(sandbox.home().join("seen")), "[] small\n");
    assert_eq!(json!([ledger(&sandbox)[0]["estimated"], ledger(&sandbox)[0]["cost"]]), json!([true, null]));
}

#[test]
fn a_relative_command_in_the_config_is_not_taken_from_the_repository() {
    let sandbox = one_file();
    sandbox.write_script("describe.sh", "touch ~/ran");
    for command in ["./describe.sh", "sh describe.sh"] {
        sandbox.write_config(&format!("[model]\nprovider = 'command'\nprovider_command = '{command}'"));
        sandbox.warlock(&["pact", "--yes"]).exits(4);
    }
    assert!(!sandbox.home().join("ran").exists());
}

#[test]
fn a_command_that_fails_floods_or_hangs_is_reported() {
    for (body, timeout, reason) in [
        ("echo 'no such model' >&2; exit 3", "60", "exit status: 3: no such model"),
        ("echo 'out of credit'; echo 'see --help'; exit 1", "60", "out of credit; see --help"),
        ("yes", "60", "the reply is over 1.0 MB"),
        ("sleep 60", "0.2", "timed out"),
    ] {
        let sandbox = one_file();
        assert_holds(
            &pact(&sandbox, "command", body, &["--call-timeout", timeout, "--retries", "0"]).exits(4).err,
            reason,
        );
        assert!(!sandbox.path("WARLOCK.md").exists());
    }
}

#[test]
fn claude_runs_without_tools_or_a_key_and_reports_its_own_cost() {
    let mut sandbox = one_file();
    sandbox.set_env("ANTHROPIC_API_KEY", "plum-orchard");
    let usage = json!({"input_tokens": 3, "cache_read_input_tokens": 900, "output_tokens": 30});
    let result = json!({"type": "result", "is_error": false, "result": answer(), "usage": usage, "total_cost_usd": 0.25});
    let body = format!(
        "printf '<%s>' \"$ANTHROPIC_API_KEY\" \"$@\" > ~/arguments; cat \"${{10}}\" > ~/system; printf %s '{result}'"
    );
    assert_holds(&pact(&sandbox, "claude", &body, &["--effort", "low"]).succeeds().out, "2 calls ($0.50)");
    assert_model_wrote_the_page(&sandbox);
    let arguments = sandbox.read(sandbox.home().join("arguments"));
    assert_holds(
        &arguments,
        "<><-p><--output-format><json><--tools><><--strict-mcp-config><--safe-mode><--no-session-persistence>",
    );
    assert_holds(&arguments, "<--model><haiku><--effort><low>");
    assert_holds(&sandbox.read(sandbox.home().join("system")), "one JSON object");
}

#[test]
fn claude_logged_out_or_at_its_limit_ends_the_run() {
    for (said, remedy) in
        [("Not logged in. Please run /login", "log in"), ("Usage limit reached", "once the limit resets")]
    {
        let body = format!("echo '{}'; exit 1", json!({"is_error": true, "result": said}));
        let report = pact(&one_file(), "claude", &body, &["--json"]).exits(4).json();
        assert_eq!(report["stopped"]["kind"], "provider");
        assert_holds(report["stopped"]["reason"].as_str().unwrap(), remedy);
    }
}

#[test]
fn the_plan_names_a_variable_that_bills_another_account_than_the_subscription() {
    let mut sandbox = one_file();
    sandbox.set_env("CLAUDE_CODE_USE_VERTEX", "0");
    sandbox.set_env("CLAUDE_CODE_USE_BEDROCK", "1");
    sandbox.set_env("ANTHROPIC_AUTH_TOKEN", "plum-orchard");
    let body = format!("echo '{}'", json!({"is_error": true, "errors": ["No such region"]}));
    let run = pact(&sandbox, "claude", &body, &[]).exits(4);
    assert_holds(&run.err, "billed through ANTHROPIC_AUTH_TOKEN and CLAUDE_CODE_USE_BEDROCK and not your");
    assert_holds(&run.err, "claude said: No such region");
}
