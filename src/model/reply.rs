//! Finds the JSON in what a model said, and notices when the model cannot have read the whole prompt.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::fault::quote;
use super::{Failure, Request, Usage};
use crate::base::patterns::pattern;

const THINKING_TAGS: [&str; 3] = ["think", "thinking", "reasoning"];
/// Bounds the work that a reply made of braces can cause.
const MAX_CANDIDATES: usize = 64;

pub const REPLY_LIMIT: usize = 1 << 20;

#[derive(Default)]
pub struct Reply {
    pub text: String,
    pub usage: Option<Usage>,
    /// Where the provider states one.
    pub cost: Option<f64>,
    /// It ran into `max_tokens`.
    pub cut_off: bool,
    pub thought: bool,
    /// Why the model, or the provider's filter, would not answer. It is empty if they did not say.
    pub declined: Option<String>,
    /// Why the provider says to discard it, however sound it looks.
    pub flaw: Option<&'static str>,
}

impl Reply {
    pub fn shows_thinking(&self) -> bool {
        self.thought || opens_thinking(&self.text)
    }

    /// The first object, outside any thinking, that has the shape of `schema`.
    pub fn answer(&self, schema: &Value) -> Result<Value, Failure> {
        if let Some(why) = &self.declined {
            return Err(Failure::Declined(format!("the model declined to answer: {}", quote(why))));
        }
        if let Some(flaw) = self.flaw {
            return Err(Failure::Unusable(flaw.to_owned()));
        }
        let whole = serde_json::from_str(&self.text).ok().filter(|value| fits(value, schema));
        whole.or_else(|| first_object(after_thinking(&self.text), schema)).ok_or_else(|| {
            let problem = match self.text.trim() {
                _ if self.cut_off => "the reply was cut off before its JSON ended",
                "" => "the reply was empty",
                _ => "the reply was not the JSON object that was asked for",
            };
            Failure::Unusable(problem.to_owned())
        })
    }
}

fn opens_thinking(text: &str) -> bool {
    THINKING_TAGS.iter().any(|tag| text.trim_start().starts_with(&format!("<{tag}>")))
}

/// Some templates put the opening tag in the prompt, so the closing one is what counts.
fn after_thinking(text: &str) -> &str {
    let closed = THINKING_TAGS.iter().find_map(|tag| text.split_once(&format!("</{tag}>")));
    match closed {
        Some((_, answer)) => answer,
        None if opens_thinking(text) => "",
        None => text,
    }
}

fn first_object(text: &str, schema: &Value) -> Option<Value> {
    let mut rest = text;
    for _ in 0..MAX_CANDIDATES {
        rest = rest.get(rest.find('{')?..)?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let skip = match values.next()? {
            Ok(value) if fits(&value, schema) => return Some(value),
            Ok(_) => values.byte_offset(),
            // What lies inside an object that was cut off is not an answer.
            Err(cause) if cause.is_eof() => return None,
            Err(_) => 1,
        };
        rest = rest.get(skip..)?;
    }
    None
}

/// An object with at least one of the schema's properties, each of the right type. Whether a missing one
/// matters is for the caller to say.
fn fits(value: &Value, schema: &Value) -> bool {
    let Some(properties) = schema["properties"].as_object() else { return value.is_object() };
    let has_type = |(member, property): (&Value, &Value)| match property["type"].as_str() {
        Some("string") => member.is_string(),
        Some("boolean") => member.is_boolean(),
        Some("object") => member.is_object(),
        Some("array") => member.is_array(),
        Some("integer" | "number") => member.is_number(),
        _ => true,
    };
    let mut present =
        properties.iter().filter_map(|(name, property)| Some((value.get(name)?, property))).peekable();
    present.peek().is_some() && present.all(has_type)
}

/// Whether `tokens_read` is too few for `request` under any tokenizer. Each run of letters, digits or
/// punctuation takes about a token or more, so three quarters of their number is a safe floor.
pub fn was_truncated(request: &Request, tokens_read: u64) -> bool {
    /// No server has a smaller context, so a count below this is a placeholder and not a measurement.
    const SMALLEST_CONTEXT: u64 = 256;
    static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[[:punct:]]?[a-zA-Z]+|[0-9]+|[[:punct:]]+"));
    let parts = [&request.system, &request.user];
    let is_suspect =
        (SMALLEST_CONTEXT..(request.system.len() + request.user.len()) as u64 / 4).contains(&tokens_read);
    is_suspect
        && tokens_read < parts.iter().map(|part| PIECE.find_iter(part).count() as u64).sum::<u64>() * 3 / 4
}

pub fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

pub fn has_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Pass;

    fn line(text: &str) -> Option<String> {
        let schema = json!({"properties": {"line": {"type": "string"}}});
        let answer = Reply { text: text.to_owned(), ..Reply::default() }.answer(&schema).ok()?;
        answer["line"].as_str().map(str::to_owned)
    }

    #[test]
    fn the_answer_is_found_behind_fences_thinking_and_chatter() {
        for text in [
            r#"{"line": "yes"}"#,
            "```json\n{\"line\": \"yes\"}\n```",
            r#"<think>maybe {"line": "no"}</think> {"line": "yes"}"#,
            r#"so {"line": "no"} </think>{"line": "yes"}"#,
            r#"Use {braces} or {"other": {"line": "no"}}: {"line": "yes"} Anything else?"#,
        ] {
            assert_eq!(line(text).as_deref(), Some("yes"), "{text}");
        }
        assert_eq!(line(r#"{"line": "Strips </think>."}"#).as_deref(), Some("Strips </think>."));
    }

    #[test]
    fn a_draft_or_a_fragment_is_no_answer() {
        for text in
            ["", r#"<think>{"line": "no"}"#, r#"{"line": "no"#, r#"{"a": {"line": "no"}"#, r#"{"line": 3}"#]
        {
            assert_eq!(line(text), None, "{text}");
        }
    }

    #[test]
    fn only_an_impossible_count_means_truncation() {
        let user = "        let total = rows.iter().map(weight).sum();\n".repeat(400);
        let request = Request {
            pass: Pass::File,
            system: String::new(),
            user,
            schema: json!({}),
            max_output_tokens: 1,
        };
        assert_eq!([0, 2048, 4400].map(|read| was_truncated(&request, read)), [false, true, false]);
    }
}
