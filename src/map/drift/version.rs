//! One content of a file, as far as it may be kept and shown.

use std::collections::BTreeMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::base::{Digest, RepoPath};
use crate::source::outline::Outline;
use crate::source::repo::{Body, Content, Unread};

#[derive(Serialize, Deserialize)]
pub struct Version {
    /// Masked. `None` for a binary or a secret file.
    pub text: Option<String>,
    /// A digest of each line that masking changed, by its position, so that an edit to a masked value is still an edit.
    masked_lines: BTreeMap<usize, u64>,
}

impl Version {
    pub fn of(content: &Content) -> Self {
        let (masked, written) = (content.any_text(), content.unmasked());
        let pairs = written.unwrap_or_default().lines().zip(masked.unwrap_or_default().lines());
        let changed = pairs.enumerate().filter(|(_, (written, masked))| written != masked);
        let masked_lines = changed.map(|(at, (line, _))| (at, Digest::of(line.trim()).prefix())).collect();
        let text = if matches!(content.body, Body::Unread(Unread::Empty)) { Some("") } else { masked };
        Self { text: text.map(str::to_owned), masked_lines }
    }

    pub fn empty() -> Self {
        Self { text: Some(String::new()), masked_lines: BTreeMap::new() }
    }

    /// Each line as it is compared, and as it is shown.
    pub fn lines(&self) -> Option<Vec<(impl Hash + Ord, &str)>> {
        let lines = self.text.as_deref()?.split_inclusive('\n').enumerate();
        Some(lines.map(|(at, line)| ((line, self.masked_lines.get(&at)), line)).collect())
    }

    /// Whether only comments or white space differ. `None` unless both are text.
    pub fn has_the_code_of(&self, new: &Self, new_outline: &Outline, path: &RepoPath) -> Option<bool> {
        let (old_text, new_text) = (self.text.as_deref()?, new.text.as_deref()?);
        let is_the_same = || Outline::of(path, old_text).essence(old_text) == new_outline.essence(new_text);
        Some(self.masked_lines.values().eq(new.masked_lines.values()) && is_the_same())
    }
}
