//! A cursor over rows, of which only the visible ones are ever built.

use ratatui::layout::{Margin, Position, Rect};

use super::{Canvas, Line, take_top};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Background;

/// Rows kept in sight beyond the cursor.
const LOOKAHEAD: usize = 2;

#[derive(Default)]
pub struct List {
    pub at: usize,
    top: usize,
    /// Where the list was last drawn, and how many rows each item took.
    area: Rect,
    item_height: usize,
}

impl List {
    fn capacity(&self) -> usize {
        (usize::from(self.area.height) / self.item_height.max(1)).max(1)
    }

    /// Whether `action` is one that moves a cursor.
    pub fn step(&mut self, action: Action, length: usize) -> bool {
        let half = self.capacity().div_ceil(2);
        let wanted = match action {
            Action::Down => self.at + 1,
            Action::Up => self.at.saturating_sub(1),
            Action::PageDown => self.at + half,
            Action::PageUp => self.at.saturating_sub(half),
            Action::Top => 0,
            Action::Bottom => length,
            _ => return false,
        };
        self.at = wanted.min(length.saturating_sub(1));
        true
    }

    pub fn covers(&self, position: Position) -> bool {
        self.area.outer(Margin::new(1, 0)).contains(position)
    }

    pub fn item_at(&self, position: Position, length: usize) -> Option<usize> {
        let row = usize::from(position.y.checked_sub(self.area.y)?) / self.item_height.max(1);
        Some(self.top + row).filter(|item| self.covers(position) && *item < length)
    }

    /// `item` gives the `N` rows of one item.
    pub fn draw<const N: usize>(
        &mut self,
        canvas: &mut Canvas,
        mut area: Rect,
        length: usize,
        mut item: impl FnMut(usize) -> [Line; N],
    ) {
        (self.area, self.item_height) = (area, N);
        let capacity = self.capacity();
        let lookahead = LOOKAHEAD.min((capacity - 1) / 2);
        self.at = self.at.min(length.saturating_sub(1));
        let text_of = |number| item(number).each_ref().map(Line::text).join("\n");
        self.at = canvas.seek(self.at, length, text_of).unwrap_or(self.at);
        self.top = self.top.min(self.at.saturating_sub(lookahead));
        self.top = self.top.max((self.at + lookahead + 1).saturating_sub(capacity));
        self.top = self.top.min(length.saturating_sub(capacity));
        canvas.scrollbar(area, self.top, capacity, length);
        for number in self.top..length.min(self.top + capacity) {
            let place = take_top(&mut area, N);
            place.rows().zip(item(number)).for_each(|(row, line)| canvas.row(row, &line));
            if number == self.at {
                let ground = if canvas.focused { Background::Selected } else { Background::Resting };
                canvas.shade(place.outer(Margin::new(1, 0)), ground);
            }
        }
    }
}
