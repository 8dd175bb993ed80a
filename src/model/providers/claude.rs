//! The `claude` program as a plain model: no tools, hooks, servers or saved session.

use serde_json::Value;

use super::{anthropic, program};
use crate::model::detours::detours;
use crate::model::fault::{Fault, Next, mentions, quote};
use crate::model::prompt::Prompt;
use crate::model::reply::Reply;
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
    let unwritten = |cause| Fault::fatal(format!("cannot write {}: {cause}; check TMPDIR", system.display()));
    std::fs::write(&system, &prompt.request.system).map_err(unwritten)?;
    let mut command = program::command(settings, &folder);
    command.args(PLAIN).arg("--system-prompt-file").arg(&system).args(["--model", &prompt.tier.model]);
    // A key that was exported for other tools would be billed in place of the subscription.
    if detours().is_empty() {
        command.env_remove("ANTHROPIC_API_KEY");
    }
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
    let is_error = result["is_error"] == true;
    let declined = anthropic::refusal(&result)
        .map(|why| if why.is_empty() { text.to_owned() } else { why })
        .or_else(|| (is_error && mentions(text, &["usage policy"])).then(|| text.to_owned()));
    if declined.is_none() && is_error {
        return Err(fault(&result));
    }
    if declined.is_none() && !(result.is_object() && finished.status.success()) {
        return Err(finished.fault(&settings.address()));
    }
    let structured = result.get("structured_output").filter(|output| output.is_object());
    Ok(Reply {
        text: structured.map_or_else(|| text.to_owned(), Value::to_string),
        usage: anthropic::usage(&result["usage"]),
        cost: result["total_cost_usd"].as_f64(),
        declined,
        ..Reply::default()
    })
}

fn fault(result: &Value) -> Fault {
    let places = [&result["result"], &result["errors"][0], &result["subtype"]];
    let text = places.into_iter().find_map(|place| place.as_str().filter(|text| !text.is_empty()));
    let (text, status) = (text.unwrap_or_default(), result["api_error_status"].as_u64());
    let said = format!("claude said: {}", quote(text));
    let mentions = |phrases: &[&str]| mentions(text, phrases);
    if matches!(status, Some(401 | 403)) || mentions(&["login", "logged in", "api key"]) {
        Fault::fatal(format!("{said}; run `claude` and log in"))
    } else if mentions(&["limit reached", "hit your", "usage limit", "credit balance"]) {
        Fault::fatal(format!("{said}; run it again once the limit resets"))
    } else if status == Some(404) || mentions(&["selected model"]) {
        Fault::fatal(format!("{said}; check --model"))
    } else if matches!(status, Some(429 | 500..)) {
        Fault { may_be_billed: status == Some(504), ..Fault::unbilled(Next::Pause(None), said) }
    } else {
        Fault::maybe_billed(Next::FailCall, said)
    }
}
