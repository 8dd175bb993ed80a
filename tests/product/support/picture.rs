//! A terminal's screen as an SVG picture.

use std::fmt::Write;

use vt100::{Cell, Color, Screen};

const CELL_WIDTH: u16 = 9;
const CELL_HEIGHT: u16 = 20;
const MARGIN: u16 = 10;
const FONT: &str = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

pub fn svg(screen: &Screen) -> String {
    let (rows, columns) = screen.size();
    let width = columns.get() * CELL_WIDTH + 2 * MARGIN;
    let height = rows.get() * CELL_HEIGHT + 2 * MARGIN;
    let ground = hex(screen.cell(1, 0).unwrap().bgcolor());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" \
         width=\"{width}\" font-family=\"{FONT}\" font-size=\"15\">\n\
         <rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{ground}\"/>\n"
    );
    for row in 0..rows.get() {
        let cells: Vec<&Cell> = (0..columns.get()).map(|column| screen.cell(row, column).unwrap()).collect();
        let top = row * CELL_HEIGHT;
        for (left, run) in runs(&cells, |a, b| a.bgcolor() == b.bgcolor()) {
            let (fill, width) = (hex(run[0].bgcolor()), width_of(run));
            if fill != ground {
                _ = write!(
                    svg,
                    r#"<rect x="{left}" y="{top}" width="{width}" height="{CELL_HEIGHT}" fill="{fill}"/>"#
                );
            }
        }
        for (left, run) in runs(&cells, are_drawn_together) {
            svg += &foreground(left, top, run);
        }
        svg.push('\n');
    }
    svg + "</svg>\n"
}

/// Each with its left edge.
fn runs<'a>(cells: &'a [&Cell], belong_together: fn(&Cell, &Cell) -> bool) -> Vec<(u16, &'a [&'a Cell])> {
    let mut right = 0;
    let place = |run| {
        right += width_of(run);
        (right - width_of(run), run)
    };
    cells.chunk_by(|a, b| belong_together(a, b)).map(place).collect()
}

/// A sign may come from another font, of another width, so each is placed by itself.
fn are_drawn_together(a: &Cell, b: &Cell) -> bool {
    let is_word = |cell: &Cell| cell.contents().starts_with(|c: char| c.is_ascii_graphic());
    let is_rule = |cell: &Cell| cell.contents() == "─";
    (a.fgcolor(), a.bold()) == (b.fgcolor(), b.bold())
        && (is_word(a) && is_word(b) || is_rule(a) && is_rule(b))
}

fn foreground(left: u16, top: u16, run: &[&Cell]) -> String {
    let text: String = run.iter().map(|cell| cell.contents()).collect();
    if text.trim().is_empty() {
        return String::new();
    }
    let (colour, width) = (hex(run[0].fgcolor()), width_of(run));
    let (right, bottom) = (left + width, top + CELL_HEIGHT);
    let (x, y) = (left + CELL_WIDTH / 2, top + CELL_HEIGHT / 2);
    // A font's own box signs would leave gaps between the rows.
    let path = match run[0].contents() {
        "─" => format!("M{left} {y}H{right}"),
        "│" | "┃" => format!("M{x} {top}V{bottom}"),
        "╭" => format!("M{right} {y}Q{x} {y} {x} {bottom}"),
        "╮" => format!("M{left} {y}Q{x} {y} {x} {bottom}"),
        "╰" => format!("M{right} {y}Q{x} {y} {x} {top}"),
        "╯" => format!("M{left} {y}Q{x} {y} {x} {top}"),
        _ => {
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            let weight = if run[0].bold() { r#" font-weight="bold""# } else { "" };
            let baseline = bottom - CELL_HEIGHT / 4;
            return format!(
                r#"<text x="{left}" y="{baseline}" textLength="{width}" fill="{colour}"{weight}>{text}</text>"#
            );
        }
    };
    format!(r#"<path d="{path}" fill="none" stroke="{colour}"/>"#)
}

fn width_of(run: &[&Cell]) -> u16 {
    run.len() as u16 * CELL_WIDTH
}

fn hex(colour: Color) -> String {
    let Color::Rgb(red, green, blue) = colour else { panic!("{colour:?} is not a true colour") };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
