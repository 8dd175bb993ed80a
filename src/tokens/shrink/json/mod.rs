//! Reduces one large JSON document to its shape, a sample and its outliers. The result is JSON too.

mod extent;
mod failure;
mod node;
mod read;
mod survey;

use std::io::{BufReader, Read};

pub use extent::JsonExtent;
use serde::de::IgnoredAny;

use super::omitted::Omitted;

/// A smaller document is left whole.
pub const LARGE: usize = 8 << 10;

/// A log of JSON lines is not one document, and neither is a small one that is already whole.
pub fn may_open_large_document(head: &[u8]) -> bool {
    matches!(head.trim_ascii_start().first(), Some(b'{' | b'['))
        && match serde_json::from_slice::<IgnoredAny>(head) {
            Ok(_) => head.len() as u64 > super::gate::SHORT,
            Err(cause) => cause.is_eof(),
        }
}

pub fn is_one_document(input: impl Read) -> bool {
    serde_json::from_reader::<_, IgnoredAny>(BufReader::new(input)).is_ok()
}

/// `None` if this is not one document, or cannot be reduced faithfully in bounded memory.
pub fn summarise(input: impl Read) -> Option<(String, Omitted)> {
    let root = read::document(input)?;
    let (mut summary, mut omitted) = (String::new(), Omitted::default());
    root.render(0, &mut summary, &mut omitted);
    Some((summary, omitted))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn summary(document: &Value) -> Value {
        serde_json::from_str(&summarise(document.to_string().as_bytes()).unwrap().0).unwrap()
    }

    #[test]
    fn outliers_of_every_kind_keep_their_places() {
        let mut rows: Vec<Value> =
            (0..1000).map(|id| json!({"id": id, "zone": "eu", "ms": 10 + id % 20})).collect();
        rows[200]["zone"] = "mars".into();
        rows[400]["ms"] = 9000.into();
        rows[600]["retried"] = true.into();
        rows[800]["ms"] = Value::Null;
        let summary = summary(&json!({"page": 1, "rows": rows}));
        let items = summary["rows"].as_array().unwrap();
        assert_eq!(
            items.iter().filter_map(|row| row["id"].as_u64()).collect::<Vec<_>>(),
            [0, 1, 2, 200, 400, 600, 800, 999]
        );
        assert_eq!(items[3], "… 197 items");
        assert_eq!(
            items.last().unwrap(),
            "… 1,000 items in all; id: 0 to 999; zone: eu ×999, mars ×1; ms: 10 to 9000, null ×1; retried: true ×1"
        );
    }

    #[test]
    fn every_error_stays_however_deep_and_however_many() {
        let step =
            |n: usize| json!({"log": if n % 50 == 25 { format!("error {n}") } else { format!("fine {n}") }});
        let job = |job: usize| (format!("job{job}"), (job * 20..job * 20 + 20).map(step).collect::<Value>());
        let summary = summary(&(0..100).map(job).collect()).to_string();
        assert!((25..2000).step_by(50).all(|n| summary.contains(&format!("\"error {n}\""))));
        assert!(summary.matches("fine").count() < 400);
    }

    #[test]
    fn a_failure_is_known_by_its_place_or_its_shape_without_a_word_for_it() {
        let rows = |row: fn(usize) -> Value| (0..200).map(row).collect::<Value>();
        for document in [
            json!({"failures": rows(|n| json!({"case": n, "saw": (0..20).collect::<Vec<_>>()}))}),
            json!({"error": "x".repeat(900)}),
            rows(|n| json!({"message": format!("a{n} is never used"), "line": n})),
            rows(|n| json!({"rule": n, "severity": "HIGH"})),
        ] {
            assert_eq!(summary(&document), document);
        }
        let quiet = rows(|n| json!({"message": format!("tick {n}"), "severity": "INFO", "errors": []}));
        assert!(summary(&quiet).as_array().unwrap().len() < 10);
    }

    #[test]
    fn a_number_that_would_be_rounded_stops_the_summary() {
        assert!(summarise(&b"[123456789012345678901234567890]"[..]).is_none());
    }
}
