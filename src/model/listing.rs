//! The models that a provider says it has.

use serde_json::Value;

use super::prices::Price;
use super::providers::Transport;
use super::{Client, Failure};
use crate::base::text;

/// The `claude` program lists none, and takes these.
const CLAUDE_ALIASES: [&str; 3] = ["haiku", "sonnet", "opus"];
/// Words in the names of models that write no text.
const NOT_FOR_TEXT: [&str; 10] =
    ["audio", "dall-e", "embed", "image", "moderation", "realtime", "rerank", "transcribe", "tts", "whisper"];

#[derive(Clone)]
pub struct ListedModel {
    pub name: String,
    /// Dollars for a million tokens in, and out.
    pub rates: Option<(f64, f64)>,
}

impl Client {
    /// The cheapest first, and then those without a price. It is free, and sends nothing but the key.
    pub async fn list_models(&self) -> Result<Vec<ListedModel>, Failure> {
        let (http, path, list, key) = match &self.transport {
            Transport::Openai(http, _) => (http, "models", "data", "id"),
            Transport::Anthropic(http) => (http, "v1/models?limit=1000", "data", "id"),
            Transport::Ollama(http) => (http, "api/tags", "models", "name"),
            Transport::Claude => return Ok(self.priced(CLAUDE_ALIASES.into_iter())),
            Transport::Command => return Ok(Vec::new()),
        };
        let reply = http.get(path).await.map_err(|fault| Failure::Call(fault.message))?;
        let listed = reply[list].as_array().map(Vec::as_slice).unwrap_or_default();
        let names = listed.iter().filter_map(|model| model.get(key).and_then(Value::as_str));
        // Google lists `models/gemini-…`, and takes either form.
        let names = names.map(|name| name.strip_prefix("models/").unwrap_or(name));
        Ok(self.priced(names.filter(|name| !NOT_FOR_TEXT.iter().any(|word| name.contains(word)))))
    }

    fn priced<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<ListedModel> {
        let rates = |name| self.settings.prices.of(name).map(Price::rates);
        let mut models: Vec<ListedModel> =
            names.map(|name| ListedModel { name: text::one_line(name), rates: rates(name) }).collect();
        let input_rate = |model: &ListedModel| model.rates.map_or(f64::INFINITY, |(input, _)| input);
        models.sort_by(|a, b| input_rate(a).total_cmp(&input_rate(b)));
        models
    }
}
