//! The five providers behind one shape: a prompt goes in, and a reply or a fault comes out.

pub mod anthropic;
mod claude;
mod ollama;
mod openai;
mod program;

use std::time::Duration;

use serde_json::Value;

use super::http::Http;
use super::settings::Tier;
use super::{Provider, Request, Settings, Usage};
use crate::base::{Result, secrets, text};

pub const REPLY_LIMIT: usize = 1 << 20;

/// A request, with what its tier decides.
pub struct Prompt<'a> {
    pub request: &'a Request,
    pub tier: &'a Tier,
    /// For thinking and answer together.
    pub max_tokens: u32,
}

impl Prompt<'_> {
    /// For a provider that cannot be handed the schema in any other way.
    fn user_with_schema(&self) -> String {
        let Request { user, schema, .. } = self.request;
        format!(
            "{user}\n\nReply with one JSON object and nothing else. It must fit this JSON schema: {schema}"
        )
    }
}

#[derive(Default)]
pub struct Reply {
    pub text: String,
    pub usage: Option<Usage>,
    /// Where the provider states one.
    pub cost: Option<f64>,
    /// It ran into `max_tokens`.
    pub cut_off: bool,
    pub thought: bool,
    /// The model, or the provider's filter, would not answer.
    pub declined: bool,
}

/// Why one request brought no reply.
#[derive(Debug)]
pub enum Fault {
    /// No request can succeed.
    Fatal(String),
    /// A 404: the model, the address or the batch does not exist.
    Missing(String),
    /// Turned away for now, unbilled. With `slow_down` or `wait`, every worker should hold back.
    Busy { message: String, wait: Option<Duration>, slow_down: bool },
    /// Nothing was sent.
    Unreachable(String),
    /// Sent, and perhaps billed, but the answer did not arrive.
    Lost(String),
    /// Turned away for good, unbilled.
    Refused(String),
    /// Like `Refused`, but no sign that the next request will fail.
    TooLong(String),
    /// Perhaps billed, and not worth paying for again.
    Failed(String),
    /// The server refused an option, and the next request will do without it.
    Adapted,
}

impl Fault {
    /// A provider's own words, fit for a one-line error.
    pub fn quote(words: &str) -> String {
        let words = text::one_line(&secrets::mask(words));
        let words = if words.is_empty() { "no reason given" } else { words.trim_end_matches('.') };
        text::clip(words, 240).into_owned()
    }

    pub fn oversize(limit: usize) -> Self {
        Self::Failed(format!(
            "the reply is over {}, so it was dropped; check the model",
            text::size(limit as u64)
        ))
    }

    pub fn timed_out(who: &str, timeout: Duration) -> Self {
        Self::Lost(format!(
            "{who} timed out after {} s; raise --timeout or lower --jobs",
            timeout.as_secs_f64()
        ))
    }

    pub fn too_long(evidence: &str) -> Self {
        Self::TooLong(format!(
            "{evidence}; give the model a larger context, or state its size with --context-tokens"
        ))
    }

    pub fn may_be_billed(&self) -> bool {
        matches!(self, Self::Lost(_) | Self::Failed(_))
    }
}

pub enum Transport {
    Openai(Http, openai::Quirks),
    Ollama(Http),
    Anthropic(Http),
    Claude,
    Command,
}

impl Transport {
    pub fn new(settings: &Settings) -> Result<Self> {
        let http = settings.endpoint.as_ref().map(|endpoint| Http::new(settings, endpoint)).transpose()?;
        Ok(match (settings.provider, http) {
            (Provider::Ollama, Some(http)) => Self::Ollama(http),
            (Provider::Anthropic, Some(http)) => Self::Anthropic(http),
            (_, Some(http)) => Self::Openai(http, openai::Quirks::default()),
            (Provider::Claude, None) => Self::Claude,
            (_, None) => Self::Command,
        })
    }

    pub async fn send(&self, settings: &Settings, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let sent = match self {
            Self::Openai(http, quirks) => openai::ask(http, quirks, prompt).await,
            Self::Ollama(http) => ollama::ask(http, settings, prompt).await,
            Self::Anthropic(http) => anthropic::ask(http, prompt).await,
            Self::Claude => claude::ask(settings, prompt).await,
            Self::Command => program::ask(settings, prompt).await,
        };
        sent.map_err(|fault| match fault {
            // Which levels a model takes differs from one to the next, and every request would be refused alike.
            Fault::Refused(said)
                if prompt.tier.effort.is_some()
                    && ["effort", "think"].iter().any(|word| said.contains(word)) =>
            {
                Fault::Fatal(format!("{said}; leave out --effort, or choose another level"))
            }
            other => other,
        })
    }

    /// Whether a prefix that the provider has seen is billed for less.
    pub fn caches_prefixes(&self) -> bool {
        match self {
            Self::Openai(http, _) => http.endpoint.is_vendor(),
            Self::Anthropic(_) | Self::Claude => true,
            Self::Ollama(_) | Self::Command => false,
        }
    }
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

fn has_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}
