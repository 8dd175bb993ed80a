//! A pane's body with a row of tabs. Each tab is a list or a text, and keeps its own place.

use ratatui::layout::Rect;

use super::{Browser, Canvas, Line, Pointer, take_left, take_top};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::{Background, Tone};

pub struct Tabs<V: 'static> {
    all: &'static [(V, &'static str)],
    at: usize,
    bodies: Vec<Browser>,
    row: TabRow,
}

/// The titles alone.
#[derive(Default)]
pub struct TabRow {
    /// Where each tab was last drawn.
    places: Vec<Rect>,
}

impl TabRow {
    pub fn clicked(&self, pointer: Pointer) -> Option<usize> {
        let Pointer::Click(position) = pointer else { return None };
        self.places.iter().position(|place| place.contains(position))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, mut area: Rect, titles: &[&str], open: usize) {
        let widths = || titles.iter().map(|title| title.len() + 2);
        // In a narrow pane the row slides, so that the open tab is always in sight.
        let hidden = (0..open)
            .take_while(|skipped| widths().take(open + 2).skip(*skipped).sum::<usize>() > area.width.into());
        self.places = vec![Rect::ZERO; hidden.count()];
        for (number, title) in titles.iter().enumerate().skip(self.places.len()) {
            let place = take_left(&mut area, title.len() + 2);
            let tone = if number == open { Tone::Strong } else { Tone::Muted };
            canvas.line(place, &Line::of(tone, format!(" {title} ")));
            if number == open {
                canvas.shade(place, Background::Tab);
            }
            self.places.push(place);
        }
    }
}

impl<V: Copy + PartialEq> Tabs<V> {
    /// `all` must not be empty.
    pub fn new(all: &'static [(V, &'static str)]) -> Self {
        Self { all, at: 0, bodies: all.iter().map(|_| Browser::default()).collect(), row: TabRow::default() }
    }

    pub fn current(&self) -> V {
        self.all[self.at].0
    }

    fn position(&self, view: V) -> usize {
        self.all.iter().position(|(known, _)| *known == view).unwrap_or(self.at)
    }

    pub fn show(&mut self, view: V) {
        self.at = self.position(view);
    }

    pub fn body(&self) -> &Browser {
        &self.bodies[self.at]
    }

    pub fn body_of(&mut self, view: V) -> &mut Browser {
        let at = self.position(view);
        &mut self.bodies[at]
    }

    /// Where the open list's cursor is, now that it has this many items.
    pub fn cursor(&self, items: usize) -> usize {
        self.body().list.at.min(items.saturating_sub(1))
    }

    /// Whether `action` meant something here. `items` is the open list's length, or `None` for a text.
    pub fn step(&mut self, action: Action, items: Option<usize>) -> bool {
        let body = &mut self.bodies[self.at];
        let forward = match action {
            _ if body.step(action, items) => 0,
            Action::NextView | Action::Right => 1,
            Action::PreviousView | Action::Left => self.all.len() - 1,
            _ => return false,
        };
        self.at = (self.at + forward) % self.all.len();
        true
    }

    pub fn point(&mut self, pointer: Pointer, items: Option<usize>) {
        self.bodies[self.at].point(pointer, items);
        self.at = self.row.clicked(pointer).unwrap_or(self.at);
    }

    /// Draws the row, cuts it off the top of `body`, and returns what is to fill the rest.
    pub fn draw(&mut self, canvas: &mut Canvas, body: &mut Rect) -> &mut Browser {
        let titles: Vec<&str> = self.all.iter().map(|(_, title)| *title).collect();
        self.row.draw(canvas, take_top(body, 1), &titles, self.at);
        &mut self.bodies[self.at]
    }
}
