//! A list, and the detail of its selected item. Enter gives the detail the room and the keys.

use ratatui::layout::{Position, Rect};

use super::{Canvas, Line, List, Reader};
use crate::views::workbench::keymap::Action;

#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    Click(Position),
    /// With [`Action::ScrollUp`] or [`Action::ScrollDown`].
    Wheel(Position, Action),
}

#[derive(Default)]
pub struct Browser {
    pub list: List,
    pub reader: Reader,
    pub reading: bool,
}

impl Browser {
    /// Whether `action` meant something here. `items` is the list's length, or `None` if there is only text.
    pub fn step(&mut self, action: Action, items: Option<usize>) -> bool {
        let Some(length) = items else { return self.reader.step(action) };
        let before = self.list.at;
        match action {
            Action::Open if length > 0 && !self.reading => self.reading = true,
            Action::Back | Action::Left if self.reading => self.reading = false,
            Action::ScrollDown | Action::ScrollUp => return self.reader.step(action),
            _ if self.reading => return self.reader.step(action),
            _ if self.list.step(action, length) => self.leave(before),
            _ => return false,
        }
        true
    }

    pub fn point(&mut self, pointer: Pointer, items: Option<usize>) {
        let (before, length) = (self.list.at, items.unwrap_or(0));
        let shows_list = items.is_some() && !self.reading;
        match pointer {
            Pointer::Click(position) if shows_list => {
                self.list.at = self.list.item_at(position, length).unwrap_or(before);
            }
            Pointer::Wheel(position, action) if shows_list && self.list.covers(position) => {
                self.list.step(if action == Action::ScrollUp { Action::Up } else { Action::Down }, length);
            }
            Pointer::Wheel(_, action) => _ = self.reader.step(action),
            Pointer::Click(_) => {}
        }
        self.leave(before);
    }

    fn leave(&mut self, item: usize) {
        if self.list.at != item {
            self.reader.go_to(0);
        }
    }

    /// `heading` stays put while `detail` scrolls.
    pub fn draw<const N: usize>(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        (length, item): (usize, impl FnMut(usize) -> [Line; N]),
        (heading, detail): (&[Line], &[Line]),
    ) {
        let mut rest = area;
        if !self.reading {
            let list;
            (list, rest) = canvas.split(area, length, N);
            let before = self.list.at;
            self.list.draw(canvas, list, length, item);
            self.leave(before);
        }
        canvas.lines(&mut rest, heading);
        self.reader.draw(canvas, rest, detail);
    }
}
