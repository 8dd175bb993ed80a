//! Finds the names in a line of prose: whatever is in backticks or shaped like code.

use memchr::memmem;

use crate::base::words::{identifiers, is_identifier_char, split};

/// In one bare word, such as XMLHttpRequest.
const MOST_WORDS: usize = 4;

/// Proper nouns with a capital inside, which are English and claim nothing about the code.
const PROPER_NOUNS: &[&str] = &[
    "CMake",
    "CommonJS",
    "DevOps",
    "ESLint",
    "GitHub",
    "GitLab",
    "GraphQL",
    "IPv4",
    "IPv6",
    "JavaScript",
    "LaTeX",
    "MySQL",
    "NoSQL",
    "OAuth",
    "OpenAPI",
    "PostgreSQL",
    "PowerShell",
    "PyPI",
    "SQLite",
    "TypeScript",
    "WebAssembly",
    "gRPC",
    "iOS",
    "macOS",
    "reStructuredText",
];
const DEFINING_VERBS: &[&str] = &["declare", "declares", "declaring", "define", "defines", "defining"];
/// Words that may stand between "defines" and the names that it governs.
const LIST_WORDS: &[&str] = &[
    "",
    "a",
    "an",
    "and",
    "class",
    "classes",
    "constant",
    "constants",
    "enum",
    "function",
    "functions",
    "interface",
    "macro",
    "method",
    "methods",
    "plus",
    "struct",
    "structs",
    "the",
    "trait",
    "type",
    "types",
];

#[derive(Debug)]
pub(super) struct NameInProse<'a> {
    pub name: &'a str,
    /// A bare word such as WebSocket, which matches whatever its case.
    any_case: bool,
    pub said_to_be_defined: bool,
}

impl NameInProse<'_> {
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        identifiers(self.name)
    }

    pub fn last_part(&self) -> &str {
        self.parts().last().unwrap_or(self.name)
    }

    /// Not a route, flag or other literal, which a file can define without declaring it.
    pub fn is_identifier(&self) -> bool {
        self.name.split("::").all(|part| part.chars().all(is_identifier_char))
    }

    pub fn is_spelled(&self, one: &str, other: &str) -> bool {
        one == other || self.any_case && one.eq_ignore_ascii_case(other)
    }

    /// Whether a bare word such as WebSocket is all or part of a name such as `open_web_socket`. What is in
    /// backticks, or opens in lower case as only code does, claims to be a whole name.
    pub fn is_a_word_of(&self, identifier: &str) -> bool {
        let singular = self.name.strip_suffix('s').unwrap_or(self.name);
        let is_it = |run: &str| self.is_spelled(run, self.name) || self.is_spelled(run, singular);
        if !self.any_case || identifier.len() < singular.len() {
            return false;
        }
        let words: Vec<&str> =
            split(identifier).filter(|_| self.name.starts_with(char::is_uppercase)).collect();
        let mut runs = (1..=words.len().min(MOST_WORDS)).flat_map(|length| words.windows(length));
        is_it(identifier) || runs.any(|run| is_it(&run.concat()))
    }

    pub fn stands_in(&self, text: &str) -> bool {
        if holds_name(text, self.name) {
            return true;
        }
        if self.any_case {
            return identifiers(text).any(|identifier| self.is_a_word_of(identifier));
        }
        // Code spells `a::b` as `a::{b, c}` or as a method in `impl a`, and `a.b` as `self.b`.
        let is_qualified = self.name.chars().all(|c| is_identifier_char(c) || ":.#".contains(c));
        is_qualified && self.parts().count() > 1 && self.parts().all(|part| holds_name(text, part))
    }
}

/// The names that `prose` uses, in order.
pub fn names_in(prose: &str) -> Vec<&str> {
    mentions(prose).into_iter().map(|mention| mention.name).collect()
}

/// Whether `name` stands whole in `text`, and not as part of a longer identifier.
pub fn holds_name(text: &str, name: &str) -> bool {
    let (open_start, open_end) = (name.starts_with(is_identifier_char), name.ends_with(is_identifier_char));
    !name.is_empty()
        && memmem::find_iter(text.as_bytes(), name).any(|at| {
            let runs_in = open_start && text[..at].ends_with(is_identifier_char);
            let runs_on = open_end && text[at + name.len()..].starts_with(is_identifier_char);
            !runs_in && !runs_on
        })
}

pub(super) fn mentions(prose: &str) -> Vec<NameInProse<'_>> {
    let mut found: Vec<NameInProse<'_>> = Vec::new();
    let mut defining = false;
    for (index, stretch) in prose.split('`').enumerate() {
        if index % 2 == 1 {
            let name = bare_name(stretch.trim());
            found.extend((!name.is_empty()).then_some(NameInProse {
                name,
                any_case: false,
                said_to_be_defined: defining,
            }));
            continue;
        }
        for (at, word) in stretch.split(' ').enumerate() {
            let before = found.len();
            found.extend(code_shaped(word, defining));
            let plain = word.trim_matches(',').to_ascii_lowercase();
            if DEFINING_VERBS.contains(&plain.as_str()) {
                defining = true;
            } else if found.len() == before && !LIST_WORDS.contains(&plain.as_str())
                || word.ends_with(['.', ';'])
            {
                defining = false;
            }
            let follows_a_span = index > 0 && at == 0;
            if let Some(last) = found.last_mut().filter(|last| follows_a_span || word.ends_with(last.name)) {
                let rest = stretch.splitn(at + 2, ' ').nth(at + 1).unwrap_or("");
                last.said_to_be_defined |=
                    ["is defined here", "is declared here"].iter().any(|s| rest.starts_with(s));
            }
        }
    }
    found
}

/// `run()`, `run!` and `src/` name `run` and `src`.
fn bare_name(span: &str) -> &str {
    let bare = span.trim_end_matches("()").trim_end_matches(['!', '/']);
    if bare.is_empty() { span } else { bare }
}

fn code_shaped(word: &str, said_to_be_defined: bool) -> impl Iterator<Item = NameInProse<'_>> {
    let pieces = word.split_inclusive(|c: char| !is_identifier_char(c) && c != ':');
    let mut offset = 0;
    pieces.filter_map(move |piece| {
        offset += piece.len();
        let name = piece.trim_matches(|c| !is_identifier_char(c));
        let called = piece.ends_with('(') && word[offset..].starts_with(')');
        let punctuated = called || name.contains("::") || name.contains('_');
        let is_name = name.contains(char::is_alphabetic) && (punctuated || is_mixed_case(name));
        is_name.then_some(NameInProse { name, any_case: !punctuated, said_to_be_defined })
    })
}

/// `aB` or `HTTPServer`, but not an acronym or its plural.
fn is_mixed_case(word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    singular.chars().skip(1).any(char::is_uppercase)
        && singular.contains(char::is_lowercase)
        && !PROPER_NOUNS.contains(&word)
}
