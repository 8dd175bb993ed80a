//! A line of toned text. All text reaches the screen through here, so none can carry an escape code.

use std::fmt::Display;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::base::{RepoPath, text};
use crate::views::workbench::theme::{Background, Tone};

const TAB: &str = "    ";
/// A part that is set at the right edge is left out before the line itself gets less than this.
const LEAST_ROOM: usize = 16;

/// Columns on the screen. Each grapheme is measured alone, as it is drawn.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.graphemes(true).map(UnicodeWidthStr::width).sum() }
}

/// The end of `text` within `columns`, after an ellipsis if the start was cut.
pub fn tail(text: &str, columns: usize) -> String {
    let mut used = 0;
    let overflows = |(_, grapheme): &(usize, &str)| {
        used += grapheme.width();
        used >= columns
    };
    match text.grapheme_indices(true).rev().find(overflows) {
        Some((at, grapheme)) if width(text) > columns => format!("…{}", &text[at + grapheme.len()..]),
        _ => text.to_owned(),
    }
}

/// `text` within `columns`, less its middle if it is too long, so that a file's extension still shows.
pub fn middle(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    let extension = text.rfind('.').map_or(0, |dot| width(&text[dot..]) + 1);
    let end = tail(text, columns.div_ceil(2).max(extension.min(columns * 3 / 4)));
    let mut used = width(&end);
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used <= columns
    };
    text.graphemes(true).take_while(fits).chain([end.as_str()]).collect()
}

type Span = (Tone, String);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Flow {
    #[default]
    Cut,
    /// Further rows are indented by this much.
    Wrap(usize),
    /// A rule fills the rest of the row.
    Rule,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    spans: Vec<Span>,
    right: Vec<Span>,
    flow: Flow,
    /// The span that loses its start before anything else is cut: the directories of a path.
    yielding: Option<usize>,
    ground: Option<Background>,
}

impl Line {
    pub fn blank() -> Self {
        Self::default()
    }

    pub fn of(tone: Tone, text: impl Display) -> Self {
        Self::blank().and(tone, text)
    }

    /// A sentence or more, wrapped.
    pub fn prose(tone: Tone, text: impl Display) -> Self {
        Self::of(tone, text).wrapped(0)
    }

    pub fn heading(title: impl Display) -> Self {
        Self::of(Tone::Title, title).ruled()
    }

    /// A label in a column of its own, to which the value is then added.
    pub fn labelled(label: &str, column: usize) -> Self {
        Self::of(Tone::Muted, format!("{label:column$}")).wrapped(column)
    }

    pub fn and(mut self, tone: Tone, text: impl Display) -> Self {
        let text = text.to_string();
        let is_safe = !text.contains(text::is_unprintable);
        let safe = if is_safe { text } else { text::printable(&text).replace('\t', TAB).replace('\n', " ") };
        self.spans.push((tone, safe));
        self
    }

    /// Adds `text`, with whatever stands in backticks as code.
    pub fn and_markup(self, tone: Tone, text: &str) -> Self {
        if !text.matches('`').count().is_multiple_of(2) {
            return self.and(tone, text);
        }
        let tones = [tone, Tone::Code].into_iter().cycle();
        text.split('`').zip(tones).fold(self, |line, (part, tone)| line.and(tone, part))
    }

    /// Adds a path with its name in front of the eye.
    pub fn and_path(self, path: &RepoPath) -> Self {
        let spelled = path.to_string();
        let (directory, name) = spelled.split_at(spelled.rfind('/').map_or(0, |slash| slash + 1));
        let mut line = self.and(Tone::Muted, directory);
        line.yielding = Some(line.spans.len() - 1);
        line.and(Tone::Strong, name)
    }

    pub fn join(mut self, other: Self) -> Self {
        self.yielding = self.yielding.or(other.yielding.map(|at| at + self.spans.len()));
        self.spans.extend(other.spans);
        self
    }

    /// Sets `other` at the right edge, where there is room.
    pub fn right(mut self, other: Self) -> Self {
        self.right.extend(other.spans);
        self
    }

    pub fn wrapped(self, indent: usize) -> Self {
        Self { flow: Flow::Wrap(indent), ..self }
    }

    pub fn ruled(self) -> Self {
        Self { flow: Flow::Rule, ..self }
    }

    /// What a text draws behind all of the line's rows.
    pub fn on(self, ground: Option<Background>) -> Self {
        Self { ground, ..self }
    }

    pub fn ground(&self) -> Option<Background> {
        self.ground
    }

    /// What a search sees.
    pub fn text(&self) -> String {
        self.spans.iter().chain(&self.right).map(|(_, text)| text.as_str()).collect()
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| width(text)).sum()
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The rows that this line takes on a screen of `columns`.
    pub fn rows(&self, columns: usize) -> Vec<Self> {
        match self.flow {
            Flow::Wrap(indent) if self.width() > columns => self.wrap(columns, indent.min(columns / 2)),
            _ => vec![self.fitted(columns)],
        }
    }

    /// Exactly one row of at most `columns`.
    pub fn fitted(&self, columns: usize) -> Self {
        let mut right = Self { spans: self.right.clone(), ..Self::blank() };
        if right.width() + 1 + self.width().min(LEAST_ROOM) > columns {
            right = Self::blank();
        }
        let mut row = self.cut(columns - right.width() - usize::from(right.width() > 0));
        let gap = columns.saturating_sub(row.width() + right.width());
        if self.flow == Flow::Rule && gap > 2 {
            let [before, after] = [&row, &right].map(|part| if part.width() > 0 { " " } else { "" });
            row = row
                .and(Tone::Border, [before, &"─".repeat(gap - before.len() - after.len()), after].concat());
        } else if right.width() > 0 {
            row = row.and(Tone::Text, " ".repeat(gap));
        }
        row.join(right)
    }

    /// Cut or padded to exactly `columns`, for a table.
    pub fn column(&self, columns: usize) -> Self {
        let cell = self.cut(columns);
        let gap = columns.saturating_sub(cell.width());
        cell.and(Tone::Text, " ".repeat(gap))
    }

    fn cut(&self, columns: usize) -> Self {
        if self.width() <= columns {
            return Self { spans: self.spans.clone(), ..Self::blank() };
        }
        if let Some(yielding) = self.yielding {
            let needed: usize = self.spans[..yielding + 2].iter().map(|(_, text)| width(text)).sum();
            let mut line = Self { spans: self.spans.clone(), ..Self::blank() };
            let directories = &mut line.spans[yielding].1;
            if needed > columns && !directories.is_empty() {
                *directories =
                    tail(directories, (width(directories) + columns).saturating_sub(needed).max(2));
            }
            let before: usize = line.spans[..=yielding].iter().map(|(_, text)| width(text)).sum();
            let name = &mut line.spans[yielding + 1].1;
            *name = middle(name, columns.saturating_sub(before));
            return line.cut(columns);
        }
        let (mut row, mut used) = (Self::blank(), 0);
        for (tone, grapheme) in self.graphemes() {
            used += grapheme.width();
            if used >= columns {
                row.push(tone, if columns > 0 { "…" } else { "" });
                break;
            }
            row.push(tone, grapheme);
        }
        row
    }

    /// Breaks after a space where there is one, and inside a word that fills a whole row.
    fn wrap(&self, columns: usize, indent: usize) -> Vec<Self> {
        let graphemes: Vec<_> = self.graphemes().collect();
        let (mut rows, mut rest) = (Vec::new(), graphemes.as_slice());
        while !rest.is_empty() {
            let margin = if rows.is_empty() { 0 } else { indent };
            let mut used = margin;
            let fits = |(_, grapheme): &&(Tone, &str)| {
                used += grapheme.width();
                used <= columns
            };
            let fitting = rest.iter().take_while(fits).count().max(1);
            let is_gap = |at: &usize| rest.get(*at).is_none_or(|(_, grapheme)| *grapheme == " ");
            let end = (indent - margin + 1..=fitting).rev().find(is_gap).unwrap_or(fitting);
            let mut row = Self::of(Tone::Text, " ".repeat(margin));
            rest[..end].iter().for_each(|(tone, grapheme)| row.push(*tone, grapheme));
            rows.push(row.cut(columns));
            let spaces = rest[end..].iter().take_while(|(_, grapheme)| *grapheme == " ").count();
            rest = &rest[end + spaces..];
        }
        rows
    }

    fn graphemes(&self) -> impl Iterator<Item = (Tone, &str)> {
        self.spans.iter().flat_map(|(tone, text)| text.graphemes(true).map(move |grapheme| (*tone, grapheme)))
    }

    fn push(&mut self, tone: Tone, grapheme: &str) {
        match self.spans.last_mut() {
            Some((last, text)) if *last == tone => text.push_str(grapheme),
            _ => self.spans.push((tone, grapheme.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &Line, columns: usize) -> Vec<String> {
        line.rows(columns)
            .iter()
            .map(|row| row.spans.iter().map(|(_, text)| text.as_str()).collect())
            .collect()
    }

    #[test]
    fn text_is_cut_by_display_width() {
        assert_eq!(shown(&Line::of(Tone::Text, "发票发票"), 6), ["发票…"]);
        assert_eq!(
            shown(&Line::of(Tone::Text, "name").right(Line::of(Tone::Muted, "4 KB")), 12),
            ["name    4 KB"]
        );
        assert_eq!(
            shown(&Line::blank().and_path(&RepoPath::from_stored("crates/core/main.rs")), 13),
            ["…core/main.rs"]
        );
        assert_eq!(middle("RealInterceptorChainTest.kt", 14), "RealInt…est.kt");
        assert_eq!(middle("发票发票发票发票.properties", 16), "发票….properties");
        assert_eq!(shown(&Line::heading("Files"), 10), ["Files ────"]);
    }

    #[test]
    fn wrapping_hangs_and_splits_only_overlong_words() {
        let line =
            Line::of(Tone::Muted, "- ").and_markup(Tone::Text, "reads `the_long_name` twice").wrapped(2);
        assert_eq!(shown(&line, 12), ["- reads", "  the_long_n", "  ame twice"]);
    }

    #[test]
    fn no_text_overflows_or_drives_the_terminal() {
        let pieces = ["a", " ", "发", "👩‍👩‍👧", "e\u{301}", "\x1b[2J", "\t", "\n", "\u{202E}", "\u{9b}", "`"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut text = || (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (left, right): (String, String) = (text(), text());
            let line = Line::blank().and_markup(Tone::Text, &left).right(Line::of(Tone::Muted, right));
            let columns = random.usize(..40);
            for line in [line.clone(), line.clone().ruled(), line.wrapped(random.usize(..9))] {
                for row in shown(&line, columns) {
                    assert!(width(&row) <= columns && !row.contains(text::is_unprintable), "{row:?}");
                }
            }
        }
    }
}
