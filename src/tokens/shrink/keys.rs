//! Masks private keys line by line, for output of which only a part is shown: the secret filter cannot
//! recognise a key from its middle.

use std::sync::LazyLock;

use regex::bytes::{NoExpand, Regex};

use crate::base::patterns::any_of;
use crate::base::secrets::MASK;

static EDGE: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"-----(BEGIN|END)[ \w]*PRIVATE KEY"]));
static FULL_LINE: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"[A-Za-z0-9+/=]{32,}"]));
static LAST_LINE: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"(?mR)[A-Za-z0-9+/=]{4,}$"]));

/// An encrypted key has this many lines of headers before its body.
const HEADER_LINES: usize = 4;

#[derive(Clone, Copy, Default)]
pub enum KeyMask {
    #[default]
    Outside,
    Opened {
        lines_ago: usize,
    },
    Body,
}

impl KeyMask {
    /// Must be given every line, in order.
    pub fn apply(&mut self, line: &mut Vec<u8>) {
        let edge = EDGE.captures_iter(line).last().map(|edge| &edge[1] == b"BEGIN");
        let (next, material) = match (*self, edge) {
            (_, Some(true)) => (Self::Opened { lines_ago: 0 }, None),
            (_, Some(false)) | (Self::Outside, _) => (Self::Outside, None),
            _ if FULL_LINE.is_match(line) => (Self::Body, Some(&FULL_LINE)),
            (Self::Body, _) => (Self::Outside, Some(&LAST_LINE)),
            (Self::Opened { lines_ago: HEADER_LINES }, _) => (Self::Outside, None),
            (Self::Opened { lines_ago }, _) => (Self::Opened { lines_ago: lines_ago + 1 }, None),
        };
        if let Some(material) = material {
            *line = material.replace_all(line, NoExpand(MASK.as_bytes())).into_owned();
        }
        *self = next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(text: &str) -> String {
        let mut keys = KeyMask::default();
        let mask = |line: &str| {
            let mut line = line.into();
            keys.apply(&mut line);
            String::from_utf8(line).unwrap()
        };
        text.split_inclusive('\n').map(mask).collect()
    }

    #[test]
    fn a_logged_key_is_masked_and_a_quoted_header_masks_nothing() {
        let log = |body: &str, last: &str| {
            let lines =
                ["-----BEGIN PRIVATE KEY-----", body, body, last, "-----END PRIVATE KEY-----", "done"];
            lines.map(|line| format!("20:00:01 DEBUG app key: {line}\n")).concat()
        };
        assert_eq!(masked(&log(&"k3Jd9Qm2".repeat(8), "Zx8Lp4==")), log(MASK, MASK));
        let failure = "if pem.startswith('-----BEGIN PRIVATE KEY-----'):\nE AssertionError: unexpected\n";
        assert_eq!(masked(failure), failure);
    }
}
