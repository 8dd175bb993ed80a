//! A scrolling view of text. It wraps only what is on the screen, so length costs nothing.

use ratatui::layout::Rect;

use super::{Canvas, Line};
use crate::views::workbench::keymap::Action;

const WHEEL_ROWS: isize = 3;

#[derive(Default)]
pub struct Reader {
    /// The first line in view, and how many of its rows are above the view.
    top: (usize, usize),
    /// Rows still to scroll. Only a draw knows how the lines wrap.
    owed: isize,
    height: isize,
}

impl Reader {
    pub fn go_to(&mut self, line: usize) {
        (self.top, self.owed) = ((line, 0), 0);
    }

    pub fn first_line(&self) -> usize {
        self.top.0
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
        let (columns, height) = (area.width.into(), usize::from(area.height));
        self.height = height.cast_signed();
        let rows_of = |line: usize| lines.get(line).map_or(1, |line| line.rows(columns).len());
        let last = shifted((lines.len(), 0), -self.height, rows_of);
        self.top = shifted(self.top.min(last), std::mem::take(&mut self.owed), rows_of).min(last);

        let rows = lines.iter().skip(self.top.0).flat_map(|line| line.rows(columns)).skip(self.top.1);
        area.rows().zip(rows).for_each(|(place, row)| canvas.line(place, &row));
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
