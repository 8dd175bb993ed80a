//! Credentials that need no name, because a prefix, a header or their place marks them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::literal::{self, BLANKS, first_line, quoted, until};
use super::name::Suspicion;
use super::{judge, random};

const SHORTEST_BODY: usize = 16;
const SHORTEST_KEY: usize = 40;

/// The token at the start of `text`, whose issuer's prefix has this length.
pub fn issued_token(text: &str, prefix: usize) -> Option<&str> {
    let is_dotted = text[..prefix].ends_with('.');
    let body = until(&text[prefix..], |c| !(is_url_safe(c) || is_dotted && c == '.')).trim_end_matches('.');
    // Identifiers and branches share some prefixes: `npm_config_registry`, `sk-1042-fix-login`.
    let is_unbroken = !body.contains(['-', '_', '.']) && body.contains(char::is_numeric);
    let has_long_part = body.split(['-', '_', '.']).any(|part| part.len() >= SHORTEST_BODY);
    let is_token = is_unbroken || has_long_part && !random::is_name(body) || random::is_random(body);
    (body.len() >= SHORTEST_BODY && is_token).then(|| &text[..prefix + body.len()])
}

/// Three parts in base64, of which the first is JSON.
pub fn web_token(text: &str) -> Option<&str> {
    let token = until(text, |c| !is_url_safe(c) && c != '.');
    let is_whole = token.split('.').take(2).all(|part| part.len() >= 8) && token.matches('.').count() >= 2;
    let is_cut = token.len() == literal::REACH && token.contains('.');
    (is_whole || is_cut).then_some(token)
}

/// What follows the fixed part of a webhook's address.
pub fn webhook(rest: &str) -> Option<&str> {
    let secret = until(rest, |c| !is_url_safe(c) && !"/:@".contains(c));
    secret
        .split(['/', ':'])
        .any(|part| part.len() >= SHORTEST_BODY && random::is_random(part))
        .then_some(secret)
}

/// The password in `user:password@host`, which follows `://`, or a token that stands in the user's place.
pub fn url_password(rest: &str) -> Option<&str> {
    if !first_line(rest).contains('@') {
        return None;
    }
    let address = until(rest, |c| c.is_whitespace() || "\"'`\\<>".contains(c));
    let authority = until(address, |c| "/?#".contains(c));
    let login = authority.rsplit_once('@').map(|(login, _)| login);
    if let Some(user) = login.filter(|login| !login.contains(':')) {
        return token_as_user(user);
    }
    let user = authority.split_once(':').filter(|_| !authority.starts_with('['))?.0;
    let after_colon = &address[user.len() + 1..];
    let is_port = until(after_colon, |c| "/?#,".contains(c)).bytes().all(|byte| byte.is_ascii_digit());
    // A password that nobody encoded may hold `@`, `/`, `?` or `#`.
    let host_end = after_colon.find('@').filter(|_| !is_port)?;
    let host_end = host_end + until(&after_colon[host_end..], |c| "/?#".contains(c)).len();
    let password = &after_colon[..after_colon[..host_end].rfind('@')?];
    placed(password).or_else(|| token_as_user(user))
}

fn token_as_user(user: &str) -> Option<&str> {
    (user.len() >= SHORTEST_BODY && random::is_random(user)).then_some(user)
}

/// The password in `user:password`, which stands before `@tcp(`.
pub fn dsn_password(before: &str) -> Option<&str> {
    let login = before.rsplit(|c: char| c.is_whitespace() || literal::QUOTES.contains(&c)).next()?;
    placed(login.split_once(':')?.1)
}

/// The string after SQL's `IDENTIFIED BY`.
pub fn sql_password(rest: &str) -> Option<&str> {
    placed(quoted(rest.strip_prefix(' ').filter(|rest| !rest.starts_with('`'))?)?.inside)
}

/// The password among a command's `arguments`.
pub fn command_password<'a>(arguments: &'a str, flags: &[String]) -> Option<&'a str> {
    let end = arguments.match_indices('\n').find(|(at, _)| !arguments[..*at].ends_with('\\'));
    let arguments = end.map_or(arguments, |(at, _)| &arguments[..at]);
    let command =
        [" && ", " | ", "; "].iter().fold(arguments, |text, joint| text.split(joint).next().unwrap_or(text));
    flags.iter().find_map(|flag| {
        let rest = command.split_once(&format!(" {}", flag.trim_end_matches(':')))?.1;
        let spaced = rest.trim_start_matches([' ', '=']);
        let value = quoted(spaced).map_or_else(|| literal::word(spaced), |string| string.inside);
        if flag.ends_with(':') {
            return placed(value.split_once(':')?.1);
        }
        // After a lone `-p`, MySQL takes a database's name, and Docker a port.
        let suspicion = if spaced.len() == rest.len() { Suspicion::Certain } else { Suspicion::Fair };
        (!value.starts_with('-') && !value.contains(':') && judge::is_credential(value, "", suspicion))
            .then_some(value)
    })
}

/// A value in a place where only a password stands.
fn placed(value: &str) -> Option<&str> {
    judge::is_credential(value, "", Suspicion::Certain).then_some(value)
}

/// The runs of key material after a private key's header, so that the quotes and line ends around them
/// still parse, and how much of `rest` was read.
pub fn key_material(rest: &str) -> (Vec<&str>, usize) {
    let is_wrapping =
        |c: char| c.is_whitespace() || literal::QUOTES.contains(&c) || "\\,:.#*>;-_&".contains(c);
    let body = &rest[..rest.find("-----").unwrap_or(rest.len())];
    let body = until(body, |c| !is_base64(c) && !is_wrapping(c));
    let mut runs = Vec::new();
    for (index, piece) in body.split('\\').enumerate() {
        let unescaped = if index > 0 { piece.strip_prefix(['n', 'r']).unwrap_or(piece) } else { piece };
        runs.extend(unescaped.split(|c| !is_base64(c)).filter(|run| run.len() >= 4));
    }
    // Headers come before the first full line, and other text may follow a key that has no end.
    let first = runs.iter().position(|run| run.len() >= SHORTEST_KEY).unwrap_or(runs.len());
    let last = runs.iter().rposition(|run| run.len() >= SHORTEST_KEY).map_or(0, |last| last + 2);
    let material = runs.into_iter().take(last).skip(first).collect();
    (material, body.len())
}

/// A private key with its header, all in base64.
pub fn encoded_key(text: &str) -> Option<&str> {
    let encoded = until(text, |c| !is_base64(c));
    let header = BASE64_STANDARD.decode(encoded.get(..48)?).ok()?;
    String::from_utf8_lossy(&header).contains("PRIVATE KEY").then_some(encoded)
}

/// The further lines of a value in base64 that was wrapped, from the end of its first.
pub fn wrapped_lines(rest: &str, width: usize) -> impl Iterator<Item = &str> {
    let mut is_full = width >= SHORTEST_KEY;
    let below = rest.strip_prefix('\n').unwrap_or_default();
    below.split('\n').map(|line| line.trim_matches(BLANKS)).take_while(move |line| {
        let continues = is_full && !line.is_empty() && line.len() <= width && line.chars().all(is_base64);
        is_full = line.len() == width;
        continues && !line.trim_end_matches('=').contains('=')
    })
}

fn is_url_safe(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

pub fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}
