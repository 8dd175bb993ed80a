//! A scrolling view of text. It wraps only what is on the screen, so length costs nothing.

use std::ops::Range;

use ratatui::layout::{Position, Rect};

use super::{Canvas, Line};
use crate::views::workbench::keymap::Action;

const WHEEL_ROWS: isize = 3;

/// Rows kept in sight beyond a line that is revealed.
const LOOKAHEAD: isize = 2;

/// Where the next draw is to scroll.
#[derive(Clone)]
enum Aim {
    /// No further than is needed to show these lines.
    Reveal(Range<usize>),
    /// So that this line stands a third of the way down.
    Centre(usize),
}

#[derive(Clone, Default)]
pub struct Reader {
    /// The first line in view, and how many of its rows are above the view.
    top: (usize, usize),
    /// Rows still to scroll. Only a draw knows how the lines wrap.
    owed: isize,
    height: isize,
    aim: Option<Aim>,
    /// The line of the last match.
    found: Option<usize>,
    /// Each row of the last frame, with its line.
    shown: Vec<(usize, Rect)>,
}

impl Reader {
    pub fn go_to(&mut self, line: usize) {
        (self.top, self.owed, self.aim) = ((line, 0), 0, None);
    }

    pub fn reveal(&mut self, lines: Range<usize>) {
        self.aim = Some(Aim::Reveal(lines));
    }

    pub fn centre(&mut self, line: usize) {
        self.aim = Some(Aim::Centre(line));
    }

    /// A line that is out of sight is centred, so that what surrounds it shows too.
    pub fn bring_into_view(&mut self, line: usize) {
        if self.shows(line) { self.reveal(line..line + 1) } else { self.centre(line) }
    }

    fn shows(&self, line: usize) -> bool {
        self.shown.iter().any(|(shown, _)| *shown == line)
    }

    pub fn rows_shown(&self) -> &[(usize, Rect)] {
        &self.shown
    }

    pub fn line_at(&self, position: Position) -> Option<usize> {
        self.shown.iter().find(|(_, place)| place.contains(position)).map(|(line, _)| *line)
    }

    pub fn half_page(&self) -> usize {
        (self.height / 2).max(1).cast_unsigned()
    }

    /// Whether `action` is one that scrolls.
    pub fn step(&mut self, action: Action) -> bool {
        match action {
            Action::Down => self.owed += 1,
            Action::Up => self.owed -= 1,
            Action::ScrollDown => self.owed += WHEEL_ROWS,
            Action::ScrollUp => self.owed -= WHEEL_ROWS,
            Action::PageDown => self.owed += (self.height / 2).max(1),
            Action::PageUp => self.owed -= (self.height / 2).max(1),
            Action::Top => self.go_to(0),
            Action::Bottom => self.go_to(usize::MAX),
            _ => return false,
        }
        true
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, lines: &[Line]) {
        let from = self.found.filter(|line| self.shows(*line)).unwrap_or(self.top.0.min(lines.len()));
        if let Some(line) = canvas.seek(from, lines.len(), |line| lines[line].text()) {
            self.bring_into_view(line);
            self.found = Some(line);
        }
        self.show(canvas, area, lines);
    }

    /// Draws, and leaves a search to the caller.
    pub fn show(&mut self, canvas: &mut Canvas, area: Rect, lines: &[Line]) {
        let (columns, height) = (area.width.into(), usize::from(area.height));
        self.height = height.cast_signed();
        let rows_of = |line: usize| lines.get(line).map_or(1, |line| line.rows(columns).len());
        let last = shifted((lines.len(), 0), -self.height, rows_of);
        let margin = LOOKAHEAD.min(self.height / 4);
        match self.aim.take() {
            Some(Aim::Centre(line)) => self.top = shifted((line, 0), -self.height / 3, rows_of),
            Some(Aim::Reveal(wanted)) => {
                let lowest = shifted((wanted.end, 0), margin - self.height, rows_of);
                self.top = self.top.max(lowest).min(shifted((wanted.start, 0), -margin, rows_of));
            }
            None => {}
        }
        self.top = shifted(self.top.min(last), std::mem::take(&mut self.owed), rows_of).min(last);

        let below = lines.iter().enumerate().skip(self.top.0);
        let rows = below.flat_map(|(at, line)| line.rows(columns).into_iter().map(move |row| (at, row)));
        self.shown.clear();
        for (place, (at, row)) in area.rows().zip(rows.skip(self.top.1)) {
            lines[at].ground().inspect(|ground| canvas.shade(place, *ground));
            canvas.row(place, &row);
            self.shown.push((at, place));
        }
        let hidden = last.0 + usize::from(last.1 > 0);
        canvas.scrollbar(area, self.top.0 + usize::from(self.top.1 > 0), height, height + hidden);
    }
}

/// The place that lies `rows` below another, or above it if `rows` is negative.
fn shifted((mut line, row): (usize, usize), rows: isize, rows_of: impl Fn(usize) -> usize) -> (usize, usize) {
    let mut row = row.cast_signed() + rows;
    while row < 0 && line > 0 {
        line -= 1;
        row += rows_of(line).cast_signed();
    }
    let mut row = row.max(0).cast_unsigned();
    while row >= rows_of(line).max(1) {
        row -= rows_of(line).max(1);
        line += 1;
    }
    (line, row)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scrolling_counts_wrapped_rows() {
        let rows_of = |line| [1, 3, 1, 2][line];
        assert_eq!(shifted((0, 0), 2, rows_of), (1, 1));
        assert_eq!(shifted((3, 1), -3, rows_of), (1, 2));
        assert_eq!(shifted((1, 1), -9, rows_of), (0, 0));
    }
}
