//! What `show` gives, and how it reads.

use std::fmt;

use serde::{Serialize, Serializer};

use super::notes::NoteLines;
use super::symbols;
use crate::base::{Digest, RepoPath, text};
use crate::map::index::Freshness;
use crate::map::notes::Note;
use crate::source::outline::Kind;

/// `Display` gives a line that says what this is, and then the text.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Shown {
    pub path: RepoPath,
    pub view: View,
    /// The one that was asked for, with its parent.
    pub symbol: Option<String>,
    pub kind: Option<Kind>,
    /// Of a directory.
    pub state: Option<Freshness>,
    /// Of the whole file.
    pub line_count: Option<usize>,
    /// Each stretch of the file that the text holds, or outlines.
    pub ranges: Vec<LineRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<Focus>,
    /// The text is only the start of what was asked for.
    pub cut: bool,
    /// Of what was asked for and nothing else, so it outlives edits elsewhere in the file.
    pub hash: String,
    /// The caller has this text already, and it is left out.
    pub unchanged: bool,
    pub text: String,
    /// Of the lines that are masked in the text, as they really are: an edit to one changes `hash`.
    #[serde(serialize_with = "is_some")]
    pub masked: Option<Digest>,
    /// Warlock's own words about the text.
    pub remarks: Vec<String>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    File,
    Lines,
    Symbol,
    Outline,
    Page,
    /// The entries of a directory that has no page.
    Listing,
    /// The weightiest directories and files below a directory.
    Subtree,
}

/// The text holds only what bears on a word.
#[derive(Clone, Debug, Serialize)]
pub struct Focus {
    pub text: String,
    /// The lines that hold it.
    pub match_count: usize,
    /// The stretches that were searched.
    pub within: Vec<LineRange>,
}

/// Counted from 1, both ends included.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LineRange {
    pub start: usize,
    pub end: usize,
}

fn is_some<S: Serializer>(masked: &Option<Digest>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(masked.is_some())
}

impl Shown {
    pub(super) const HASH_DIGITS: usize = 12;

    /// What the text stands for, with the gaps that a focus leaves.
    pub(super) fn extent(&self) -> &[LineRange] {
        self.focus.as_ref().map_or(&self.ranges, |focus| &focus.within)
    }

    fn title(&self) -> String {
        let state = self.state.unwrap_or(Freshness::Unpacted).label();
        match (self.view, self.kind.zip(self.symbol.as_deref())) {
            (View::Symbol, Some((kind, symbol))) => format!("{kind} {}", text::one_line(symbol)),
            (View::File | View::Symbol, _) => "file".to_owned(),
            (View::Lines, _) => format!("of {}", text::count(self.line_count.unwrap_or_default(), "line")),
            (View::Outline, _) => "outline".to_owned(),
            (View::Subtree, _) => "map".to_owned(),
            (View::Page, _) => format!("{state} page"),
            (View::Listing, _) => format!("{state} directory with no page of its own"),
        }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &mut NoteLines::default())
    }
}

impl Shown {
    pub(super) fn write<'a>(&'a self, f: &mut fmt::Formatter<'_>, notes: &mut NoteLines<'a>) -> fmt::Result {
        let lines: Vec<String> = self.extent().iter().map(|it| symbols::lines(it.start, it.end)).collect();
        let place = format!("{}{}{}", self.path, if lines.is_empty() { "" } else { ":" }, lines.join(","));
        let mut asides = self.remarks.clone();
        if self.unchanged {
            writeln!(f, "unchanged: {place}")?;
            // The caller still lacks the rest of a text that was cut.
            asides.retain(|_| self.cut);
        } else {
            let cut = if self.cut { " (cut)" } else { "" };
            let printed = text::printable_source(&self.text);
            let focus =
                self.focus.as_ref().map_or_else(String::new, |Focus { text, match_count, .. }| {
                    let word = text::one_line(text);
                    format!(", around {} with `{}`", text::count(*match_count, "line"), text::clip(&word, 60))
                });
            write!(f, "{place} {}{focus}{cut}, hash {}\n{printed}", self.title(), self.hash)?;
            if printed != self.text {
                asides.push("control characters are shown as U+FFFD".to_owned());
            }
            asides.extend(notes.next(&self.notes));
        }
        asides.iter().try_for_each(|aside| writeln!(f, "[{}]", text::one_line(aside)))
    }
}
