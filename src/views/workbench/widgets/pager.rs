//! A scrolling view of a [`Document`], with a cursor on its links.

use ratatui::layout::{Margin, Rect};

use super::{Canvas, Document, Pointer, Reader};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::target::Target;
use crate::views::workbench::theme::Background;

#[derive(Clone, Default)]
pub struct Pager {
    reader: Reader,
    /// A position among the links.
    at: usize,
    /// The text was scrolled under the cursor, which the next draw brings back into view.
    is_adrift: bool,
    /// The last document had no link for the cursor to stand on.
    is_parked: bool,
    /// The line of the last match, which may have no link.
    found: Option<usize>,
}

impl Pager {
    /// For a document in which every line is a link. The line is counted from 1.
    pub fn on_line(line: usize) -> Self {
        let mut pager = Self { at: line.saturating_sub(1), ..Self::default() };
        pager.reader.centre(pager.at);
        pager
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn target<'a>(&self, document: &'a Document) -> Option<&'a Target> {
        document.links.get(self.at).or(document.links.last()).map(|link| &link.target)
    }

    /// Keeps the cursor on what it led to in the document that this one replaces.
    pub fn follow(&mut self, target: &Target, document: &Document) {
        let same = document.links.iter().enumerate().filter(|(_, link)| link.target == *target);
        self.at = same.map(|(at, _)| at).min_by_key(|at| at.abs_diff(self.at)).unwrap_or(self.at);
    }

    /// Whether `action` is one that moves.
    pub fn step(&mut self, action: Action, document: &Document) -> bool {
        let Some(last) = document.links.len().checked_sub(1) else { return self.reader.step(action) };
        let at = self.at.min(last);
        let (line, half) = (document.links[at].lines.start, self.reader.half_page());
        let wanted = match action {
            Action::Down if at < last => at + 1,
            Action::Up if at > 0 => at - 1,
            Action::PageDown if at < last => document.link_near(line + half).max(at + 1),
            Action::PageUp if at > 0 => document.link_near(line.saturating_sub(half)),
            Action::NextChange | Action::PreviousChange => {
                return self.step_to_change(action == Action::NextChange, line, document);
            }
            Action::Top | Action::Bottom => {
                self.at = if action == Action::Top { 0 } else { last };
                self.found = None;
                return self.reader.step(action);
            }
            _ => {
                self.is_adrift = self.reader.step(action);
                return self.is_adrift;
            }
        };
        (self.at, self.found) = (wanted, None);
        self.reader.reveal(document.links[wanted].lines.clone());
        true
    }

    fn step_to_change(&mut self, is_forwards: bool, from: usize, document: &Document) -> bool {
        let starts = &document.changes;
        let wanted = if is_forwards {
            starts.iter().find(|start| **start > from).or(starts.first())
        } else {
            starts.iter().rfind(|start| **start < from).or(starts.last())
        };
        wanted.inspect(|line| self.go_to(**line, document)).is_some()
    }

    fn go_to(&mut self, line: usize, document: &Document) {
        self.at = document.link_near(line);
        self.reader.bring_into_view(line);
    }

    /// Whether it was a click on the cursor's own row, which opens it.
    pub fn point(&mut self, pointer: Pointer, document: &Document) -> bool {
        match pointer {
            Pointer::Wheel(_, action) => _ = self.step(action, document),
            Pointer::Click(position) => {
                let Some(line) = self.reader.line_at(position) else { return false };
                let clicked = document.link_near(line);
                if document.links.get(clicked).is_some_and(|link| link.lines.contains(&line)) {
                    return std::mem::replace(&mut self.at, clicked) == clicked;
                }
            }
        }
        false
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, document: &Document, shows_cursor: bool) {
        let Document { lines, links, .. } = document;
        self.keep_cursor(document);
        let from = self.found.or(links.get(self.at).map(|link| link.lines.start)).unwrap_or(0);
        if let Some(line) = canvas.seek(from, lines.len(), |line| lines[line].text()) {
            self.go_to(line, document);
            self.found = Some(line);
        }
        self.reader.show(canvas, area, lines);
        if std::mem::take(&mut self.is_adrift) {
            self.come_into_view(document);
            canvas.is_unsettled = true;
        }
        let Some(link) = links.get(self.at).filter(|_| shows_cursor) else { return };
        let ground = if canvas.focused { Background::Selected } else { Background::Resting };
        for (_, place) in self.reader.rows_shown().iter().filter(|(line, _)| link.lines.contains(line)) {
            canvas.shade(place.outer(Margin::new(1, 0)), ground);
        }
    }

    /// A file is empty for a moment while it is saved, and the cursor must outlast that.
    fn keep_cursor(&mut self, Document { links, .. }: &Document) {
        let was_parked = std::mem::replace(&mut self.is_parked, links.is_empty() && self.at > 0);
        let Some(last) = links.len().checked_sub(1) else { return };
        self.at = self.at.min(last);
        if was_parked {
            self.reader.centre(links[self.at].lines.start);
        }
    }

    fn come_into_view(&mut self, document: &Document) {
        let shown = self.reader.rows_shown().iter().map(|(line, _)| (*line, document.link_near(*line)));
        let linked =
            shown.filter(|(line, at)| document.links.get(*at).is_some_and(|it| it.lines.contains(line)));
        self.at = linked.map(|(_, at)| at).min_by_key(|at| at.abs_diff(self.at)).unwrap_or(self.at);
    }
}
