//! Failures with one cause. The samples are each runner's output for one small project, in which one slip fails
//! eight tests, and five others fail with the same message elsewhere or another message in the same place.

use super::{handle_in, shrunk};
use crate::support::Sandbox;

const SLIPPED: [&str; 8] = ["empty", "single", "double", "bulk", "gift", "coupon", "refund", "export"];
const APART: [&str; 5] = ["postage", "north", "south", "left", "right"];

/// The names under each of warlock's headings, with the heading first.
fn groups(out: &str) -> Vec<Vec<String>> {
    let after_headings = out.split("\nwarlock: ").skip(1).map(|rest| {
        let mut lines = rest.lines().map(str::to_lowercase);
        let heading = lines.next();
        let is_name = |line: &String| line.starts_with("  ") && !line.starts_with("   ");
        heading.into_iter().chain(lines.take_while(is_name)).collect()
    });
    after_headings.collect()
}

/// `place` is in each report of the slip, and `elsewhere` in that of the same message in another place.
#[track_caller]
fn check(output: &str, place: &str, elsewhere: &str) -> String {
    let out = shrunk(output);
    handle_in(&out);
    assert!(output.matches(place).count() >= 8, "{place} is not in the sample");
    assert_eq!(out.matches(place).count() * 8, output.matches(place).count(), "{out}");
    let groups = groups(&out);
    let slip = groups.iter().find(|group| group[0].starts_with("7 more tests")).expect(&out);
    assert!(SLIPPED.iter().all(|name| slip.iter().any(|line| line.contains(name))), "{out}");
    assert!(APART.iter().all(|name| !groups.concat().concat().contains(name)), "{out}");
    for kept in [elsewhere, "no tariff for north", "no tariff for south"] {
        assert!(out.contains(kept), "{kept} is not in:\n{out}");
    }
    out
}

const PYTEST: &str = include_str!("output/one-slip/pytest.txt");

#[test]
fn pytest() {
    let out = check(PYTEST, "shop/cart.py:6: AttributeError", "shop/cart.py:9: AttributeError");
    assert!(out.contains("\n  tests/test_cart.py::test_total_gift\n"), "{out}");
    assert_eq!(out.matches("test_total_gift").count(), 1, "{out}");
    check(include_str!("output/one-slip/pytest-short.txt"), "shop/cart.py:6:", "shop/cart.py:9:");
}

#[test]
fn unittest() {
    check(include_str!("output/one-slip/unittest.txt"), "line 6, in taxed", "line 9, in postage");
}

#[test]
fn cargo() {
    check(include_str!("output/one-slip/cargo-test.txt"), "panicked at src/lib.rs:5:", "src/lib.rs:8:");
    check(include_str!("output/one-slip/nextest.txt"), "panicked at src/lib.rs:5:", "src/lib.rs:8:");
}

#[test]
fn go() {
    check(include_str!("output/one-slip/go.txt"), "cart_test.go:7:", "cart_test.go:41:");
    check(include_str!("output/one-slip/go-v.txt"), "cart_test.go:7:", "cart_test.go:41:");
}

#[test]
fn javascript() {
    for output in [
        include_str!("output/one-slip/jest.txt"),
        include_str!("output/one-slip/vitest.txt"),
        include_str!("output/one-slip/mocha.txt"),
        include_str!("output/one-slip/node-tap.txt"),
    ] {
        check(output, "cart.js:6:29", "cart.js:9:29");
    }
}

#[test]
fn colours_and_line_ends_change_nothing_and_the_original_is_kept() {
    let dressed = PYTEST.replace('\n', "\x1b[0m\r\n");
    let sandbox = Sandbox::without_git();
    let out = sandbox.warlock_reading(&["run"], &dressed).succeeds().out;
    assert_eq!(groups(&out), groups(&shrunk(PYTEST)));
    assert_eq!(sandbox.warlock(&["expand", handle_in(&out)]).succeeds().out, dressed);
}

/// Thirty of pytest's reports, which differ in what `body` makes of their number.
fn reports(body: impl Fn(usize) -> String) -> String {
    let report = |n| {
        format!("____ test_{n} ____\n\n>   check()\n\ntests/test_a.py:{}: \n_ _ _\n{}\n", n + 10, body(n))
    };
    format!("==== FAILURES ====\n{}==== 30 failed in 1.0s ====\n", (0..30).map(report).collect::<String>())
}

#[test]
fn what_may_be_another_cause_is_never_left_out() {
    const RAISED: &str = "E   KeyError: 'rate'\n\nshop/cart.py:6: KeyError";
    assert_eq!(groups(&shrunk(reports(|_| RAISED.to_owned())))[0].len(), 30);
    let apart: [fn(usize) -> String; 6] = [
        |n| format!("E   KeyError: {n}\n\nshop/cart.py:6: KeyError"),
        |n| format!("E   ValueError: 0x00c0ffee{n}\n\nshop/cart.py:6: ValueError"),
        |n| format!("shop/cart.py:{n}: in total\nE   KeyError: 1\n\n/v/site-packages/db.py:6: KeyError"),
        |n| {
            format!(
                "E   OSError\n\nshop/db.py:{n}: OSError\n\nThe above exception was the direct cause\n{RAISED}"
            )
        },
        |n| format!("{RAISED}\n---- Captured stderr call ----\nunknown flag -{n}"),
        |_| "E   assert False\n\ntests/helpers.py:3: AssertionError".to_owned(),
    ];
    for output in apart.map(reports) {
        assert!(groups(&shrunk(&output)).is_empty(), "{}", shrunk(&output));
    }
}

#[test]
fn a_time_in_a_log_may_differ_and_one_in_an_error_may_not() {
    let report = |n: usize, printed: &str, raised: &str| {
        format!(
            "---- t{n} stdout ----\n{printed}\nthread 't{n}' panicked at src/slots.rs:5:9:\nthe slot is taken:\n{raised}\n"
        )
    };
    let run = |reports: String| groups(&shrunk(format!("failures:\n{reports}test result: FAILED.\n"))).len();
    assert_eq!(run((10..50).map(|n| report(n, &format!("10:00:{n} INFO up"), "noon")).collect()), 1);
    assert_eq!(run((10..50).map(|n| report(n, "up", &format!("10:00:{n}"))).collect()), 0);
}

#[test]
fn a_traceback_that_many_tests_log_is_given_whole_once() {
    let outer =
        "  File \"shop/app.py\", line 40, in dispatch\n    reply = self.views[rule.endpoint](**arguments)\n";
    let last = |n: usize| {
        format!("  File \"shop/cart.py\", line {}, in total\n    self.rate\nKeyError: 'rate'", n % 2)
    };
    let out = shrunk(reports(|n| {
        format!(
            "E   assert 500 == 200\n---- Captured log call ----\nTraceback (most recent call last):\n{}{}",
            outer.repeat(2),
            last(n)
        )
    }));
    assert_eq!([out.matches(outer).count(), out.matches(&last(0)).count()], [4, 15], "{out}");
    assert_eq!(out.matches("test_1 logged the same error").count(), 14, "{out}");
}

#[test]
fn a_run_that_is_cut_short_still_names_its_failures() {
    let cut = &PYTEST[..PYTEST.find("def test_tariff_south").unwrap()];
    let out = shrunk(cut);
    assert!(SLIPPED.iter().all(|name| out.contains(name)) && out.contains(" test_tariff_south "), "{out}");
    assert_eq!(groups(&out).len(), 2, "{out}");
}

#[test]
fn the_same_place_in_another_go_package_is_another_cause() {
    let package = include_str!("output/one-slip/go.txt");
    assert_eq!(shrunk(package.repeat(2)).matches("cart_test.go:7:").count(), 2);
}
