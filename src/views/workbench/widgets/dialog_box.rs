//! The box that a dialog stands in.

use ratatui::layout::{Constraint, Margin, Rect};

use super::{Canvas, Line, cells, take_bottom, take_top};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;

/// The borders, the hints and the space around them.
pub const FRAME_ROWS: usize = 5;

/// Draws a centred box that fits `lines`, with `hints` under them. Returns where the lines went.
pub fn draw_box(
    canvas: &mut Canvas,
    screen: Rect,
    width: usize,
    title: &str,
    lines: &[Line],
    hints: &[(Action, &str)],
) -> Rect {
    let columns = width.min(screen.width.into()).saturating_sub(4);
    let rows = lines.iter().map(|line| line.rows(columns).len()).sum();
    let body = open_box(canvas, screen, (width, rows), title, hints);
    canvas.lines(&mut { body }, lines);
    body
}

/// Draws a centred box with `hints` at its foot, and returns its inside.
pub fn open_box(
    canvas: &mut Canvas,
    screen: Rect,
    (width, rows): (usize, usize),
    title: &str,
    hints: &[(Action, &str)],
) -> Rect {
    let area =
        screen.centered(Constraint::Length(cells(width)), Constraint::Length(cells(rows + FRAME_ROWS)));
    canvas.clear(area.outer(Margin::new(1, 0)).intersection(screen));
    let mut body = canvas.frame(area, &Line::of(Tone::Title, title), &Line::blank());
    canvas.hints(take_bottom(&mut body, 1), hints);
    let spare = usize::from(body.height).saturating_sub(rows);
    take_top(&mut body, spare / 2);
    take_bottom(&mut body, 1);
    body
}
