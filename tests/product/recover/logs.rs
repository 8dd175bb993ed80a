//! Test logs.

use std::time::{Duration, SystemTime};

use super::{CART, project, recover};
use crate::support::Sandbox;

const PASSED: &str = "collected 12 items\n===== 12 passed in 0.31s =====\n";
const FAILED: &str =
    "FAILED tests/test_cart.py::test_weight - assert 15 == 12\n=== 1 failed, 11 passed in 0.3s ===\n";
const LOG: [&str; 2] = ["--test-log", "../run.log"];

/// So that the order of two writes does not rest on the clock's resolution.
fn touch_later(sandbox: &Sandbox, path: &str) {
    let file = std::fs::File::open(sandbox.path(path)).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
}

#[test]
fn a_log_older_than_the_code_vouches_for_nothing() {
    let sandbox = project();
    sandbox.write("../run.log", PASSED);
    sandbox.replace(CART, "12", "15");
    touch_later(&sandbox, CART);
    let dossier = recover(&sandbox, &LOG);
    dossier.fact("12 passed").unknown("../run.log is older than shop/cart.py,").step(1, "Run the tests");
    assert!(!dossier.0.to_string().contains("probably still pass"));
    assert!(
        dossier
            .list("evidence")
            .iter()
            .any(|record| record["source"] == "test_log" && record["freshness"] == "stale")
    );
}

#[cfg(unix)]
#[test]
fn a_deletion_outdates_a_log_too() {
    let sandbox = project();
    sandbox.write("../run.log", PASSED);
    std::fs::remove_file(sandbox.path("shop/queue.rs")).unwrap();
    touch_later(&sandbox, "shop");
    recover(&sandbox, &LOG).unknown("../run.log is older than shop/queue.rs");
}

#[test]
fn a_fresh_pass_is_only_an_inference() {
    let sandbox = project();
    sandbox.replace("tests/test_cart.py", "== 0", "< 1");
    sandbox.write("../run.log", PASSED);
    recover(&sandbox, &LOG).inference("../run.log probably still pass").step(1, "then commit");
}

#[test]
fn a_failure_reads_alike_however_it_was_saved() {
    let sandbox = project();
    let utf16: Vec<u8> = format!("\u{FEFF}{}", FAILED.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let coloured =
        FAILED.replace("FAILED", "\x1b[31mFAILED\x1b[0m").replace("1 failed", "\x1b[1m1 failed\x1b[0m");
    for saved in [FAILED.into(), utf16, coloured.into_bytes(), FAILED.replace('\n', "\r").into_bytes()] {
        sandbox.write("../run.log", saved);
        let dossier = recover(&sandbox, &LOG);
        dossier
            .fact("a failing run: \"1 failed, 11 passed in 0.3s\"")
            .step(1, "Fix `tests/test_cart.py::test_weight`");
    }
}

#[test]
fn a_run_that_was_cut_short_has_no_verdict() {
    let sandbox = project();
    sandbox.write("../run.log", "collected 12 items\ntests/test_cart.py ....");
    recover(&sandbox, &LOG).unknown("How the run in ../run.log ended is unknown");
}

#[test]
fn a_log_that_cannot_be_read_is_an_error() {
    let sandbox = project();
    sandbox.write("../run.bin", b"\0\x01");
    sandbox.write(".env", "A=1");
    for (log, code, words) in [
        ("none.log", 2, "does not exist"),
        ("shop", 2, "directory"),
        ("../run.bin", 1, "not text"),
        (".env", 1, "secret"),
    ] {
        sandbox.warlock(&["recover", "--test-log", log]).fails(code, words);
    }
}
