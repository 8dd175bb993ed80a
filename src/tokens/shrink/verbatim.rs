//! Tells from its opening that output is a diff, search results or binary, none of which is ever filtered.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::text::is_log_line;
use crate::base::escapes::without_escapes;
use crate::base::patterns::any_of;
use crate::base::text;

const LINES_JUDGED: usize = 400;
const FEWEST_HITS: usize = 10;

static DIFF_OPENING: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"^(?:diff -|Index: |Only in |@@ -\d)",
        r"^(?:commit|From) [0-9a-f]{7,}\b",
        r"^--- .*\n\+\+\+ ",
        r"^\*\*\* .*\n--- ",
        r"^[\d,]+[acd][\d,]+\r?\n[<>]",
    ])
});
static HIT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"^[^\s:]+(?::\d+:|-\d+-)",
        r"^\d+[:-]",
        r"^[^\s:]+\.[A-Za-z]\w*:(?:[^:]|$)",
        // A bare path, as a heading or in a listing.
        r"^[^\s:]*(?:/[^\s:]*|\.[A-Za-z]\w*)$",
    ])
});

pub fn must_pass(head: &[u8]) -> bool {
    let (plain, _) = without_escapes(head);
    text::has_nul_in_probe(head) || DIFF_OPENING.is_match(plain.trim_ascii_start()) || is_search(&plain)
}

fn is_search(head: &[u8]) -> bool {
    let lines = head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end);
    let lines: Vec<&[u8]> = lines.filter(|line| !matches!(*line, b"" | b"--")).collect();
    // Spread over all of the head: a build may open with many warnings that look like hits.
    let judged: Vec<_> = lines.iter().step_by(lines.len().div_ceil(LINES_JUDGED).max(1)).collect();
    let hits = judged.iter().filter(|line| HIT.is_match(line) && !is_log_line(line)).count();
    hits >= FEWEST_HITS && hits * 10 >= judged.len() * 9
}
