//! How a program meets the world: its routes, flags, variables, headers, errors and packages.

use super::prose::{Prose, code, distinct};
use super::vocabulary::COMMON_PACKAGES;
use crate::base::words::{self, is_identifier_char};
use crate::base::{RepoPath, text};
use crate::map::describe::check::holds_name;
use crate::source::outline::{Literal, Outline};

/// The characters that the names of one fact may take.
const ROOM: usize = 56;

/// What opens a sentence about one name, what opens one about several, and the names.
pub struct Fact(&'static str, &'static str, pub Vec<String>);

impl Fact {
    fn new<'a>(one: &'static str, many: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let mut kept: Vec<String> = Vec::new();
        for name in names.filter_map(code) {
            if kept.len() == 4 || !kept.is_empty() && kept.concat().len() + name.len() > ROOM {
                break;
            }
            if !kept.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
                kept.push(name);
            }
        }
        Self(one, many, kept)
    }

    pub fn say(&self, prose: &mut Prose) -> bool {
        let Self(one, many, names) = self;
        (2..=names.len()).rev().any(|count| prose.say(&format!("{many} {}", text::list(&names[..count]))))
            || prose.say_list(one, &names[..names.len().min(1)])
    }
}

/// The most telling first. None is empty.
pub fn of(path: &RepoPath, text: &str, code: &str, outline: &Outline) -> Vec<Fact> {
    let literals: Vec<Literal> =
        outline.literals(text).filter(|literal| (2..=48).contains(&literal.text.len())).collect();
    let those = |wanted: fn(&Literal) -> bool| {
        literals.iter().filter(move |literal| wanted(literal)).map(|literal| literal.text)
    };
    let properties = names_after(code, &["process.env.", "import.meta.env."]).filter(|name| is_shouted(name));
    let mut facts = vec![
        Fact::new("has the route", "has the routes", those(is_route)),
        match those(declares_flag).next() {
            Some(_) => Fact::new("has the flag", "has the flags", those(is_flag)),
            // They may as well be passed to another program.
            None => Fact::new("names the flag", "names the flags", those(is_flag)),
        },
        Fact::new(
            "uses the environment variable",
            "uses the environment variables",
            those(is_variable).chain(properties),
        ),
        Fact::new("handles the header", "handles the headers", those(is_header)),
        Fact::new("raises", "raises", errors(code).take(2)),
        Fact::new(
            "imports",
            "imports",
            packages(path, outline).filter(|package| holds_name(code, package)).take(3),
        ),
    ];
    facts.retain(|Fact(_, _, names)| !names.is_empty());
    facts
}

/// The name that is called or indexed with this literal first, and the code before that name.
fn callee<'a>(literal: &Literal<'a>) -> (&'a str, &'a str) {
    let before = literal.before.trim_end().trim_end_matches(['(', '[', '!']);
    let start = before.trim_end_matches(is_identifier_char);
    (&before[start.len()..], start)
}

fn is_route(literal: &Literal) -> bool {
    let (name, before) = callee(literal);
    let is_any = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    if is_any(&["path", "re_path"]) && before.ends_with(' ') {
        return literal.text.ends_with('/') && literal.text != "/";
    }
    let receiver = words::split(before.get(before.len().saturating_sub(20)..).unwrap_or_default()).last();
    let is_client = before.ends_with('.')
        && receiver.is_some_and(|receiver| {
            ["client", "axios", "http", "requests", "session", "api"].contains(&&*receiver.to_lowercase())
        });
    let verbs =
        ["get", "post", "put", "patch", "delete", "route", "handle", "handlefunc", "websocket", "nest"];
    let is_annotation = name.ends_with("Mapping") || name.starts_with("Map") || name.starts_with("Http");
    literal.text.starts_with('/') && (is_any(&verbs) && !is_client || is_annotation)
}

fn is_flag(literal: &Literal) -> bool {
    let is_option = |name: &str| {
        name.starts_with(char::is_lowercase) && name.chars().all(|c| c.is_alphanumeric() || c == '-')
    };
    let (name, before) = callee(literal);
    literal.text.strip_prefix("--").is_some_and(is_option)
        || is_option(literal.text)
            && (name == "long" || before.ends_with("flag.") || before.ends_with("Flags()."))
}

fn declares_flag(literal: &Literal) -> bool {
    let (name, _) = callee(literal);
    let is_declaring = ["add_argument", "add_option", "addoption", "option"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name));
    is_flag(literal) && (is_declaring || !literal.text.starts_with('-'))
}

fn is_shouted(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
}

fn is_variable(literal: &Literal) -> bool {
    let (name, before) = callee(literal);
    let is_environment = |name: &str| {
        words::split(name)
            .any(|word| ["env", "environ", "getenv", "environment"].contains(&&*word.to_lowercase()))
    };
    let receiver = before.strip_suffix('.').or_else(|| before.strip_suffix("::"));
    let receiver = receiver.and_then(|before| before.rsplit(|c| !is_identifier_char(c)).next());
    // A web server's request is also called `env`, and holds these.
    let is_request =
        ["HTTP_", "REQUEST_", "SERVER_", "CONTENT_", "PATH_INFO", "SCRIPT_", "QUERY_", "REMOTE_"];
    is_shouted(literal.text)
        && (is_environment(name) || receiver.is_some_and(is_environment))
        && !is_request.iter().any(|start| literal.text.starts_with(start) && !literal.text.ends_with("PROXY"))
}

fn is_header(literal: &Literal) -> bool {
    const STARTS: [&str; 9] = [
        "content-",
        "accept-",
        "access-control-",
        "if-",
        "x-forwarded",
        "x-real",
        "x-request",
        "sec-",
        "cross-origin-",
    ];
    const WHOLE: [&str; 11] = [
        "authorization",
        "cache-control",
        "etag",
        "last-modified",
        "retry-after",
        "set-cookie",
        "transfer-encoding",
        "user-agent",
        "vary",
        "www-authenticate",
        "strict-transport-security",
    ];
    let lower = literal.text.to_ascii_lowercase();
    lower.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
        && (WHOLE.contains(&&*lower) || STARTS.iter().any(|start| lower.starts_with(start)))
}

/// The identifier after each place where one of the marks stands.
fn names_after<'a>(code: &'a str, marks: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let ends = marks
        .iter()
        .flat_map(|mark| memchr::memmem::find_iter(code.as_bytes(), mark).map(|at| at + mark.len()));
    ends.filter_map(|end| code[end..].split(|c| !is_identifier_char(c)).next())
}

/// Errors of the project's own, since every file can raise the language's.
fn errors(code: &str) -> impl Iterator<Item = &str> {
    const STANDARD: [&str; 24] = [
        "",
        "Argument",
        "ArgumentNull",
        "ArgumentOutOfRange",
        "Assertion",
        "Attribute",
        "IO",
        "IllegalArgument",
        "IllegalState",
        "Import",
        "Index",
        "InvalidOperation",
        "Key",
        "NotImplemented",
        "NotSupported",
        "NullPointer",
        "OS",
        "Range",
        "Runtime",
        "Standard",
        "StopIteration",
        "Type",
        "UnsupportedOperation",
        "Value",
    ];
    names_after(code, &["raise ", "throw new "]).filter(|name| {
        let cause = name.trim_end_matches("Error").trim_end_matches("Exception");
        name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && !STANDARD.contains(&cause)
    })
}

/// What is imported from outside, as far as one file can tell.
fn packages<'a>(path: &'a RepoPath, outline: &'a Outline) -> impl Iterator<Item = &'a str> {
    let is_own = move |name: &str| {
        let is_folder =
            path.as_str().split(['/', '.']).any(|part| part.replace('-', "_").eq_ignore_ascii_case(name));
        is_folder || outline.symbols.iter().any(|symbol| symbol.name == name)
    };
    let package = move |import: &'a String| outline.language?.package_of(import);
    let is_common = |name: &str| {
        name.starts_with('_') || COMMON_PACKAGES.contains(&*name.trim_start_matches("node:").to_lowercase())
    };
    let found = outline.imports.iter().take(100).filter_map(package);
    distinct(found.filter(|name| !is_common(name) && !is_own(name)), 6).into_iter()
}
