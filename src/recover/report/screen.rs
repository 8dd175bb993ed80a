//! The default report: what to do next, then as much of the rest as fits.

use unicode_width::UnicodeWidthStr;

use crate::base::text;
use crate::recover::{Change, Claim, ClaimKind, Dossier};

#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub columns: usize,
    pub rows: usize,
}

impl Default for Screen {
    fn default() -> Self {
        Self { columns: 100, rows: 24 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Headline,
    /// Of a kind of claim, or of anything else.
    Heading(Option<ClaimKind>),
    Plain,
    Quiet,
}

/// Their facts are in the headline or in the table of files.
const SHOWN_ELSEWHERE: [&str; 3] = ["position", "changes", "wrap_up"];
const PATH_COLUMNS: usize = 48;

struct Section {
    title: String,
    kind: Option<ClaimKind>,
    /// Each item is its wrapped lines.
    items: Vec<Vec<String>>,
    /// How many items it may add each time that spare rows are handed round.
    share: usize,
    shown: usize,
}

impl Section {
    fn new(
        title: &str,
        kind: Option<ClaimKind>,
        share: usize,
        items: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self { title: title.to_owned(), kind, items: items.into_iter().collect(), share, shown: 0 }
    }

    /// Shows more items while `spare` rows last, and says whether it did.
    fn grow(&mut self, spare: &mut usize) -> bool {
        let before = self.shown;
        for item in self.items.iter().skip(before).take(self.share) {
            let Some(left) = spare.checked_sub(item.len() + usize::from(self.shown == 0)) else { break };
            (*spare, self.shown) = (left, self.shown + 1);
        }
        self.shown > before
    }

    fn heading(&self) -> String {
        match self.items.len() {
            all if all == self.shown => self.title.clone(),
            all => format!("{} ({} of {all})", self.title, self.shown),
        }
    }
}

impl Dossier {
    /// At most `screen.rows` lines, besides a model's interpretation.
    pub fn screen(&self, screen: Screen) -> Vec<(Tone, String)> {
        let headline = wrap("", &self.overview.headline, screen.columns, 2);
        let mut lines: Vec<_> = headline.into_iter().map(|line| (Tone::Headline, line)).collect();
        let mut sections = self.sections(screen.columns);
        let mut spare = screen.rows.saturating_sub(lines.len());
        while sections.iter_mut().fold(false, |grew, section| section.grow(&mut spare) | grew) {}
        sections.retain(|section| section.shown > 0);
        let airy = spare >= sections.len();
        for section in sections {
            lines.extend(airy.then(|| (Tone::Quiet, String::new())));
            lines.push((Tone::Heading(section.kind), section.heading()));
            let shown = section.items.into_iter().take(section.shown).flatten();
            lines.extend(shown.map(|line| (Tone::Plain, line)));
        }
        if let Some(reading) = &self.interpretation {
            let cited: Vec<&str> = reading.evidence.iter().map(|id| id.as_str()).collect();
            let said = format!("{} (cites {})", reading.narrative, cited.join(", "));
            lines.push((Tone::Heading(None), format!("Interpretation by {}, not verified", reading.model)));
            lines.extend(
                wrap("  ", &said, screen.columns, usize::MAX).into_iter().map(|line| (Tone::Plain, line)),
            );
        }
        lines
    }

    /// For an agent, which does not need lines to be wrapped.
    pub fn summary(&self, max_lines: usize) -> String {
        let lines = self.screen(Screen { columns: 400, rows: max_lines });
        lines.into_iter().filter(|(_, line)| !line.is_empty()).map(|(_, line)| line + "\n").collect()
    }

    fn sections(&self, columns: usize) -> Vec<Section> {
        let claims = |kind| {
            let listed = move |claim: &&Claim| {
                claim.kind == kind && (kind != ClaimKind::Fact || !SHOWN_ELSEWHERE.contains(&claim.rule))
            };
            let mut claims: Vec<&Claim> = self.claims.iter().filter(listed).collect();
            // A step already tells much of what its claims say.
            claims.sort_by_key(|claim| kind != ClaimKind::Unknown && self.step_of(claim).is_some());
            claims.into_iter().map(move |claim| wrap("  - ", &claim.text, columns, 2))
        };
        let steps = self.recommendations.iter().zip(1..);
        let steps = steps.map(|(step, number)| wrap(&format!("  {number}. "), &step.text, columns, 3));
        let warnings = self.warnings.iter().map(|warning| wrap("  ! ", warning, columns, 2));
        let width = self.changes.iter().take(20).map(|change| change.path.to_string().width()).max();
        let width = width.unwrap_or(0).min(PATH_COLUMNS).min(columns / 2);
        let files = self.changes.iter().map(|change| vec![file_row(change, width, columns)]);
        vec![
            Section::new("Next", None, 3, steps),
            Section::new("Warnings", None, 1, warnings),
            Section::new("Changed files", None, 3, files),
            Section::new("Facts", Some(ClaimKind::Fact), 1, claims(ClaimKind::Fact)),
            Section::new("Inferences", Some(ClaimKind::Inference), 1, claims(ClaimKind::Inference)),
            Section::new("Unknown", Some(ClaimKind::Unknown), 1, claims(ClaimKind::Unknown)),
        ]
    }
}

fn file_row(change: &Change, path_width: usize, columns: usize) -> String {
    let path = change.path.to_string();
    let padding = " ".repeat(path_width.saturating_sub(path.width()));
    let size = match (change.added, change.removed) {
        (0, 0) => String::new(),
        (added, removed) => format!("+{added} -{removed}"),
    };
    let mut row = format!("  {} {path}{padding}  {size:<8}", change.code);
    if change.code.trim().is_empty() {
        row += " (committed)";
    }
    if let Some(old) = &change.renamed_from {
        row += &format!(" (was {old})");
    }
    for (at, symbol) in change.symbols.iter().enumerate() {
        let (next, rest) = (format!(" {symbol}"), change.symbols.len() - at);
        let room_for_count = if rest > 1 { " (99 more)".len() } else { 0 };
        if row.width() + next.width() + room_for_count > columns {
            row += &format!(" ({rest} more)");
            break;
        }
        row += &next;
    }
    text::clip(row.trim_end(), columns).into_owned()
}

/// Breaks between words, indents under `bullet`, and ends in `…` if `max_lines` is too few.
fn wrap(bullet: &str, said: &str, columns: usize, max_lines: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), bullet.to_owned());
    for word in said.split(' ') {
        if line.len() > bullet.len() && line.width() + word.width() >= columns {
            if lines.len() + 1 == max_lines {
                line += "…";
                break;
            }
            lines.push(std::mem::replace(&mut line, " ".repeat(bullet.len())));
        }
        line += word;
        line += " ";
    }
    lines.push(line);
    lines.iter().map(|line| text::clip(line.trim_end(), columns).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_hangs_under_the_bullet_and_marks_a_cut() {
        assert_eq!(wrap("1. ", "one two three four", 12, 3), ["1. one two", "   three", "   four"]);
        assert_eq!(wrap("1. ", "one two three four", 12, 2), ["1. one two", "   three …"]);
    }
}
