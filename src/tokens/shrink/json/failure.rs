//! How JSON reports a failure, an error or a warning without saying so in words.

use serde_json::Value;

use crate::tokens::shrink::alarm;

const SUCCESS_KEYS: &[&str] = &["healthy", "ok", "passed", "success", "valid"];
const STATUS_KEYS: &[&str] = &["code", "status", "statusCode", "status_code"];
const EXIT_KEYS: &[&str] = &["exit", "exitCode", "exit_code", "returncode"];
const FINDINGS_KEYS: &[&str] = &["diagnostics", "findings", "offenses", "problems", "stack", "violations"];
const MESSAGE_KEYS: &[&str] = &["message", "msg", "text"];
const PLACE_KEYS: &[&str] = &["line", "line_number", "lineno", "loc", "location", "pos", "range", "spans"];
const CALM_SEVERITIES: &[&str] = &["debug", "default", "info", "none", "notice", "trace"];

/// Whether all that lies under `key` is a report, of which nothing may be left out.
pub fn heads_a_report(key: &str) -> bool {
    is_among(key, FINDINGS_KEYS) || alarm::is_alarming(key.as_bytes())
}

/// `"errors": 0` is no alarm, and `"ok": false` is one.
pub fn is_reported(key: &str, scalar: &Value) -> bool {
    if is_among(key, SUCCESS_KEYS) {
        *scalar == false || *scalar == "false"
    } else if is_among(key, STATUS_KEYS) {
        matches!(scalar.as_u64(), Some(400..600))
    } else if scalar.is_null() || *scalar == false || *scalar == 0 || *scalar == "" {
        false
    } else if is_among(key, &["severity"]) {
        !scalar.as_str().is_some_and(|severity| is_among(severity, CALM_SEVERITIES))
    } else {
        is_among(key, EXIT_KEYS) || heads_a_report(key)
    }
}

/// Whether an object with these keys is a message with a place in a file, as linters write them.
pub fn is_diagnostic<'a>(keys: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |known| keys.clone().any(|key| is_among(key, known));
    has(MESSAGE_KEYS) && has(PLACE_KEYS)
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
