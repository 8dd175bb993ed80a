//! Lines of text, some of which lead somewhere.

use std::ops::Range;

use super::Line;
use crate::views::workbench::target::Target;

#[derive(Default)]
pub struct Document {
    pub lines: Vec<Line>,
    /// In the order of their lines.
    pub links: Vec<Link>,
    /// The lines at which a run of changed lines starts.
    pub changes: Vec<usize>,
}

/// Where the cursor can rest.
pub struct Link {
    pub lines: Range<usize>,
    pub target: Target,
}

impl From<Vec<Line>> for Document {
    fn from(lines: Vec<Line>) -> Self {
        Self { lines, ..Self::default() }
    }
}

impl Document {
    pub fn push(&mut self, line: Line) {
        self.lines.push(line);
    }

    pub fn link(&mut self, lines: impl IntoIterator<Item = Line>, target: Target) {
        let start = self.lines.len();
        self.lines.extend(lines);
        self.links.push(Link { lines: start..self.lines.len(), target });
    }

    /// A heading, set off from what came before.
    pub fn section(&mut self, heading: Line) {
        if !self.lines.is_empty() {
            self.push(Line::blank());
        }
        self.push(heading);
    }

    /// The next line starts a run of changed lines.
    pub fn note_change(&mut self) {
        self.changes.push(self.lines.len());
    }

    pub fn append(&mut self, other: Self) {
        let shift = self.lines.len();
        let shifted = |link: Link| Link { lines: link.lines.start + shift..link.lines.end + shift, ..link };
        self.links.extend(other.links.into_iter().map(shifted));
        self.changes.extend(other.changes.iter().map(|line| line + shift));
        self.lines.extend(other.lines);
    }

    /// The last link that starts at or before a line, or else the first.
    pub fn link_near(&self, line: usize) -> usize {
        self.links.partition_point(|link| link.lines.start <= line).saturating_sub(1)
    }
}
