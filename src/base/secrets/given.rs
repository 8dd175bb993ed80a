//! Finds the value that is given to a name: by a sign, in a call, in an element, or as the other half of a pair.

use super::catalog::CATALOG;
use super::files::BareWords;
use super::literal::{self, BLANKS, Quoted, first_line, last_line, quoted, until};
use super::name::{self, Suspicion};
use super::{judge, position, random, record};
use crate::base::words;

/// Longest first.
const SIGNS: [&str; 12] = ["===", "!==", "||=", "??=", "==", "!=", ":=", "?=", "=>", "<-", "=", ":"];
/// What puts a default after a variable that may be unset.
const FALLBACKS: [&str; 7] = ["||", "??", "?:", " or", "_or(", "orElse(", "default="];
/// What stands before a branch of a condition, or the end of a chain of assignments.
const OUTCOMES: [&str; 4] = ["?", ":", " else", " ="];

/// A name, with what stands around it.
pub struct Site<'a> {
    pub before: &'a str,
    pub name: &'a str,
    pub after: &'a str,
    pub syntax: BareWords,
}

/// A value, and the most that its place allows one to suspect.
type Candidate<'a> = (&'a str, Suspicion);

impl<'a> Site<'a> {
    pub fn credentials(&self) -> impl Iterator<Item = &'a str> {
        let mut candidates = self.candidates();
        let by_name = if candidates.is_empty() { None } else { name::suspicion(self.name) };
        let by_name =
            by_name.map(|it| if self.syntax == BareWords::Labels { it.min(Suspicion::Fair) } else { it });
        candidates.retain_mut(|(value, by_place)| {
            *value = without_scheme(value);
            by_name.is_some_and(|by_name| judge::is_credential(value, self.name, by_name.min(*by_place)))
        });
        candidates.into_iter().map(|(value, _)| value)
    }

    fn candidates(&self) -> Vec<Candidate<'a>> {
        // A selector names a field as well as its id does.
        let opening = literal::before_quote(self.before.strip_suffix('#').unwrap_or(self.before));
        let closing = literal::after_quote(self.after);
        let is_quoted = opening.is_some() && closing.is_some();
        // The last word of a longer string counts only before a sign, as in `"db password": …`.
        let is_whole = is_quoted || closing.is_none();
        let rest = closing.unwrap_or(self.after).trim_start_matches([']', ')']);
        let lead = opening.unwrap_or(self.before).trim_end_matches(BLANKS);

        let mut found = Vec::new();
        let in_parallel = || position::assigned_in_parallel(self.before, self.after);
        if let Some(value) = self.in_url().or_else(|| self.in_expansion()).or_else(in_parallel) {
            found.push((value, Suspicion::Certain));
        } else if let Some((sign, value)) = split_sign(rest) {
            let is_branch = sign == ":" && (lead.ends_with('?') || lead.ends_with("case"));
            if !is_branch {
                self.assigned(sign, value, &mut found);
            }
        } else if let Some(value) = self.in_element(rest) {
            found.push((value, Suspicion::Certain));
        } else if is_whole
            && let Some(value) = after_type(rest).or_else(|| after_fallback(rest)).and_then(quoted)
        {
            found.push((value.inside, Suspicion::Certain));
        } else if is_quoted && let Some(value) = after_pairing(rest).and_then(quoted) {
            found.push((value.inside, Suspicion::Certain));
        } else if let Some(arguments) = rest.strip_prefix('(') {
            found.extend(quoted(arguments).map(|value| (value.inside, Suspicion::Fair)));
            literals_of_expression(rest, &mut found);
        } else if let Some(value) = rest.strip_prefix('{').and_then(quoted) {
            found.push((value.inside, Suspicion::Fair));
        } else if (is_quoted || lead.ends_with('{'))
            && let Some(next) = rest.strip_prefix(',')
        {
            found.extend(self.second_argument(lead, next));
        } else if is_whole {
            found.extend(self.next_word(rest));
        }
        if let Some(value) = record::value_beside(lead, closing.unwrap_or(self.after)) {
            found.push((value, Suspicion::Certain));
        }
        found
    }

    /// `?token=value&`
    fn in_url(&self) -> Option<&'a str> {
        let is_parameter = self.before.ends_with(['?', '&']) || self.before.ends_with("&amp;");
        let value = literal::word(self.after.strip_prefix('=').filter(|_| is_parameter)?);
        Some(until(value, |c| "&#),]".contains(c))).filter(|value| !value.is_empty())
    }

    /// `${PASSWORD:-value}`
    fn in_expansion(&self) -> Option<&'a str> {
        let default = self.after.strip_prefix(':').filter(|_| self.before.ends_with("${"))?;
        let default = default.strip_prefix(['-', '=']).unwrap_or(default);
        Some(until(default, |c| "}?+\n".contains(c)))
    }

    /// `<password>value</password>`, or `<entry key="password">value</entry>`
    fn in_element(&self, rest: &'a str) -> Option<&'a str> {
        let namespace = self.before.strip_suffix(':').map(|it| it.trim_end_matches(char::is_alphanumeric));
        let is_tag = namespace.unwrap_or(self.before).ends_with('<');
        let attribute = literal::before_quote(self.before).unwrap_or_default();
        let is_key = attribute.ends_with("name=") || attribute.ends_with("key=");
        let (attributes, content) = (is_tag || is_key).then(|| rest.split_once('>'))??;
        let is_field = is_key && last_line(self.before).contains("<input");
        if attributes.ends_with('/') || attributes.contains('\n') || is_field {
            None
        } else {
            record::element_text(content)
        }
    }

    fn assigned(&self, sign: &str, after_sign: &'a str, found: &mut Vec<Candidate<'a>>) {
        // Markdown closes a bold label after its colon.
        let value = after_sign.strip_prefix("** ").unwrap_or(after_sign).trim_start_matches(BLANKS);
        let line = last_line(self.before);
        let is_in_string = literal::after_quote(self.after).is_none() && literal::ends_inside_string(line);
        let is_tight = sign == "=" && self.after.starts_with('=') && value.len() == after_sign.len();
        let is_comparison = sign.len() > 1 && (sign.starts_with('!') || sign.starts_with("=="));

        if let Some(string) = quoted(value).or_else(|| string_on_next_line(value)) {
            let closes_outer = is_in_string && string.inside.starts_with([' ', '+', ',', ')', '.', ';']);
            if !closes_outer {
                found.push((string.inside, if is_comparison { Suspicion::Fair } else { Suspicion::Certain }));
            }
            if string.rest.trim_start().starts_with('+') {
                literals_of_expression(string.rest, found);
            }
            return;
        }
        if is_comparison {
            return;
        }
        if self.syntax != BareWords::Settings {
            let typed = (sign == ":").then(|| after_type(value)).flatten();
            literals_of_expression(typed.unwrap_or(value), found);
        }
        let opens_line = matches!(line.trim_matches([' ', '\t', '#', ';', '-']), "" | "export");
        if self.syntax == BareWords::Settings && opens_line && !(is_tight && name::is_shouted(self.name)) {
            found.push((record::setting(value, line.len()), Suspicion::Certain));
            found.extend(record::nested_values(value, line).map(|value| (value, Suspicion::Faint)));
            return;
        }
        let word = unquoted(value, sign);
        let is_argument =
            line.trim_end().ends_with(['(', ',']) || value[word.len()..].starts_with(['(', ')']);
        let ends_line =
            first_line(&value[word.len()..]).split('#').next().is_some_and(|rest| rest.trim().is_empty());
        let suspicion = match self.syntax {
            BareWords::Settings if !is_in_string && (is_tight || line.contains('{')) => Suspicion::Certain,
            BareWords::Shell if is_tight => Suspicion::Certain,
            _ if word.contains(['(', '[']) => return,
            // An identifier, unless the line is inside a string that opened on an earlier one.
            BareWords::Code if !is_in_string && !is_comment(line) => {
                if !random::is_random_alone(word) {
                    return;
                }
                Suspicion::Fair
            }
            _ if is_tight && !is_argument => {
                let is_setting =
                    name::is_shouted(self.name) || line.ends_with(';') || self.name.starts_with('-');
                if is_setting || is_in_string { Suspicion::Certain } else { Suspicion::Fair }
            }
            _ if (ends_line || is_in_string) && name::suspicion(self.name) > Some(Suspicion::Fair) => {
                Suspicion::Fair
            }
            _ => Suspicion::Faint,
        };
        found.push((word, suspicion));
    }

    /// `put("password", "value")`, and not a list of names.
    fn second_argument(&self, lead: &str, next: &'a str) -> Option<Candidate<'a>> {
        let next = next.trim_start();
        let default = until(next, |c| c == ')').split_once("default=").map(|(_, default)| default);
        let value = quoted(default.unwrap_or(next))?;
        if self.name.starts_with("--") {
            return Some((value.inside, Suspicion::Fair));
        }
        let is_pair = lead.trim_end().ends_with(['(', '{', '['])
            && value.rest.trim_start().starts_with([')', '}', ']']);
        let is_variable =
            name::is_shouted(self.name) && lead.ends_with('(') && !name::is_shouted(value.inside);
        is_pair.then_some((value.inside, if is_variable { Suspicion::Certain } else { Suspicion::Fair }))
    }

    /// `--password value`, `ENV PASSWORD value` or `Bearer value`
    fn next_word(&self, rest: &'a str) -> Option<Candidate<'a>> {
        let next_item = rest.strip_prefix('\n').and_then(|below| below.trim_start().strip_prefix('-'));
        let rest = next_item.filter(|_| self.name.starts_with("--")).unwrap_or(rest);
        let value = rest.strip_prefix(BLANKS)?.trim_start_matches(BLANKS);
        let value = value.strip_prefix("is ").or(value.strip_prefix("| ")).unwrap_or(value);
        let lead = last_line(self.before).trim();
        let is_declared = ["ENV", "#define", "set", "setenv", "setx", "SetEnv"].contains(&lead);
        let is_directive = lead.is_empty() && self.syntax == BareWords::Settings;
        if let Some(string) = quoted(value) {
            if literal::ends_inside_string(lead) && !value.starts_with(['\'', '\\']) {
                return None;
            }
            let is_sql = self.name == "PASSWORD";
            let is_given = is_declared || is_directive || is_sql || self.name.starts_with('-');
            return Some((string.inside, if is_given { Suspicion::Certain } else { Suspicion::Fair }));
        }
        let word = unquoted(value, " ");
        let ends_line = matches!(first_line(&value[word.len()..]).trim(), "" | ";");
        let suspicion =
            if word.starts_with('-') || word.contains(['(', '[']) || word.trim_end_matches('=').contains('=')
            {
                return None;
            } else if is_declared && self.syntax != BareWords::Code || is_directive && ends_line {
                Suspicion::Certain
            } else if self.name.starts_with('-') {
                if self.syntax == BareWords::Shell && !lead.contains(['#', '"']) {
                    Suspicion::Certain
                } else {
                    Suspicion::Fair
                }
            } else {
                Suspicion::Faint
            };
        Some((word, suspicion))
    }
}

fn split_sign(text: &str) -> Option<(&'static str, &str)> {
    let spaced = text.trim_start_matches(BLANKS);
    let (sign, value) = SIGNS.iter().find_map(|sign| Some((*sign, spaced.strip_prefix(sign)?)))?;
    let is_member = sign == ":" && value.starts_with(':');
    (!is_member).then_some((sign, value))
}

/// What is assigned after a type, as in `password string = …` and `Password { get; set; } = …`.
fn after_type(text: &str) -> Option<&str> {
    let (annotation, value) = first_line(text).split_once(" = ")?;
    let is_type = |annotation: &str| {
        let is_spelled =
            annotation.chars().all(|c| words::is_identifier_char(c) || " &'*.:<>?[]|".contains(c));
        is_spelled && annotation.split_whitespace().count() <= 3
    };
    (is_type(annotation) || annotation.trim_start().starts_with("{ get;")).then_some(value)
}

fn after_fallback(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(BLANKS);
    ["||", "??", "?:", "or "].iter().find_map(|sign| text.strip_prefix(sign)).map(str::trim_start)
}

/// Kotlin's and Scala's pairs, and the block that gives Ruby's `fetch` a default.
fn after_pairing(text: &str) -> Option<&str> {
    [" to ", " -> "]
        .iter()
        .find_map(|sign| text.strip_prefix(sign))
        .or_else(|| text.strip_prefix(" { ").filter(|block| first_line(block).ends_with(" }")))
}

/// Where a formatter has moved a long value to the next line.
fn string_on_next_line(value: &str) -> Option<Quoted<'_>> {
    let below = value.trim_start_matches(['(', '\\', ' ']).strip_prefix('\n')?.trim_start_matches(BLANKS);
    let is_next_key = |string: &Quoted| string.rest.starts_with(':');
    quoted(below).filter(|string| !is_next_key(string) && !below.starts_with("```"))
}

/// The strings in `env("NAME") || "value"` or `Secret::new("value")`. Any but a default may be a name.
fn literals_of_expression<'a>(expression: &'a str, found: &mut Vec<Candidate<'a>>) {
    let line = first_line(expression);
    let (mut rest, mut depth) = (line, 0);
    let reads_environment = name::folded(until(rest, |c| c == '(')).contains("env");
    let mut is_first = true;
    while let Some(at) = rest.find(|c| "\"'`\\()[]{},;#".contains(c)) {
        let (lead, from_mark) = rest.split_at(at);
        if let Some(string) = quoted(from_mark) {
            let is_whole = is_first && depth == 0 && lead.is_empty();
            let so_far = line[..line.len() - from_mark.len()].trim_end();
            let is_default = FALLBACKS.iter().any(|sign| so_far.ends_with(sign))
                || reads_environment && !is_first && depth == 1 && lead.trim().is_empty();
            let is_outcome = depth == 0 && OUTCOMES.iter().any(|sign| so_far.ends_with(sign));
            let suspicion = if is_whole || is_default {
                Suspicion::Certain
            } else if is_outcome {
                Suspicion::Fair
            } else {
                Suspicion::Faint
            };
            found.push((string.inside, suspicion));
            (rest, is_first) = (string.rest, false);
            continue;
        }
        match from_mark.as_bytes()[0] {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth > 0 => depth -= 1,
            b',' if depth > 0 => {}
            _ => return,
        }
        rest = &from_mark[1..];
    }
}

/// A value without quotes that stands among other things. A scheme such as `Bearer` is part of it.
fn unquoted<'a>(text: &'a str, sign: &str) -> &'a str {
    let scheme = text.len() - without_scheme(text).len();
    let mut word = literal::word(&text[scheme..]);
    if sign == ":" {
        word = until(word, |c| c == ',');
    }
    if !word.starts_with('[') && !word.contains(['(', '{']) {
        word = word.trim_end_matches([',', '.', ')', ']', '}']);
    }
    &text[..scheme + word.len()]
}

fn without_scheme(value: &str) -> &str {
    match value.split_once(' ') {
        Some((scheme, credential)) if CATALOG.values.schemes.has(scheme) => credential,
        _ => value,
    }
}

fn is_comment(line: &str) -> bool {
    ["//", "#", "*", "--"].iter().any(|mark| line.trim_start().starts_with(mark))
}
