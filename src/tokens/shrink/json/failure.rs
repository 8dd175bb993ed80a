//! How JSON reports a failure, an error or a warning without saying so in words.

use super::node::{Collection, Kind, Node};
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
pub fn is_reported(key: &str, node: &Node) -> bool {
    match &node.value {
        Kind::Collection(collection) => collection.length > 0 && heads_a_report(key),
        Kind::Scalar { value, .. } if is_among(key, SUCCESS_KEYS) => *value == false || *value == "false",
        Kind::Scalar { value, .. } if is_among(key, STATUS_KEYS) => matches!(value.as_u64(), Some(400..600)),
        Kind::Scalar { value, .. } if value.is_null() || *value == false || *value == 0 || *value == "" => {
            false
        }
        Kind::Scalar { value, .. } if is_among(key, &["severity"]) => {
            !value.as_str().is_some_and(|severity| is_among(severity, CALM_SEVERITIES))
        }
        Kind::Scalar { .. } => is_among(key, EXIT_KEYS) || heads_a_report(key),
    }
}

/// A message with a place in a file, as linters write them.
pub fn is_diagnostic(collection: &Collection) -> bool {
    let has =
        |keys| collection.items.iter().filter_map(|item| item.key.as_deref()).any(|key| is_among(key, keys));
    collection.is_object && has(MESSAGE_KEYS) && has(PLACE_KEYS)
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
