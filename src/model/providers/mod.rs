//! The five providers behind one shape: a prompt goes in, and a reply or a fault comes out.

pub mod anthropic;
mod claude;
mod ollama;
mod openai;
mod program;

use super::fault::Fault;
use super::http::Http;
use super::prompt::Prompt;
use super::reply::Reply;
use super::{Provider, Settings};
use crate::base::{Result, Warnings};

pub enum Transport {
    Openai(Http, openai::Quirks),
    Ollama(Http),
    Anthropic(Http),
    Claude,
    Command,
}

impl Transport {
    pub fn new(settings: &Settings, warnings: &Warnings) -> Result<Self> {
        let http =
            settings.endpoint.as_ref().map(|endpoint| Http::new(settings, endpoint, warnings)).transpose()?;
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
        // Which levels a model takes differs from one to the next, and every request would be refused alike.
        sent.map_err(|fault| match prompt.tier.effort {
            Some(_) if fault.objects_to(&["effort", "think"]) => {
                Fault::fatal(format!("{}; leave out --effort, or choose another level", fault.message))
            }
            _ => fault,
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
