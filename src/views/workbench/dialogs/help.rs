//! The help screen, laid out from the binding table.

use ratatui::layout::Rect;

use crate::map::drift::Drift;
use crate::views::workbench::file_tree::{self, STATES};
use crate::views::workbench::grades::drift_look;
use crate::views::workbench::keymap::{Action, Binding};
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, Reader, open_box};

const KEYS_WIDTH: usize = 10;
const COLUMN_WIDTH: usize = 36;
const GAP: usize = 2;
const MOST_COLUMNS: usize = 4;

pub fn draw(canvas: &mut Canvas, screen: Rect, reader: &mut Reader) {
    let count = (usize::from(screen.width).saturating_sub(4) / (COLUMN_WIDTH + GAP)).clamp(1, MOST_COLUMNS);
    let groups = canvas.keys.bindings().chunk_by(|one, other| one.group == other.group).map(group);
    let mut columns = vec![Vec::new(); count];
    for lines in groups.chain([legend()]) {
        if let Some(shortest) = columns.iter_mut().min_by_key(|column| column.len()) {
            shortest.extend(lines);
            shortest.push(Line::blank());
        }
    }
    let height = columns.iter().map(Vec::len).max().unwrap_or(1) - 1;
    let row = |number: usize| {
        let cells = columns.iter().map(|column| column.get(number).cloned().unwrap_or_default());
        let cells = cells.map(|cell| cell.fitted(COLUMN_WIDTH).column(COLUMN_WIDTH));
        cells.reduce(|row, cell| row.and(Tone::Text, " ".repeat(GAP)).join(cell)).unwrap_or_default()
    };
    let rows: Vec<Line> = (0..height).map(row).collect();
    let width = count * (COLUMN_WIDTH + GAP) - GAP + 4;
    let hints = [(Action::Back, "close"), (Action::Down, "down"), (Action::Up, "up")];
    let hints = if height + 3 < screen.height.into() { &hints[..1] } else { &hints };
    let body = open_box(canvas, screen, (width, height), "Keys", hints);
    reader.draw(canvas, body, &rows);
}

fn group(bindings: &[Binding]) -> Vec<Line> {
    let entry = |binding: &Binding| {
        let mut keys = binding.keys.iter().map(ToString::to_string);
        let first = keys.next().unwrap_or_else(|| "none".to_owned());
        let keys = keys.fold(first, |shown, key| {
            if shown.chars().count() + key.chars().count() + 1 < KEYS_WIDTH {
                format!("{shown} {key}")
            } else {
                shown
            }
        });
        Line::of(Tone::Strong, format!("{keys:width$} ", width = KEYS_WIDTH - 1))
            .and(Tone::Text, binding.help)
    };
    let heading = bindings.first().map(|binding| Line::heading(binding.group.title()));
    heading.into_iter().chain(bindings.iter().map(entry)).collect()
}

fn legend() -> Vec<Line> {
    let meanings = ["fresh: the page is true", "stale: something changed", "unpacted: no page"];
    let states = STATES.iter().zip(meanings).map(|(state, meaning)| {
        let (tone, glyph) = file_tree::look(*state);
        Line::of(tone, format!("{glyph} {}", file_tree::file_glyph(*state)))
            .column(KEYS_WIDTH)
            .and(Tone::Text, meaning)
    });
    let model = Line::of(Tone::Accent, file_tree::MODEL_GLYPH)
        .column(KEYS_WIDTH)
        .and(Tone::Text, "written by a model");
    let drifts = [(Drift::Names, "its line no longer holds"), (Drift::Comments, "only comments changed")]
        .map(|(drift, meaning)| {
            let (tone, glyph) = drift_look(drift);
            Line::of(tone, format!("  {glyph}")).column(KEYS_WIDTH).and(Tone::Text, meaning)
        });
    [Line::heading("Signs")].into_iter().chain(states).chain(drifts).chain([model]).collect()
}
