//! One change as a document: how much it matters, its symbols, what it reaches, and its diff.

use std::cmp::Reverse;

use super::grades::drift_look;
use super::reach::{self, Reach, Reached};
use super::target::Target;
use super::theme::Tone;
use super::widgets::{Diff, Document, Line};
use crate::base::{Result, text};
use crate::map::drift::{Drift, Drifted};
use crate::map::index::ChangeKind;
use crate::source::names::Fate;
use crate::source::outline::Symbol;

/// So many rows of a list stand before the diff, which must stay in sight on a small screen. The rest follow it.
const LEADING_ROWS: usize = 4;

pub enum Reaching<'a> {
    NotAsked,
    Pending,
    Known(&'a Result<Reach>),
}

type Rows = Vec<(Line, Target)>;

/// `names`, with its glyph.
pub fn drift_badge(drift: Drift) -> Line {
    let (tone, glyph) = drift_look(drift);
    Line::of(tone, format!("{glyph} {}", drift.label()))
}

pub fn verdict(drifted: &Drifted) -> Line {
    let meaning = match (drifted.change.kind, drifted.drift, &drifted.moved_from, &drifted.moved_to) {
        (.., Some(from), _) => format!("Moved here from `{from}`."),
        (.., Some(to)) => format!("Moved to `{to}`."),
        (ChangeKind::Added, ..) => "New since the pact.".to_owned(),
        (ChangeKind::Removed, ..) => "Gone since the pact.".to_owned(),
        (_, Drift::Comments, ..) => "Only comments or spacing differ.".to_owned(),
        (_, Drift::Body, ..) => "The code differs; its line holds.".to_owned(),
        (_, Drift::Names, ..) => "Its line no longer holds.".to_owned(),
        (_, Drift::Unknown, ..) => "It differs from what the pact read.".to_owned(),
    };
    drift_badge(drifted.drift).and(Tone::Text, "  ").and_markup(Tone::Text, &meaning).wrapped(2)
}

pub fn document(opening: Vec<Line>, drifted: &Drifted, reaching: Reaching) -> Document {
    let path = &drifted.change.path;
    let diff = Diff::parse(drifted.diff.as_deref().unwrap_or_default());
    let (mut document, mut overflow) = (Document::from(opening), Document::default());

    let symbol = |(fate, symbol): &(Fate, Symbol)| {
        let line = if *fate == Fate::Removed { diff.place_of_removed(symbol.line) } else { None };
        (symbol_row(*fate, symbol), Target::at(path, line.unwrap_or(symbol.line)))
    };
    let mut edits: Vec<_> = drifted.symbols.iter().collect();
    // What is gone can break the most, and what is new the least.
    edits.sort_by_key(|(fate, symbol)| (symbol.test, Reverse(*fate)));
    let symbols: Rows = edits.into_iter().map(symbol).collect();
    if !symbols.is_empty() {
        add_list("Symbols", Line::blank(), symbols, &mut document, &mut overflow);
    }
    if reach::can_reach(drifted) {
        add_reach(reaching, &mut document, &mut overflow);
    }

    if drifted.diff.is_some() {
        document.push(Line::heading("Diff").right(diff.tally()));
        document.append(diff.document(path, drifted.texts.as_ref()));
    } else if let Some(why) = drifted.remark {
        document.section(Line::prose(Tone::Muted, format!("There is no diff, since {why}.")));
    }
    document.append(overflow);
    document
}

fn symbol_row(fate: Fate, symbol: &Symbol) -> Line {
    let (tone, label) = match fate {
        Fate::Added => (Tone::Fresh, "added"),
        Fate::Changed => (Tone::Stale, "changed"),
        Fate::Removed => (Tone::Error, "removed"),
    };
    let name = Line::of(tone, format!("{label:8}")).and(Tone::Code, symbol.qualified());
    name.and(Tone::Muted, format!("  {}", symbol.kind))
}

fn add_list(title: &str, corner: Line, mut rows: Rows, document: &mut Document, overflow: &mut Document) {
    // A row that tells of one more row saves nothing.
    let rest = if rows.len() > LEADING_ROWS { rows.split_off(LEADING_ROWS - 1) } else { Vec::new() };
    document.push(Line::heading(title).right(corner));
    rows.into_iter().for_each(|(row, target)| document.link([row], target));
    if !rest.is_empty() {
        document.push(Line::of(Tone::Muted, format!("and {} more, after the diff", rest.len())));
        overflow.lines.extend([Line::blank(), Line::heading(format!("{title}, continued"))]);
        rest.into_iter().for_each(|(row, target)| overflow.link([row], target));
    }
}

fn add_reach(reaching: Reaching, document: &mut Document, overflow: &mut Document) {
    let mut remark =
        |tone, words: String| document.lines.extend([Line::heading("Reaches"), Line::prose(tone, words)]);
    let reach = match reaching {
        Reaching::NotAsked => return,
        Reaching::Pending => return remark(Tone::Muted, "Looking…".to_owned()),
        Reaching::Known(Err(error)) => return remark(Tone::Error, format!("✗ {error}")),
        Reaching::Known(Ok(reach)) if reach.uses.is_empty() && reach.tests.is_empty() => {
            return remark(Tone::Muted, "No use was found.".to_owned());
        }
        Reaching::Known(Ok(reach)) => reach,
    };
    let broken = reach.uses.iter().filter(|reached| reached.fault.is_some()).count();
    let mut corner =
        Line::of(Tone::Error, if broken > 0 { format!("{broken} may break, ") } else { String::new() })
            .and(Tone::Muted, text::count(reach.use_count, "use"));
    if !reach.tests.is_empty() {
        corner = corner.and(Tone::Muted, format!(", {}", text::count(reach.tests.len(), "test")));
    }
    let uses = reach.uses.iter().map(|reached| (use_row(reached), reached.target.clone()));
    let tests =
        reach.tests.iter().map(|path| (Line::of(Tone::Accent, "test ").and_path(path), Target::whole(path)));
    add_list("Reaches", corner, uses.chain(tests).collect(), document, overflow);
    if let left_out @ 1.. = reach.use_count.saturating_sub(reach.uses.len()) {
        overflow.push(Line::of(Tone::Muted, format!("{} not listed", text::count(left_out, "more use"))));
    }
}

fn use_row(reached: &Reached) -> Line {
    match &reached.fault {
        Some(fault) => reached.row(Line::of(Tone::Error, "✗ ")).right(Line::of(Tone::Error, fault)),
        None => reached.row(Line::of(Tone::Muted, if reached.is_certain { "→ " } else { "? " })),
    }
}
