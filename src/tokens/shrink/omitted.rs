//! The tally of what was left out, from which the last line is written.

use std::collections::BTreeMap;

use crate::base::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    LikeFailure,
    Passing,
    Skipped,
    Progress,
    Install,
    Excerpt,
    Repeated,
    JsonItem,
    LongString,
    Escape,
}

impl Omission {
    fn noun(self) -> &'static str {
        match self {
            Self::LikeFailure => "repeated failure report",
            Self::Passing => "passing line",
            Self::Skipped => "skipped test",
            Self::Progress => "progress line",
            Self::Install => "install line",
            Self::Excerpt => "excerpt line",
            Self::Repeated => "repeated line",
            Self::JsonItem => "JSON item",
            Self::LongString => "string end",
            Self::Escape => "escape code",
        }
    }
}

#[derive(Default)]
pub struct Omitted {
    counts: BTreeMap<Omission, usize>,
    /// Less what is said in their place.
    pub bytes: usize,
}

impl Omitted {
    pub fn add(&mut self, omission: Omission, count: usize, bytes: usize) {
        *self.counts.entry(omission).or_default() += count;
        self.bytes += bytes;
    }

    /// `2,999 passing lines and 12 escape codes`.
    pub fn phrase(&self) -> String {
        let parts: Vec<String> =
            self.counts.iter().map(|(kind, count)| text::count(*count, kind.noun())).collect();
        if parts.is_empty() { "white space".to_owned() } else { text::list(&parts) }
    }
}
