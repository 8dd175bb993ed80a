//! One list of a tool's parameters gives both its schema and the check of a call.

use serde_json::{Map, Value, json};

use crate::base::{Error, Result, text};

pub struct Parameter {
    pub name: &'static str,
    pub shape: ArgumentType,
    /// Empty where the name says it all, since every conversation pays for each word.
    pub description: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArgumentType {
    RequiredText,
    Text,
    /// A list of up to this many strings. One string is taken too.
    Texts {
        most: usize,
    },
    /// The same, where the schema asks for one string.
    TextOrTexts {
        most: usize,
    },
    Flag,
    Number {
        least: usize,
        most: usize,
        default: usize,
    },
}

/// Only plain types: some clients refuse a schema with formats or nullable members.
pub fn schema(parameters: &[Parameter]) -> Map<String, Value> {
    let property = |parameter: &Parameter| {
        let mut property = match parameter.shape {
            ArgumentType::RequiredText | ArgumentType::Text | ArgumentType::TextOrTexts { .. } => {
                json!({"type": "string"})
            }
            ArgumentType::Texts { .. } => json!({"type": "array", "items": {"type": "string"}}),
            ArgumentType::Flag => json!({"type": "boolean"}),
            ArgumentType::Number { least, most, default } => {
                json!({"type": "integer", "minimum": least, "maximum": most, "default": default})
            }
        };
        if !parameter.description.is_empty() {
            property["description"] = parameter.description.into();
        }
        (parameter.name.to_owned(), property)
    };
    let required = parameters.iter().filter(|parameter| parameter.shape == ArgumentType::RequiredText);
    let mut schema = Map::from_iter([
        ("type".to_owned(), "object".into()),
        ("properties".to_owned(), Value::Object(parameters.iter().map(property).collect())),
    ]);
    let required: Vec<&str> = required.map(|parameter| parameter.name).collect();
    schema.extend((!required.is_empty()).then(|| ("required".to_owned(), required.into())));
    schema
}

/// A call's arguments, each of the right shape, with defaults filled in.
pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn check(parameters: &[Parameter], given: Map<String, Value>) -> Result<Self> {
        let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
        if let Some(unknown) = given.keys().find(|name| !names.contains(&name.as_str())) {
            let (unknown, known) = (text::clip(unknown, 40), text::list(&names));
            return Err(Error::input(format!("there is no argument `{unknown}`; this tool takes {known}")));
        }
        let checked = parameters.iter().map(|Parameter { name, shape, .. }| {
            // Models often send null or "" for an argument that they mean to leave out.
            let is_given = |value: &&Value| {
                !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty())
            };
            let value = shape.read(given.get(*name).filter(is_given));
            Ok((
                (*name).to_owned(),
                value.map_err(|wanted| Error::input(format!("`{name}` must be {wanted}")))?,
            ))
        });
        checked.collect::<Result<_>>().map(Self)
    }

    pub fn optional(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn text(&self, name: &str) -> &str {
        self.optional(name).unwrap_or_default()
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value == true)
    }

    pub fn number(&self, name: &str) -> usize {
        self.0.get(name).and_then(Value::as_u64).unwrap_or_default() as usize
    }
}

impl ArgumentType {
    /// The value to use, or what it should have been. A number or a flag may come in quotes.
    fn read(self, given: Option<&Value>) -> Result<Value, String> {
        let spelled = given.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let is_text = given.is_some_and(|value| value.is_string() || value.is_number());
        match (self, spelled) {
            (Self::RequiredText, None) => Err("given, and not empty".to_owned()),
            (Self::Text | Self::Texts { .. } | Self::TextOrTexts { .. } | Self::Flag, None) => {
                Ok(Value::Null)
            }
            (Self::Number { default, .. }, None) => Ok(default.into()),
            (Self::RequiredText | Self::Text, Some(text)) => {
                if is_text {
                    Ok(text.into())
                } else {
                    Err("a string".to_owned())
                }
            }
            (Self::Texts { most } | Self::TextOrTexts { most }, Some(text)) => {
                // Some clients send a list as the text of its JSON.
                let list = serde_json::from_str::<Vec<String>>(&text).ok();
                let list = list.or_else(|| is_text.then(|| vec![text]));
                let list = list.filter(|list| list.len() <= most);
                list.map(Value::from).ok_or_else(|| format!("a list of at most {most} strings"))
            }
            (Self::Flag, Some(flag)) => {
                flag.parse::<bool>().map(Value::from).map_err(|_| "true or false".to_owned())
            }
            (Self::Number { least, most, .. }, Some(number)) => {
                let number = number
                    .trim_end_matches(".0")
                    .parse()
                    .ok()
                    .filter(|number| (least..=most).contains(number));
                number.map(Value::from).ok_or_else(|| format!("a whole number from {least} to {most}"))
            }
        }
    }
}
