//! The `claude` program as a plain model: no tools, hooks, servers or saved session.

use serde_json::Value;

use super::{Fault, Prompt, Reply, anthropic, program};
use crate::model::{Effort, Settings};

const PLAIN: [&str; 8] = [
    "-p",
    "--output-format",
    "json",
    "--tools",
    "",
    "--strict-mcp-config",
    "--safe-mode",
    "--no-session-persistence",
];

pub async fn ask(settings: &Settings, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
    let (folder, files) = (program::empty_folder()?, program::empty_folder()?);
    let system = files.path().join("system.txt");
    let unwritten = |cause| Fault::Fatal(format!("cannot write {}: {cause}; check TMPDIR", system.display()));
    std::fs::write(&system, &prompt.request.system).map_err(unwritten)?;
    let mut command = program::command(settings, &folder);
    command.args(PLAIN).arg("--system-prompt-file").arg(&system).args(["--model", &prompt.tier.model]);
    // With a key in its environment, it bills the key and not the subscription.
    command.env_remove("ANTHROPIC_API_KEY");
    match prompt.tier.effort {
        Some(Effort::None) => _ = command.env("MAX_THINKING_TOKENS", "0"),
        Some(effort) => _ = command.args(["--effort", &effort.to_string()]),
        None => {}
    }
    let finished = program::run(command, &prompt.user_with_schema(), settings).await?;
    let result = match serde_json::from_str(&finished.stdout) {
        // With `verbose` set, it prints every message, and the result last.
        Ok(Value::Array(mut messages)) => messages.pop().unwrap_or_default(),
        parsed => parsed.unwrap_or_default(),
    };
    let text = result["result"].as_str().unwrap_or_default();
    if result["is_error"] == true {
        return Err(refusal(text, result["api_error_status"].as_u64()));
    }
    if !result.is_object() || !finished.status.success() {
        return Err(finished.fault(&settings.address()));
    }
    let structured = result.get("structured_output").filter(|output| output.is_object());
    Ok(Reply {
        text: structured.map_or_else(|| text.to_owned(), Value::to_string),
        usage: anthropic::usage(&result["usage"]),
        cost: result["total_cost_usd"].as_f64(),
        ..Reply::default()
    })
}

fn refusal(text: &str, status: Option<u64>) -> Fault {
    let said = format!("claude said: {}", Fault::quote(text));
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| text.to_lowercase().contains(phrase));
    if matches!(status, Some(401 | 403)) || mentions(&["login", "logged in", "api key"]) {
        Fault::Fatal(format!("{said}; run `claude` and log in"))
    } else if mentions(&["limit reached", "hit your", "usage limit", "credit balance"]) {
        Fault::Fatal(format!("{said}; run it again once the limit resets"))
    } else if status == Some(404) || mentions(&["selected model"]) {
        Fault::Fatal(format!("{said}; check --model"))
    } else if matches!(status, Some(429 | 500..)) {
        Fault::Busy { message: said, wait: None, slow_down: true }
    } else {
        Fault::Failed(said)
    }
}
