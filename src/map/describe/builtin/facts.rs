//! What a program offers the outside: the routes that it serves, and the flags and settings that it reads.

use super::prose::{Prose, code, distinct, plural, some_of};
use crate::base::words::{self, is_identifier_char};
use crate::source::outline::{Literal, Outline};

const MOST_NAMED: usize = 4;
const MOST_FACTS: usize = 2;
/// How far back from a literal the call that it is given to may open.
const CALL_REACH: usize = 120;
const VERBS: [&str; 6] = ["delete", "get", "patch", "post", "put", "websocket"];
/// A client has the same verbs as a server, so only the last word of its name tells them apart.
const SERVERS: [&str; 12] =
    ["app", "blueprint", "bp", "e", "fastify", "group", "mux", "r", "route", "router", "routes", "server"];
const ROUTERS: [&str; 4] = ["handle", "handlefunc", "nest", "route"];
/// A web server's request is also called `env`, and holds variables that start like this.
const OF_A_REQUEST: [&str; 8] =
    ["CONTENT_", "HTTP_", "PATH_INFO", "QUERY_", "REMOTE_", "REQUEST_", "SCRIPT_", "SERVER_"];

pub fn say(text: &str, source: &str, outline: &Outline, prose: &mut Prose) {
    let literals = outline.literals(text).filter(|literal| (2..=48).contains(&literal.text.len()));
    let arguments: Vec<Argument> = literals.map(Argument::of).collect();
    let those = |wanted: fn(&Argument) -> bool| {
        arguments.iter().filter(move |argument| wanted(argument)).map(|argument| argument.text)
    };
    let variables = those(is_variable).chain(properties(source, &["process.env.", "import.meta.env."]));
    let facts = [
        ("serves route", those(is_route).collect::<Vec<_>>()),
        ("takes flag", arguments.iter().filter_map(flag).collect()),
        ("reads environment variable", variables.collect()),
        ("reads setting", those(is_setting).chain(properties(source, &["settings."])).collect()),
    ];
    let is_news = |name: &&str| !outline.symbols.iter().any(|symbol| symbol.name == *name);
    let mut said = 0;
    for (opening, names) in facts {
        let names = distinct(names.into_iter().filter(is_news).filter_map(code), MOST_NAMED + 1);
        if names.is_empty() || said == MOST_FACTS {
            continue;
        }
        let listed = some_of(&names[..names.len().min(MOST_NAMED)], names.len());
        said += usize::from(prose.say(&format!("{} {listed}", plural(opening, names.len()))));
    }
    // clap spells a flag from the name of a field, so the code holds no literal to quote.
    if source.lines().any(|line| ["#[arg(", "#[clap("].iter().any(|mark| line.trim_start().starts_with(mark)))
    {
        prose.say("takes command-line options");
    }
}

/// A string literal, and the call or the index that it is given to.
struct Argument<'a> {
    text: &'a str,
    /// The name before the bracket, or before the literal itself in a language that needs none.
    callee: &'a str,
    /// The code before that name.
    before: &'a str,
    /// The arguments before this one.
    earlier: &'a str,
    after: &'a str,
}

impl<'a> Argument<'a> {
    fn of(Literal { text, before, after }: Literal<'a>) -> Self {
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(CALL_REACH))..];
        let open =
            near.rfind(['(', '[', ')', ']', '{', '}', ';']).filter(|at| near[*at..].starts_with(['(', '[']));
        let (call, earlier) =
            open.map_or((near.trim_end_matches(' '), ""), |at| (&near[..at], &near[at + 1..]));
        let call = call.trim_end_matches('(');
        let before = call.trim_end_matches(is_identifier_char);
        Self {
            text,
            callee: &call[before.len()..],
            before,
            earlier: earlier.trim(),
            after: after.trim_start(),
        }
    }

    fn is_first(&self) -> bool {
        self.earlier.is_empty()
    }

    fn calls(&self, names: &[&str]) -> bool {
        is_among(self.callee, names)
    }

    /// What the callee is a member of. It is empty in a chain of calls.
    fn receiver(&self) -> Option<&'a str> {
        let owner = ["?.", ".", "::", "->"].iter().find_map(|mark| self.before.strip_suffix(mark))?;
        Some(&owner[owner.trim_end_matches(is_identifier_char).len()..])
    }

    fn is_in_annotation(&self) -> bool {
        let line = self.before.rsplit('\n').next().unwrap_or_default().trim_start();
        line.starts_with('@') && !line.contains(' ') || ["#[", "["].contains(&line)
    }

    /// Not the target of an assignment, as in `environ["TZ"] = zone`.
    fn is_read(&self) -> bool {
        self.is_first() && !is_assigned(self.after.trim_start_matches(']'))
    }
}

fn is_among(name: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn is_assigned(after: &str) -> bool {
    after.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with(['=', '>']))
}

fn is_route(argument: &Argument) -> bool {
    let Argument { text, callee, after, .. } = argument;
    if !argument.is_first() {
        return false;
    }
    let has_handler = after.starts_with(',') || after.starts_with("do");
    if argument.calls(&["path", "re_path"]) && argument.receiver().is_none() {
        return has_handler && text.ends_with('/');
    }
    let names_a_method = argument.calls(&VERBS) || argument.calls(&ROUTERS);
    let is_served = if argument.is_in_annotation() {
        names_a_method || callee.ends_with("Mapping") || callee.starts_with("Http")
    } else {
        let last_word = argument.receiver().and_then(|receiver| words::split(receiver).last());
        let is_server = last_word.is_none_or(|word| is_among(word, &SERVERS));
        has_handler && (argument.calls(&ROUTERS) || names_a_method && is_server || callee.starts_with("Map"))
    };
    text.starts_with('/') && is_served
}

/// Only where a parser is told of it: the same text is as likely to be passed to another program.
fn flag<'a>(argument: &Argument<'a>) -> Option<&'a str> {
    if argument.calls(&["add_argument", "add_option", "addoption", "option", "requiredOption"]) {
        // Some parsers take `-c, --config <file>` as one text. A later text with spaces is its help.
        let mut parts = argument.text.split([' ', ',', '=', '/']);
        let is_spelling = argument.is_first() || !argument.text.contains(' ');
        return parts.find(|part| is_spelling && part.strip_prefix("--").is_some_and(is_flag_name));
    }
    let is_of_flag_set = ["flag.", "Flags()."].iter().any(|set| argument.before.ends_with(set));
    let is_name = !argument.earlier.contains('"') && !argument.calls(&["set", "lookup", "changed"]);
    let is_declared = is_of_flag_set && is_name || argument.callee == "long" && argument.is_first();
    Some(argument.text).filter(|name| is_declared && is_flag_name(name))
}

fn is_flag_name(name: &str) -> bool {
    name.starts_with(char::is_lowercase) && name.chars().all(|c| c.is_alphanumeric() || c == '-')
}

fn is_shouted(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

fn is_variable(argument: &Argument) -> bool {
    let Argument { text, callee, .. } = argument;
    if !is_shouted(text) || !argument.is_read() {
        return false;
    }
    let is_environment = |name| is_among(name, &["env", "environ", "_ENV"]);
    // With a receiver, `env(…)` sets a variable for a child process.
    let is_indexed =
        is_environment(callee) && (argument.receiver().is_none() || argument.after.starts_with(']'));
    let reads = is_indexed
        || argument.calls(&["getenv", "get_env", "fetch_env", "LookupEnv", "GetEnvironmentVariable"])
        || argument.calls(&["fetch", "get", "var", "var_os"])
            && argument.receiver().is_some_and(is_environment);
    reads && (text.ends_with("PROXY") || !OF_A_REQUEST.iter().any(|start| text.starts_with(start)))
}

fn is_setting(argument: &Argument) -> bool {
    let is_store = |name| is_among(name, &["config", "settings"]);
    let is_indexed =
        is_store(argument.callee) && (argument.receiver().is_none() || argument.after.starts_with(']'));
    let reads = is_indexed || argument.calls(&["get"]) && argument.receiver().is_some_and(is_store);
    // A plain word is more often the key of some local table that is called `config`.
    let is_global = is_shouted(argument.text) || argument.text.trim_end_matches('.').contains('.');
    let is_whole =
        !argument.text.ends_with('.') && argument.text.chars().all(|c| is_identifier_char(c) || c == '.');
    reads && is_global && is_whole && argument.is_read()
}

/// The names in capitals that are read after one of the marks.
fn properties<'a>(source: &'a str, marks: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let ends = |mark: &'a &str| memchr::memmem::find_iter(source.as_bytes(), mark).map(|at| at + mark.len());
    marks.iter().flat_map(ends).filter_map(|end| {
        let after = source[end..].trim_start_matches(is_identifier_char);
        let name = &source[end..source.len() - after.len()];
        (is_shouted(name) && !is_assigned(after)).then_some(name)
    })
}
