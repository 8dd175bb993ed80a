//! Ollama's own chat API, which unlike its OpenAI dialect lets a request set the context size.

use serde_json::json;

use crate::model::fault::Fault;
use crate::model::http::Http;
use crate::model::prompt::Prompt;
use crate::model::reply::{Reply, count, has_text};
use crate::model::{Effort, Settings, Usage};

pub async fn ask(http: &Http, settings: &Settings, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
    let Prompt { request, tier, max_tokens } = prompt;
    // Left out, `think` is on wherever a model can think; `false` is accepted by every model.
    let think =
        tier.effort.filter(|effort| *effort != Effort::None).map_or(json!(false), |effort| json!(effort));
    let body = json!({
        "model": tier.model,
        "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": prompt.user_for(&http.endpoint)}],
        "format": request.schema,
        "stream": false,
        "think": think,
        "truncate": false,
        // `num_ctx` is the same for every call, because a change reloads the model.
        "options": {"num_ctx": settings.context_tokens, "num_predict": max_tokens, "temperature": 0.2},
    });
    let answer = http.post("api/chat", &body).await.map_err(|fault| match fault {
        fault if fault.is_not_found() => {
            Fault::fatal(format!("{}, or run `ollama pull {}`", fault.message, tier.model))
        }
        other => other,
    })?;
    let message = answer.get("message").ok_or_else(|| http.foreign_reply())?;
    let usage = |input| Usage { input, output: count(&answer["eval_count"]), ..Usage::default() };
    Ok(Reply {
        text: message["content"].as_str().unwrap_or_default().to_owned(),
        usage: answer["prompt_eval_count"].as_u64().map(usage),
        cost: None,
        cut_off: answer["done_reason"] == "length",
        thought: has_text(&message["thinking"]),
        ..Reply::default()
    })
}
