//! The filter for output that is made of lines.

mod failures;
mod fields;
mod repeats;
mod rules;
mod sieve;

use std::sync::LazyLock;
use std::time::Duration;

use failures::Failures;
use regex::bytes::Regex;
pub use repeats::is_log_line;
use sieve::{Kept, LineEnding, Sieve};

use super::source::STALL_PATIENCE;
use crate::base::escapes::without_escapes;
use crate::base::patterns::any_of;

/// A longer line is passed on in pieces, unjudged.
const LONGEST_LINE: usize = 64 << 10;
const PROMPT_PATIENCE: Duration = Duration::from_millis(300);

/// Cuts bytes into lines for the sieve. However the bytes are chunked, the result is the same.
#[derive(Default)]
pub struct Filter {
    failures: Failures,
    sieve: Sieve,
    line: Vec<u8>,
    /// The start of this line has been given already, so its rest must be too.
    begun: bool,
}

impl Filter {
    pub fn kept(&self) -> &Kept {
        &self.sieve.kept
    }

    pub fn kept_mut(&mut self) -> &mut Kept {
        &mut self.sieve.kept
    }

    pub fn feed(&mut self, mut bytes: &[u8]) {
        while let Some(first) = bytes.first() {
            if self.line.ends_with(b"\r") && !matches!(first, b'\r' | b'\n') {
                self.end_line(LineEnding::Redrawn);
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes).map_or(bytes.len(), |at| at + 1);
            let (piece, rest) = bytes.split_at(end.min(LONGEST_LINE - self.line.len()));
            self.line.extend(piece);
            bytes = rest;
            if piece.ends_with(b"\n") {
                self.end_line(LineEnding::Final);
            } else if self.line.len() == LONGEST_LINE {
                self.settle();
            }
        }
    }

    fn end_line(&mut self, ending: LineEnding) {
        if std::mem::take(&mut self.begun) {
            self.sieve.pass(&self.line);
        } else {
            self.failures.line(&self.line, ending, &mut self.sieve);
        }
        self.line.clear();
    }

    pub fn pause(&mut self, quiet: Duration) {
        static PROMPT: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"(?:[?:>]|\[\w+/\w+\]|\(\S+\)) ?$"]));
        self.failures.pause(quiet > PROMPT_PATIENCE && self.line.is_empty(), &mut self.sieve);
        if quiet > STALL_PATIENCE
            || quiet > PROMPT_PATIENCE && PROMPT.is_match(&without_escapes(&self.line).0)
        {
            self.settle();
        }
    }

    /// Holds nothing back any more.
    pub fn settle(&mut self) {
        self.failures.settle(&mut self.sieve);
        self.sieve.pass(&self.line);
        self.begun |= !self.line.is_empty();
        self.line.clear();
    }

    pub fn finish(&mut self) {
        if !self.line.is_empty() {
            self.end_line(LineEnding::Final);
        }
        self.failures.finish(&mut self.sieve);
        self.settle();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn filtered<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Kept {
        let mut filter = Filter::default();
        chunks.into_iter().for_each(|chunk| filter.feed(chunk));
        filter.finish();
        filter.sieve.kept
    }

    fn text_of(output: &str) -> String {
        String::from_utf8(filtered([output.as_bytes()]).text).unwrap()
    }

    #[test]
    fn a_redrawn_line_leaves_its_last_form_and_its_alarms() {
        assert_eq!(
            text_of("1%\r2%\rwarning: slow\r3%\r\x1b[Kdone\r\nnext\r\r\n"),
            "warning: slow\ndone\r\nnext\r\r\n"
        );
    }

    #[test]
    fn only_meters_are_lost_to_a_carriage_return() {
        assert_eq!(text_of("⠋ a\r⠙ a\r3/9\rno tariff\r  left: 2\rend"), "no tariff\n  left: 2\nend");
    }

    #[test]
    fn a_go_test_keeps_its_log_only_if_it_does_not_pass() {
        let passing = "=== RUN   TestA\n    a_test.go:5: ready\n--- PASS: TestA (0.00s)\n";
        let failing = "=== RUN   TestAB\n    a_test.go:9: got 2\n";
        let end = "--- FAIL: TestAB (0.00s)\n";
        assert_eq!(
            text_of(&[passing, failing, "--- PASS: TestA (0.00s)\n", end].concat()),
            [failing, end].concat()
        );
    }

    #[test]
    fn a_failure_report_may_quote_what_looks_routine() {
        let report =
            "failures:\n\n---- a stdout ----\ntest b ... ok\n   Compiling c v1.0.0\ntest result: FAILED.\n";
        assert_eq!(text_of(&format!("{report}test d ... ok\n")), report);
    }

    #[test]
    fn a_jest_file_that_passed_keeps_only_what_it_printed() {
        let printed = "  ● Console\n\n    console.log\n      stamped\n";
        assert_eq!(
            text_of(&format!("PASS a.test.js\n  basket\n    ✓ sums\nPASS b.test.js\n{printed}")),
            printed
        );
    }

    #[test]
    fn pytest_loses_the_source_above_the_failing_line_and_nothing_that_only_resembles_it() {
        let (opening, source) = ("=== FAILURES ===\n", "    def test_a():\n        a = 1\n    \n");
        let rest = format!(
            ">       assert a == 2\nE       assert 1 == 2\n--- Captured stdout call ---\n{source}done\n"
        );
        assert_eq!(text_of(&[opening, source, &rest].concat()), [opening, &rest].concat());
    }

    #[test]
    fn the_values_under_a_failure_are_not_repeats() {
        let values: String = (0..60).map(|n| format!("-   row {n},\n")).collect();
        let report = format!("AssertionError: rows differ\n{values}");
        assert_eq!(text_of(&report), report);
    }

    #[test]
    fn a_tick_outside_a_test_run_is_no_pass() {
        for doubtful in [" ✔ Container shop-db-1  Error\n", "  ✓ Built, but the cache is missing\n"] {
            assert_eq!(text_of(&format!("{doubtful}    ✔ sums a basket\n")), doubtful);
        }
    }

    #[test]
    fn a_routine_line_stays_if_it_states_an_alarm_and_not_if_its_name_holds_one() {
        let named = "FAIL a.test.js\n    ✓ throws an error (2 ms)\n ✓ b.test.js > warns of rain 0ms\n\
        test error::tests::fails ... ok\nok 3 - rejects an invalid card\n";
        assert_eq!(text_of(named), "FAIL a.test.js\n");
        for stated in [
            "    ✓ saves an order (warning: the pool is full)\n",
            " ✓ b.test.js > compiles with 2 warnings 9ms\n",
            "    ✓ pays ⚠ slow\n",
            "ok 4 - ships # DeprecationWarning: use post()\n",
            "Requirement already satisfied: pip in ./lib WARNING: it is too old\n",
        ] {
            let out = text_of(&format!("PASS a.test.js\n{stated}    ✓ sums\n"));
            assert_eq!(out, stated);
        }
    }

    #[test]
    fn a_table_keeps_its_rows_and_a_long_one_those_that_stand_out() {
        let row = |n: usize| {
            let (ready, restarts) =
                (usize::from(!(700..720).contains(&n)), if n.is_multiple_of(97) { n } else { 0 });
            format!("worker-{n}   {ready}/1   Running   {restarts}   5d\n")
        };
        let short: String = (1..80).map(row).collect();
        assert_eq!(text_of(&short), short);
        let out = text_of(&(1..2000).map(row).collect::<String>());
        assert!((700..720).chain((97..2000).step_by(97)).all(|n| out.contains(&row(n))), "{out}");
        assert!(out.lines().count() < 250);
    }

    #[test]
    fn among_like_lines_a_number_that_stands_out_stays() {
        let line = |n: usize| {
            let (up, ms) = (
                if n.is_multiple_of(300) { 2 } else { 3 },
                if n.is_multiple_of(410) { 9000 } else { 10 + n % 7 },
            );
            format!("12:{:02}:{:02} INFO probe {n}: {up}/3 up in {ms}.{}ms\n", n / 60, n % 60, n * 37 % 1000)
        };
        let out = text_of(&(1..1000).map(line).collect::<String>());
        assert_eq!(out, [1, 2, 3, 300, 410, 600, 820, 900, 999].map(line).concat());
    }

    #[test]
    fn a_hunk_inside_other_output_is_untouched() {
        let hunk = format!("@@ -1,8 +1,9 @@\n{}\x1b[32m+new\x1b[m\n", "   ✓ same\n".repeat(8));
        assert_eq!(text_of(&format!("{hunk}   ✓ passes\n")), hunk);
    }

    fn output() -> impl Strategy<Value = Vec<u8>> {
        let pieces = [
            "\n",
            "\n",
            "\n",
            "\r",
            "\r\n",
            "\x1b[31m",
            "\x1b]",
            "test a ... ok\n",
            "=== RUN   T\n",
            "--- PASS: T (0s)\n",
            "    a_test.go:1: x\n",
            "12:00:01 INFO tick 7\n",
            "failures:\n",
            "@@ -1 +1 @@\n",
            "error ",
            "a.ts:1:1 - error TS1: x\n",
            "1 let a\n",
            "    def a():\n",
            ">   a\n",
            "Collecting a\n",
            "é",
        ];
        prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..120)
            .prop_map(|pieces| pieces.concat().into_bytes())
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_byte_is_kept_or_counted_however_it_arrives(output in output(), size in 1..40_usize) {
            let kept = filtered([output.as_slice()]);
            prop_assert_eq!(kept.text.len() + kept.omitted.bytes, output.len());
            prop_assert_eq!(filtered(output.chunks(size)).text, kept.text);
        }

        #[test]
        fn a_failure_survives_whatever_surrounds_it(before in output(), after in output()) {
            let planted = b"\nsrc/tax.rs:7: planted failure\n";
            let kept = filtered([before.as_slice(), planted, after.as_slice()]);
            prop_assert!(memchr::memmem::find(&kept.text, &planted[1..]).is_some());
        }
    }
}
