//! JSON objects as they were typed: every member with its line, and duplicates reported.

use std::fmt;

use foldhash::HashMap;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::fault::{Diagnostics, quoted};

/// A value that is still a slice of the file that holds it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    raw: &'a str,
    line: usize,
}

pub struct Member<'a> {
    pub key: String,
    /// The line of the key.
    pub line: usize,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    pub fn parse(source: &'a str, diagnostics: &mut Diagnostics) -> Option<Self> {
        match serde_json::from_str::<&RawValue>(source) {
            Ok(root) => Some(Self { raw: source, line: 1 }.advanced_to(root.get())),
            Err(cause) => {
                // A full parse words the same fault better, as for a trailing comma.
                let cause = serde_json::from_str::<serde_json::Value>(source).err().unwrap_or(cause);
                let problem = cause.to_string();
                let problem = problem.split(" at line ").next().unwrap_or_default();
                let column = cause.column().max(1);
                diagnostics
                    .fault(cause.line(), format!("invalid JSON at column {column}: {problem}; correct it"));
                None
            }
        }
    }

    /// `inner` must be a slice of this value.
    fn advanced_to(self, inner: &'a str) -> Self {
        let offset = inner.as_ptr().addr() - self.raw.as_ptr().addr();
        let lines = memchr::memchr_iter(b'\n', &self.raw.as_bytes()[..offset]).count();
        Self { raw: inner, line: self.line + lines }
    }

    pub fn line(self) -> usize {
        self.line
    }

    /// `None` unless this is a string of valid Unicode.
    pub fn text(self) -> Option<String> {
        serde_json::from_str(self.raw).ok()
    }

    pub fn count(self) -> Option<usize> {
        self.raw.parse().ok()
    }

    /// What this value is, for a message that has to refuse it.
    pub fn kind(self) -> &'static str {
        match self.raw.as_bytes().first() {
            Some(b'{') => "an object",
            Some(b'[') => "a list",
            Some(b'"') if self.text().is_some() => "a string",
            Some(b'"') => "a string with half of a surrogate pair",
            Some(b't' | b'f') => "true or false",
            Some(b'n') => "null",
            _ => "a number",
        }
    }

    /// `None` unless this is an object. A repeated key is a fault, and only its first value is given.
    pub fn members(self, diagnostics: &mut Diagnostics) -> Option<Vec<Member<'a>>> {
        let Pairs(pairs) = serde_json::from_str(self.raw).ok()?;
        let mut first_lines = HashMap::default();
        let mut members = Vec::new();
        let mut rest = self;
        for (raw_key, raw_value) in pairs {
            let offset = raw_key.get().as_ptr().addr() - self.raw.as_ptr().addr();
            rest = rest.advanced_to(&self.raw[offset..]);
            let key = rest.advanced_to(raw_key.get()).text().unwrap_or_else(|| raw_key.get().to_owned());
            if let Some(first) = first_lines.get(&key) {
                diagnostics.fault(
                    rest.line,
                    format!("duplicate member {}, first on line {first}; keep one", quoted(&key)),
                );
                continue;
            }
            first_lines.insert(key.clone(), rest.line);
            members.push(Member { key, line: rest.line, value: rest.advanced_to(raw_value.get()) });
        }
        Some(members)
    }
}

struct Pairs<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Pairs<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Pairs<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
