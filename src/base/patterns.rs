//! Regular expressions that are constants of the program.

use regex::{Regex, RegexBuilder, bytes};

const IS_CONSTANT: &str = "the pattern is a constant";

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect(IS_CONSTANT)
}

/// White space in `source` is for the reader.
pub fn spaced_pattern(source: &str) -> Regex {
    RegexBuilder::new(source).ignore_whitespace(true).build().expect(IS_CONSTANT)
}

/// Matches any of `forms` in output, which need not be UTF-8.
pub fn any_of(forms: &[&str]) -> bytes::Regex {
    let groups: Vec<String> = forms.iter().map(|form| format!("(?:{form})")).collect();
    bytes::RegexBuilder::new(&groups.join("|")).unicode(false).build().expect(IS_CONSTANT)
}
