//! A terminal's escape codes.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::patterns::any_of;

/// Also says how many there were. A code that never ends is left in, since it would swallow the line.
pub fn without_escapes(text: &[u8]) -> (Cow<'_, [u8]>, usize) {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"\x1b\[[0-?]*[ -/]*[@-~]",
            r"\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)",
            r"\x1b[()][0-9A-Z]",
            r"\x1b[78=>M]",
        ])
    });
    if memchr::memchr(0x1b, text).is_none() {
        return (text.into(), 0);
    }
    let mut count = 0;
    let plain = ESCAPE.split(text).inspect(|_| count += 1).collect::<Vec<_>>().concat();
    (plain.into(), count - 1)
}

pub fn plain_text(output: &[u8]) -> String {
    String::from_utf8_lossy(&without_escapes(output).0).into_owned()
}
