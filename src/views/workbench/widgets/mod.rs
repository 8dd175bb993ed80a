//! The parts from which every pane is made, so that all of them look and behave alike.

mod browser;
mod canvas;
pub mod chart;
mod dialog_box;
mod diff;
mod document;
mod field;
mod finder;
mod line;
mod list;
mod pager;
mod reader;
pub mod source;
mod tabs;

pub use browser::{Browser, Pointer};
pub use canvas::Canvas;
pub use dialog_box::{FRAME_ROWS, draw_box, open_box};
pub use diff::{Diff, differing_words};
pub use document::Document;
pub use field::Field;
pub use finder::{Finder, Seek};
pub use line::{Line, middle, tail};
pub use list::List;
pub use pager::Pager;
pub use reader::Reader;
pub use tabs::{TabRow, Tabs};

use ratatui::layout::Rect;

/// Cuts `rows` off the top of `area` and returns them.
pub fn take_top(area: &mut Rect, rows: usize) -> Rect {
    let height = area.height.min(cells(rows));
    let top = Rect { height, ..*area };
    *area = Rect { y: area.y + height, height: area.height - height, ..*area };
    top
}

/// Cuts `rows` off the bottom of `area` and returns them.
pub fn take_bottom(area: &mut Rect, rows: usize) -> Rect {
    let height = area.height.min(cells(rows));
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}

/// Cuts `columns` off the left of `area` and returns them.
pub fn take_left(area: &mut Rect, columns: usize) -> Rect {
    let width = area.width.min(cells(columns));
    let left = Rect { width, ..*area };
    *area = Rect { x: area.x + width, width: area.width - width, ..*area };
    left
}

pub fn cells(count: usize) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX)
}
