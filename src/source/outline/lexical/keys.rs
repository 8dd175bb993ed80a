//! The keys of configuration files, the targets of makefiles and the selectors of style sheets.

use foldhash::HashSet;

use super::nesting::Nesting;
use crate::base::words::is_identifier_char;
use crate::source::outline::Kind;
use crate::source::outline::raw::{RawDeclaration, RawOutline};
use crate::source::outline::span::{blank_out, offset_in, slice};

/// Deeper keys are data, and no help in finding one's way.
const DEEPEST: usize = 3;
/// A file with more keys than this is a table of data.
const MOST_KEYS: usize = 2_000;

/// Reads the keys from the strings that the lexer has found.
pub fn json(text: &str, found: &mut RawOutline) {
    let code = blank_out(text, found.comments.iter().chain(&found.strings));
    let strings = std::mem::take(&mut found.strings);
    let mut nesting = Nesting::default();
    let (mut depth, mut last_end) = (0_usize, 0);
    let mut next_string = strings.iter().peekable();
    let mut key = None;
    for (at, byte) in code.bytes().enumerate() {
        if let Some(string) = next_string.next_if(|string| string.start <= at) {
            (key, last_end) = (Some(string), string.end);
        }
        match byte {
            b':' => {
                if let Some(key) =
                    key.take().filter(|_| depth <= DEEPEST && found.declarations.len() < MOST_KEYS)
                {
                    let name = slice(text, key).trim_matches(['"', '\'']);
                    nesting.open(depth, RawDeclaration::new(name, Kind::Key, key.start, key.clone()), found);
                }
            }
            b'{' | b'[' => depth += 1,
            b',' | b'}' | b']' => {
                nesting.reach(usize::MAX, last_end, true, found);
                nesting.reach(depth, last_end, false, found);
                depth = depth.saturating_sub(usize::from(byte != b','));
            }
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            last_end = last_end.max(at + 1);
        }
    }
    nesting.finish(found);
    found.strings = strings;
}

/// Where a line stands, and the key that it opens, if any.
struct Line<'a> {
    depth: usize,
    key: Option<&'a str>,
}

fn by_line(text: &str, found: &mut RawOutline, mut read: impl FnMut(&str, usize) -> Line<'_>) {
    let code = found.statements(text);
    let mut nesting = Nesting::default();
    for line in code.lines().filter(|line| !line.trim().is_empty()) {
        let statement = line.trim();
        let start = offset_in(&code, statement);
        let Line { depth, key } = read(statement, offset_in(line, statement));
        nesting.reach(depth, start + statement.len(), key.is_none(), found);
        let has_room = nesting.depth() < DEEPEST && found.declarations.len() < MOST_KEYS;
        if let Some(key) = key.map(|key| key.trim().trim_matches(['"', '\''])).filter(|_| has_room) {
            let declaration =
                RawDeclaration::new(key, Kind::Key, offset_in(&code, key), start..start + statement.len());
            nesting.open(depth, declaration, found);
        }
    }
    nesting.finish(found);
}

fn is_key(key: &&str) -> bool {
    let key = key.trim().trim_matches(['"', '\'']);
    !key.is_empty() && key.chars().all(|c| is_identifier_char(c) || "-./$@{}".contains(c))
}

pub fn indented(text: &str, found: &mut RawOutline) {
    let mut text_block_at = None;
    by_line(text, found, |statement, indent| {
        if text_block_at.is_some_and(|depth| indent > depth) {
            return Line { depth: indent, key: None };
        }
        let entry = statement.trim_start_matches(['-', ' ']);
        let depth = indent + statement.len() - entry.len();
        let pair = entry.split_once(": ").or_else(|| Some((entry.strip_suffix(':')?, "")));
        text_block_at = pair.filter(|(_, value)| value.trim_start().starts_with(['|', '>'])).map(|_| depth);
        Line { depth, key: pair.map(|(key, _)| key).filter(is_key) }
    });
}

pub fn sections(text: &str, found: &mut RawOutline) {
    by_line(text, found, |statement, indent| {
        let is_header = indent == 0 && statement.starts_with('[') && statement.ends_with(']');
        if is_header {
            return Line { depth: 0, key: Some(statement.trim_matches(['[', ']'])) };
        }
        let pair =
            statement.split_once(['=', ':']).filter(|(key, _)| key.matches('"').count().is_multiple_of(2));
        let key = pair.map(|(key, _)| key.trim_start_matches("export "));
        Line { depth: indent + 1, key: key.filter(is_key) }
    });
}

pub fn targets(text: &str, found: &mut RawOutline) {
    by_line(text, found, |statement, indent| {
        let target = statement.split_once(':').filter(|(_, after)| indent == 0 && !after.starts_with('='));
        let name = target
            .filter(|(before, _)| !before.contains('='))
            .and_then(|(before, _)| before.split(' ').next());
        let key = name.filter(is_key).filter(|name| !name.starts_with(['.', '$']));
        // A line at the margin ends the recipe above it, whatever it is.
        Line { depth: if key.is_some() { 1 } else { indent.min(1) * 2 }, key }
    });
}

pub fn selectors(text: &str, found: &mut RawOutline) {
    let mut seen = HashSet::default();
    by_line(text, found, |statement, indent| {
        let rule = statement.strip_prefix("@mixin ").or_else(|| statement.strip_prefix("@keyframes "));
        let opens_rule = statement.contains('{') || statement.ends_with(',');
        let selector = || statement.split('{').next()?.split_once(['.', '#']).map(|(_, after)| after);
        let variable = || statement.strip_prefix("--").or_else(|| statement.strip_prefix('$'));
        let named = rule.or_else(variable).or_else(|| selector().filter(|_| opens_rule));
        let name = named.and_then(|named| named.split(|c| !is_identifier_char(c) && c != '-').next());
        let key = name.filter(|name| name.starts_with(char::is_alphabetic) && seen.insert(name.to_string()));
        let continues = statement.starts_with('}') || !opens_rule && key.is_none();
        Line { depth: 2 * indent + usize::from(key.is_some() || continues), key }
    });
}
