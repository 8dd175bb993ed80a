//! Values in YAML, JSON and XML records, where a name and its value may stand on different lines.

use super::literal::{self, BLANKS, first_line, quoted, until};
use super::name;

/// Keys whose value is the name of a setting, and those that then hold the setting's value.
const NAME_KEYS: [&str; 3] = ["name", "key", "variable"];
const VALUE_KEYS: [&str; 4] = ["value", "default", "defaultvalue", "parametervalue"];

/// The rest of a line without its comment, or the first line of a YAML block below it.
/// `indent` is that of the key.
pub fn setting(text: &str, indent: usize) -> &str {
    let line = first_line(text);
    let value = line.split(" #").next().unwrap_or(line).trim();
    if !matches!(value, "" | "|" | "|-" | ">" | ">-") {
        return value;
    }
    let below = text.lines().nth(1).unwrap_or_default();
    let is_scalar =
        indent_of(below) > indent && !below.contains(':') && !below.trim_start().starts_with(['-', '#']);
    if is_scalar { below.trim() } else { "" }
}

/// The values in the list or the mapping below a YAML key that has none on its own line. `lead` is what precedes the key.
pub fn nested_values<'a>(text: &'a str, lead: &str) -> impl Iterator<Item = &'a str> {
    let indent = lead.len();
    let below = text.strip_prefix('\n').unwrap_or_default().lines().filter_map(Member::read);
    let is_named_otherwise = |member: &Member| !member.key.is_empty() && name::is_harmless(member.key);
    below
        .take_while(move |member| member.indent > indent)
        .filter(move |it| !is_named_otherwise(it))
        .map(|member| member.value)
}

/// What stands before the next closing tag.
pub fn element_text(content: &str) -> Option<&str> {
    let content = content.trim_start();
    if let Some(data) = content.strip_prefix("<![CDATA[") {
        return data.split("]]>").next();
    }
    let text = until(content, |c| c == '<');
    let is_closed = text.len() == content.len() || content[text.len()..].starts_with("</");
    (is_closed && !text.is_empty()).then(|| first_line(text).trim())
}

/// The `value` of the record whose `name` stands between `lead` and `rest`.
pub fn value_beside<'a>(lead: &'a str, rest: &'a str) -> Option<&'a str> {
    let signless = lead.trim_end_matches([' ', ':', '=', '>', '"', '\'', '\\']);
    let key = &signless[signless.trim_end_matches(char::is_alphabetic).len()..];
    let is_named = signless.len() < lead.len() || key == "variable";
    // An input's type says what it holds, but does not start another record, as a name does.
    let is_name_key = || key == "type" || NAME_KEYS.iter().any(|ending| name::folded(key).ends_with(ending));
    if !is_named || !is_name_key() {
        return None;
    }
    if let Some(listed) =
        rest.strip_prefix("</key>").and_then(|rest| rest.trim_start().strip_prefix("<string>"))
    {
        return element_text(listed);
    }
    value_in(rest_of_record(rest))
        .or_else(|| value_in(start_of_record(&signless[..signless.len() - key.len()])?))
}

fn rest_of_record(text: &str) -> &str {
    let is_end = |(at, mark): &(usize, &str)| match *mark {
        "\n" => text[at + 1..].trim_start_matches(BLANKS).starts_with(['-', '\n']),
        "/" => text[*at..].starts_with("/>"),
        _ => true,
    };
    text.match_indices(['\n', '/', '}']).find(is_end).map_or(text, |(at, _)| &text[..at])
}

/// `None` where the name is the record's first member.
fn start_of_record(text: &str) -> Option<&str> {
    let record = &text[text.rfind(['{', '<']).max(text.rfind("- "))?..];
    (record.lines().count() <= 2).then_some(record)
}

fn value_in(record: &str) -> Option<&str> {
    let mut rest = record;
    loop {
        rest = &rest[rest.find(char::is_alphabetic)?..];
        let key = until(rest, |c| !c.is_alphanumeric());
        let lead = &record[..record.len() - rest.len()];
        let is_closing_tag = lead.trim_end_matches(|c: char| c.is_alphanumeric() || c == '-').ends_with("</");
        rest = &rest[key.len()..];
        let sign = literal::after_quote(rest).unwrap_or(rest).trim_start_matches(BLANKS);
        let Some(value) = sign.strip_prefix("=>").or(sign.strip_prefix([':', '=', '>'])) else { continue };
        let is_among = |keys: &[&str]| !is_closing_tag && keys.iter().any(|it| it.eq_ignore_ascii_case(key));
        if is_among(&NAME_KEYS) {
            return None;
        }
        if is_among(&VALUE_KEYS) {
            let value = value.trim_start_matches(BLANKS);
            return match (sign.as_bytes()[0], quoted(value)) {
                (b'>', _) => element_text(value),
                (_, Some(string)) => Some(string.inside),
                // Without quotes it is a value in YAML, and an expression elsewhere.
                (b':', None) => Some(setting(value, 0)).filter(|value| !value.ends_with([',', ';', ')'])),
                _ => None,
            };
        }
    }
}

/// Every value under `data` or `stringData` in the Kubernetes Secrets of a YAML or JSON text.
pub fn kubernetes_secrets(text: &str) -> Vec<&str> {
    let members: Vec<Member> = text.lines().filter_map(Member::read).collect();
    let mut found = Vec::new();
    for document in members.split(|member| member.key == "---") {
        // Each open mapping: its indent, whether it is a Secret, and the values of its data.
        let mut open: Vec<Mapping> = Vec::new();
        for member in document {
            let is_over = |mapping: &mut Mapping| {
                mapping.indent > member.indent || mapping.indent == member.indent && member.opens_item
            };
            while let Some(mapping) = open.pop_if(is_over) {
                found.extend(mapping.secrets());
            }
            if let Some(holder) =
                open.iter_mut().rev().take(2).find(|it| it.in_data && it.indent < member.indent)
            {
                holder.values.push(member.value);
                continue;
            }
            if open.last().is_none_or(|mapping| mapping.indent < member.indent) {
                open.push(Mapping { indent: member.indent, ..Mapping::default() });
            }
            if let Some(mapping) = open.last_mut() {
                mapping.is_secret |= member.key == "kind" && member.value == "Secret";
                mapping.in_data = matches!(member.key, "data" | "stringData");
            }
        }
        found.extend(open.into_iter().flat_map(Mapping::secrets));
    }
    found
}

#[derive(Default)]
struct Mapping<'a> {
    indent: usize,
    is_secret: bool,
    /// Its latest key is `data` or `stringData`.
    in_data: bool,
    values: Vec<&'a str>,
}

impl<'a> Mapping<'a> {
    fn secrets(self) -> Vec<&'a str> {
        if self.is_secret { self.values } else { Vec::new() }
    }
}

/// One line of YAML, or of indented JSON. A line of a block has no key.
struct Member<'a> {
    indent: usize,
    opens_item: bool,
    key: &'a str,
    value: &'a str,
}

impl<'a> Member<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') {
            return None;
        }
        let item = content.strip_prefix("- ");
        let content = item.unwrap_or(content);
        let (key, value) = match content.split_once(": ") {
            Some(member) => member,
            None if content == "---" || content.ends_with(':') => (content.trim_end_matches(':'), ""),
            None => ("", content),
        };
        let value = value.trim_start();
        Some(Self {
            indent: indent_of(line) + if item.is_some() { 2 } else { 0 },
            opens_item: item.is_some(),
            key: key.trim_matches('"'),
            value: quoted(value).map_or_else(|| setting(value, 0), |string| string.inside),
        })
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
