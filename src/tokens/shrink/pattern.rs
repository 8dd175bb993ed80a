//! The patterns by which lines of output are known.

use regex::bytes::{Regex, RegexBuilder};

/// Matches any of `forms` in output, which need not be UTF-8.
pub fn any_of(forms: &[&str]) -> Regex {
    let groups: Vec<String> = forms.iter().map(|form| format!("(?:{form})")).collect();
    RegexBuilder::new(&groups.join("|")).unicode(false).build().expect("the patterns are constants")
}
