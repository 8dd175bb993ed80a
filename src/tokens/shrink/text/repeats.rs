//! Finds lines that say what earlier ones said, but for their numbers.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use regex::bytes::Regex;

use super::fields::{MOST_FIELDS, NumberField, Numeral};
use crate::base::patterns::any_of;

/// Lines of one shape that are shown before the rest count as repeats.
const SHOWN: usize = 3;
/// The same, for lines that are scattered and not plainly from a log.
const SHOWN_IF_SCATTERED: usize = 20;
/// The same, for the rows of a table, whose numbers are what was asked for.
const SHOWN_OF_A_TABLE: usize = 200;
const SHOWN_OF_ONE_ALARM: usize = 5;
/// After an alarm, this many lines may be its details, where the numbers are the point.
const DETAIL_LINES: usize = 100;
const MOST_SHAPES: usize = 4096;

static TIMESTAMP: LazyLock<Regex> =
    LazyLock::new(|| any_of(&[r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?"]));

pub fn is_log_line(line: &[u8]) -> bool {
    static LOG: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"^[\[\d/T -]*\d\d:\d\d:\d\d",
            r"^\[?(?:INFO|DEBUG|TRACE|NOTICE)\b",
            r"^[\d.]+ - \S+ \[",
            r#"^\{.*"(?:level|severity)": ?"#,
            r"^(?:time|ts|level)=",
        ])
    });
    LOG.is_match(line)
}

pub fn without_time(log_line: &[u8]) -> Cow<'_, [u8]> {
    TIMESTAMP.replace(log_line, b"")
}

#[derive(Default)]
struct Shape {
    seen: usize,
    noisy: bool,
    fields: Vec<NumberField>,
}

#[derive(Default)]
pub struct Repeats {
    shapes: HashMap<u64, Shape>,
    /// The shape of the line before, and how many like it came in a row.
    run: (u64, usize),
    /// Those of the line at hand, and a digest of those of the line before.
    numerals: Vec<Numeral>,
    last_numerals: u64,
    /// The same for an alarm, which is compared whole.
    alarm_run: (Vec<u8>, usize),
    detail_left: usize,
}

impl Repeats {
    /// An alarm or a location repeats only itself, at another time and with nothing shown in between.
    pub fn is_repeated_alarm(&mut self, line: &[u8]) -> bool {
        let timeless = if is_log_line(line) { without_time(line) } else { line.into() };
        if *timeless != self.alarm_run.0 {
            self.alarm_run = (timeless.into_owned(), 0);
        }
        self.alarm_run.1 += 1;
        self.detail_left = DETAIL_LINES;
        self.alarm_run.1 > SHOWN_OF_ONE_ALARM
    }

    pub fn is_repeat(&mut self, line: &[u8]) -> bool {
        let key = shape_of(line, &mut self.numerals);
        let has_number = line.iter().any(u8::is_ascii_digit);
        let numerals =
            self.numerals.iter().fold(key, |all, next| FixedState::default().hash_one((all, next.digest)));
        let is_copy = std::mem::replace(&mut self.last_numerals, numerals) == numerals;
        self.run = (key, if self.run.0 == key { self.run.1 + 1 } else { 1 });
        let in_detail = self.detail_left > 0;
        self.detail_left = self.detail_left.saturating_sub(1);
        if self.shapes.len() >= MOST_SHAPES {
            self.shapes.clear();
        }
        let shape = self.shapes.entry(key).or_default();
        shape.seen += 1;
        let in_a_run = self.run.1 > SHOWN && !in_detail;
        // Only a line that stands by itself, and is not a value or a brace, is dropped away from its like.
        if !shape.noisy && shape.seen > SHOWN {
            let is_sentence =
                line.first().is_some_and(|first| first.is_ascii_alphanumeric() || *first == b'[')
                    && line.iter().any(u8::is_ascii_alphabetic);
            let scattered = has_number && shape.seen > SHOWN_IF_SCATTERED && !in_detail;
            shape.noisy = is_log_line(line) || is_sentence && (in_a_run || scattered);
        }
        let is_row = !is_copy && is_table_row(line);
        let patience = if is_row { SHOWN_OF_A_TABLE } else { SHOWN };
        shape.fields.resize_with(self.numerals.len().min(MOST_FIELDS), NumberField::default);
        let mut is_news = is_row && has_number && shape.seen <= SHOWN_OF_A_TABLE;
        for (field, numeral) in shape.fields.iter_mut().zip(&self.numerals) {
            is_news |= field.watch(numeral, patience);
        }
        let repeat = (shape.noisy || in_a_run) && !is_news;
        if !repeat {
            self.alarm_run.1 = 0;
        }
        repeat
    }
}

/// Three cells or more, set apart by spaces, tabs or bars, or by commas alone.
fn is_table_row(line: &[u8]) -> bool {
    static ROW: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[r"\S(?:  |\t| ?\|| ?│).*\S(?:  |\t| ?\|| ?│).*\S", r"^[^\s,]*,[^\s,]*,\S+$"])
    });
    ROW.is_match(line) && !is_log_line(line)
}

/// A digest of `line` in which all numbers and hex ids are alike. Those outside its timestamp become `numerals`.
fn shape_of(line: &[u8], numerals: &mut Vec<Numeral>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    let time = TIMESTAMP.find(line).map_or(0..0, |time| time.range());
    let mut at = 0;
    numerals.clear();
    for run in line.chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit()) {
        let is_numeral = run.iter().any(u8::is_ascii_digit);
        hasher.write(if is_numeral { b"0" } else { run });
        if is_numeral && !time.contains(&at) {
            let is_fraction = line[..at].ends_with(b".");
            let size = str::from_utf8(run).ok().filter(|_| !is_fraction).and_then(|run| run.parse().ok());
            numerals.push(Numeral { digest: FixedState::default().hash_one(run), size });
        }
        at += run.len();
    }
    hasher.finish()
}
