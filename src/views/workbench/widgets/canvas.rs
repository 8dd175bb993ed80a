//! One frame being drawn.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::line::width;
use super::{Finder, Line, cells, take_left, take_top};
use crate::base::Error;
use crate::views::workbench::keymap::{Action, Keymap};
use crate::views::workbench::theme::{Background, Theme, Tone};

/// From this width a list and its detail stand side by side.
const WIDE: u16 = 110;
/// Centred text is easier to read in a column no wider than this.
const NOTICE_WIDTH: u16 = 56;

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    theme: &'a Theme,
    pub keys: &'a Keymap,
    /// Whether the part that is being drawn has the focus.
    pub focused: bool,
    /// Whether its text field is taking keys.
    pub typing: bool,
    pub caret: Option<Position>,
    /// The search, while the part that has it is drawn.
    pub finder: Option<Finder>,
    /// Drawing moved a cursor or found a new width, so the state must be brought up to date and drawn again.
    pub is_unsettled: bool,
    /// What a click does, and where. Later entries lie on top.
    pub buttons: Vec<(Rect, Action)>,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: &'a Theme, keys: &'a Keymap) -> Self {
        Self {
            buffer,
            theme,
            keys,
            focused: false,
            typing: false,
            caret: None,
            finder: None,
            is_unsettled: false,
            buttons: Vec::new(),
        }
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
        self.buffer.set_style(area, self.theme.ground(Background::Page).patch(self.theme.style(Tone::Text)));
    }

    pub fn shade(&mut self, area: Rect, ground: Background) {
        self.buffer.set_style(area, self.theme.ground(ground));
    }

    /// Pushes what is drawn so far into the background, behind a dialog.
    pub fn fade(&mut self, area: Rect) {
        self.buffer.set_style(area, self.theme.style(Tone::Border));
    }

    /// Draws `line` on the first row of `area`.
    pub fn line(&mut self, area: Rect, line: &Line) {
        let area = area.intersection(self.buffer.area);
        if area.is_empty() {
            return;
        }
        let mut x = area.x;
        for (tone, text) in line.fitted(area.width.into()).spans() {
            let room = area.right().saturating_sub(x).into();
            x = self.buffer.set_stringn(x, area.y, text, room, self.theme.style(*tone)).0;
        }
    }

    /// Draws a row of a list or a text, with the matches of the search marked.
    pub fn row(&mut self, area: Rect, line: &Line) {
        self.line(area, line);
        let Some(finder) = &self.finder else { return };
        let text = line.fitted(area.width.into()).text();
        for found in finder.pattern.find_iter(&text) {
            let x = area.x.saturating_add(cells(width(&text[..found.start()])));
            let place = Rect::new(x, area.y, cells(width(found.as_str())), 1);
            self.buffer.set_style(place.intersection(area), self.theme.ground(Background::Match));
        }
    }

    /// The item that the search moves to, if a move is due and one of these matches.
    pub fn seek(
        &mut self,
        from: usize,
        length: usize,
        text_of: impl FnMut(usize) -> String,
    ) -> Option<usize> {
        let found = self.finder.as_mut()?.find(from, length, text_of);
        self.is_unsettled |= found.is_some();
        found
    }

    /// Draws something that takes neither the keys nor the search.
    pub fn aside(&mut self, draw: impl FnOnce(&mut Self)) {
        let (focused, finder) = (std::mem::take(&mut self.focused), self.finder.take());
        draw(self);
        (self.focused, self.finder) = (focused, finder);
    }

    /// Draws `lines`, wrapped, and cuts the rows that they took off the top of `area`.
    pub fn lines(&mut self, area: &mut Rect, lines: &[Line]) {
        let columns = area.width.into();
        for row in lines.iter().flat_map(|line| line.rows(columns)) {
            self.line(take_top(area, 1), &row);
        }
    }

    /// Draws a box and returns its inside, less a margin at each side.
    pub fn frame(&mut self, area: Rect, title: &Line, corner: &Line) -> Rect {
        let border = self.theme.style(if self.focused { Tone::Accent } else { Tone::Border });
        Block::bordered().border_type(BorderType::Rounded).border_style(border).render(area, self.buffer);
        let mut edge = Rect { height: area.height.min(1), ..area }.inner(Margin::new(1, 0));
        let spaced = |line: Line| Line::of(Tone::Text, " ").join(line).and(Tone::Text, " ");
        let title = spaced(title.fitted(edge.width.saturating_sub(2).into()));
        self.label(take_left(&mut edge, title.width()), &title);
        if corner.width() > 0 && corner.width() + 3 <= edge.width.into() {
            let before = usize::from(edge.width) - corner.width() - 2;
            take_left(&mut edge, before);
            self.label(edge, &spaced(corner.clone()));
        }
        area.inner(Margin::new(2, 1))
    }

    fn label(&mut self, area: Rect, line: &Line) {
        self.clear(area);
        self.line(area, line);
    }

    pub fn is_wide(area: Rect) -> bool {
        area.width >= WIDE
    }

    /// Divides `area` in two with a rule between, if it is wide enough.
    pub fn side_by_side(&mut self, mut area: Rect) -> Option<(Rect, Rect)> {
        let columns = Self::is_wide(area).then(|| usize::from(area.width) * 2 / 5)?;
        let left = take_left(&mut area, columns);
        for row in take_left(&mut area, 3).rows() {
            self.line(row, &Line::of(Tone::Border, " │"));
        }
        Some((left, area))
    }

    /// Divides `area` between a list of `items` and the detail of the selected one.
    pub fn split(&mut self, mut area: Rect, items: usize, item_height: usize) -> (Rect, Rect) {
        if let Some(halves) = self.side_by_side(area) {
            return halves;
        }
        let most = (usize::from(area.height) * 3 / 5 / item_height).max(1);
        (take_top(&mut area, items.min(most) * item_height), area)
    }

    /// Marks, in the margin to the right of `area`, which part of a longer whole is showing.
    pub fn scrollbar(&mut self, area: Rect, first: usize, showing: usize, total: usize) {
        let height = usize::from(area.height);
        if showing >= total || height == 0 {
            return;
        }
        let length = (height * showing / total).clamp(1, height);
        let start = ((height - length) * first).div_ceil(total - showing).min(height - length);
        let thumb = Rect::new(area.right() + 1, area.y + cells(start), 1, cells(length));
        for row in thumb.rows() {
            self.line(row, &Line::of(if self.focused { Tone::Accent } else { Tone::Muted }, "┃"));
        }
    }

    /// The empty state of a pane: a title, an explanation, and the keys that lead on.
    pub fn notice(&mut self, area: Rect, title: Line, detail: &str, hints: &[(Action, &str)]) {
        let columns = area.width.min(NOTICE_WIDTH).into();
        let mut rows = title.wrapped(0).rows(columns);
        if !detail.is_empty() {
            rows.push(Line::blank());
            rows.extend(Line::blank().and_markup(Tone::Muted, detail).wrapped(0).rows(columns));
        }
        let offers: Vec<Line> =
            hints.iter().filter_map(|(action, label)| self.hint(*action, label)).collect();
        if let Some(widest) = offers.iter().map(Line::width).max() {
            rows.push(Line::blank());
            rows.extend(offers.iter().map(|offer| offer.column(widest)));
        }
        let mut area = area;
        let above = usize::from(area.height).saturating_sub(rows.len()) * 2 / 5;
        take_top(&mut area, above);
        for row in rows {
            let mut place = take_top(&mut area, 1);
            let margin = usize::from(place.width).saturating_sub(row.width()) / 2;
            take_left(&mut place, margin);
            self.line(place, &row);
        }
    }

    pub fn loading(&mut self, area: Rect, doing: &str) {
        self.notice(area, Line::of(Tone::Muted, format!("{doing}…")), "", &[]);
    }

    pub fn failure(&mut self, area: Rect, error: &Error) {
        self.notice(
            area,
            Line::of(Tone::Error, "✗ That failed"),
            &error.to_string(),
            &[(Action::Retry, "try again")],
        );
    }

    /// A key and what it does, unless the action has no key.
    pub fn hint(&self, action: Action, label: &str) -> Option<Line> {
        Some(Line::of(Tone::Title, self.keys.key(action)?).and(Tone::Muted, format!(" {label}")))
    }

    /// Draws as many hints as fit on the first row of `area`. Each can be clicked.
    pub fn hints(&mut self, mut area: Rect, hints: &[(Action, &str)]) {
        for (action, label) in hints {
            let Some(hint) = self.hint(*action, label).filter(|hint| hint.width() <= area.width.into())
            else {
                continue;
            };
            self.button(take_left(&mut area, hint.width()), &hint, *action);
            take_left(&mut area, 2);
        }
    }

    pub fn button(&mut self, area: Rect, line: &Line, action: Action) {
        self.line(area, line);
        self.buttons.push((area, action));
    }
}
