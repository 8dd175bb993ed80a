//! Claude Code's rows. One response is written as a row for each of its blocks.

use std::fmt;

use foldhash::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::UsageSource;
use super::log::{Log, LogEvent, LogRow, Response, Text, key, raw_tokens, rename, shared};
use crate::model::Usage;

/// Steps that are billed on top of their request's own counts.
const EXTRA_STEPS: [&str; 2] = ["advisor_message", "compaction"];

/// A provider's ids are random and longer than this. A shorter one is a gateway's, and may be given to every reply.
const SHORTEST_UNIQUE_ID: usize = 16;
/// Under an id that proves nothing, rows this far apart with the same counts are two calls.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(5);

/// Kinds of row that record no call, unless they relay a subagent's.
pub const COSTLESS: [&str; 14] = [
    "agent-name",
    "agent-setting",
    "ai-title",
    "attachment",
    "custom-title",
    "file-history-snapshot",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "progress",
    "queue-operation",
    "summary",
    "system",
];

#[derive(Default)]
pub struct ClaudeReader {
    responses: Vec<Open>,
    /// These three give places in `responses`: the latest with a message id, the latest with an id and a prompt,
    /// and the one that a row belongs to.
    by_id: HashMap<u64, usize>,
    by_prompt: HashMap<u64, usize>,
    by_row: HashMap<u64, usize>,
    /// The extra steps that have been read.
    steps: HashSet<u64>,
    has_main_thread: bool,
}

/// A response to which later rows may add.
#[derive(Default)]
struct Open {
    event: usize,
    key: u64,
    /// No other response is known or likely to have its message id.
    has_unique_id: bool,
    latest: Sighting,
    visible_tokens: u64,
    thought: bool,
    stated_thinking: Option<u64>,
}

/// What one row shows of which call it belongs to.
#[derive(Clone, Copy, Default)]
struct Sighting {
    id: u64,
    /// Of the id and the three counts of input, which no two calls of one context share.
    prompt: u64,
    request: Option<u64>,
    time: Timestamp,
    output: u64,
}

/// The `data` of a `progress` row, which may hold a row of a subagent's.
#[derive(Deserialize)]
struct Progress<'a> {
    #[serde(borrow)]
    message: LogRow<'a, Message<'a>, IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Message<'a> {
    id: Option<&'a str>,
    model: Option<Text<'a>>,
    usage: Option<Counts<'a>>,
    #[serde(default, deserialize_with = "blocks")]
    content: Vec<Block<'a>>,
}

#[derive(Deserialize)]
struct Counts<'a> {
    input_tokens: u64,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_creation: Option<Lifetimes>,
    output_tokens_details: Option<OutputDetails>,
    speed: Option<&'a str>,
    /// The steps that the server took within this one request. The next two members are a step's.
    iterations: Option<Vec<Counts<'a>>>,
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    model: Option<Text<'a>>,
}

#[derive(Deserialize)]
struct OutputDetails {
    thinking_tokens: Option<u64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Lifetimes {
    ephemeral_5m_input_tokens: u64,
    ephemeral_1h_input_tokens: u64,
}

#[derive(Deserialize)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    id: Option<&'a str>,
    name: Option<Text<'a>>,
    tool_use_id: Option<&'a str>,
    text: Option<&'a RawValue>,
    input: Option<&'a RawValue>,
    content: Option<&'a RawValue>,
}

/// What the user typed is a plain string, and has no blocks.
fn blocks<'de: 'a, 'a, D: Deserializer<'de>>(content: D) -> Result<Vec<Block<'a>>, D::Error> {
    struct Blocks;
    impl<'de> Visitor<'de> for Blocks {
        type Value = Vec<Block<'de>>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("text or a list of blocks")
        }

        fn visit_str<E>(self, _: &str) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| list.next_element().transpose()).collect()
        }
    }
    content.deserialize_any(Blocks)
}

impl Counts<'_> {
    fn usage(&self) -> Usage {
        let Lifetimes { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long } =
            self.cache_creation.unwrap_or_default();
        Usage {
            input: self.input_tokens,
            output: self.output_tokens.unwrap_or(0),
            cache_read: self.cache_read_input_tokens.unwrap_or(0),
            cache_write: self.cache_creation_input_tokens.unwrap_or(0).max(short.saturating_add(long)),
            cache_write_1h: long,
        }
    }
}

impl ClaudeReader {
    /// Returns whether the row was understood.
    pub fn add_row<P>(&mut self, log: &mut Log, row: &LogRow<Message, P>) -> bool {
        log.note_folder(row.cwd.as_deref());
        if row.subtype == Some("compact_boundary") || row.is_compact_summary == Some(true) {
            log.events.push(LogEvent::Compaction);
        }
        if row.kind == Some("progress") {
            return self.add_progress(log, row).is_some();
        }
        let Some(message) = &row.message else { return false };
        match (row.kind, &message.usage) {
            (Some("assistant") | None, Some(counts)) => {
                let is_sidechain = row.is_sidechain == Some(true);
                self.has_main_thread |= !is_sidechain;
                rename(&mut log.conversation, row.session_id.as_deref());
                self.add_response(log, row, message, counts, is_sidechain && self.has_main_thread);
            }
            (Some("user"), _) => {
                for block in &message.content {
                    if let Some(id) = block.tool_use_id {
                        log.add_tool_result(id, block.content);
                    }
                }
            }
            _ => return false,
        }
        true
    }

    /// A subagent's own log may be absent. If it is there, it has the same ids.
    fn add_progress<P>(&mut self, log: &mut Log, outer: &LogRow<Message, P>) -> Option<()> {
        let Progress { message: row } = serde_json::from_str(outer.data?.get()).ok()?;
        let message = row.message.as_ref()?;
        let counts = message.usage.as_ref()?;
        rename(&mut log.conversation, outer.session_id.as_deref());
        log.note_time(row.timestamp);
        self.add_response(log, &row, message, counts, true);
        Some(())
    }

    fn add_response<P>(
        &mut self,
        log: &mut Log,
        row: &LogRow<Message, P>,
        message: &Message,
        counts: &Counts,
        is_aside: bool,
    ) {
        let usage = counts.usage();
        // Claude Code writes its own error messages as responses that used nothing.
        if usage.total() == 0 {
            return;
        }
        let fast = message
            .model
            .as_deref()
            .filter(|_| counts.speed == Some("fast"))
            .map(|model| format!("{model}-fast"));
        rename(&mut log.model, fast.as_deref().or(message.model.as_deref()));
        let at = self.find_response(log, row, message, usage, is_aside);
        let open = &mut self.responses[at];
        let identity = open.key;
        if row.uuid.is_none_or(|uuid| self.by_row.insert(key(uuid), at).is_none()) {
            for block in &message.content {
                open.thought |= matches!(block.kind, Some("thinking" | "redacted_thinking"));
                open.visible_tokens += block.text.or(block.input).map_or(0, raw_tokens);
            }
        }
        if let Some(LogEvent::Response(response)) = log.events.get_mut(open.event) {
            if usage.output > response.usage.output {
                response.usage = usage;
            }
            let stated = counts.output_tokens_details.as_ref().and_then(|details| details.thinking_tokens);
            open.stated_thinking = open.stated_thinking.max(stated);
            // The log holds at most a summary of the thinking. Without a count, it is the output that is not seen.
            let unseen = response.usage.output.saturating_sub(open.visible_tokens);
            response.thinking = open.stated_thinking.unwrap_or(if open.thought { unseen } else { 0 });
        }
        self.add_extra_steps(log, identity, counts);
        for (id, name) in message.content.iter().filter_map(|block| block.id.zip(block.name.as_deref())) {
            log.add_tool_call(id, name, identity);
        }
    }

    /// The place of the response that the row belongs to, which it may be the first to show.
    fn find_response<P>(
        &mut self,
        log: &mut Log,
        row: &LogRow<Message, P>,
        message: &Message,
        usage: Usage,
        is_aside: bool,
    ) -> usize {
        let named = message.id.or(row.uuid);
        let id = named.map_or_else(|| key((&log.conversation, log.reading.rows)), key);
        let prompt = key((id, usage.input, usage.cache_read, usage.cache_write));
        let sighting =
            Sighting { id, prompt, request: row.request_id.map(key), time: log.time, output: usage.output };
        let repeated = row.uuid.and_then(|uuid| self.by_row.get(&key(uuid))).copied();
        let repeated = repeated.filter(|at| self.responses[*at].latest.id == id);
        let known = repeated.or_else(|| self.continued_by(&sighting));
        log.reading.repeated_rows += u64::from(known.is_some());
        let at = known.unwrap_or_else(|| {
            let is_long = named.is_some_and(|id| id.len() >= SHORTEST_UNIQUE_ID);
            let has_unique_id = is_long && !self.by_id.contains_key(&id);
            // A replay keeps its rows' times.
            let key = key((prompt, (!has_unique_id).then_some(log.time)));
            let open = Open { event: log.events.len(), key, has_unique_id, ..Open::default() };
            log.events.push(LogEvent::Response(Response {
                is_aside,
                ..log.response(UsageSource::Claude, key, usage)
            }));
            self.responses.push(open);
            self.responses.len() - 1
        });
        self.responses[at].latest = sighting;
        self.by_id.insert(id, at);
        self.by_prompt.insert(prompt, at);
        at
    }

    /// The response that a row adds to, if it does not begin another.
    fn continued_by(&self, row: &Sighting) -> Option<usize> {
        let is_same_call = |at: &usize| {
            let Open { latest, has_unique_id, .. } = self.responses[*at];
            let is_soon = row.time.duration_since(latest.time).abs() < LONGEST_PAUSE;
            has_unique_id || latest.request == row.request && (is_soon || row.output > latest.output)
        };
        // Some servers learn the prompt's true counts only when the response ends.
        let is_corrected = |at: &usize| {
            let Open { latest, has_unique_id, .. } = self.responses[*at];
            let is_same_request = has_unique_id && latest.request.is_some();
            latest.request == row.request && (is_same_request || latest.output <= 1 && row.output > 1)
        };
        let alike = self.by_prompt.get(&row.prompt).copied().filter(is_same_call);
        alike.or_else(|| self.by_id.get(&row.id).copied().filter(is_corrected))
    }

    fn add_extra_steps(&mut self, log: &mut Log, request: u64, counts: &Counts) {
        for (position, step) in counts.iterations.iter().flatten().enumerate() {
            let key = key((request, position));
            if step.kind.is_some_and(|kind| EXTRA_STEPS.contains(&kind)) && self.steps.insert(key) {
                let model = step.model.as_deref().map_or_else(|| log.model.clone(), shared);
                let response = log.response(UsageSource::Claude, key, step.usage());
                log.events.push(LogEvent::Response(Response { model, is_aside: true, ..response }));
            }
        }
    }
}
