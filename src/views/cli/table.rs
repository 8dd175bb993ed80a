//! Columns of text that line up, whatever the width of their characters.

use std::fmt;

use clap::builder::styling::Style;
use unicode_width::UnicodeWidthStr;

pub struct Table {
    right_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` is for numbers, and its column is aligned to the right.
    pub fn new(headings: &[&str]) -> Self {
        Self {
            right_aligned: headings.iter().map(|heading| heading.starts_with('>')).collect(),
            rows: vec![headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect()],
        }
    }

    pub fn add(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

/// A column that is empty below its heading is left out.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths =
            |column: usize| self.rows.iter().map(move |row| row.get(column).map_or(0, |cell| cell.width()));
        let shown =
            (0..self.right_aligned.len()).filter(|column| widths(*column).skip(1).any(|width| width > 0));
        let columns: Vec<(usize, usize)> =
            shown.map(|column| (column, widths(column).max().unwrap_or(0))).collect();
        for (number, row) in self.rows.iter().enumerate() {
            let pad = |(column, width): &(usize, usize)| {
                let cell = row.get(*column).map_or("", String::as_str);
                let gap = " ".repeat(width - cell.width());
                if self.right_aligned[*column] { gap + cell } else { format!("{cell}{gap}") }
            };
            let line = columns.iter().map(pad).collect::<Vec<_>>().join("  ");
            let style = if number == 0 { Style::new().bold() } else { Style::new() };
            writeln!(f, "{style}{}{style:#}", line.trim_end())?;
        }
        Ok(())
    }
}
