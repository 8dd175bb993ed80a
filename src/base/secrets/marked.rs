//! Credentials that need no name, because a prefix, a header or their place marks them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::catalog::Input;
use super::literal::{self, BLANKS, first_line, last_line, quoted, until};
use super::name::Suspicion;
use super::{judge, random};
use crate::base::words;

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

/// The password of `user:password@place`, which has no scheme. `before` and `after` meet at the `@`.
pub fn dsn_password<'a>(before: &'a str, after: &str) -> Option<&'a str> {
    let is_socket = after.starts_with("tcp(") || after.starts_with("unix(");
    if !is_socket && !is_server(after) {
        return None;
    }
    let login = before.rsplit(|c: char| c.is_whitespace() || literal::QUOTES.contains(&c)).next()?;
    let (user, password) = login.split_once(':').filter(|_| !login.contains("://"))?;
    if is_socket {
        return placed(password);
    }
    // Addresses of people, and packages with their versions, look much the same.
    let is_user = user.ends_with(words::is_identifier_char)
        && !user.contains('@')
        && !["mailto", "sip", "sips"].iter().any(|scheme| user.ends_with(scheme));
    let is_login = is_user && !password.contains(':');
    (is_login && judge::is_credential(password, "", Suspicion::Strong)).then_some(password)
}

/// `host:port`, or `/database` on the default one.
fn is_server(text: &str) -> bool {
    let place = until(text.trim_start_matches('('), |c| !is_url_safe(c) && !".:".contains(c));
    let is_port = |port: &str| port.len() >= 2 && port.parse::<u16>().is_ok();
    let has_database = text.strip_prefix('/').is_some_and(|name| name.starts_with(char::is_alphabetic));
    has_database || place.split_once(':').is_some_and(|(_, port)| is_port(port))
}

/// The password in Oracle's `user/password@place`.
pub fn oracle_password(rest: &str) -> Option<&str> {
    let (login, _) = literal::word(rest.trim_start_matches(literal::QUOTES)).rsplit_once('@')?;
    after_slash(login)
}

/// Oracle's tools take a login first, and it may leave out the place.
pub fn oracle_tool_password(arguments: &str) -> Option<&str> {
    let first = first_line(arguments).split_whitespace().find(|argument| !argument.starts_with('-'))?;
    let first = first.strip_prefix("userid=").unwrap_or(first);
    oracle_password(first).or_else(|| after_slash(literal::word(first.trim_start_matches(literal::QUOTES))))
}

fn after_slash(login: &str) -> Option<&str> {
    let (user, password) = login.split_once('/')?;
    let is_user = !user.is_empty() && user.chars().all(|c| words::is_identifier_char(c) || c == '#');
    placed(password).filter(|_| is_user)
}

/// What follows SQL's `IDENTIFIED BY`. Only Oracle takes it without quotes, and prose has the same words.
pub fn sql_password(rest: &str) -> Option<&str> {
    let value = rest.strip_prefix(' ').filter(|value| !value.starts_with('`'))?;
    if let Some(string) = quoted(value) {
        return placed(string.inside);
    }
    let word = literal::word(value);
    let ends_statement = first_line(value).trim_end().ends_with(';');
    (ends_statement && judge::is_credential(word, "", Suspicion::Fair)).then_some(word)
}

/// The string in `IDENTIFIED WITH plugin BY 'password'`.
pub fn sql_plugin_password(rest: &str) -> Option<&str> {
    let (_plugin, rest) = rest.strip_prefix(' ')?.split_once(' ')?;
    sql_password(rest.strip_prefix("BY").or(rest.strip_prefix("by"))?)
}

/// The passwords among a command's `arguments`.
pub fn command_passwords<'a>(arguments: &'a str, flags: &[String]) -> impl Iterator<Item = &'a str> {
    let end = arguments.match_indices('\n').find(|(at, _)| !arguments[..*at].ends_with('\\'));
    let arguments = end.map_or(arguments, |(at, _)| &arguments[..at]);
    let command =
        [" && ", " | ", "; "].iter().fold(arguments, |text, joint| text.split(joint).next().unwrap_or(text));
    flags.iter().flat_map(move |flag| {
        let spelled = format!(" {}", flag.trim_end_matches(':'));
        let rests = command.match_indices(&spelled).map(|(at, _)| &command[at + spelled.len()..]);
        rests.filter_map(|rest| flag_password(flag, rest)).collect::<Vec<_>>()
    })
}

fn flag_password<'a>(flag: &str, rest: &'a str) -> Option<&'a str> {
    let spaced = rest.trim_start_matches([' ', '=']);
    let value = shell_word(spaced);
    if flag.ends_with(':') {
        return placed(value.split_once(':')?.1);
    }
    // After a lone `-p`, MySQL takes a database's name, and Docker a port.
    let suspicion = if spaced.len() == rest.len() { Suspicion::Certain } else { Suspicion::Fair };
    (!value.starts_with('-') && !value.contains(':') && judge::is_credential(value, "", suspicion))
        .then_some(value)
}

/// The password that `echo` pipes to the command which follows `before`.
pub fn piped_password(before: &str, input: Input) -> Option<&str> {
    let (writer, _) = last_line(before).rsplit_once('|')?;
    let (_, echoed) = writer.rsplit_once("echo ")?;
    let value = shell_word(echoed.strip_prefix("-n ").unwrap_or(echoed));
    match input {
        Input::Password => placed(value),
        Input::Login => placed(value.split_once(':')?.1),
    }
}

fn shell_word(text: &str) -> &str {
    quoted(text).map_or_else(|| literal::word(text), |string| string.inside)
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
