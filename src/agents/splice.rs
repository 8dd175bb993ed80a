//! Adds to and removes from someone's JSON file without reformatting it. Removing undoes adding byte for byte.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::base::{Error, RepoPath, Result};

const BOM: char = '\u{FEFF}';

/// A path is a list of keys, in which an array's items go by their positions.
#[derive(Clone)]
pub struct Document {
    name: RepoPath,
    text: String,
}

impl Document {
    pub fn parse(name: &RepoPath, content: Option<&[u8]>) -> Result<Self> {
        let text = str::from_utf8(content.unwrap_or(b"{}\n")).map_err(|_| {
            Error::input(format!("{name} is not UTF-8, which agents expect; save it as UTF-8"))
        })?;
        match serde_json::from_str(text.trim_start_matches(BOM)) {
            Ok(Value::Object(_)) => Ok(Self { name: name.clone(), text: text.to_owned() }),
            Ok(_) => Err(Error::input(format!("{name} is not a JSON object; correct it"))),
            Err(cause) => Err(Error::input(format!("{name} is not valid JSON: {cause}; correct it"))),
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.text.into_bytes()
    }

    pub fn get(&self, path: &[&str]) -> Option<Value> {
        serde_json::from_str(&self.text[self.span(path)?]).ok()
    }

    pub fn is_empty_at(&self, path: &[&str]) -> bool {
        self.get(path).is_some_and(|value| value == json!({}) || value == json!([]))
    }

    fn span(&self, path: &[&str]) -> Option<Range<usize>> {
        let mut value: &RawValue = serde_json::from_str(self.text.trim_start_matches(BOM)).ok()?;
        for key in path {
            value = match serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get()) {
                Ok(members) => members.get(*key)?,
                Err(_) => serde_json::from_str::<Vec<&RawValue>>(value.get())
                    .ok()?
                    .get(key.parse::<usize>().ok()?)?,
            };
        }
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        Some(start..start + value.get().len())
    }

    /// Adds a member, or without a key an item, to the end of the collection at `path`, making that if need be.
    pub fn add(&mut self, path: &[&str], key: Option<&str>, value: Value) -> Result<()> {
        let span = match (self.span(path), path.split_last()) {
            (Some(span), _) if self.text[span.clone()].starts_with(if key.is_some() { '{' } else { '[' }) => {
                span
            }
            (None, Some((name, parent))) => {
                return self.add(
                    parent,
                    Some(name),
                    key.map_or_else(|| json!([value]), |key| json!({key: value})),
                );
            }
            _ => {
                let kind = if key.is_some() { "an object" } else { "a list" };
                return Err(Error::input(format!(
                    "in {}, {} is not {kind}; correct it",
                    self.name,
                    path.join(".")
                )));
            }
        };
        let (outer, inner) = (self.line_break(path.len()), self.line_break(path.len() + 1));
        let label = key.map_or(String::new(), |key| format!("{}: ", json!(key)));
        let entry = format!("{inner}{label}{}", self.rendered(&value).replace('\n', &inner));
        let end = span.start + self.text[span.start..span.end - 1].trim_end().len();
        let addition = if end == span.start + 1 { entry + &outer } else { format!(",{entry}") };
        self.text.insert_str(end, &addition);
        Ok(())
    }

    /// Removes the value at `path`, with its key and one comma.
    pub fn remove(&mut self, path: &[&str]) {
        let Some(span) = self.span(path).filter(|_| !path.is_empty()) else { return };
        let mut before = self.text[..span.start].trim_end();
        if let Some(keyed) = before.strip_suffix(':') {
            // Only warlock's own keys are removed, and those hold no quotes.
            before = keyed.rsplitn(3, '"').last().unwrap_or(keyed).trim_end();
        }
        let after = &self.text[span.end..];
        let outer = self.line_break(path.len() - 1);
        self.text = match (before.strip_suffix(','), after.trim_start().strip_prefix(',')) {
            (Some(before), _) => [before, after].concat(),
            (None, Some(after)) => [before, after].concat(),
            (None, None) => [before, after.strip_prefix(&outer).unwrap_or(after)].concat(),
        };
    }

    /// One step of the file's indentation. A file that is all on one line has none.
    fn indent(&self) -> Option<&str> {
        let inside = self.text.trim_start_matches(BOM).trim().strip_prefix('{')?;
        let gap = &inside[..inside.len() - inside.trim_start().len()];
        if inside.trim_start() == "}" { Some("  ") } else { gap.rsplit_once('\n').map(|(_, indent)| indent) }
    }

    fn line_break(&self, depth: usize) -> String {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.indent().map_or(String::new(), |indent| [newline, &indent.repeat(depth)].concat())
    }

    fn rendered(&self, value: &Value) -> String {
        let Some(indent) = self.indent() else { return value.to_string() };
        let mut text = Vec::new();
        _ = value.serialize(&mut serde_json::Serializer::with_formatter(
            &mut text,
            PrettyFormatter::with_indent(indent.as_bytes()),
        ));
        String::from_utf8_lossy(&text).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(text: &str) -> Document {
        Document::parse(&RepoPath::root(), Some(text.as_bytes())).unwrap()
    }

    #[test]
    fn removing_undoes_adding_in_any_layout() {
        for text in [
            r#"{"a":{}}"#,
            r#"{ "a": { "b": 1.50 }, "c": "\u00e9" }"#,
            "\u{FEFF}{\r\n\t\"a\": {\r\n\t}\r\n}",
            "{\n    \"a\": {\n        \"b\": [1, 2]\n    }\n}\n\n",
        ] {
            let mut edited = document(text);
            edited.add(&["a", "list"], None, json!({"x": [1]})).unwrap();
            assert_eq!(edited.get(&["a", "list", "0", "x"]), Some(json!([1])));
            edited.remove(&["a", "list", "0"]);
            edited.remove(&["a", "list"]);
            assert_eq!(edited.text, text);
        }
    }

    #[test]
    fn an_addition_follows_the_indentation_of_its_file() {
        let mut edited = document("{\n\t\"a\": 1\n}\n");
        edited.add(&["b"], Some("c"), json!(2)).unwrap();
        assert_eq!(edited.text, "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": 2\n\t}\n}\n");
        edited.remove(&["a"]);
        assert_eq!(edited.text, "{\n\t\"b\": {\n\t\t\"c\": 2\n\t}\n}\n");
    }
}
