//! Bars and sparklines.

use super::Line;
use crate::views::workbench::theme::Tone;

const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// How many of `steps` stand for `part`. Anything above nothing shows, and only the whole fills.
fn scaled(part: f64, whole: f64, steps: usize) -> usize {
    match part > 0.0 && whole > 0.0 {
        true if part >= whole => steps,
        true => ((part / whole * steps as f64) as usize).max(1).min(steps),
        false => 0,
    }
}

/// A bar of `columns`, filled to `part` of `whole`.
pub fn gauge(tone: Tone, part: f64, whole: f64, columns: usize) -> Line {
    let filled = scaled(part, whole, columns);
    Line::of(tone, "━".repeat(filled)).and(Tone::Border, "─".repeat(columns - filled))
}

/// A chart of `height` rows, top row first, in which each value is a bar `columns` wide.
pub fn sparkline(values: &[f64], columns: usize, height: usize) -> Vec<Line> {
    let most = values.iter().copied().fold(0.0, f64::max);
    let gap = usize::from(columns > 1);
    let row = |floor: usize| {
        values.iter().fold(Line::blank(), |line, value| {
            let eighths = scaled(*value, most, height * LEVELS.len()).saturating_sub(floor * LEVELS.len());
            let (tone, mark) = match eighths.min(LEVELS.len()).checked_sub(1) {
                Some(level) => (Tone::Accent, LEVELS[level]),
                None => (Tone::Border, if floor == 0 { LEVELS[0] } else { ' ' }),
            };
            line.and(tone, mark.to_string().repeat(columns - gap) + &" ".repeat(gap))
        })
    };
    (0..height).rev().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_is_empty_or_full_only_when_it_is() {
        assert_eq!(
            [0.0, 0.01, 99.9, 100.0, 250.0, -1.0].map(|part| scaled(part, 100.0, 10)),
            [0, 1, 9, 10, 10, 0]
        );
        assert_eq!([scaled(1.0, 0.0, 10), scaled(1.0, 2.0, 0)], [0, 0]);
    }
}
