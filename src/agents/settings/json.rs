//! JSON, with or without comments.
//!
//! The syntax tree places commas, indentation and comments. It also tidies the white space just inside the
//! brackets of what it edits, which removal could not undo, so that is put back.

use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use jsonc_parser::{ParseOptions, parse_to_serde_value};
use serde_json::{Value, json};

use super::document::{self, SettingsDocument};
use crate::agents::profile::{SettingsFile, SettingsFormat};
use crate::base::{Error, RepoPath, Result};

pub struct JsonDocument {
    name: RepoPath,
    file: SettingsFile,
    text: String,
}

impl JsonDocument {
    pub fn parse(name: &RepoPath, file: SettingsFile, text: &str) -> Result<Self> {
        let fault = |what: String| Error::input(format!("{name} {what}"));
        if text.trim().is_empty() {
            return Err(fault("is empty; write {} in it, or delete it".to_owned()));
        }
        let value: Value = parse_to_serde_value(text, &options(file.syntax))
            .map_err(|cause| fault(format!("is not valid JSON: {cause}; correct it")))?;
        if !value.is_object() {
            return Err(fault("is not a JSON object; correct it".to_owned()));
        }
        Ok(Self { name: name.clone(), file, text: text.to_owned() })
    }

    fn tree(&self, text: &str) -> Option<CstRootNode> {
        CstRootNode::parse(text, &options(self.file.syntax)).ok()
    }

    fn value(&self, text: &str) -> Option<Value> {
        parse_to_serde_value(text, &options(self.file.syntax)).ok()
    }

    fn with_addition(&self, path: &[&str], key: Option<&str>, value: &Value) -> Option<String> {
        let tree = self.tree(&self.text)?;
        let collection = find(&tree, path)?;
        let before = Margins::of(&collection);
        // The tree is shown a line end in place of the last comments and white space. So it does not spread a
        // collection that is on one line over many, or put the entry where a comment would seem to be about it.
        let comments = last_comments(&collection);
        let entries_length = before.content.len() - comments.len();
        let bracket = before.start + before.length();
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut opened = self.text.clone();
        opened.replace_range(bracket - before.trailing.len() - comments.len()..bracket, newline);

        let tree = self.tree(&opened)?;
        let collection = find(&tree, path)?;
        match key {
            Some(key) => _ = collection.as_object()?.append(key, input(value)),
            None => _ = collection.as_array()?.append(input(value)),
        }
        let after = Margins::of(&collection);
        if before.content.is_empty() {
            let trailing = after.closing_line(&tree).to_owned() + &before.leading;
            return Some(after.replaced(&tree, &[&after.leading, &after.content, &trailing]));
        }
        let added = after.content.get(entries_length..)?;
        let (head, entry) = after.content.split_at(entries_length + usize::from(added.starts_with(',')));
        Some(after.replaced(&tree, &[&before.leading, head, &comments, entry, &before.trailing]))
    }

    fn with_removal(&self, path: &[&str]) -> Option<String> {
        let tree = self.tree(&self.text)?;
        let collection = find(&tree, path.split_last()?.1)?;
        let before = Margins::of(&collection);
        let closing_line = before.closing_line(&tree);
        let comments = count_comments(&collection);
        let value = find(&tree, path)?;
        match value.parent()?.as_object_prop() {
            Some(member) => member.remove(),
            None => value.remove(),
        }
        if count_comments(&collection) < comments {
            return None;
        }
        let after = Margins::of(&collection);
        let restored = if after.content.is_empty() {
            after.replaced(&tree, &[before.trailing.strip_prefix(closing_line).unwrap_or(&before.trailing)])
        } else {
            after.replaced(&tree, &[&before.leading, &after.content, &before.trailing])
        };
        // A line comment that has come to stand last needs the line end that the tree left it.
        let tidied = tree.to_string();
        Some(if self.value(&restored) == self.value(&tidied) { restored } else { tidied })
    }
}

impl SettingsDocument for JsonDocument {
    fn text(&self) -> &str {
        &self.text
    }

    fn get(&self, path: &[&str]) -> Option<Value> {
        document::member(&self.value(&self.text)?, path).cloned()
    }

    fn is_empty_at(&self, path: &[&str]) -> bool {
        let Some(tree) = self.tree(&self.text) else { return false };
        let Some(node) = find(&tree, path) else { return true };
        let value = self.get(path);
        if path.is_empty() {
            let is_blank = value == Some(json!({})) || value == self.value(self.file.blank);
            return is_blank && tree.children().iter().all(|child| count_comments(child) == 0);
        }
        (value == Some(json!({})) || value == Some(json!([]))) && count_comments(&node) == 0
    }

    fn add(&mut self, path: &[&str], key: Option<&str>, value: &Value) -> Result<()> {
        if let (None, Some((name, parent))) = (self.get(path), path.split_last()) {
            let collection = key.map_or_else(|| json!([value]), |key| json!({key: value}));
            return self.add(parent, Some(name), &collection);
        }
        let kind = if key.is_some() { "an object" } else { "a list" };
        let is_collection = self.get(path).is_some_and(|value| value.is_object() || value.is_array());
        let added = is_collection.then(|| self.with_addition(path, key, value)).flatten();
        self.text = added.ok_or_else(|| document::misshapen(&self.name, path, kind))?;
        Ok(())
    }

    fn remove(&mut self, path: &[&str]) -> bool {
        self.with_removal(path).map(|text| self.text = text).is_some()
    }
}

/// What lies between a collection's brackets. If that is all white space, it is `leading`.
struct Margins {
    /// Where `leading` starts in the file.
    start: usize,
    leading: String,
    content: String,
    trailing: String,
}

impl Margins {
    fn of(collection: &CstNode) -> Self {
        let text = collection.to_string();
        let inside = &text[1..text.len() - 1];
        let (leading, rest) = inside.split_at(inside.len() - inside.trim_start().len());
        let (content, trailing) = rest.split_at(rest.trim_end().len());
        let [leading, content, trailing] = [leading, content, trailing].map(str::to_owned);
        Self { start: offset(collection) + 1, leading, content, trailing }
    }

    /// The line end and indentation that a collection gets before its closing bracket with its first entry.
    fn closing_line(&self, tree: &CstRootNode) -> &str {
        // The first member's indentation is a step that no later entry changes.
        let first = tree.object_value().and_then(|root| root.properties().into_iter().next());
        let step = first.and_then(|member| member.indent_text()).unwrap_or("  ".to_owned());
        self.leading.strip_suffix(&step).unwrap_or(&self.leading)
    }

    fn length(&self) -> usize {
        self.leading.len() + self.content.len() + self.trailing.len()
    }

    /// The whole file, with `parts` between these brackets.
    fn replaced(&self, tree: &CstRootNode, parts: &[&str]) -> String {
        let mut text = tree.to_string();
        text.replace_range(self.start..self.start + self.length(), &parts.concat());
        text
    }
}

/// Those after the last entry and its comma, with the white space before them.
fn last_comments(collection: &CstNode) -> String {
    let children = collection.children();
    let inside = &children[1..children.len() - 1];
    let Some(last) = inside.iter().rposition(|child| !child.is_trivia()) else { return String::new() };
    inside[last + 1..].iter().map(CstNode::to_string).collect::<String>().trim_end().to_owned()
}

/// No agent reads JSON5.
fn options(syntax: SettingsFormat) -> ParseOptions {
    ParseOptions {
        allow_comments: syntax == SettingsFormat::Jsonc,
        allow_trailing_commas: syntax == SettingsFormat::Jsonc,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

/// Of two members with one key, the last counts.
fn find(tree: &CstRootNode, path: &[&str]) -> Option<CstNode> {
    path.iter().try_fold(tree.value()?, |node, key| match node.as_object() {
        Some(object) => {
            let mut members = object.properties().into_iter();
            members.rfind(|member| member.decoded_name().as_deref() == Some(key))?.value()
        }
        None => node.as_array()?.elements().into_iter().nth(key.parse().ok()?),
    })
}

fn offset(node: &CstNode) -> usize {
    let outward = std::iter::once(node.clone()).chain(node.ancestors().map(CstNode::from));
    outward
        .flat_map(|node| node.previous_siblings().collect::<Vec<_>>())
        .map(|node| node.to_string().len())
        .sum()
}

fn count_comments(node: &CstNode) -> usize {
    usize::from(node.is_comment()) + node.children().iter().map(count_comments).sum::<usize>()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn document(text: &str) -> JsonDocument {
        JsonDocument::parse(&RepoPath::root(), SettingsFile::new("", SettingsFormat::Jsonc), text).unwrap()
    }

    /// Each `_` becomes white space or a comment.
    fn layouts() -> impl Strategy<Value = String> {
        let shapes = [
            r#"_{_"a"_:_{_}_}_"#,
            r#"{_"a":{_"b":1.50_,_"c":"\u00e9"_}_,_"d":[_]_}"#,
            r#"{_"a":{_"list":[_]_,_}_,_}"#,
            r#"{_"a":{_"list":[_1_,_{_}_]_}_}"#,
            r#"{_"a":0,_"a":{_"list":[_1_,_]_}_}"#,
        ];
        let gaps = [
            "",
            "",
            " ",
            "\n",
            "\n  ",
            "\r\n\t",
            "\n\n    ",
            " // c\n",
            " \n// c \r\n",
            " /* c */ ",
            "\n  // c\n  ",
            "/* c\n*/",
        ];
        let gaps = prop::collection::vec(prop::sample::select(gaps.to_vec()), 12);
        (prop::sample::select(shapes.to_vec()), gaps).prop_map(|(shape, gaps)| {
            shape.split('_').zip(gaps).flat_map(|(part, gap)| [gap, part]).collect()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn removing_undoes_adding_in_any_layout(text in layouts()) {
            let mut edited = document(&text);
            let had = edited.get(&["a", "list"]).and_then(|list| list.as_array().map(Vec::len));
            edited.add(&["a", "list"], None, &json!({"x": [1]})).unwrap();
            edited.add(&[], Some("z"), &json!({"y": true})).unwrap();
            let position = had.unwrap_or(0).to_string();
            prop_assert_eq!(edited.get(&["a", "list", &position, "x"]), Some(json!([1])), "{}", edited.text);
            prop_assert!(edited.remove(&["a", "list", &position]), "{}", edited.text);
            prop_assert!(had.is_some() || edited.remove(&["a", "list"]));
            prop_assert!(edited.remove(&["z"]), "{}", edited.text);
            prop_assert_eq!(edited.text, text);
        }

        #[test]
        fn entries_may_leave_in_the_order_in_which_they_came(text in layouts()) {
            let mut edited = document(&text);
            for key in ["x", "y"] {
                edited.add(&["a"], Some(key), &json!([{"z": 1}])).unwrap();
            }
            prop_assert!(edited.remove(&["a", "x"]) && edited.remove(&["a", "y"]), "{}", edited.text);
            prop_assert_eq!(edited.text, text);
        }
    }

    #[test]
    fn an_addition_follows_the_layout_of_its_file() {
        let mut edited = document("{\n\t\"a\": 1, // one\n}\n");
        edited.add(&["b"], Some("c"), &json!(2)).unwrap();
        assert_eq!(edited.text, "{\n\t\"a\": 1, // one\n\t\"b\": {\n\t\t\"c\": 2,\n\t},\n}\n");
        assert!(!edited.remove(&["a"]), "its comment would go");
    }
}
