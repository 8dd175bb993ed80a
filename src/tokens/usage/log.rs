//! One log file, boiled down to the events that cost something. Each row says which agent wrote it.

use std::borrow::Cow;
use std::fs::File;
use std::hash::{BuildHasher, Hash};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::plan::Window;
use super::report::Reading;
use super::{Source, claude, codex};
use crate::base::{Error, Result, text};
use crate::model::Usage;

const BUFFER: usize = 256 << 10;
/// A longer row is counted as torn, so that a file without line ends cannot fill the memory.
const LONGEST_ROW: usize = 128 << 20;
/// About what a screenshot costs; its base64 text says nothing about that.
const IMAGE_TOKENS: u64 = 1500;

#[derive(Default)]
pub struct Log {
    pub events: Vec<Event>,
    pub reading: Reading,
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
    pub(super) claude: claude::State,
    pub(super) codex: codex::State,
}

pub enum Event {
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
    pub source: Source,
    pub time: Timestamp,
    pub conversation: Arc<str>,
    pub model: Arc<str>,
    pub usage: Usage,
    pub thinking: u64,
    /// A subagent's or an advisor's call among its parent's, with a context of its own.
    pub is_aside: bool,
}

/// The members of both agents' rows. Whatever is not named here is skipped without being copied.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<'a> {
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
    pub message: Option<claude::Message<'a>>,
    pub data: Option<&'a RawValue>,
    pub payload: Option<codex::Payload<'a>>,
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
    pub fn read(path: &Path) -> Result<Self> {
        let conversation = shared(&path.file_stem().unwrap_or_default().to_string_lossy());
        let mut log = Self { conversation, model: "unknown".into(), ..Self::default() };
        let mut read = || {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            log.reading = Reading { files: 1, bytes: metadata.len(), ..Reading::default() };
            log.time = metadata.modified()?.try_into().unwrap_or_default();
            for_each_line(BufReader::with_capacity(BUFFER, file), |line| log.add_line(line))
        };
        read().map_err(|cause| Error::io("read", path, &cause))?;
        Ok(Self { tool_calls: HashMap::default(), claude: claude::State::default(), ..log })
    }

    fn add_line(&mut self, line: &[u8]) {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.is_empty() {
            return;
        }
        self.reading.rows += 1;
        match serde_json::from_slice::<Row>(line) {
            Ok(row) => {
                self.time = row.timestamp.and_then(|time| time.parse().ok()).unwrap_or(self.time);
                if !self.add_codex_row(&row) && !self.add_claude_row(&row) {
                    self.skip(row.kind);
                }
            }
            Err(_) => match serde_json::from_slice::<serde_json::Value>(line) {
                Ok(row) => self.skip(row["type"].as_str()),
                Err(_) => self.reading.torn_rows += 1,
            },
        }
    }

    fn skip(&mut self, kind: Option<&str>) {
        if !kind.is_some_and(|kind| claude::COSTLESS.contains(&kind) || codex::COSTLESS.contains(&kind)) {
            self.reading.unknown_rows += 1;
            self.reading.note_unknown(kind.unwrap_or("no type"), 1);
        }
    }

    /// A call at the time, in the conversation and to the model that the rows last named.
    pub(super) fn response(&self, source: Source, key: u64, usage: Usage) -> Response {
        let (conversation, model) = (self.conversation.clone(), self.model.clone());
        Response { key, source, time: self.time, conversation, model, usage, thinking: 0, is_aside: false }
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
        self.events.push(Event::ToolResult {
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

/// Only a line that straddles two reads is copied.
fn for_each_line(mut reader: impl BufRead, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut begun = Vec::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            visit(&begun);
            return Ok(());
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            if begun.is_empty() {
                visit(&chunk[start..end]);
            } else {
                begun.extend_from_slice(&chunk[start..end]);
                visit(&begun);
                begun.clear();
            }
            start = end + 1;
        }
        if begun.len() < LONGEST_ROW {
            begun.extend_from_slice(&chunk[start..]);
        }
        let length = chunk.len();
        reader.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_whole_whatever_the_size_of_a_read() {
        for capacity in 1..12 {
            let mut lines = Vec::new();
            let reader = BufReader::with_capacity(capacity, &b"one\n\nthree\nend"[..]);
            for_each_line(reader, |line| lines.push(String::from_utf8_lossy(line).into_owned())).unwrap();
            assert_eq!(lines, ["one", "", "three", "end"]);
        }
    }
}
