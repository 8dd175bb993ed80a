//! Reading the two files that a bundle is made from.

use std::sync::LazyLock;

use regex::Regex;

use super::LEVELS;
use super::fault::{Diagnostics, quoted};
use super::json::{Member, Node};
use crate::base::patterns::pattern;

const WRAPPERS: [&str; 2] = ["levels", "versions"];

/// A level that the file names. It has no text when its value was refused.
pub struct Given {
    pub text: Option<String>,
    pub line: usize,
}

pub type GivenLevels = [Option<Given>; LEVELS];

pub fn message(source: &str, diagnostics: &mut Diagnostics) -> Option<Given> {
    const SHAPE: &str = r#"write {"message": "your text"}"#;
    if !source.trim_start().starts_with('{') {
        diagnostics.fault(1, format!("this is not a JSON object; {SHAPE}"));
        return None;
    }
    let root = Node::parse(source, diagnostics)?;
    let members = root.members(diagnostics)?;
    let Some(member) = members.iter().find(|member| member.key == "message") else {
        diagnostics.fault(root.line(), format!("there is no \"message\"; {SHAPE}"));
        return None;
    };
    let text = member.value.text();
    if text.is_none() {
        diagnostics.fault(member.line, format!("\"message\" is {}, not text; {SHAPE}", member.value.kind()));
    }
    Some(Given { text, line: member.line })
}

/// `None` when the file is too broken to say which levels it holds.
pub fn levels(source: &str, diagnostics: &mut Diagnostics) -> Option<GivenLevels> {
    if source.trim_start().starts_with(['{', '[']) {
        json_levels(source, diagnostics)
    } else {
        Some(marked_levels(source, diagnostics))
    }
}

pub fn level_of(key: &str, line: usize, diagnostics: &mut Diagnostics) -> Option<usize> {
    if let [digit @ b'0'..=b'9'] = key.as_bytes() {
        return Some(usize::from(digit - b'0'));
    }
    diagnostics.fault(line, format!("{} is not a level; use one ASCII digit, 1 to 9", quoted(key)));
    None
}

pub fn root_members<'a>(source: &'a str, diagnostics: &mut Diagnostics) -> Option<Vec<Member<'a>>> {
    let root = Node::parse(source, diagnostics)?;
    let members = root.members(diagnostics);
    if members.is_none() {
        diagnostics.fault(root.line(), format!("this is {}; write an object keyed by level", root.kind()));
    }
    members
}

fn json_levels(source: &str, diagnostics: &mut Diagnostics) -> Option<GivenLevels> {
    let mut levels = GivenLevels::default();
    for member in unwrapped(root_members(source, diagnostics)?, diagnostics)? {
        if let Some(level) = level_of(&member.key, member.line, diagnostics) {
            levels[level] = Some(Given { text: json_version(&member, diagnostics), line: member.line });
        }
    }
    Some(levels)
}

fn unwrapped<'a>(members: Vec<Member<'a>>, diagnostics: &mut Diagnostics) -> Option<Vec<Member<'a>>> {
    let (wrappers, others): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|member| WRAPPERS.contains(&member.key.as_str()));
    let wrapper = match wrappers.as_slice() {
        [] => return Some(others),
        [wrapper] => wrapper,
        [_, second, ..] => {
            diagnostics.fault(second.line, r#"both "levels" and "versions" are given; keep one"#);
            return None;
        }
    };
    let name = quoted(&wrapper.key);
    for other in others {
        diagnostics.fault(other.line, format!("unknown key {} beside {name}; remove it", quoted(&other.key)));
    }
    let inner = wrapper.value.members(diagnostics);
    if inner.is_none() {
        let kind = wrapper.value.kind();
        diagnostics.fault(wrapper.line, format!("{name} is {kind}; write an object keyed by level"));
    }
    inner
}

fn json_version(level: &Member, diagnostics: &mut Diagnostics) -> Option<String> {
    let name = quoted(&level.key);
    let mut value = level.value;
    for member in value.members(diagnostics).unwrap_or_default() {
        match member.key.as_str() {
            "message" => value = member.value,
            "char_count" => {}
            key => diagnostics.warn(member.line, format!("{} in level {name} is not copied", quoted(key))),
        }
    }
    let text = value.text();
    if text.is_none() {
        let remedy = r#"give a string, or an object with a string "message""#;
        diagnostics.fault(level.line, format!("level {name} holds {}, not text; {remedy}", value.kind()));
    }
    text
}

/// Anything shaped like a marker counts as one, so that a mistyped key fails and cannot join two versions.
fn marker_key(line: &str) -> Option<&str> {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^---(?:-*\s+|-*level)?\s*(?:level\s*)?(.+?)\s*-{3,}$"));
    let key = MARKER.captures(line.trim())?.get(1)?.as_str();
    key.contains(char::is_alphanumeric).then_some(key)
}

fn marked_levels(source: &str, diagnostics: &mut Diagnostics) -> GivenLevels {
    let mut sections: Vec<(&str, usize, String)> = Vec::new();
    let mut stray = None;
    for (line, number) in source.split_inclusive('\n').zip(1..) {
        match (marker_key(line), sections.last_mut()) {
            (Some(key), _) => sections.push((key, number, String::new())),
            (None, Some((.., body))) => body.push_str(line),
            (None, None) if line.trim().is_empty() => {}
            (None, None) => _ = stray.get_or_insert((number, line.trim())),
        }
    }
    if let Some((number, line)) = stray {
        diagnostics
            .fault(number, format!("text before the first marker, {}; start with --- 1 ---", quoted(line)));
    }
    let mut levels = GivenLevels::default();
    for (key, line, body) in sections {
        let Some(level) = level_of(key, line, diagnostics) else { continue };
        match &levels[level] {
            Some(Given { line: first, .. }) => {
                diagnostics.fault(
                    line,
                    format!("duplicate marker {}, first on line {first}; keep one", quoted(key)),
                );
            }
            None => levels[level] = Some(Given { text: Some(body.trim().to_owned()), line }),
        }
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_take_any_case_and_spacing() {
        for line in ["--- 3 ---", "---3---", " ---\tLEVEL  3 --- \n", "---level3---", "----- 3 -----"] {
            assert_eq!(marker_key(line), Some("3"), "{line}");
        }
        assert_eq!(["--- -1 ---", "----1---"].map(marker_key), [Some("-1"); 2]);
    }

    #[test]
    fn rules_tables_and_diffs_are_not_markers() {
        for line in ["---", "----------", "--- | ---", "--- a/src/lib.rs", "see --- 3 ---"] {
            assert_eq!(marker_key(line), None, "{line}");
        }
    }
}
