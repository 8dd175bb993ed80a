//! What is left of a JSON value, and how it is written.

use std::rc::Rc;

use serde_json::Value;

use super::failure;
use crate::base::text;
use crate::tokens::shrink::alarm;
use crate::tokens::shrink::omitted::{Omission, Omitted};

const LONGEST_STRING: usize = 400;
/// A value that weighs less than this is written on one line.
const ONE_LINE: usize = 400;

pub struct JsonNode {
    pub value: JsonKind,
    /// Whether this holds a failure, an error or a warning, at any depth.
    pub alarming: bool,
    /// Roughly its bytes.
    pub weight: usize,
}

pub enum JsonKind {
    Scalar { value: Value, clipped: bool },
    Collection(Collection),
}

pub struct Collection {
    pub is_object: bool,
    /// The items that were kept, in their order.
    pub items: Vec<Rc<Item>>,
    pub length: usize,
    /// Describes all the items, where some were left out.
    pub shape: Option<String>,
}

pub struct Item {
    pub index: usize,
    pub key: Option<String>,
    pub node: JsonNode,
}

impl Item {
    pub fn new(index: usize, key: Option<String>, mut node: JsonNode) -> Self {
        if let Some(key) = &key {
            node.alarming |= match &node.value {
                JsonKind::Collection(collection) => collection.length > 0 && failure::heads_a_report(key),
                JsonKind::Scalar { value, .. } => failure::is_reported(key, value),
            };
            node.weight += key.len();
        }
        Self { index, key, node }
    }
}

impl JsonNode {
    /// `in_report` keeps a string whole.
    pub fn scalar(value: Value, in_report: bool) -> Self {
        let Value::String(string) = &value else {
            return Self { value: JsonKind::Scalar { value, clipped: false }, alarming: false, weight: 8 };
        };
        let alarming = alarm::is_alarming(string.as_bytes());
        let shown = if alarming || in_report { string.into() } else { text::clip(string, LONGEST_STRING) };
        let clipped = shown != *string;
        Self { weight: shown.len() + 4, value: JsonKind::Scalar { value: shown.into(), clipped }, alarming }
    }

    pub fn collection(collection: Collection) -> Self {
        let nodes = || collection.items.iter().map(|item| &item.node);
        let weight = 2 + nodes().map(|node| node.weight).sum::<usize>();
        let keys = collection.items.iter().filter_map(|item| item.key.as_deref());
        let alarming = nodes().any(|node| node.alarming) || failure::is_diagnostic(keys);
        Self { alarming, weight, value: JsonKind::Collection(collection) }
    }

    pub fn render(&self, depth: usize, out: &mut String, omitted: &mut Omitted) {
        match &self.value {
            JsonKind::Scalar { value, clipped } => {
                if *clipped {
                    omitted.add(Omission::LongString, 1, 0);
                }
                out.push_str(&value.to_string());
            }
            JsonKind::Collection(collection) => {
                collection.render(self.weight > ONE_LINE || collection.shape.is_some(), depth, out, omitted);
            }
        }
    }
}

impl Collection {
    fn render(&self, spread: bool, depth: usize, out: &mut String, omitted: &mut Omitted) {
        let noun = if self.is_object { "member" } else { "item" };
        let mut parts = Vec::new();
        let mut next = 0;
        for item in &self.items {
            if item.index > next && !self.is_object {
                parts.push(Value::from(format!("… {}", text::count(item.index - next, noun))).to_string());
            }
            next = item.index + 1;
            let mut part = item.key.as_deref().map_or(String::new(), |key| format!("{}:", Value::from(key)));
            item.node.render(depth + 1, &mut part, omitted);
            parts.push(part);
        }
        if let Some(shape) = &self.shape {
            omitted.add(Omission::JsonItem, self.length - self.items.len(), 0);
            let all = format!("{} in all{shape}", text::count(self.length, noun));
            parts.push(if self.is_object {
                format!("\"…\":{}", Value::from(all))
            } else {
                Value::from(format!("… {all}")).to_string()
            });
        }
        let line = |depth| if spread { format!("\n{}", " ".repeat(depth)) } else { String::new() };
        let (open, close) = if self.is_object { ("{", "}") } else { ("[", "]") };
        out.extend([
            open,
            &line(depth + 1),
            &parts.join(&format!(",{}", line(depth + 1))),
            &line(depth),
            close,
        ]);
    }
}
