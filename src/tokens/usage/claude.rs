//! Claude Code's rows. One response is written as a row for each of its blocks.

use std::fmt;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Source;
use super::log::{Event, Log, Response, Row, Text, key, raw_tokens, rename, shared};
use crate::model::Usage;

/// Steps that are billed on top of their request's own counts.
const EXTRA_STEPS: [&str; 2] = ["advisor_message", "compaction"];

/// Kinds of row that record no call.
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
pub struct State {
    responses: HashMap<u64, Open>,
    /// The rows and extra steps that have been read.
    rows: HashSet<u64>,
    has_main_thread: bool,
}

/// A response to which later rows may add.
#[derive(Default)]
struct Open {
    event: usize,
    visible_tokens: u64,
    thought: bool,
    stated_thinking: Option<u64>,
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

impl Log {
    /// Returns whether the row was understood.
    pub(super) fn add_claude_row(&mut self, row: &Row) -> bool {
        self.note_folder(row.cwd.as_deref());
        if row.subtype == Some("compact_boundary") || row.is_compact_summary == Some(true) {
            self.events.push(Event::Compaction);
        }
        let Some(message) = &row.message else { return false };
        match (row.kind, &message.usage) {
            (Some("assistant") | None, Some(counts)) => self.add_response(row, message, counts),
            (Some("user"), _) => {
                for block in &message.content {
                    if let Some(id) = block.tool_use_id {
                        self.add_tool_result(id, block.content);
                    }
                }
            }
            _ => return false,
        }
        true
    }

    fn add_response(&mut self, row: &Row, message: &Message, counts: &Counts) {
        let usage = counts.usage();
        // Claude Code writes its own error messages as responses that used nothing.
        if usage.total() == 0 {
            return;
        }
        rename(&mut self.conversation, row.session_id.as_deref());
        let fast = message
            .model
            .as_deref()
            .filter(|_| counts.speed == Some("fast"))
            .map(|model| format!("{model}-fast"));
        rename(&mut self.model, fast.as_deref().or(message.model.as_deref()));
        let is_sidechain = row.is_sidechain == Some(true);
        self.claude.has_main_thread |= !is_sidechain;
        let identity = match message.id.or(row.uuid) {
            Some(id) => key(id),
            None => key((&self.conversation, self.time, self.reading.rows)),
        };
        let is_aside = is_sidechain && self.claude.has_main_thread;
        let response = Response { is_aside, ..self.response(Source::Claude, identity, usage) };
        let open = self
            .claude
            .responses
            .entry(identity)
            .and_modify(|_| self.reading.repeated_rows += 1)
            .or_insert_with(|| {
                self.events.push(Event::Response(response));
                Open { event: self.events.len() - 1, ..Open::default() }
            });
        if row.uuid.is_none_or(|uuid| self.claude.rows.insert(key(uuid))) {
            for block in &message.content {
                open.thought |= matches!(block.kind, Some("thinking" | "redacted_thinking"));
                open.visible_tokens += block.text.or(block.input).map_or(0, raw_tokens);
            }
        }
        if let Some(Event::Response(response)) = self.events.get_mut(open.event) {
            if usage.output > response.usage.output {
                response.usage = usage;
            }
            let stated = counts.output_tokens_details.as_ref().and_then(|details| details.thinking_tokens);
            open.stated_thinking = open.stated_thinking.max(stated);
            // The log holds at most a summary of the thinking. Without a count, it is the output that is not seen.
            let unseen = response.usage.output.saturating_sub(open.visible_tokens);
            response.thinking = open.stated_thinking.unwrap_or(if open.thought { unseen } else { 0 });
        }
        self.add_extra_steps(identity, counts);
        for (id, name) in message.content.iter().filter_map(|block| block.id.zip(block.name.as_deref())) {
            self.add_tool_call(id, name);
        }
    }

    fn add_extra_steps(&mut self, request: u64, counts: &Counts) {
        for (position, step) in counts.iterations.iter().flatten().enumerate() {
            let key = key((request, position));
            if step.kind.is_some_and(|kind| EXTRA_STEPS.contains(&kind)) && self.claude.rows.insert(key) {
                let model = step.model.as_deref().map_or_else(|| self.model.clone(), shared);
                let response = self.response(Source::Claude, key, step.usage());
                self.events.push(Event::Response(Response { model, is_aside: true, ..response }));
            }
        }
    }
}
