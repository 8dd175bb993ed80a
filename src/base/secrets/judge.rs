//! Whether a value that was found could be a credential.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::catalog::CATALOG;
use super::name::{self, Suspicion};
use super::random;
use crate::base::words;

const SHORTEST: usize = 4;
const SHORTEST_TOKEN: usize = 8;

/// `name` is what the value was given to.
pub fn is_credential(value: &str, name: &str, suspicion: Suspicion) -> bool {
    let is_filled_in = || ["${", "{{", "REDACTED"].iter().any(|mark| value.contains(mark));
    if value.len() < SHORTEST || is_filled_in() || is_location(value) || is_version(value) {
        return false;
    }
    if suspicion == Suspicion::Faint {
        let is_key = random::is_random(value) && (!random::is_hex(value) || name::takes_hex(name));
        return is_key && is_one_token(value) || is_encoded_login(value);
    }
    if value.contains(char::is_whitespace) {
        return suspicion >= Suspicion::Strong && is_passphrase(value);
    }
    if random::is_random(value) && !is_pattern(value) || is_encoded_login(value) {
        return true;
    }
    if is_stand_in(value) || is_pattern(value) || is_rule(value) || repeats_name(value, name, suspicion) {
        return false;
    }
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    match suspicion {
        Suspicion::Faint | Suspicion::Fair => {
            let is_mixed = has_digit && value.contains(char::is_alphabetic);
            let is_long_word = value.len() >= 20 && words::split(value).count() == 1 && !is_label(value);
            (is_mixed || is_long_word)
                && value.len() >= SHORTEST_TOKEN
                && value.is_ascii()
                && !is_identifier(value)
        }
        Suspicion::Strong => {
            let is_key = value.contains(['_', ':']) && is_identifier(value);
            !is_member_path(value) && !is_type(value) && (has_digit || !is_label(value) && !is_key)
        }
        Suspicion::Certain => !is_member_path(value),
    }
}

/// Written in an alphabet in which keys are.
fn is_one_token(value: &str) -> bool {
    let body = value.strip_prefix("base64:").unwrap_or(value).trim_end_matches('=');
    body.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/_-.~%".contains(&byte))
}

/// `user:password` in base64, as basic authentication sends it.
fn is_encoded_login(value: &str) -> bool {
    let is_login = |bytes: Vec<u8>| bytes.contains(&b':') && bytes.iter().all(u8::is_ascii_graphic);
    value.len() >= SHORTEST_TOKEN && BASE64_STANDARD.decode(value).is_ok_and(is_login)
}

/// A path, a route or a URL. A credential inside a URL is found by its own place there.
fn is_location(value: &str) -> bool {
    let is_rooted = ["./", "../", "~/", "~\\"].iter().any(|root| value.starts_with(root));
    let has_drive = value.get(1..3) == Some(":\\");
    let is_folder = |part: &str| part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_absolute = value.starts_with('/') && value.split('/').nth(1).is_some_and(is_folder);
    let has_extension = || {
        let extension = value.rsplit_once('.').map_or("", |(_, extension)| extension);
        CATALOG.unopened.extensions.has(extension) || CATALOG.unopened.data_extensions.has(extension)
    };
    let is_readable_path = || {
        (value.starts_with('/') || value.contains(['/', '\\']) && random::is_name(value))
            && !random::is_random(value)
    };
    is_rooted || has_drive || is_absolute || value.contains("://") || has_extension() || is_readable_path()
}

/// As a manifest gives it to a package such as `jsonwebtoken`.
fn is_version(value: &str) -> bool {
    let mut parts = value.trim_start_matches(['^', '~', '>', '=', 'v']).split(['.', '-', '(']);
    let is_number =
        |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    parts.next().is_some_and(is_number) && parts.next().is_some_and(is_number) && value.contains('.')
}

/// A variable, a slot in a template, or what a manual writes in a value's place.
fn is_stand_in(value: &str) -> bool {
    let is_enclosed = [('<', '>'), ('{', '}'), ('[', ']'), ('(', ')'), ('%', '%'), ('@', '@'), ('_', '_')]
        .iter()
        .any(|(open, close)| value.starts_with(*open) && value.ends_with(*close));
    let is_variable = value.strip_prefix(['$', '%', ':', '@', '#', '.', '*', '&', '!']).is_some_and(|rest| {
        let is_joint = |c: char| "_.:/".contains(c) || c == '-' && value.starts_with(['#', '.']);
        rest.chars().all(|c| c.is_alphabetic() || is_joint(c))
            || rest.len() < SHORTEST
            || name::is_shouted(rest)
    });
    let has_slot = ["#{", "$(", "%(", "%s", "{}", "<%", "<?", "\\(", "...", "…", "xxx", "XXX", "***"]
        .iter()
        .any(|slot| value.contains(slot));
    let is_addressed = words::split(value).next().is_some_and(|word| word.eq_ignore_ascii_case("your"));
    let has_field = value.split_once('{').is_some_and(|(_, rest)| rest.contains('}'));
    is_enclosed
        || is_variable
        || has_slot
        || has_field
        || is_addressed
        || !value.contains(char::is_alphanumeric)
}

fn is_pattern(value: &str) -> bool {
    ["(?", "[a-z", "[A-Z", "[0-9", "[^", "\\d", "\\w", "\\s", ".*", ".+"]
        .iter()
        .any(|mark| value.contains(mark))
        && value.contains(['[', '(', '\\'])
}

/// A type, a switch, or checks such as `required|min:12`.
fn is_rule(value: &str) -> bool {
    let keywords = &CATALOG.values.keywords;
    let is_check = |check: &str| {
        let (word, bound) = check.split_once([':', '=', '(']).unwrap_or((check, ""));
        keywords.has(word.trim_end_matches(['!', '?']))
            || !bound.is_empty() && ["min", "max", "same", "size", "between"].contains(&word)
    };
    let is_call =
        value.starts_with(char::is_alphabetic) && value.ends_with([')', ']']) && value.contains(['(', '[']);
    let is_chain = value.contains('|') && random::is_name(&value.replace('|', "_"));
    is_call || is_chain || value.split(['|', ',']).any(is_check)
}

/// `"access_token"`, `"reset-password"` and `password2` name a credential, and are none.
fn repeats_name(value: &str, name: &str, suspicion: Suspicion) -> bool {
    let unnumbered = value.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(value);
    if unnumbered.contains(|c: char| c.is_ascii_digit() || "!@$&%^*".contains(c)) {
        return false;
    }
    let (letters, stems) = (name::folded(value), &CATALOG.names.stems);
    let is_part_of_name = letters.len() >= SHORTEST && name::folded(name).ends_with(&letters);
    let has_stem = words::split(value).any(|word| stems.has(word));
    let hides_stem = || ["passw", "secret", "token"].iter().any(|stem| letters.contains(stem));
    match suspicion {
        Suspicion::Certain => {
            let is_variable = has_stem && (name::is_shouted(value) || value.contains(['.', '/', ':']));
            let is_longer_name = name.len() >= SHORTEST && letters.ends_with(&name::folded(name)) && has_stem;
            unnumbered == value && (is_part_of_name || is_longer_name || is_variable || stems.has(value))
        }
        _ => is_part_of_name || has_stem || hides_stem(),
    }
}

/// Words with a generated one among them, or several that make no sentence.
fn is_passphrase(value: &str) -> bool {
    let parts: Vec<&str> = value.split_whitespace().collect();
    let is_mixed = |part: &&str| {
        part.len() >= 6
            && part.trim_start_matches(char::is_numeric).contains(char::is_numeric)
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#&*@^_-".contains(&byte))
            && !random::is_name(part)
    };
    let is_plain = |part: &&str| {
        part.len() >= SHORTEST
            && part.bytes().all(|byte| byte.is_ascii_lowercase())
            && !words::is_stop_word(part)
            && !CATALOG.names.stems.has(part)
            && !CATALOG.values.keywords.has(part)
    };
    parts.len() <= 4 && parts.iter().any(is_mixed) || parts.len() >= 4 && parts.iter().all(is_plain)
}

/// One word as a form would show it, in any script.
fn is_label(value: &str) -> bool {
    let word = value.trim_end_matches([':', '*', '?', '.']);
    let is_plain = |part: &str| part.chars().all(char::is_alphabetic) && words::split(part).count() == 1;
    let is_capitalised = word.starts_with(char::is_uppercase) && word.split('-').all(is_plain);
    is_capitalised || !word.contains(|c: char| c.is_ascii_alphanumeric())
}

/// Words joined as code joins them. A hyphen is how people join the words of a password.
fn is_identifier(value: &str) -> bool {
    let is_joint = |c: char| c.is_uppercase() || "_.:".contains(c);
    let is_spelled = value.chars().all(|c| c.is_alphanumeric() || is_joint(c));
    is_spelled && value.chars().skip(1).any(is_joint) && random::is_name(value)
}

fn is_type(value: &str) -> bool {
    random::is_name(value) && words::split(value).last().is_some_and(|word| CATALOG.values.types.has(word))
}

/// `settings.signing_key`, and not `Summer.2024`.
fn is_member_path(value: &str) -> bool {
    let is_member =
        |part: &str| part.starts_with(char::is_alphabetic) && part.chars().all(words::is_identifier_char);
    value.contains(['.', '#']) && value.split(['.', '#']).all(is_member) && !value.ends_with(char::is_numeric)
}
