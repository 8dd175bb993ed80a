//! The row of tabs inside a pane.

use ratatui::layout::Rect;

use super::{Canvas, Line, Pointer, take_left};
use crate::tui::keys::Action;
use crate::tui::theme::{Ground, Tone};

pub struct Views<V: 'static> {
    all: &'static [(V, &'static str)],
    at: usize,
    /// Where each tab was last drawn.
    places: Vec<Rect>,
}

impl<V: Copy + PartialEq> Views<V> {
    /// `all` must not be empty.
    pub fn new(all: &'static [(V, &'static str)]) -> Self {
        Self { all, at: 0, places: Vec::new() }
    }

    pub fn current(&self) -> V {
        self.all[self.at].0
    }

    pub fn show(&mut self, view: V) {
        self.at = self.all.iter().position(|(known, _)| *known == view).unwrap_or(self.at);
    }

    /// Whether `action` is one that changes the view.
    pub fn step(&mut self, action: Action) -> bool {
        let forward = match action {
            Action::NextView | Action::Right => 1,
            Action::PreviousView | Action::Left => self.all.len() - 1,
            _ => return false,
        };
        self.at = (self.at + forward) % self.all.len();
        true
    }

    pub fn point(&mut self, pointer: Pointer) {
        if let Pointer::Click(position) = pointer {
            self.at = self.places.iter().position(|place| place.contains(position)).unwrap_or(self.at);
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, mut area: Rect) {
        let widths = || self.all.iter().map(|(_, title)| title.len() + 2);
        // In a narrow pane the row slides, so that the open tab is always in sight.
        let hidden = (0..self.at).take_while(|skipped| {
            widths().take(self.at + 2).skip(*skipped).sum::<usize>() > area.width.into()
        });
        self.places = vec![Rect::ZERO; hidden.count()];
        for (number, (_, title)) in self.all.iter().enumerate().skip(self.places.len()) {
            let place = take_left(&mut area, title.len() + 2);
            let tone = if number == self.at { Tone::Strong } else { Tone::Muted };
            canvas.line(place, &Line::of(tone, format!(" {title} ")));
            if number == self.at {
                canvas.shade(place, Ground::Tab);
            }
            self.places.push(place);
        }
    }
}
