//! The bundle file, whose shape other programs read.

use serde_json::{Value, json};

use super::fault::{Diagnostics, quoted};
use super::json::Member;
use super::sources::{self, Given, GivenLevels};
use super::{LEVELS, char_count};
use crate::base::tokens::Tokenizer;

pub const REMEDY: &str = "build the bundle again";

/// Ten levels, all present and sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle([String; LEVELS]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelText<'a> {
    pub level: usize,
    pub text: &'a str,
    pub tokens: usize,
}

impl Bundle {
    pub(super) fn new(texts: [String; LEVELS]) -> Self {
        Self(texts)
    }

    /// From level 0 down.
    pub fn versions(&self, tokenizer: Tokenizer) -> impl Iterator<Item = LevelText<'_>> {
        self.0.iter().enumerate().map(move |(level, text)| LevelText {
            level,
            text,
            tokens: tokenizer.count(text),
        })
    }

    /// The lowest level that says something in at most `max_tokens`.
    pub fn fullest_within(&self, max_tokens: usize, tokenizer: Tokenizer) -> Option<LevelText<'_>> {
        self.versions(tokenizer)
            .find(|version| version.tokens <= max_tokens && !version.text.trim().is_empty())
    }

    /// An object with one member for each level.
    pub(super) fn by_level(&self, member: impl Fn(&str) -> Value) -> Value {
        self.0.iter().enumerate().map(|(level, text)| (level.to_string(), member(text))).collect()
    }

    pub(super) fn to_json(&self) -> String {
        format!("{:#}\n", self.by_level(|text| json!({"message": text, "char_count": char_count(text)})))
    }
}

pub fn levels(source: &str, diagnostics: &mut Diagnostics) -> Option<GivenLevels> {
    let mut levels = GivenLevels::default();
    for member in sources::root_members(source, diagnostics)? {
        if let Some(level) = sources::level_of(&member.key, member.line, diagnostics) {
            levels[level] = Some(Given { text: counted_text(&member, diagnostics), line: member.line });
        }
    }
    Some(levels)
}

fn counted_text(level: &Member, diagnostics: &mut Diagnostics) -> Option<String> {
    let name = quoted(&level.key);
    let (mut text, mut count) = (None, None);
    for member in level.value.members(diagnostics).unwrap_or_default() {
        match member.key.as_str() {
            "message" => text = member.value.text(),
            "char_count" => count = member.value.count().map(|count| (count, member.line)),
            key => diagnostics
                .fault(member.line, format!("unknown key {} in level {name}; {REMEDY}", quoted(key))),
        }
    }
    match (text.as_deref().map(char_count), count) {
        (None, _) => {
            diagnostics.fault(level.line, format!("level {name} has no string \"message\"; {REMEDY}"))
        }
        (_, None) => {
            diagnostics.fault(level.line, format!("level {name} has no whole \"char_count\"; {REMEDY}"))
        }
        (Some(actual), Some((stated, line))) if actual != stated => {
            diagnostics.fault(line, format!("level {name} has {actual} characters, not {stated}; {REMEDY}"));
        }
        _ => {}
    }
    text
}
