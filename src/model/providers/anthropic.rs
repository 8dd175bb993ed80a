//! The Anthropic Messages API.

use serde_json::{Value, json};

use crate::model::fault::Fault;
use crate::model::http::Http;
use crate::model::prompt::Prompt;
use crate::model::reply::{Reply, count};
use crate::model::{Effort, Usage};

pub async fn ask(http: &Http, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
    read(&http.post("v1/messages", &body(http, prompt)).await?).ok_or_else(|| http.foreign_reply())
}

pub fn body(http: &Http, prompt: &Prompt<'_>) -> Value {
    // Servers that copy this API ignore `output_config`.
    let user =
        if http.endpoint.is_vendor() { prompt.request.user.clone() } else { prompt.user_with_schema() };
    let mut body = json!({
        "model": prompt.tier.model,
        "max_tokens": prompt.max_tokens,
        "system": [{"type": "text", "text": prompt.request.system, "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": user}],
        "output_config": {"format": {"type": "json_schema", "schema": prompt.request.schema}},
    });
    match prompt.tier.effort {
        Some(Effort::None) => body["thinking"] = json!({"type": "disabled"}),
        Some(effort) => body["output_config"]["effort"] = json!(effort),
        None => {}
    }
    body
}

pub fn read(message: &Value) -> Option<Reply> {
    let blocks = message.get("content")?.as_array()?;
    Some(Reply {
        text: blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
        usage: usage(&message["usage"]),
        cost: None,
        cut_off: matches!(
            message["stop_reason"].as_str(),
            Some("max_tokens" | "model_context_window_exceeded")
        ),
        declined: refusal(message),
        flaw: (message["stop_reason"] == "schema_enforcement_failed")
            .then_some("the provider could not hold the reply to its schema"),
        thought: blocks
            .iter()
            .any(|block| block["type"] == "thinking" || block["type"] == "redacted_thinking"),
    })
}

pub fn refusal(message: &Value) -> Option<String> {
    let details = &message["stop_details"];
    let why = details["explanation"].as_str().or(details["category"].as_str());
    (message["stop_reason"] == "refusal").then(|| why.unwrap_or_default().to_owned())
}

pub fn usage(counts: &Value) -> Option<Usage> {
    Some(Usage {
        input: counts["input_tokens"].as_u64()?,
        output: count(&counts["output_tokens"]),
        cache_read: count(&counts["cache_read_input_tokens"]),
        cache_write: count(&counts["cache_creation_input_tokens"]),
        cache_write_1h: count(&counts["cache_creation"]["ephemeral_1h_input_tokens"]),
    })
}

pub async fn count_tokens(http: &Http, model: &str, text: &str) -> Result<u64, Fault> {
    let body = json!({"model": model, "messages": [{"role": "user", "content": text}]});
    http.post("v1/messages/count_tokens", &body).await?["input_tokens"]
        .as_u64()
        .ok_or_else(|| http.foreign_reply())
}
