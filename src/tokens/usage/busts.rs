//! Tells a cache bust from the ordinary growth of a conversation, and guesses its cause.

use super::log::Response;
use super::report::Cause;
use super::{Bust, UsageSource};
use crate::model::{Prices, Usage};

/// Providers cache in blocks, so a small miss is no bust.
const SMALLEST_BUST: u64 = 2048;
const SHORT_TTL: u64 = 300;
const LONG_TTL: u64 = 3600;

/// Follows the calls that share one context.
#[derive(Default)]
pub struct Cache<'a> {
    previous: Option<&'a Response>,
    lives_an_hour: bool,
    compacted: bool,
}

impl<'a> Cache<'a> {
    pub fn compact(&mut self) {
        self.compacted = true;
    }

    pub fn next(&mut self, response: &'a Response, prices: &Prices) -> Option<Bust> {
        let bust = self.previous.and_then(|previous| self.bust(previous, response, prices));
        if response.usage.cache_write > 0 {
            self.lives_an_hour = response.usage.cache_write_1h > 0;
        }
        (self.previous, self.compacted) = (Some(response), false);
        bust
    }

    fn bust(&self, previous: &Response, response: &Response, prices: &Prices) -> Option<Bust> {
        let usage = response.usage;
        // OpenAI caches a whole prompt unasked, and Anthropic only what is marked.
        let unmarked = if previous.source == UsageSource::Claude { previous.usage.input } else { 0 };
        let expected = (previous.usage.prompt() - unmarked).min(usage.prompt());
        let tokens = expected.saturating_sub(usage.cache_read);
        if tokens < SMALLEST_BUST.max(expected / 4) {
            return None;
        }
        let idle_seconds = response.time.duration_since(previous.time).as_secs().max(0).cast_unsigned();
        let likely_cause = match idle_seconds > if self.lives_an_hour { LONG_TTL } else { SHORT_TTL } {
            _ if self.compacted => Cause::Compaction,
            _ if previous.model != response.model => Cause::ModelChange,
            true => Cause::Idle,
            false => Cause::Unknown,
        };
        let rewritten = tokens.min(usage.cache_write);
        let as_a_hit = Usage {
            input: usage.input.saturating_sub(tokens - rewritten),
            cache_read: usage.cache_read + tokens,
            cache_write: usage.cache_write - rewritten,
            ..usage
        };
        Some(Bust {
            time: response.time,
            conversation: response.conversation.to_string(),
            model: response.model.to_string(),
            tokens,
            cost: prices.of(&response.model).map(|price| price.cost(&usage) - price.cost(&as_a_hit)),
            idle_seconds,
            likely_cause,
        })
    }
}

impl Bust {
    pub fn local_time(&self) -> String {
        self.time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %R").to_string()
    }
}
