//! What one line declares or imports, judged by its first words.

use std::borrow::Cow;

use super::openers::Openers;
use crate::base::words::is_identifier_char;
use crate::source::outline::Kind;

const CONTROL: [&str; 12] =
    ["if", "else", "elseif", "elsif", "for", "foreach", "while", "switch", "catch", "return", "new", "do"];

/// For a line that a grammar has also read: only a declaration that is beyond doubt.
pub fn strictly<'a>(code: &'a str, indent: usize, openers: &Openers) -> Option<(Kind, &'a str)> {
    let Some((kind, rest)) = after_openers(code, openers, Manner::Strict) else {
        let (name, after) = code.split_once("()").filter(|_| openers.has_bare_functions && indent == 0)?;
        let name = Some(name.trim_end()).filter(|name| is_name(name) && matches!(after.trim(), "" | "{"));
        return name.map(|name| (Kind::Function, name));
    };
    let is_part = |c: char| is_identifier_char(c) || c == '$' || openers.has_bare_functions && c == '-';
    let (name, after) = last_part(rest, |c| is_part(c) || ".!?".contains(c))?;
    let after = after.trim_start();
    let is_declaration = match kind {
        // `struct stat buffer;` and `const char *name` use a type, and declare none.
        Kind::Struct | Kind::Enum => after.is_empty() || after.starts_with(['{', '<', '(', ':']),
        Kind::Constant | Kind::Variable => after.starts_with(['=', ':']) && !after.starts_with("::"),
        Kind::Type => !after.is_empty() && !after.starts_with([',', '}']) && !after.starts_with("as "),
        Kind::Class => {
            !after.starts_with([';', ',', '>']) && !name.contains('_') || after.starts_with(['{', '(', ':'])
        }
        // In `fun List<Order>.total()` it is the receiver.
        _ => !after.split('(').next()?.contains(">."),
    };
    is_declaration.then_some((kind, name))
}

/// For a language without a grammar.
pub fn loosely<'a>(code: &'a str, indent: usize, openers: &Openers) -> Option<(Kind, &'a str)> {
    match after_openers(code.trim_start_matches('('), openers, Manner::Loose { indent }) {
        Some((kind, rest)) => Some((kind, name_in(rest)?)),
        None => unmarked_function(code, indent).map(|name| (Kind::Function, name)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    Strict,
    /// Words match in any case.
    Loose {
        indent: usize,
    },
}

/// The kind that the line's first words declare, and what follows them.
fn after_openers<'a>(mut rest: &'a str, openers: &Openers, manner: Manner) -> Option<(Kind, &'a str)> {
    let mut kind = None;
    loop {
        let length = rest.find(|c: char| !is_identifier_char(c) && !"@!*-".contains(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length);
        let word: Cow<str> =
            if manner == Manner::Strict { word.into() } else { word.to_ascii_lowercase().into() };
        let is_spaced = after.starts_with([' ', '\t']);
        let more_follows = is_spaced && after.trim_start().starts_with(starts_name);
        let is_keyword = |declared: &Kind| {
            // In `enum class Colour` and `const fn new` the later word counts; in `def type(` it is the name.
            kind.is_none() || more_follows && (kind != Some(Kind::Function) || *declared == Kind::Interface)
        };
        if let Some(declared) = openers.kind_after(&word).filter(is_keyword) {
            kind = Some(declared);
        } else if word == "static" && after.contains(':') && !after.contains('(') {
            kind = Some(Kind::Constant);
        } else if word == "pub" && after.starts_with('(') {
            rest = after.split_once(')')?.1.trim_start();
            continue;
        } else if !(more_follows && (openers.is_modifier(&word) || word.starts_with('@'))) {
            return Some((kind?, rest));
        }
        rest = after.trim_start();
        let takes_name_as_argument = manner == Manner::Loose { indent: 0 }
            && matches!(&*word, "function" | "macro" | "option" | "define");
        rest = match rest.chars().next()? {
            '(' if word == "func" => rest.split_once(')')?.1.trim_start(),
            '(' if takes_name_as_argument => &rest[1..],
            _ if is_spaced => rest,
            _ => return None,
        };
    }
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || "_$\"`".contains(c)
}

fn is_name(name: &str) -> bool {
    name.starts_with(starts_name) && name.chars().all(|c| is_identifier_char(c) || "-.:'".contains(c))
}

/// The last part of the qualified name that `rest` starts with, and what follows it.
fn last_part(rest: &str, is_part: impl Fn(char) -> bool) -> Option<(&str, &str)> {
    let (path, after) = rest.split_at(rest.find(|c| !is_part(c)).unwrap_or(rest.len()));
    let name = path.trim_end_matches(['.', ':', '-']).rsplit(['.', ':', '#']).next()?;
    name.starts_with(starts_name).then_some((name, after))
}

/// The name that `rest` starts with: the last part of `Shop::Cart`, or of `"aws_vpc" "main"`.
fn name_in(rest: &str) -> Option<&str> {
    let Some((name, after)) = quoted(rest) else {
        return last_part(rest, |c| is_identifier_char(c) || "$-.:#!?'".contains(c)).map(|(name, _)| name);
    };
    Some(quoted(after.trim_start()).map_or(name, |(label, _)| label))
}

/// What stands inside the quotes that `rest` starts with, and what follows them.
fn quoted(rest: &str) -> Option<(&str, &str)> {
    let rest = rest.trim_start_matches('@');
    ["\"", "``", "`"].iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote))
}

/// `area :: Shape` in Haskell, `fit <- function` in R, `start() ->` in Erlang, `int main(void) {`.
fn unmarked_function(code: &str, indent: usize) -> Option<&str> {
    let assigned = [" :: ", " <- function", " = function"].iter().find_map(|mark| code.split_once(mark));
    if let Some((name, _)) = assigned.filter(|_| indent == 0) {
        return quoted(name).map(|(name, _)| name).or(Some(name).filter(|name| is_name(name)));
    }
    if let Some(method) = code.strip_prefix("- (").or_else(|| code.strip_prefix("+ (")) {
        return method
            .split_once(')')?
            .1
            .trim_start()
            .split([':', ' ', ';'])
            .next()
            .filter(|name| is_name(name));
    }
    let (head, after) = code.split_once('(')?;
    let words: Vec<&str> = head.split([' ', '*']).filter(|word| !word.is_empty()).collect();
    let is_plain =
        !head.contains(['=', '.', '"', '}', '|', '$']) && !words.iter().any(|word| CONTROL.contains(word));
    let opens_body = after.ends_with('{') && words.len() > 1;
    let is_clause = indent == 0 && words.len() == 1 && after.ends_with("->");
    words.last().copied().filter(|name| is_name(name) && is_plain && (opens_body || is_clause))
}

pub fn import_in(code: &str) -> Option<&str> {
    let opening = ["import ", "#import ", "#include ", "require ", "require(", "use ", "source ", "library("];
    let rest = opening.iter().find_map(|word| code.strip_prefix(word))?;
    let rest = rest.trim_start_matches("qualified ").trim_start_matches(['"', '\'', '<', ' ']);
    let path =
        rest.split(['"', '\'', '>', ';', ' ', ')', '(', ',', '{']).next()?.trim_end_matches(['.', '*']);
    (path.len() > 1 && !path.contains(['=', '$'])).then_some(path)
}
