//! The default report: what to do next, then as much of the rest as fits.

use unicode_width::UnicodeWidthStr;

use crate::base::{secrets, text};
use crate::recover::dossier::{Recommendation, SymbolChange};
use crate::recover::{ChangedFile, Claim, ClaimKind, Dossier, redact};
use crate::source::names::Fate;

#[derive(Clone, Copy, Debug)]
pub struct ScreenSize {
    pub columns: usize,
    pub rows: usize,
}

impl Default for ScreenSize {
    fn default() -> Self {
        Self { columns: 100, rows: 24 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    Headline,
    /// Of a kind of claim, or of anything else.
    Heading(Option<ClaimKind>),
    Plain,
    Quiet,
}

/// These claims are in the headline, the table of files or a step.
const SHOWN_ELSEWHERE: [(&str, ClaimKind); 4] = [
    ("position", ClaimKind::Fact),
    ("changes", ClaimKind::Fact),
    ("wrap_up", ClaimKind::Fact),
    ("test_command", ClaimKind::Inference),
];
const PATH_COLUMNS: usize = 48;
/// Where few files changed, their symbols may fill this many rows between them.
const FILE_ROWS: usize = 8;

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
    pub fn screen(&self, screen: ScreenSize) -> Vec<(Emphasis, String)> {
        let headline = wrap("", &self.overview.headline, screen.columns, 2);
        let mut lines: Vec<_> = headline.into_iter().map(|line| (Emphasis::Headline, line)).collect();
        let mut sections = self.sections(screen.columns);
        let mut spare = screen.rows.saturating_sub(lines.len());
        while sections.iter_mut().fold(false, |grew, section| section.grow(&mut spare) | grew) {}
        sections.retain(|section| section.shown > 0);
        let airy = spare >= sections.len();
        for section in sections {
            lines.extend(airy.then(|| (Emphasis::Quiet, String::new())));
            lines.push((Emphasis::Heading(section.kind), section.heading()));
            let shown = section.items.into_iter().take(section.shown).flatten();
            lines.extend(shown.map(|line| (Emphasis::Plain, line)));
        }
        if let Some(reading) = &self.interpretation {
            let cited: Vec<&str> = reading.evidence.iter().map(|id| id.as_str()).collect();
            let said = format!("{} (cites {})", reading.narrative, cited.join(", "));
            lines.push((
                Emphasis::Heading(None),
                format!("Interpretation by {}, not verified", reading.model),
            ));
            lines.extend(
                wrap("  ", &said, screen.columns, usize::MAX).into_iter().map(|line| (Emphasis::Plain, line)),
            );
        }
        lines
    }

    /// For an agent, which does not need lines to be wrapped.
    pub fn summary(&self, max_lines: usize) -> String {
        let lines = self.screen(ScreenSize { columns: 400, rows: max_lines });
        lines.into_iter().filter(|(_, line)| !line.is_empty()).map(|(_, line)| line + "\n").collect()
    }

    /// A step that rests on guesses alone says so.
    fn labelled(&self, step: &Recommendation) -> String {
        let is_guess = |id| self.claim(id).is_some_and(|claim| claim.kind == ClaimKind::Inference);
        format!("{}{}", if step.claims.iter().all(is_guess) { "(inferred) " } else { "" }, step.text)
    }

    fn sections(&self, columns: usize) -> Vec<Section> {
        let claims = |kind| {
            let listed =
                move |claim: &&Claim| claim.kind == kind && !SHOWN_ELSEWHERE.contains(&(claim.rule, kind));
            let mut claims: Vec<&Claim> = self.claims.iter().filter(listed).collect();
            // A step already tells much of what its claims say, but not how far an operation or the tests have come.
            claims.sort_by_key(|claim| match claim.rule {
                "operation" | "last_test_run" => 0,
                _ if kind != ClaimKind::Unknown && self.step_of(claim).is_some() => 2,
                _ => 1,
            });
            claims.into_iter().map(move |claim| wrap("  - ", &claim.text, columns, 2))
        };
        let steps = self.recommendations.iter().zip(1..);
        let steps =
            steps.map(|(step, number)| wrap(&format!("  {number}. "), &self.labelled(step), columns, 3));
        let is_masked = self.claims.iter().any(|claim| redact::has_mask(&claim.text));
        let warnings = self.warnings.iter().map(String::as_str).chain(is_masked.then_some(secrets::NOTICE));
        let warnings = warnings.map(|warning| wrap("  ! ", warning, columns, 2));
        let width = self.changes.iter().take(20).map(|change| change.path.to_string().width()).max();
        let width = width.unwrap_or(0).min(PATH_COLUMNS).min(columns / 2);
        let rows_each = (FILE_ROWS / self.changes.len().max(1)).clamp(1, 3);
        let files = self.changes.iter().map(|change| file_rows(change, width, columns, rows_each));
        vec![
            Section::new("Next", None, 3, steps),
            Section::new("Warnings", None, 1, warnings),
            Section::new("Changed files", None, 3, files),
            Section::new("Facts", Some(ClaimKind::Fact), 1, claims(ClaimKind::Fact)),
            Section::new("Inferences", Some(ClaimKind::Inference), 1, claims(ClaimKind::Inference)),
            Section::new("Unknown", Some(ClaimKind::Unknown), 2, claims(ClaimKind::Unknown)),
        ]
    }
}

/// The file's state and size, then as many of its symbols as fit in `max_lines`.
fn file_rows(change: &ChangedFile, path_width: usize, columns: usize, max_lines: usize) -> Vec<String> {
    let path = change.path.to_string();
    let padding = " ".repeat(path_width.saturating_sub(path.width()));
    let size =
        if change.has_counts() { format!("+{} -{}", change.added, change.removed) } else { String::new() };
    let (mut rows, mut row) = (Vec::new(), format!("  {} {path}{padding}  {size:<8}", change.code));
    if change.code.trim().is_empty() {
        row += " (committed)";
    }
    if let Some(old) = &change.renamed_from {
        row += &format!(" (was {old})");
    }
    let symbols = telling(&change.symbols);
    for (at, symbol) in symbols.iter().enumerate() {
        let (next, rest, is_last_row) =
            (format!(" {symbol}"), symbols.len() - at, rows.len() + 1 == max_lines);
        let room_for_count = if rest > 1 && is_last_row { " (99 more)".len() } else { 0 };
        if row.width() + next.width() + room_for_count > columns {
            if is_last_row {
                row += &format!(" ({rest} more)");
                break;
            }
            rows.push(std::mem::replace(&mut row, " ".repeat(6)));
        }
        row += &next;
    }
    rows.push(row);
    rows.iter().map(|row| text::clip(row.trim_end(), columns).into_owned()).collect()
}

/// What came or went, and then what changed. A type that came or went stands for its members, and one that
/// changed is implied by them.
fn telling(symbols: &[SymbolChange]) -> Vec<&SymbolChange> {
    let owns = |owner: &SymbolChange, member: &SymbolChange| {
        member.name.strip_prefix(&owner.name).is_some_and(|rest| rest.starts_with('.'))
    };
    let is_implied = |symbol: &SymbolChange| match symbol.change {
        Fate::Changed => symbols.iter().any(|member| owns(symbol, member) && member.change != Fate::Changed),
        fate => symbols.iter().any(|owner| owns(owner, symbol) && owner.change == fate),
    };
    let mut telling: Vec<&SymbolChange> = symbols.iter().filter(|symbol| !is_implied(symbol)).collect();
    telling.sort_by_key(|symbol| (symbol.change == Fate::Changed, symbol.name.contains('.')));
    telling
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
