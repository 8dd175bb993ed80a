//! What makes two failures the same: all that their reports say, and where it went wrong.
//!
//! Only the way there may differ. A line counts unless a rule knows it to be a part of that way.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::patterns::any_of;
use crate::base::{Digest, Hasher, RepoPath};
use crate::source::outline::part::Part;
use crate::tokens::shrink::alarm;
use crate::tokens::shrink::text::repeats::{is_log_line, without_time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TraceStyle {
    Python,
    Rust,
    Go,
    JavaScript,
}

/// None if the report does not show enough to tell.
pub fn cause_of(style: TraceStyle, body: &[u8]) -> Option<Digest> {
    let lines = body.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
    let mut cause = Cause::default();
    match style {
        TraceStyle::Python => read_python(lines, &mut cause),
        TraceStyle::Rust => lines.for_each(|line| read_rust(line, &mut cause)),
        TraceStyle::Go => lines.for_each(|line| read_go(line, &mut cause)),
        TraceStyle::JavaScript => lines.for_each(|line| read_javascript(line, &mut cause)),
    }
    // The other two state the place in the message.
    let needs_frames = matches!(style, TraceStyle::Python | TraceStyle::JavaScript);
    let has_place = !needs_frames || cause.stacks.iter().any(|stack| !stack.is_empty());
    (has_place && !cause.said.is_empty()).then(|| cause.digest())
}

#[derive(Default)]
struct Cause<'a> {
    said: Vec<Vec<u8>>,
    /// One for each error of a chain. Each has its innermost frame first, as `path:line` or the like.
    stacks: Vec<Vec<&'a [u8]>>,
}

impl<'a> Cause<'a> {
    fn say(&mut self, line: &[u8]) {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| any_of(&[r" at 0x[0-9a-fA-F]{6,}>"]));
        self.said.push(ADDRESS.replace_all(line, b">").into_owned());
    }

    /// For what a test printed. In an error, a line that begins with a time is a value and no log.
    fn print(&mut self, line: &[u8]) {
        if !is_log_line(line) {
            self.say(line);
        } else if alarm::is_alarming(line) {
            self.say(&without_time(line));
        }
    }

    fn next_error(&mut self) {
        self.stacks.push(Vec::new());
    }

    fn stack(&mut self) -> &mut Vec<&'a [u8]> {
        if self.stacks.is_empty() {
            self.next_error();
        }
        self.stacks.last_mut().expect("one was just added")
    }

    fn digest(&self) -> Digest {
        static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
            any_of(&[
                r"(?:site|dist)-packages|node_modules|[/\\]lib[/\\](?:python|pypy)\d|[/\\]Lib[/\\]|^<|^node:",
                r"^/rustc/|\.cargo[/\\]|\.rustup[/\\]",
            ])
        });
        static ASSERTION: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"(?i)assert|expect|Failed: "]));
        let is_assertion = self.said.iter().any(|line| ASSERTION.is_match(line));
        let mut hasher = Hasher::new("cause");
        self.said.iter().for_each(|line| _ = hasher.add(line));
        for stack in self.stacks.iter().filter(|stack| !stack.is_empty()) {
            let own: Vec<&[u8]> = stack.iter().copied().filter(|frame| !LIBRARY.is_match(frame)).collect();
            let telling = match own.first() {
                None => &stack[..],
                // A check that tests share says nothing of why each of them came to fail it.
                Some(frame) if is_assertion && is_in_a_test(frame) => &own[..],
                Some(_) => &own[..1],
            };
            hasher.add(stack[0]).add(telling.join(&b'\n'));
        }
        hasher.finish()
    }
}

fn is_in_a_test(frame: &[u8]) -> bool {
    static POSITION: LazyLock<Regex> = LazyLock::new(|| any_of(&[r#"(?::\d+)+$|", line \d+$"#]));
    let path = String::from_utf8_lossy(&POSITION.replace(frame, b"")).replace('\\', "/");
    Part::of(&RepoPath::from_stored(path.trim_start_matches(['.', '/']))) == Part::Test
}

fn frame<'a>(pattern: &Regex, line: &'a [u8]) -> Option<&'a [u8]> {
    Some(pattern.captures(line)?.iter().skip(1).flatten().next()?.as_bytes())
}

fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| b" |".contains(byte)).count()
}

/// What follows in pytest's report is what the test printed or logged.
pub fn opens_captured_output(line: &[u8]) -> bool {
    static CAPTURED: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^-+ Captured .* -+$"]));
    CAPTURED.is_match(line)
}

/// Python's own tracebacks, and pytest's, in which the lines of the error begin with `E`.
fn read_python<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone, cause: &mut Cause<'a>) {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| any_of(&[r#"^[ |]*File "(.+", line \d+)"#]));
    static PYTEST_FRAME: LazyLock<Regex> =
        LazyLock::new(|| any_of(&[r"^((?:[^\sE>]|E\S).*:\d+):(?: in \S+| [\w.]+)?$"]));
    static PYTEST_CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[r"^    |^>   |^[_ ]+$|^\w+ += ", r"^ImportError while importing test module "])
    });
    static NEXT_ERROR: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"^(?:During handling of|The above exception was)",
            r"Traceback \(most recent call last\):$",
        ])
    });
    static LAYOUT: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^-{70}$", r"^\[gw\d+\] \w+ -- Python "]));
    let mut in_pytest_trace =
        lines.clone().take_while(|it| !opens_captured_output(it)).any(|it| it.starts_with(b"E "));
    let (mut frame_indent, mut is_captured) = (None, false);
    for line in lines {
        let is_source = frame_indent.is_some_and(|frame| indent(line) > frame);
        frame_indent = frame_indent.filter(|_| is_source);
        if let Some(place) = frame(&FRAME, line) {
            cause.stack().insert(0, place);
            frame_indent = Some(indent(line));
        } else if let Some(place) = frame(&PYTEST_FRAME, line).filter(|_| in_pytest_trace) {
            cause.stack().insert(0, place);
        } else if opens_captured_output(line) {
            (in_pytest_trace, is_captured) = (false, true);
        } else if NEXT_ERROR.is_match(line) {
            cause.next_error();
        } else if !(is_source || LAYOUT.is_match(line) || in_pytest_trace && PYTEST_CONTEXT.is_match(line)) {
            if is_captured { cause.print(line) } else { cause.say(line) }
        }
    }
}

fn read_rust<'a>(line: &'a [u8], cause: &mut Cause<'a>) {
    static THREAD: LazyLock<Regex> =
        LazyLock::new(|| any_of(&[r"^ *thread '.*?' (?:\(\d+\) )?(panicked at .*)"]));
    static FRAME: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^ {8,}at (\S+:\d+:\d+)$"]));
    // With nextest, each report holds a whole run of one test.
    static LAYOUT: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"^ *note: (?:run with `RUST_BACKTRACE|Some details are omitted)",
            r"^ *(?:running 1 test|test \S+(?: - should panic)? \.\.\. FAILED|test result: FAILED\. .*)$",
            r"^(?:---|(?:─)+) STD(?:OUT|ERR): ",
        ])
    });
    static NAME: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^ +\w+(?:::\w+)*$"]));
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^ +\d+: +\S"]));
    let last_said = cause.said.last().map_or(&[][..], |said| said.trim_ascii());
    let is_in_backtrace = last_said == b"stack backtrace:";
    let is_own_name = last_said == b"failures:" && NAME.is_match(line);
    if let Some(panic) = frame(&THREAD, line) {
        cause.next_error();
        cause.say(panic);
    } else if let Some(place) = frame(&FRAME, line).filter(|_| is_in_backtrace) {
        cause.stack().push(place);
    } else if !(is_own_name || LAYOUT.is_match(line) || is_in_backtrace && FUNCTION.is_match(line)) {
        let has_panicked = !cause.stacks.is_empty();
        if has_panicked { cause.say(line) } else { cause.print(line) }
    }
}

fn read_go(line: &[u8], cause: &mut Cause) {
    // The second is testify's.
    static OWN_NAME: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^=== ", r"^\s+Test: +\t\S+$"]));
    if !OWN_NAME.is_match(line) {
        cause.say(line);
    }
}

fn read_javascript<'a>(line: &'a [u8], cause: &mut Cause<'a>) {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[r"^ +at .*\((.+:\d+:\d+)\)(?: \{)?$", r"^ +(?:at|❯) (?:.* )?(\S+:\d+:\d+)(?: \{)?$"])
    });
    static LAYOUT: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[r"^ +at .*\((?:<anonymous>|index \d+|native)\)$", r"^(?:⎯)+\[\d+/\d+\](?:⎯)+$"])
    });
    static NEXT_ERROR: LazyLock<Regex> =
        LazyLock::new(|| any_of(&[r"^ *(?:Caused by|Cause:|\[cause\]|\w*Error\b)"]));
    static TAP_FRAME: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[r"\((.+:\d+:\d+)\)$", r"(\S+:\d+:\d+)$", r"\((?:<anonymous>|index \d+)\)$"])
    });
    static TAP_LAYOUT: LazyLock<Regex> =
        LazyLock::new(|| any_of(&[r"^ +(?:duration_ms: [\d.]+|location: '.*')$"]));
    let is_in_tap_stack = cause.said.last().is_some_and(|said| said.trim_ascii() == b"stack: |-");
    if is_in_tap_stack && TAP_FRAME.is_match(line) {
        return cause.stack().extend(frame(&TAP_FRAME, line));
    }
    if let Some(place) = frame(&FRAME, line) {
        return cause.stack().push(place);
    }
    if NEXT_ERROR.is_match(line) {
        cause.next_error();
    }
    if !LAYOUT.is_match(line) && !TAP_LAYOUT.is_match(line) {
        cause.say(line);
    }
}
