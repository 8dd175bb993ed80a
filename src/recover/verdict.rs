//! How a test run ended, told from its output.

use std::sync::LazyLock;

use regex::Regex;

use super::redact;
use crate::base::patterns::spaced_pattern;
use crate::base::{escapes, text};

/// Long enough that the cases of one test stay apart.
const LONGEST_TEST_NAME: usize = 300;

/// A line that names a failed test: pytest, unittest, cargo, nextest, go, jest, vitest, TAP, rspec, Maven.
static FAILED_TEST: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r"^\s* (?: (?: FAILED | ERROR ) \s+ (\S+ :: [^\s\[]+ \[ .*? \]) (?: \s-\s | \s*$ )
            | (?: FAILED | ERROR ) \s+ (\S+(?:::\S+|\.py))
            | (\S+ :: [^\s\[]+ (?: \[ .* \] )?) \s+ (?: FAILED | ERROR )
            | (?: FAIL | ERROR ): \s (\w+) \s \(
            | test \s (.+?) \s \.\.\. \s FAILED
            | FAIL \s+ \[ .+? \] \s+ (.+)
            | --- \s FAIL: \s (\S+)
            | FAIL \s+ (\S+(?:\ >\ .+)?)
            | [✕✖×] \s (.+?) (?: \s \(?[\d.]+\s?m?s\)? )? $
            | not \s ok \s \d+ [\s-]* ([^\#]+) $
            | rspec \s (\./\S+)
            | \[ERROR\] \s+ (\S+) .* <<< \s (?: FAILURE | ERROR ) )",
    )
});
static FAILING: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r#"\b [1-9]\d* \s (?: tests?\s )? (?: failed | failing | failures? | errors? ) \b
        | (?: ^|[\s(,] ) (?: [Ff]ailures | [Ee]rrors | Failed | fail ) [=:\s] \s* "? [1-9]
        | ^ (?: FAIL $ | FAILED \b | test\ result:\ FAILED | error:\ could\ not\ compile | (?:\[INFO\]\s)? BUILD\ FAIL )"#,
    )
});
static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r#"\b [1-9]\d* \s (?: tests?\s )? (?: passed | passing ) \b | \b 0\ failures \b | [Ff]ailures [=:] \s* "? 0
        | ^ (?: OK (?: $ | \ \( ) | PASS $ | ok \s+ \S+ \s+ (?: [\d.]+s | \(cached\) ) | \W\ pass\ [1-9] | Passed! )
        | (?i: all\ tests\ passed )"#,
    )
});
/// These only read like a summary: the title of a passing test, errors that did no harm, and a pass of nothing.
static IDLE: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r"^ [✓✔√] [^✕✖✗✘×]* $ | \d+ \s errors? \s (?: ignored | suppressed | expected ) | ^ ok \s .* \[no\ tests\ to\ run\]",
    )
});
/// The runner, or what started it, died or gave up. A passing test may print these, so they count only at the end.
static CRASHED: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r"^ (?: error:\ (?: test(?:\ run)? | doctest )\ failed | error:\ \d+\ targets?\ failed | panic:\s | fatal\ error:
              | Fatal\ Python\ error | INTERNALERROR | FATAL\ ERROR | make (?:\[\d+\])? :\ \*\*\* | npm\ (?: ERR! | error )
              | ELIFECYCLE | Test\ Run\ Aborted | Killed \b | Aborted \b )
        | Segmentation\ fault | core\ dumped | didn't\ exit\ successfully
        | (?i: exit(?:ed)? \s (?:with\s)? (?: code | status ) :? \s [1-9] )",
    )
});
/// More tests begin, so an earlier summary is not the run's last word.
static STARTING: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r"^ (?: running\ [1-9]\d*\ test | Running\ (?: unittests | tests/ ) | Doc-tests\s | ===\ RUN\s
              | =+\ test\ session\ starts | \[INFO\]\ Running\s )",
    )
});
/// The summary after one of these counts only the tests that had run.
static INTERRUPTED: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r"^ (?: !+\ .* (?: KeyboardInterrupt | Exit: ) | Cancell?ing\ due\ to\ (?: interrupt | signal ) )",
    )
});
/// A runner that found no test may still say `OK`.
static EMPTY: LazyLock<Regex> =
    LazyLock::new(|| spaced_pattern(r"^ (?: Ran\ 0\ tests | testing:\ warning:\ no\ tests\ to\ run )"));

#[derive(Debug, PartialEq, Eq)]
pub enum TestOutcome {
    /// Each holds the line that says so.
    Passed(String),
    Failed(String),
    Unclear,
}

/// Without escape codes, and with each redrawn line on a line of its own.
pub fn plain(output: &str) -> String {
    escapes::plain_text(output.as_bytes()).replace('\r', "\n")
}

/// Whether a test runner wrote the line, and not just any program that says `OK` or counts errors.
pub fn is_a_runners(line: &str) -> bool {
    static TALLY: LazyLock<Regex> = LazyLock::new(|| {
        spaced_pattern(
            r"\b \d+\ (?: tests?\ )? (?: passed | passing ) \b | \b \d+\ (?: examples | runs | tests ) ,\  | \b Tests\ run:
            | \d\ (?: failed | errors? ) \ in\ [\d.]+s
            | ^ \s* (?: Ran\ \d+\ test | Tests:? \s+ \d | (?: ok | FAIL ) \s+ \S+ \s+ (?: [\d.]+s | \(cached\) ) | \W\ pass\ \d )",
        )
    });
    TALLY.is_match(line)
}

pub fn tells_of_an_interruption(line: &str) -> bool {
    INTERRUPTED.is_match(line.trim())
}

pub fn failed_test(line: &str) -> Option<String> {
    let name = FAILED_TEST.captures(line)?.iter().skip(1).flatten().next()?.as_str();
    Some(text::clip(&redact::content(name.trim()), LONGEST_TEST_NAME).into_owned())
}

/// With the index of the line that decides it. One failure outweighs any number of passes.
pub fn verdict(lines: &[&str]) -> (TestOutcome, Option<usize>) {
    let says = |pattern: &Regex, line: &str| pattern.is_match(&IDLE.replace_all(line.trim(), ""));
    let last = |pattern: &Regex| lines.iter().rposition(|line| says(pattern, line));
    let quote =
        |at: usize| text::clip(redact::content(lines[at]).trim_matches(['=', ' ', '\t']), 120).into_owned();
    let counted = lines.iter().rposition(|line| says(&FAILING, line) && line.contains(char::is_numeric));
    let passed = last(&PASSING);
    let failed = counted.or_else(|| last(&FAILING)).or_else(|| last(&FAILED_TEST));
    // Cargo ends with the doc tests, of which there are often none.
    let finished = passed.max(lines.iter().rposition(|line| line.starts_with("test result: ok.")));
    match (failed.or_else(|| last(&CRASHED).filter(|at| Some(*at) > passed)), passed) {
        (Some(at), _) => (TestOutcome::Failed(quote(at)), Some(at)),
        (None, Some(at)) if last(&STARTING) < finished && last(&INTERRUPTED).or(last(&EMPTY)).is_none() => {
            (TestOutcome::Passed(quote(at)), Some(at))
        }
        _ => (TestOutcome::Unclear, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(log: &str) -> TestOutcome {
        verdict(&log.lines().collect::<Vec<_>>()).0
    }

    #[test]
    fn a_failure_is_found_and_named_in_each_runner() {
        for (log, name) in [
            (
                "FAILED tests/a.py::test_sum - assert 1\n=== 1 failed, 9 passed in 0.1s ===",
                "tests/a.py::test_sum",
            ),
            ("FAILED a.py::test_p[a b] - assert [1] == [2]", "a.py::test_p[a b]"),
            ("a.py::test_p[a b] FAILED   [ 50%]", "a.py::test_p[a b]"),
            ("FAIL: test_sum (a.Sums.test_sum)\nFAILED (failures=1)", "test_sum"),
            (
                "test cart::sums ... FAILED\ntest result: FAILED. 0 passed; 1 failed\ntest result: ok. 4 passed",
                "cart::sums",
            ),
            ("--- FAIL: TestSum (0.00s)\nFAIL\nok  \tshop/mail\t0.01s", "TestSum"),
            ("  ✕ adds up (3 ms)\nTests:       1 failed, 2 passed, 3 total", "adds up"),
            (" FAIL  src/a.test.ts > sums\n Tests  1 failed | 2 passed (3)", "src/a.test.ts > sums"),
            ("not ok 2 - adds up\n# pass 1\n# fail 1", "adds up"),
        ] {
            assert!(matches!(read(log), TestOutcome::Failed(_)), "{log}");
            assert_eq!(log.lines().find_map(failed_test).as_deref(), Some(name));
        }
        assert!(matches!(read(r#"<testsuite errors="0" failures="2" tests="9">"#), TestOutcome::Failed(_)));
    }

    #[test]
    fn a_pass_does_not_speak_for_what_came_after_it() {
        let passed = "running 4 tests\ntest result: ok. 4 passed; 0 failed\n";
        for ending in [
            "running 2 tests\nerror: test failed, to rerun pass `--test io`",
            "Segmentation fault (core dumped)",
            "1 error was not a part of any test",
            "✓ 8 passed  ✗ 2 failed",
            "make: *** [Makefile:4: test] Error 137",
            "Error: Process completed with exit code 1.",
        ] {
            assert!(matches!(read(&format!("{passed}{ending}")), TestOutcome::Failed(_)), "{ending}");
        }
        assert!(matches!(read(&format!("child exited with code 1\n{passed}")), TestOutcome::Passed(_)));
        for log in [
            &format!("{passed}running 2 tests\ntest a ... ok"),
            "!!!!!! KeyboardInterrupt !!!!!!\n=== 5 passed in 1.0s ===",
            "  ✓ shows 3 passed",
        ] {
            assert_eq!(read(log), TestOutcome::Unclear, "{log}");
        }
    }

    #[test]
    fn an_escape_code_that_never_ends_hides_nothing() {
        assert!(matches!(read(&plain("2 passed\n\x1b]0;title\n1 failed")), TestOutcome::Failed(_)));
    }

    #[test]
    fn a_pass_needs_a_summary() {
        for log in [
            "===== 12 passed, 1 xfailed in 0.31s =====",
            "test result: ok. 4 passed; 0 failed; 0 ignored",
            "  ✓ shows 2 failed\nWARNING retry: 2 errors ignored\nTests: 4 passed, 4 total",
            "Ran 3 tests in 0.0s\n\nOK",
            "ok  \tshop/mail\t(cached)",
            "Tests run: 9, Failures: 0, Errors: 0",
            "# pass 3\n# fail 0",
            "test result: ok. 4 passed; 0 failed\n   Doc-tests shop\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed",
        ] {
            assert!(matches!(read(log), TestOutcome::Passed(_)), "{log}");
        }
        for log in [
            "",
            "collected 12 items\ntests/a.py ....",
            "test result: ok. 0 passed; 0 failed",
            "Ran 0 tests in 0.0s\n\nOK",
            "ok  \tshop\t0.1s [no tests to run]",
        ] {
            assert_eq!(read(log), TestOutcome::Unclear, "{log}");
        }
    }
}
