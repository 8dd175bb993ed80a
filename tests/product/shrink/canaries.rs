//! Real tools' output for small projects with planted failures. Only its paths and hosts were changed.

use super::{handle_in, shrunk};

/// Each of `planted` must stay, in this order, and nothing that holds `routine` but for one step of context.
#[track_caller]
fn check(output: &str, routine: &str, planted: &[&str]) {
    let out = shrunk(output);
    handle_in(&out);
    let mut rest = out.as_str();
    for text in planted {
        rest =
            rest.split_once(text).unwrap_or_else(|| panic!("{text:?} is lost or out of order in:\n{out}")).1;
    }
    assert!(output.matches(routine).count() > 10 && out.matches(routine).count() <= 1, "{out}");
}

const RUST_WARNING: &str = "warning: unused variable: `planted_unused`\n --> src/lib.rs:2:9\n";

#[test]
fn cargo_test() {
    check(
        include_str!("output/cargo-test.txt"),
        "... ok",
        &[
            RUST_WARNING,
            "test basket::planted_sum ... FAILED",
            "weighing 3 parcels",
            "src/lib.rs:36:56:\nassertion `left == right` failed: planted: sum is off\n  left: 2\n right: 3\n",
            "src/lib.rs:72:38:\nplanted: no tariff",
            "Error: \"planted: depot closed\"",
            "42 passed; 3 failed; 1 ignored",
        ],
    );
}

#[test]
fn cargo_nextest() {
    check(
        include_str!("output/nextest.txt"),
        "PASS [",
        &[
            RUST_WARNING,
            "src/lib.rs:36:56:\n    assertion `left == right` failed: planted: sum is off\n      left: 2\n",
            "src/lib.rs:72:38:\n    planted: no tariff",
            "Error: \"planted: depot closed\"",
            "42 passed, 3 failed, 1 skipped",
        ],
    );
}

#[test]
fn pytest() {
    check(
        include_str!("output/pytest-v.txt"),
        "PASSED",
        &[
            "test_planted_sum FAILED",
            "test_planted_fixture ERROR",
            "E       KeyError: 'planted: no tariff'\n\ntests/test_invoice.py:48: KeyError",
            ">       assert [1, 2] == [1, 3]",
            "AssertionError: planted: sum is off\nE       assert [1, 2] == [1, 3]",
            "tests/test_basket.py:48: AssertionError",
            "tests/test_stamp.py::test_planted_warning\n",
            "test_stamp.py:47: DeprecationWarning: planted: depot closes soon",
            "1 failed, 43 passed",
        ],
    );
}

#[test]
fn go_test() {
    check(
        include_str!("output/go-v.txt"),
        "--- PASS",
        &[
            "=== RUN   TestPlantedSum\n    basket_test.go:20: weighing 3 parcels\n",
            "basket_test.go:21: planted: sum is off\n--- FAIL: TestPlantedSum",
            "=== CONT  TestPlantedTable/broken\n    invoice_test.go:21: planted: no tariff",
            "--- FAIL: TestPlantedTable/broken",
            "panic: planted: depot closed",
            "depot/depot_test.go:5",
        ],
    );
}

#[test]
fn jest() {
    check(
        include_str!("output/jest-v.txt"),
        "✓",
        &[
            "● basket › planted sum",
            "-   \"total\": 3,\n    +   \"total\": 2,",
            "(basket.test.js:17:26)",
            "planted: no tariff",
            "(invoice.test.js:17:11)",
            "console.warn\n    planted: depot closes soon",
            "(stamp.test.js:16:41)",
            "2 failed, 1 skipped, 43 passed",
        ],
    );
}

#[test]
fn vitest() {
    check(
        include_str!("output/vitest-v.txt"),
        "✓",
        &[
            "stderr | stamp.test.js > stamp > planted warning\nplanted: depot closes soon",
            "AssertionError: expected { total: 2 } to deeply equal { total: 3 }",
            "-   \"total\": 3,\n+   \"total\": 2,",
            "basket.test.js:17:26",
            "Error: planted: no tariff\n ❯ invoice.test.js:17:11",
            "2 failed | 43 passed",
        ],
    );
}

#[test]
fn tsc() {
    let wrong = "error TS2322: Type 'string' is not assignable to type 'number'.";
    let nested = "error TS2322: Type '{ a: { b: number; }; }' is not assignable to type '{ a: { b: string; }; }'.\n  \
                  The types of 'a.b' are incompatible between these types.";
    let errors = [(4, wrong), (5, nested), (8, wrong), (9, nested)];
    let planted = ["basket", "invoice", "stamp"]
        .map(|file| errors.map(|(line, error)| format!("{file}.ts:{line}:14 - {error}")));
    check(
        include_str!("output/tsc-pretty.txt"),
        "export const",
        &planted.iter().flatten().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[test]
fn pip_install() {
    check(
        include_str!("output/pip.txt"),
        "Collecting",
        &["Successfully installed blinker", "WARNING: Target directory"],
    );
}

#[test]
fn npm_install() {
    check(
        include_str!("output/npm.txt"),
        "npm http",
        &["npm warn EBADENGINE Unsupported engine", "required: { node: '<1' }", "added "],
    );
}
