//! One log file, boiled down to the events that cost something.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::plan::Window;
use super::query::UsageSource;
use super::report::LogCounts;
use crate::base::text;
use crate::model::Usage;

/// About what a screenshot costs; its base64 text says nothing about that.
const IMAGE_TOKENS: u64 = 1500;

#[derive(Default)]
pub struct Log {
    pub events: Vec<LogEvent>,
    pub reading: LogCounts,
    /// It says that it continues another conversation.
    pub is_fork: bool,
    pub conversation: Arc<str>,
    /// The folder in which the conversation began.
    pub project: Arc<str>,
    /// The latest that a row gave, for the rows that give none.
    pub(super) time: Timestamp,
    pub(super) model: Arc<str>,
    /// By each call's id: the tool, and the response that made it, if that is known.
    tool_calls: HashMap<u64, (Arc<str>, u64)>,
}

pub enum LogEvent {
    Response(Response),
    ToolResult {
        key: u64,
        time: Timestamp,
        tool: Arc<str>,
        tokens: u64,
    },
    Compaction,
    /// A reading of one of the subscription's meters, taken with the response before it.
    Meter {
        window: Window,
        percent: f64,
    },
}

pub struct Response {
    /// The same wherever this response is written again.
    pub key: u64,
    pub source: UsageSource,
    pub time: Timestamp,
    pub conversation: Arc<str>,
    pub model: Arc<str>,
    pub usage: Usage,
    pub thinking: u64,
    /// A subagent's or an advisor's call among its parent's, with a context of its own.
    pub is_aside: bool,
}

/// The members of both agents' rows, so that each is parsed once: Claude Code's has a `Message`, and Codex's a
/// `Payload`. Whatever is not named here is skipped without being copied.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LogRow<'a, Message, Payload> {
    #[serde(rename = "type", borrow)]
    pub kind: Option<&'a str>,
    pub timestamp: Option<&'a str>,
    pub subtype: Option<&'a str>,
    pub uuid: Option<&'a str>,
    pub request_id: Option<&'a str>,
    pub session_id: Option<Text<'a>>,
    pub cwd: Option<Text<'a>>,
    pub is_sidechain: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub message: Option<Message>,
    pub data: Option<&'a RawValue>,
    pub payload: Option<Payload>,
}

/// A name that may hold escapes, and is copied only if it does. Ids and keywords never do.
#[derive(Deserialize)]
pub struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Log {
    pub(super) fn new(conversation: &str) -> Self {
        Self { conversation: shared(conversation), model: "unknown".into(), ..Self::default() }
    }

    /// A call at the time, in the conversation and to the model that the rows last named.
    pub(super) fn response(&self, source: UsageSource, key: u64, usage: Usage) -> Response {
        let (conversation, model) = (self.conversation.clone(), self.model.clone());
        Response { key, source, time: self.time, conversation, model, usage, thinking: 0, is_aside: false }
    }

    pub(super) fn note_time(&mut self, timestamp: Option<&str>) {
        self.time = timestamp.and_then(|time| time.parse().ok()).unwrap_or(self.time);
    }

    pub(super) fn note_folder(&mut self, folder: Option<&str>) {
        if let Some(folder) = folder.filter(|_| self.project.is_empty()) {
            self.project = shared(folder);
        }
    }

    /// A gateway may number its tool calls afresh in each `response`.
    pub(super) fn add_tool_call(&mut self, id: &str, name: &str, response: u64) {
        self.tool_calls.insert(key(id), (shared(name), response));
    }

    pub(super) fn add_tool_result(&mut self, id: &str, content: Option<&RawValue>) {
        let (tool, response) =
            self.tool_calls.get(&key(id)).cloned().unwrap_or_else(|| ("unknown".into(), 0));
        let tokens = content.map_or(0, content_tokens);
        self.events.push(LogEvent::ToolResult {
            key: key(("tool", id, response)),
            time: self.time,
            tool,
            tokens,
        });
    }
}

/// 64 bits keep the set of counted calls small, and a million calls collide once in 30 million reports.
pub fn key(identity: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(identity)
}

pub fn shared(name: &str) -> Arc<str> {
    text::printable(name).replace(['\n', '\t'], " ").into()
}

/// Keeps the allocation while the name stays the same, as it nearly always does.
pub fn rename(held: &mut Arc<str>, name: Option<&str>) {
    if let Some(name) = name.filter(|name| **name != **held) {
        *held = shared(name);
    }
}

/// From the length of the JSON, which spares decoding the bulk of a log.
pub fn raw_tokens(raw: &RawValue) -> u64 {
    (raw.get().len() as u64).saturating_sub(2).div_ceil(4)
}

fn content_tokens(content: &RawValue) -> u64 {
    #[derive(Deserialize)]
    struct Part<'a> {
        #[serde(rename = "type")]
        kind: &'a str,
        text: Option<&'a RawValue>,
    }
    let tokens = |part: &Part| {
        if part.kind.contains("image") { IMAGE_TOKENS } else { part.text.map_or(0, raw_tokens) }
    };
    let parts = content.get().starts_with('[').then(|| serde_json::from_str::<Vec<Part>>(content.get()).ok());
    parts.flatten().map_or_else(|| raw_tokens(content), |parts| parts.iter().map(tokens).sum())
}
