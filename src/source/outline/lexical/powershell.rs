//! What one line of PowerShell declares or imports.

use std::sync::LazyLock;

use regex::Regex;

use crate::source::outline::Kind;

/// Each has the name as its one group that takes part in a match.
struct Patterns {
    anywhere: [(Kind, Regex); 4],
    in_class: [(Kind, Regex); 2],
    in_enum: [(Kind, Regex); 1],
    import: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let line =
        |pattern: &str| Regex::new(&format!("(?ix) ^ {pattern}")).expect("the tests use every pattern");
    let member = |rest: &str| line(&format!(r"(?: (?:static|hidden) \s+ | \[ [^$]* \] \s* )* {rest}"));
    Patterns {
        anywhere: [
            (
                Kind::Function,
                line(r"(?:function|filter|workflow|configuration) \s+ (?:\w+:)? ([^\s({=$]+) \s* (?:[({]|$)"),
            ),
            (Kind::Class, line(r"class \s+ (\w+) \s* (?:[:{]|$)")),
            (Kind::Enum, line(r"(?:\[Flags\(\)\] \s*)? enum \s+ (\w+) \s* (?:[:{]|$)")),
            // Pester
            (Kind::Test, line(r#"(?:describe|context|it) \s+ (?:-Name \s+)? (?: '([^']+)' | "([^"]+)" )"#)),
        ],
        in_class: [(Kind::Method, member(r"(\w+) \s* \(")), (Kind::Field, member(r"\$ (\w+)"))],
        in_enum: [(Kind::Variant, line(r"(\w+) \s* (?:=|$)"))],
        import: line(
            r#"(?: import-module (?:\s+ -Name)? | using \s+ module | \. ) \s+ ["']? ([\w$.] [^\s"';]*)"#,
        ),
    }
});

fn name_in<'a>(code: &'a str, pattern: &Regex) -> Option<&'a str> {
    Some(pattern.captures(code)?.iter().skip(1).flatten().next()?.as_str())
}

pub fn declaration_in(code: &str, parent: Option<Kind>) -> Option<(Kind, &str)> {
    let patterns: &[(Kind, Regex)] = match parent {
        Some(Kind::Class) => &PATTERNS.in_class,
        Some(Kind::Enum) => &PATTERNS.in_enum,
        _ => &PATTERNS.anywhere,
    };
    patterns.iter().find_map(|(kind, pattern)| Some((*kind, name_in(code, pattern)?)))
}

pub fn import_in(code: &str) -> Option<&str> {
    name_in(code, &PATTERNS.import)
}
