//! OpenAI's chat completions, and the many servers that copy them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};

use super::{Fault, Prompt, Reply, count, has_text};
use crate::base::warnings;
use crate::model::Usage;
use crate::model::http::Http;

/// What this server has refused so far.
#[derive(Default)]
pub struct Quirks {
    max_tokens: AtomicBool,
    schema: AtomicBool,
}

pub async fn ask(http: &Http, quirks: &Quirks, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
    let new_limit_name = http.endpoint.is_vendor() || quirks.max_tokens.load(Relaxed);
    let takes_schema = !quirks.schema.load(Relaxed);
    let user = if takes_schema { prompt.request.user.clone() } else { prompt.user_with_schema() };
    let mut body = json!({
        "model": prompt.tier.model,
        "messages": [{"role": "system", "content": prompt.request.system}, {"role": "user", "content": user}],
    });
    body[if new_limit_name { "max_completion_tokens" } else { "max_tokens" }] = prompt.max_tokens.into();
    if takes_schema {
        let schema = json!({"name": "answer", "strict": true, "schema": prompt.request.schema});
        body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
    }
    if let Some(effort) = prompt.tier.effort {
        body["reasoning_effort"] = json!(effort);
    }
    match http.post("chat/completions", &body).await {
        Err(Fault::Refused(said)) if !new_limit_name && said.contains("max_completion_tokens") => {
            quirks.max_tokens.store(true, Relaxed);
            Err(Fault::Adapted)
        }
        Err(Fault::Refused(said))
            if takes_schema && ["response_format", "json_schema"].iter().any(|name| said.contains(name)) =>
        {
            warnings::warn(format!(
                "{} takes no JSON schema, so the prompt carries it",
                http.endpoint.address()
            ));
            quirks.schema.store(true, Relaxed);
            Err(Fault::Adapted)
        }
        answer => read(&answer?).ok_or_else(|| http.foreign_reply()),
    }
}

fn read(answer: &Value) -> Option<Reply> {
    let choice = answer.get("choices")?.get(0)?;
    let (message, counts) = (choice.get("message")?, &answer["usage"]);
    let usage = counts["prompt_tokens"].as_u64().map(|prompt| {
        let details = &counts["prompt_tokens_details"];
        let (cache_read, cache_write) =
            (count(&details["cached_tokens"]), count(&details["cache_write_tokens"]));
        let input = prompt.saturating_sub(cache_read).saturating_sub(cache_write);
        Usage {
            input,
            output: count(&counts["completion_tokens"]),
            cache_read,
            cache_write,
            cache_write_1h: 0,
        }
    });
    Some(Reply {
        text: message["content"].as_str().unwrap_or_default().to_owned(),
        usage,
        cost: None,
        cut_off: choice["finish_reason"] == "length",
        declined: has_text(&message["refusal"]) || choice["finish_reason"] == "content_filter",
        thought: count(&counts["completion_tokens_details"]["reasoning_tokens"]) > 0
            || has_text(&message["reasoning"])
            || has_text(&message["reasoning_content"]),
    })
}
