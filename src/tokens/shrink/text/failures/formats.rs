//! How each test runner lays out its reports. Teaching warlock another is a row here and a sample in the tests.

use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Captures, Regex};

use super::cause::TraceStyle;
use crate::base::patterns::any_of;
use crate::base::text;

pub struct Test {
    pub name: String,
    /// What it has in common with its [`ListedTest`].
    pub key: String,
}

/// A test in the list with which a runner closes.
pub struct ListedTest {
    pub id: String,
    pub key: String,
}

/// Compiled when a runner is first met, so that other output does not pay for it.
struct Pattern {
    forms: &'static [&'static str],
    compiled: OnceLock<Regex>,
}

fn forms(forms: &'static [&'static str]) -> Pattern {
    Pattern { forms, compiled: OnceLock::new() }
}

impl Pattern {
    fn regex(&self) -> Option<&Regex> {
        (!self.forms.is_empty()).then(|| self.compiled.get_or_init(|| any_of(self.forms)))
    }

    fn is_match(&self, line: &[u8]) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(line))
    }

    fn captures<'a>(&self, text: &'a [u8]) -> Option<Captures<'a>> {
        self.regex()?.captures(text)
    }
}

pub struct Format {
    /// Reports may follow this line. Its group, if it has one, is their file.
    begins: Pattern,
    /// A report's first line.
    opens: Pattern,
    /// No part of a report, and none follows until one `begins` again.
    closes: Pattern,
    /// The run's last words, before which the names are given.
    ends: Pattern,
    /// Within a report, what names a test. What the test printed or raised follows it.
    title: Pattern,
    /// A line of the closing list.
    mention: Pattern,
    /// Whether a line that `opens` still belongs to the report so far.
    joins: fn(&[u8], &[u8]) -> bool,
    /// It may print every report again at the end.
    pub recaps: bool,
    pub style: TraceStyle,
}

fn format(style: TraceStyle) -> Format {
    Format {
        begins: forms(&[]),
        opens: forms(&[]),
        closes: forms(&[]),
        ends: forms(&[]),
        title: forms(&[]),
        mention: forms(&[]),
        joins: |_, _| false,
        recaps: false,
        style,
    }
}

const UNITTEST_RULE: &str = r"^={70}$";
const NEXTEST_FAILURE: &str = r"^ +FAIL \[ *[\d.]+s\] (?:\([ \d/]+\) )?(.+)";
const TAP_FAILURE: &str = r"^ *not ok \d+ - (.+)";
const GO_HEADINGS: &[&str] = &[r"^ *--- FAIL: ", r"^=== (?:RUN|CONT|NAME) "];

static FORMATS: LazyLock<[Format; 10]> = LazyLock::new(|| {
    [
        // pytest
        Format {
            begins: forms(&[r"^=+ (?:FAILURES|ERRORS) =+$"]),
            opens: forms(&[r"^_+ (?:[^_ ]|_\S).* _+$"]),
            closes: forms(&[r"^=+ .+ =+$", r"^!+ .+ !+$"]),
            ends: forms(&[r"^(?:=+ )?\d+ \w+.* in [\d.]+s", r"^=+ test session starts =+$", r"^!+ .+ !+$"]),
            title: forms(&[r"^_+ (?:(?P<kind>ERROR) (?:at \w+ of|collecting) )?(.+) _+\n"]),
            mention: forms(&[r"^(?:FAILED|(?P<kind>ERROR)) (\S.*)"]),
            ..format(TraceStyle::Python)
        },
        // unittest
        Format {
            begins: forms(&[UNITTEST_RULE]),
            opens: forms(&[UNITTEST_RULE]),
            ends: forms(&[r"^Ran \d+ tests? in "]),
            title: forms(&[r"^=+\n(?:FAIL|ERROR): (.+)\n(?:.*\n)?-{70}\n"]),
            ..format(TraceStyle::Python)
        },
        // cargo test
        Format {
            begins: forms(&[r"^failures:$"]),
            opens: forms(&[r"^---- .+ stdout ----$"]),
            ends: forms(&[r"^test result: "]),
            title: forms(&[r"^---- (.+) stdout ----\n"]),
            mention: forms(&[r"^    (\S.*)"]),
            ..format(TraceStyle::Rust)
        },
        // nextest
        Format {
            begins: forms(&[NEXTEST_FAILURE]),
            opens: forms(&[NEXTEST_FAILURE]),
            closes: forms(&[
                r"^ +[A-Z][\w -]* \[[ >]*[\d.]+s\] ",
                r"^ *Cancell?ing due to ",
                r"^(?:─|-){12}$",
            ]),
            ends: forms(&[r"^error: test run failed", r"^ *Nextest run ID "]),
            title: forms(&[NEXTEST_FAILURE]),
            mention: forms(&[NEXTEST_FAILURE]),
            ..format(TraceStyle::Rust)
        },
        // go test
        Format {
            begins: forms(GO_HEADINGS),
            opens: forms(GO_HEADINGS),
            closes: forms(&[r"^\S", r"^ +--- (?:PASS|SKIP): "]),
            ends: forms(&[r"^(?:FAIL|PASS|ok)(?:\s|$)"]),
            title: forms(&[r"(?m)^ *--- FAIL: (\S+) .*\n"]),
            joins: is_verdict_of_go_log,
            ..format(TraceStyle::Go)
        },
        // jest
        Format {
            begins: forms(&[r"^ ?FAIL +((?:\S+ +)?\S+\.[cm]?[jt]sx?)(?: \(.*\))?$"]),
            opens: forms(&[r"^  ● "]),
            closes: forms(&[r"^ ?\S", r"^  console\."]),
            ends: forms(&[r"^Test Suites: "]),
            title: forms(&[r"^  ● Console\n", r"^  ● (\S.*)\n"]),
            recaps: true,
            ..format(TraceStyle::JavaScript)
        },
        // vitest, which puts tests with one stack under several headings in a row
        Format {
            begins: forms(&[r"^(?:⎯)+ Failed (?:Tests|Suites) "]),
            opens: forms(&[r"^ FAIL  "]),
            closes: forms(&[r"^(?:⎯)+ \w"]),
            ends: forms(&[r"^ Test Files "]),
            title: forms(&[r"(?m)^ FAIL  (.+)\n"]),
            joins: |report, _| lines(report).all(|line| line.starts_with(b" FAIL  ")),
            ..format(TraceStyle::JavaScript)
        },
        // node --test
        Format {
            begins: forms(&[r"^✖ failing tests:$"]),
            opens: forms(&[r"^test at \S"]),
            title: forms(&[r"^test at .*\n✖ (.+?)(?: \([\d.]+ms\))?\n"]),
            ..format(TraceStyle::JavaScript)
        },
        // The same, in TAP
        Format {
            begins: forms(&[TAP_FAILURE]),
            opens: forms(&[TAP_FAILURE]),
            closes: forms(&[r"^ *(?:# |ok \d|1\.\.\d)"]),
            ends: forms(&[r"^# tests \d"]),
            title: forms(&[TAP_FAILURE]),
            ..format(TraceStyle::JavaScript)
        },
        // mocha
        Format {
            begins: forms(&[r"^  \d+ failing$"]),
            opens: forms(&[r"^  \d+\) "]),
            title: forms(&[r"^  \d+\) ((?:.+\n)*?.+):\n"]),
            ..format(TraceStyle::JavaScript)
        },
    ]
});

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split(|byte| *byte == b'\n')
}

/// With `-v`, a test's log comes first and its verdict last.
fn is_verdict_of_go_log(report: &[u8], line: &[u8]) -> bool {
    let heading = lines(report).next().filter(|heading| heading.starts_with(b"=== "));
    let running = heading.and_then(|heading| heading.rsplit(|byte| *byte == b' ').next());
    let failed = line.strip_prefix(b"--- FAIL: ").and_then(|rest| rest.split(|byte| *byte == b' ').next());
    failed.is_some() && failed == running
}

/// The last group that took part in the match.
fn named(captures: &Captures) -> Option<String> {
    let name = captures.iter().skip(1).flatten().last()?;
    Some(text::one_line(&String::from_utf8_lossy(name.as_bytes())))
}

/// A test can both fail and have an error in its teardown.
fn key(captures: &Captures, name: &str) -> String {
    let kind = if captures.name("kind").is_some() { "ERROR " } else { "" };
    format!("{kind}{}", name.replace("::", "."))
}

impl Format {
    pub fn begun_by(line: &[u8]) -> Option<&'static Self> {
        static ANY: LazyLock<Regex> =
            LazyLock::new(|| any_of(&FORMATS.each_ref().map(|format| format.begins.forms).concat()));
        ANY.is_match(line).then(|| FORMATS.iter().find(|format| format.begins.is_match(line)))?
    }

    pub fn file(&self, beginning: &[u8]) -> Option<String> {
        named(&self.begins.captures(beginning).filter(|_| !self.opens(beginning))?)
    }

    pub fn opens(&self, line: &[u8]) -> bool {
        self.opens.is_match(line)
    }

    pub fn closes(&self, line: &[u8]) -> bool {
        self.closes.is_match(line)
    }

    pub fn ends(&self, line: &[u8]) -> bool {
        self.ends.is_match(line)
    }

    pub fn continues(&self, report: &[u8], line: &[u8]) -> bool {
        if self.opens(line) {
            return (self.joins)(report, line);
        }
        !self.closes(line) && !self.ends(line) && !self.begins.is_match(line)
    }

    /// The tests that a report is of, and the rest of it.
    pub fn read(&self, report: &[u8], file: Option<&str>) -> (Vec<Test>, Vec<u8>) {
        let Some(title) = self.title.regex() else { return Default::default() };
        let test = |captures: Captures| {
            let name = named(&captures)?;
            let key = key(&captures, &name);
            Some(Test { name: file.map(|file| format!("{file} › {name}")).unwrap_or(name), key })
        };
        let tests: Vec<Test> = title.captures_iter(report).filter_map(test).collect();
        let body = if tests.is_empty() { Vec::new() } else { title.replace_all(report, b"\n").into_owned() };
        (tests, body)
    }

    /// Each way to read the line. In pytest's, a message follows ` - `, and so may a part of the name.
    pub fn mentions(&self, line: &[u8]) -> Vec<ListedTest> {
        let Some(captures) = self.mention.captures(line) else { return Vec::new() };
        let said = named(&captures).unwrap_or_default();
        let ids = said.match_indices(" - ").map(|(end, _)| &said[..end]).chain([said.as_str()]);
        let mention = |id: &str| {
            let name = id.split_once(".py::").map_or(id, |(_, name)| name);
            ListedTest { id: id.to_owned(), key: key(&captures, name) }
        };
        ids.map(mention).collect()
    }
}
