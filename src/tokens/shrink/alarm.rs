//! What no filter may leave out. A false alarm costs a line and a missed one costs a failure, so these match widely.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::patterns::any_of;

/// Whether `text` may report a failure, an error or a warning.
pub fn is_alarming(text: &[u8]) -> bool {
    static ALARM: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"(?i)error|warn|fail|panic|fatal|exception|traceback|assert|abort|crash|critical|severe|deprecat",
            r"(?i)denied|refused|time[d ]*out|cannot|can't|could not|couldn't|unable|invalid|unexpected|mismatch",
            r"(?i)not found|no such|not ok|missing|undefined|killed|segfault|segmentation|out of memory|vulnerab",
            r"(?i)\b(?:err|wrn|crit|ftl|emerg|alert|expected)\b",
            r"✕|✗|✘|✖|×|❌|⚠",
            r"^[EW](?::| |\d{4} )",
            // In these, only a number tells a failure from its neighbours.
            r"\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|HTTP)\b.*\s[45]\d\d\b",
            r#"(?i)(?:status|code)[\s"=:]+[45]\d\d\b"#,
            r#"(?i)\b(?:exit(?:ed)?|return(?:ed)?|rc)[ _]?(?:with )?(?:code|status)?[\s"=:]+-?[1-9]"#,
            r#""level": ?[456]0\b"#,
        ])
    });
    static EMPTY_FIELD: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"\b(?:errors?|failed|failures|warnings)=0(?:[ ,]|$)",
            r#""\w+": ?(?:0|null|""|\[\])(?:[,}]|$)"#,
        ])
    });
    ALARM.is_match(text) && ALARM.is_match(&EMPTY_FIELD.replace_all(text, b" "))
}

/// Whether `line` reports an alarm, where the name of a test or a package would only mention one.
pub fn is_stated(line: &[u8]) -> bool {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"(?i)(?:warn|warning|error|deprecated|deprecation|fatal|failed)(?:: |\])",
            r"(?i)\b(?:with|[1-9]\d*) (?:warning|error)s?(?:$|[,.;)]| in \d| [(\d])",
            r"(?i)\((?:warn|deprecat)",
            r" (?:WARN|WARNING|DEPRECATED)(?: |$)|⚠",
        ])
    });
    STATED.is_match(line)
}

/// Whether `line` points into a source file, as a stack frame or a diagnostic does.
pub fn has_location(line: &[u8]) -> bool {
    static LOCATION: LazyLock<Regex> =
        LazyLock::new(|| any_of(&[r"\w\.[A-Za-z]\w{0,5}[:(]\d", r"\bline \d", r"^[\w./-]*[A-Za-z]:\d+:"]));
    LOCATION.is_match(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_that_counts_no_errors_is_no_alarm() {
        let alarming = |line: &str| is_alarming(line.as_bytes());
        assert_eq!(["sent=4 errors=0", r#"{"error": null,"id":4}"#].map(alarming), [false; 2]);
        assert_eq!(["errors=0 failed=10", "error=0x5", "error: 0 is no port"].map(alarming), [true; 3]);
    }

    #[test]
    fn a_number_alone_can_be_an_alarm() {
        let alarming = |line: &str| is_alarming(line.as_bytes());
        assert_eq!(["GET /cart 503 4ms", "job 7 exited with code 2", "status=404"].map(alarming), [true; 3]);
        assert_eq!(["GET /cart 200 4ms", "job 7 exited with code 0", "status=204"].map(alarming), [false; 3]);
    }
}
