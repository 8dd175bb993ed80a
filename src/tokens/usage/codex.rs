//! Codex's rows. Counts are running totals, and input includes what was cached.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::UsageSource;
use super::log::{Log, LogEvent, LogRow, Response, Text, key, rename, shared};
use super::plan::Window;
use super::report::PlanShare;
use crate::model::Usage;

/// Kinds of row that record no call.
pub const COSTLESS: [&str; 5] = [
    "inter_agent_communication",
    "inter_agent_communication_metadata",
    "realtime_item",
    "security_risk_score",
    "world_state",
];

#[derive(Default)]
pub struct CodexReader {
    total: Option<Counts>,
    /// Newer versions write most calls twice, as a record and as a count, in either order. These are the latest
    /// record, with its place among the events, and the latest count, while each still lacks its twin.
    lone_record: Option<(Counts, usize)>,
    lone_count: Option<Counts>,
    has_header: bool,
}

#[derive(Deserialize)]
pub struct Payload<'a> {
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    id: Option<&'a str>,
    forked_from_id: Option<&'a str>,
    cwd: Option<Text<'a>>,
    model: Option<Text<'a>>,
    info: Option<Info>,
    response_id: Option<&'a str>,
    usage: Option<Counts>,
    rate_limits: Option<Meters>,
    name: Option<Text<'a>>,
    call_id: Option<&'a str>,
    output: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Info {
    total_token_usage: Option<Counts>,
    last_token_usage: Option<Counts>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
struct Counts {
    input_tokens: u64,
    cached_input_tokens: u64,
    cache_write_input_tokens: u64,
    output_tokens: u64,
    reasoning_output_tokens: u64,
}

#[derive(Deserialize)]
struct Meters {
    limit_id: Option<String>,
    primary: Option<Meter>,
    secondary: Option<Meter>,
}

#[derive(Deserialize)]
struct Meter {
    used_percent: Option<f64>,
    window_minutes: Option<u64>,
}

impl Counts {
    /// `None` if a count fell, which means that the total started again.
    fn since(self, earlier: Self) -> Option<Self> {
        Some(Self {
            input_tokens: self.input_tokens.checked_sub(earlier.input_tokens)?,
            cached_input_tokens: self.cached_input_tokens.checked_sub(earlier.cached_input_tokens)?,
            cache_write_input_tokens: self
                .cache_write_input_tokens
                .checked_sub(earlier.cache_write_input_tokens)?,
            output_tokens: self.output_tokens.checked_sub(earlier.output_tokens)?,
            reasoning_output_tokens: self
                .reasoning_output_tokens
                .checked_sub(earlier.reasoning_output_tokens)?,
        })
    }

    fn usage(self) -> Usage {
        let cache_read = self.cached_input_tokens.min(self.input_tokens);
        let cache_write = self.cache_write_input_tokens.min(self.input_tokens - cache_read);
        let input = self.input_tokens - cache_read - cache_write;
        Usage { input, output: self.output_tokens, cache_read, cache_write, cache_write_1h: 0 }
    }
}

/// The counts that `codex exec --json` prints at the end of a turn.
pub fn usage(counts: &serde_json::Value) -> Option<Usage> {
    Counts::deserialize(counts).ok().map(Counts::usage)
}

impl CodexReader {
    /// Returns whether the row was understood.
    pub fn add_row<M>(&mut self, log: &mut Log, row: &LogRow<M, Payload>) -> bool {
        let Some(payload) = &row.payload else { return false };
        match (row.kind.unwrap_or_default(), payload.kind.unwrap_or_default()) {
            // A fork replays its parent's header after its own.
            ("session_meta", _) if self.has_header => log.is_fork = true,
            ("session_meta", _) => {
                self.has_header = true;
                log.is_fork = payload.forked_from_id.is_some();
                rename(&mut log.conversation, payload.id);
                log.note_folder(payload.cwd.as_deref());
            }
            ("turn_context", _) => {
                rename(&mut log.model, payload.model.as_deref());
                log.note_folder(payload.cwd.as_deref());
            }
            ("compacted", _) | ("event_msg", "context_compacted") => log.events.push(LogEvent::Compaction),
            ("event_msg", "token_count") => self.add_token_count(log, payload),
            ("token_usage_record", _) => self.add_usage_record(log, payload),
            ("response_item", kind) => match payload.call_id {
                Some(id) if kind.ends_with("_output") => log.add_tool_result(id, payload.output),
                Some(id) => log.add_tool_call(id, payload.name.as_deref().unwrap_or(kind), 0),
                None => {}
            },
            ("event_msg", _) => {}
            _ => return false,
        }
        true
    }

    fn add_step(&mut self, log: &mut Log, key: u64, step: Counts) {
        let response = log.response(UsageSource::Codex, key, step.usage());
        log.events.push(LogEvent::Response(Response { thinking: step.reasoning_output_tokens, ..response }));
    }

    /// The request that compacts a conversation has only a record, and never enters the running total.
    fn add_usage_record(&mut self, log: &mut Log, payload: &Payload) {
        let Some(step) = payload.usage.filter(|step| step.usage().total() > 0) else { return };
        if self.lone_count.take() == Some(step) {
            log.reading.repeated_rows += 1;
        } else {
            self.lone_record = Some((step, log.events.len()));
            self.add_step(log, key((payload.response_id, step)), step);
        }
    }

    fn add_token_count(&mut self, log: &mut Log, payload: &Payload) {
        let Some(Info { total_token_usage: total, last_token_usage: last }) = payload.info else { return };
        // The count is written again whenever only the meters have changed.
        if total.is_some() && total == self.total {
            log.reading.repeated_rows += 1;
        } else {
            let rise =
                total.map(|total| self.total.and_then(|earlier| total.since(earlier)).unwrap_or(total));
            self.total = total.or(self.total);
            let Some(step) = last.or(rise).filter(|step| step.usage().total() > 0) else { return };
            // A replay may have new times and no records, but its running totals are the same.
            let identity = key((total, step, total.is_none().then_some(log.time)));
            let twin = self.lone_record.take().filter(|(recorded, _)| *recorded == step);
            if let Some(LogEvent::Response(recorded)) = twin.and_then(|(_, place)| log.events.get_mut(place))
            {
                recorded.key = identity;
                log.reading.repeated_rows += 1;
            } else {
                self.lone_count = Some(step);
                self.add_step(log, identity, step);
            }
        }
        let Some(meters) = &payload.rate_limits else { return };
        let limit_id = shared(meters.limit_id.as_deref().unwrap_or(PlanShare::MAIN_LIMIT));
        for meter in [&meters.primary, &meters.secondary].into_iter().flatten() {
            let window = Window { limit_id: limit_id.clone(), minutes: meter.window_minutes.unwrap_or(0) };
            log.events.extend(meter.used_percent.map(|percent| LogEvent::Meter { window, percent }));
        }
    }
}
