//! A request as it is sent, and how many tokens it can take.

use super::endpoint::Endpoint;
use super::{Effort, Request, Tier, Usage};
use crate::base::tokens;

pub struct Prompt<'a> {
    pub request: &'a Request,
    pub tier: &'a Tier,
    /// For thinking and answer together.
    pub max_tokens: u32,
}

impl<'a> Prompt<'a> {
    /// `may_think` leaves room for that although the tier sets no effort.
    pub fn new(request: &'a Request, tier: &'a Tier, may_think: bool) -> Self {
        let room_to_think = match tier.effort {
            Some(Effort::High) => 16_384,
            Some(Effort::Medium) => 8192,
            Some(Effort::Low) => 4096,
            _ if may_think => 4096,
            _ => 0,
        };
        Self { request, tier, max_tokens: request.max_output_tokens.saturating_add(room_to_think) }
    }

    /// For a provider that cannot be handed the schema in any other way.
    pub fn user_with_schema(&self) -> String {
        let Request { user, schema, .. } = self.request;
        format!(
            "{user}\n\nReply with one JSON object and nothing else. It must fit this JSON schema: {schema}"
        )
    }

    /// Ollama's cloud takes a schema, and ignores it.
    pub fn user_for(&self, endpoint: &Endpoint) -> String {
        if self.tier.is_in_ollama_cloud() || endpoint.is_ollama_cloud() {
            self.user_with_schema()
        } else {
            self.request.user.clone()
        }
    }

    /// A token for every two bytes, written to the cache, and a reply that fills its limit.
    pub fn worst_case(&self) -> Usage {
        let Request { system, user, schema, .. } = self.request;
        let (shared, own) = (system.len() as u64 / 2, (user.len() + schema.to_string().len()) as u64 / 2);
        Usage { input: own, cache_write: shared, output: self.max_tokens.into(), ..Usage::default() }
    }

    /// For want of the provider's counts. A reply that was not seen whole is taken to fill its limit.
    pub fn estimate(&self, whole_reply: Option<&str>) -> Usage {
        let estimate = |text: &str| tokens::estimate(text) as u64;
        Usage {
            input: estimate(&self.request.system) + estimate(&self.request.user),
            output: whole_reply.map_or(self.max_tokens.into(), estimate),
            ..Usage::default()
        }
    }
}
