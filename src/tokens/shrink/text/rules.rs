//! What each tool prints when all is well. Rules go by the line, not by the command, so they also work behind
//! `make` or `npm test`. Teaching warlock a tool is a row here and a canary in the tests.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::patterns::any_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Passing,
    /// A test that passed, or any other step that a tool has ticked off.
    Ticked,
    Skipped,
    /// Announces a test. It is needed only if something is printed under it.
    Heading,
    /// What a Go test logs, which is needed unless the test passes.
    TestLog,
    Build,
    Install,
    Progress,
}

impl Routine {
    /// The other forms are exact enough that a word such as `error` in them is part of a name, unless the line
    /// states it.
    pub fn yields_to_any_alarm(self, section: OutputSection) -> bool {
        match self {
            Self::Ticked => !matches!(section, OutputSection::PassedFile | OutputSection::FailedFile),
            Self::Skipped | Self::TestLog | Self::Progress => true,
            Self::Passing | Self::Heading | Self::Build | Self::Install => false,
        }
    }
}

const JEST_PASS: &str = r"^ ?PASS +(?:\S+ +)?\S+\.[cm]?[jt]sx?(?: \(.*\))?$";

const ROUTINES: &[(Routine, &[&str])] = &[
    (
        Routine::Passing,
        &[
            // cargo test and nextest
            r"^test \S+(?: - .+)? \.\.\. ok$",
            r"^[.i]+ \d+/\d+$",
            r"^ +PASS \[ *[\d.]+s\] ",
            // pytest and unittest
            r"^\S+::[^\s\[]+(?:\[.*\])?(?: <- \S+)? PASSED(?: +\[ *[\d/]+%?\])?$",
            r"^(?:\[gw\d+\] \[ *\d+%\] )?PASSED \S+::",
            r"^(?:\S+ )?[.sx]+ +\[ *\d+%\]$",
            r"^\w+ \([\w.]+\) \.\.\. ok$",
            // go test, plain and with -json
            r"^\s*--- PASS: \S+ \([\d.]+s\)$",
            r#"^\{"Time":"[^"]*","Action":"pass","Package":"[^"]*","Test":"#,
            r#"^\{"Time":"[^"]*","Action":"output",.*"Output":" *--- PASS: "#,
            // vitest, Playwright, jest and TAP
            r"^ +✓ .*\.(?:test|spec)\.[cm]?[jt]sx?\b",
            r"^ {5,}✓ .* \d+ms$",
            JEST_PASS,
            r"^\s*ok \d+ - ",
        ],
    ),
    // Docker Compose indents by one, and ticks a container in whatever state.
    (Routine::Ticked, &[r"^ +(?:✓|√) ", r"^  +✔ "]),
    (
        Routine::Skipped,
        &[
            r"^test \S+(?: - .+)? \.\.\. ignored",
            r"^\S+::.+ (?:SKIPPED|XFAIL)\b.*\[ *\d+%\]$",
            r"^ +(?:○ skipped|↓) ",
        ],
    ),
    (Routine::Heading, &[r"^=== (?:RUN|PAUSE|CONT|NAME) +\S+$", r"^\S+\.py::[^\s\[]+(?:\[.*\])?$"]),
    (Routine::TestLog, &[r"^ +\S+_test\.go:\d+: "]),
    (
        Routine::Build,
        &[
            r"^ +(?:Compiling|Checking|Documenting|Fresh) [\w-]+ v\d\S*(?: \(.*\))?$",
            r"^\? +\t\S+\t\[no test files\]$",
            r#"^\{"Time":"[^"]*","Action":"(?:start|run|pause|cont)""#,
            r#"^\{"Time":"[^"]*","Action":"output",.*"Output":"=== (?:RUN|PAUSE|CONT|NAME) "#,
            // tsc --listFiles
            r"^\S*/node_modules/\S+\.d\.[cm]?ts$",
        ],
    ),
    (
        Routine::Install,
        &[
            // cargo and go
            r"^ +(?:Downloaded|Downloading|Adding) [\w-]+ v\d\S*(?: \(.*\))?$",
            r"^go: downloading \S+ v\S+$",
            // pip and uv
            r"^Collecting [^\s:]+(?: \(from .*\))?$",
            r"^ *(?:Downloading|Using cached) \S+(?: \([\d.]+ (?:bytes|[kMG]i?B)\))?$",
            r"^Requirement already satisfied: ",
            r"^ +(?:Attempting uninstall:|Found existing installation:|Uninstalling|Successfully uninstalled) \S+(?: \S+)?$",
            r"^ +(?:Installing|Getting|Preparing|Building) .*(?:: started|: finished with status 'done'|\.\.\. done)$",
            r"^ +(?:Created wheel for \S+: filename=|Stored in directory: |Obtaining dependency information for )",
            r"^ \+ [\w.-]+==\S+$",
            // npm and pnpm
            r"^npm http (?:fetch [A-Z]+ [23]\d\d|cache) ",
            r"^(?:add|change|remove) \S+ \d\S*(?: => \S+)?$",
            r"^Progress: resolved \d+, ",
            // apt
            r"^Get:\d+ ",
            r"^(?:Selecting previously unselected package \S+|Preparing to unpack \S+ \.\.\.)$",
            r"^(?:Unpacking|Setting up|Processing triggers for) \S+ \(.*\) \.\.\.$",
        ],
    ),
    (
        Routine::Progress,
        &[
            r"(?:(?:━|█|▓|░|■){5}|\[[#=>. -]{10,}\]).*\d(?:%|/\d)",
            r"\d% ?(?:\|.*\||\[[#=>. -]{10,}\])",
            r"^npm (?:timing|sill|silly|verb|verbose|info) ",
        ],
    ),
];

pub fn routine(line: &[u8]) -> Option<Routine> {
    static COMPILED: LazyLock<Vec<(Routine, Regex)>> =
        LazyLock::new(|| ROUTINES.iter().map(|(routine, forms)| (*routine, any_of(forms))).collect());
    COMPILED.iter().find(|(_, forms)| forms.is_match(line)).map(|(routine, _)| *routine)
}

/// A stretch of output in which lines mean something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputSection {
    #[default]
    Plain,
    /// A test runner's account of its failures, which may quote anything.
    Report,
    /// The groups and tests that jest lists under a file that passed.
    PassedFile,
    /// The same under a file that failed, down to its first report.
    FailedFile,
    /// Under one of `tsc --pretty`'s errors.
    Diagnostic,
    /// A hunk of a unified diff, with the lines still to come on each side.
    Hunk { old: usize, new: usize },
}

static OPENS_REPORT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"^failures:$",
        r"^=+ (?:FAILURES|ERRORS|warnings summary) =+$",
        r"^  ● ",
        r"^(?:⎯)+ (?:Failed|Unhandled) ",
    ])
});
static CLOSES_REPORT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"^(?:test result: |running \d+ test)",
        r"^=+ (?:short test summary info|test session starts|.* in [\d.]+s.*) =+$",
        r"^ ?(?:PASS|FAIL) +\S+(?: \(.*\))?$",
        r"^(?:Test Suites:| Test Files) ",
    ])
});
static OPENS_PASSED_FILE: LazyLock<Regex> = LazyLock::new(|| any_of(&[JEST_PASS]));
static OPENS_FAILED_FILE: LazyLock<Regex> =
    LazyLock::new(|| any_of(&[r"^ ?FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?\b"]));
static OPENS_DIAGNOSTIC: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^\S.*:\d+:\d+ - \w+ TS\d+: "]));
static EXCERPT: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^ *\d+(?: |$)", r"^[ \t]*~*$"]));
static HUNK_HEADER: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@"]));

impl OutputSection {
    /// The section that `line` lies in, given that of the line before.
    pub fn next(self, line: &[u8]) -> Self {
        match (self, line.first()) {
            (Self::Hunk { old: old @ 1.., new }, Some(b'-')) => Self::Hunk { old: old - 1, new },
            (Self::Hunk { old, new: new @ 1.. }, Some(b'+')) => Self::Hunk { old, new: new - 1 },
            (Self::Hunk { old: old @ 1.., new: new @ 1.. }, Some(b' ') | None) => {
                Self::Hunk { old: old - 1, new: new - 1 }
            }
            (Self::Hunk { .. }, Some(b'\\')) => self,
            (Self::Report, _) if !CLOSES_REPORT.is_match(line) => self,
            (Self::Diagnostic, first) if first == Some(&b' ') || is_excerpt(line) => self,
            (_, Some(b'@')) if let Some(header) = HUNK_HEADER.captures(line) => {
                let length =
                    |side| header.get(side).and_then(|n| str::from_utf8(n.as_bytes()).ok()?.parse().ok());
                Self::Hunk { old: length(1).unwrap_or(1), new: length(2).unwrap_or(1) }
            }
            _ if OPENS_REPORT.is_match(line) => Self::Report,
            (Self::PassedFile | Self::FailedFile, _)
                if line.starts_with(b"  ") && !line.starts_with(b"  console.") =>
            {
                self
            }
            _ if OPENS_PASSED_FILE.is_match(line) => Self::PassedFile,
            _ if OPENS_FAILED_FILE.is_match(line) => Self::FailedFile,
            _ if OPENS_DIAGNOSTIC.is_match(line) => Self::Diagnostic,
            _ => Self::Plain,
        }
    }
}

/// In a diagnostic: the quoted source, its underline or the space around them.
pub fn is_excerpt(line: &[u8]) -> bool {
    EXCERPT.is_match(line)
}

pub fn opens_python_function(line: &[u8]) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"^    (?:def |async def |@\w)"]));
    OPENING.is_match(line)
}

/// For a line that is drawn over: a count, a share or a spinner. Any other may be all that says what went wrong.
pub fn is_meter(line: &[u8]) -> bool {
    static METER: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[r"^[\s\d.:kMG|/\\-]*$", r"\d ?%|\d ?/ ?\d|\d ?[kKMG]i?B\b", r"^\s*(?u:[⠀-⣿])"])
    });
    METER.is_match(line)
}
