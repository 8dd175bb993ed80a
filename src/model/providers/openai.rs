//! OpenAI's chat completions, and the many servers that copy them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};

use crate::model::Usage;
use crate::model::fault::{Fault, Next};
use crate::model::http::Http;
use crate::model::prompt::Prompt;
use crate::model::reply::{Reply, count, has_text};

/// What this server has refused so far.
#[derive(Default)]
pub struct Quirks {
    max_tokens: AtomicBool,
    schema: AtomicBool,
}

pub async fn ask(http: &Http, quirks: &Quirks, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
    let new_limit_name = http.endpoint.is_vendor() || quirks.max_tokens.load(Relaxed);
    let takes_schema = !quirks.schema.load(Relaxed);
    let user = if takes_schema { prompt.user_for(&http.endpoint) } else { prompt.user_with_schema() };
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
        // Groq refuses a reply that does not fit the schema, as none does that thinking left no room for.
        Err(Fault { failed_generation: Some(text), .. }) => {
            let is_whole = serde_json::from_str::<Value>(&text).is_ok();
            Ok(Reply { text, cut_off: !is_whole, thought: !is_whole, ..Reply::default() })
        }
        // A model that spends the whole limit on thinking can get a 400 in place of a reply that is cut off.
        Err(fault) if fault.objects_to(&["output limit was reached", "max_tokens was reached"]) => {
            Ok(Reply { cut_off: true, thought: true, ..Reply::default() })
        }
        Err(fault) if !new_limit_name && fault.objects_to(&["max_completion_tokens"]) => {
            quirks.max_tokens.store(true, Relaxed);
            Err(Fault { next: Next::Resend, ..fault })
        }
        Err(fault) if takes_schema && fault.objects_to(&["response_format", "json_schema"]) => {
            http.warnings
                .add(format!("{} takes no JSON schema, so the prompt carries it", http.endpoint.address()));
            quirks.schema.store(true, Relaxed);
            Err(Fault { next: Next::Resend, ..fault })
        }
        answer => read(&answer?).ok_or_else(|| http.foreign_reply()),
    }
}

fn read(answer: &Value) -> Option<Reply> {
    let choice = answer.get("choices")?.get(0)?;
    let (message, counts) = (choice.get("message")?, &answer["usage"]);
    let completion = count(&counts["completion_tokens"]);
    let usage = counts["prompt_tokens"].as_u64().map(|prompt| {
        let details = &counts["prompt_tokens_details"];
        let (cache_read, cache_write) =
            (count(&details["cached_tokens"]), count(&details["cache_write_tokens"]));
        let input = prompt.saturating_sub(cache_read).saturating_sub(cache_write);
        // Some servers leave reasoning out of `completion_tokens`, and bill it all the same.
        let output = completion.max(count(&counts["total_tokens"]).saturating_sub(prompt));
        Usage { input, output, cache_read, cache_write, cache_write_1h: 0 }
    });
    let refusal = message["refusal"].as_str().filter(|why| !why.is_empty());
    let filter = (choice["finish_reason"] == "content_filter").then_some("its content filter stopped it");
    let cut_off = choice["finish_reason"] == "length";
    let chunks = message["content"].as_array().map(Vec::as_slice).unwrap_or_default();
    Some(Reply {
        text: text_of(message, cut_off),
        usage,
        cost: None,
        cut_off,
        declined: refusal.or(filter).map(str::to_owned),
        thought: count(&counts["completion_tokens_details"]["reasoning_tokens"]) > 0
            || usage.is_some_and(|usage| usage.output > completion)
            || has_text(&message["reasoning"])
            || has_text(&message["reasoning_content"])
            || chunks.iter().any(|chunk| chunk["type"] == "thinking"),
        flaw: None,
    })
}

fn text_of(message: &Value, cut_off: bool) -> String {
    let content = match &message["content"] {
        // Mistral's reasoning models answer in chunks.
        Value::Array(chunks) => chunks
            .iter()
            .filter(|chunk| chunk["type"] == "text")
            .filter_map(|chunk| chunk["text"].as_str())
            .collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    // LM Studio holds a model's thinking to the schema, and then leaves the answer there. Thinking that was
    // cut off holds a draft at best.
    let thinking = ["reasoning_content", "reasoning"].into_iter().find_map(|key| message[key].as_str());
    thinking.filter(|_| content.trim().is_empty() && !cut_off).map_or(content, str::to_owned)
}
