//! Regular expressions that are written out for people to read.

/// White space in `source` is for the reader.
pub fn pattern(source: &str) -> regex::Regex {
    regex::RegexBuilder::new(source).ignore_whitespace(true).build().expect("the pattern is a constant")
}
