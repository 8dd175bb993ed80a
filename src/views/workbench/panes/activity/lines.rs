//! An entry of the journal as a row, and as a document.

use std::ops::Range;

use jiff::tz::TimeZone;

use crate::base::{RepoPath, text};
use crate::map::index::ChangeKind;
use crate::views::workbench::change::{self, Reaching};
use crate::views::workbench::journal::{ChangedFiles, Entry, Event, LineRole, RefreshedBy, Rewrite};
use crate::views::workbench::target::Target;
use crate::views::workbench::theme::{Background, Tone};
use crate::views::workbench::widgets::{Document, Line, differing_words};

/// From this width an old line stands beside its new one, and not above it.
const SIDE_BY_SIDE: usize = 80;
const MOST_REWRITES_SHOWN: usize = 2000;

pub fn row(entry: &Entry, zone: &TimeZone) -> Line {
    let time = Line::of(Tone::Muted, entry.time.to_zoned_datetime(zone.clone()).strftime("%H:%M:%S "));
    let labelled = |tone, label: &str| time.clone().and(tone, format!("{label:9}"));
    match &entry.event {
        Event::Edit { drifted, is_since_pact, .. } => {
            let label = if drifted.moved_from.is_some() { "moved" } else { drifted.change.kind.label() };
            let badge = if *is_since_pact { change::drift_badge(drifted.drift) } else { Line::blank() };
            labelled(Tone::Stale, label).and_path(&drifted.change.path).right(badge)
        }
        Event::Restored(path) => labelled(Tone::Fresh, "restored").and_path(path),
        Event::Bulk(files) => {
            labelled(Tone::Stale, "changed").and(Tone::Strong, text::count(files.count, "file"))
        }
        Event::Switch { from, to, .. } => {
            labelled(Tone::Accent, "switched").and(Tone::Muted, format!("{from} → ")).and(Tone::Strong, to)
        }
        Event::Refresh { by, headline, .. } => {
            labelled(Tone::Fresh, if *by == RefreshedBy::Pact { "pact" } else { "refresh" })
                .and(Tone::Text, headline)
        }
    }
}

pub fn document(event: &Event, columns: usize) -> Document {
    match event {
        Event::Edit { drifted, is_since_pact, saves } => {
            let verdict = is_since_pact.then(|| change::verdict(drifted));
            let saves = (*saves > 1).then(|| Line::of(Tone::Muted, format!("{saves} saves, taken together")));
            change::document(verdict.into_iter().chain(saves).collect(), drifted, Reaching::NotAsked)
        }
        Event::Restored(path) => {
            let mut document = Document::default();
            document.link(
                [Line::prose(Tone::Text, "It is again as it was before its edits.")],
                Target::whole(path),
            );
            document
        }
        Event::Bulk(files) | Event::Switch { files, .. } => changed_files(files),
        Event::Refresh { headline, rewrites, .. } => review(headline, rewrites, columns),
    }
}

fn changed_files(files: &ChangedFiles) -> Document {
    let mut document =
        Document::from(vec![Line::of(Tone::Text, text::count(files.count, "file") + " changed")]);
    for change in &files.listed {
        let tone = if change.kind == ChangeKind::Removed { Tone::Error } else { Tone::Stale };
        let row = Line::of(tone, format!("{:9}", change.kind.label())).and_path(&change.path);
        document.link([row], Target::whole(&change.path));
    }
    document.lines.extend(more(files.count - files.listed.len()));
    document
}

fn more(left_out: usize) -> Option<Line> {
    (left_out > 0).then(|| Line::of(Tone::Muted, format!("and {} more", text::grouped(left_out as u64))))
}

fn review(headline: &str, rewrites: &[Rewrite], columns: usize) -> Document {
    let verdict = match rewrites.len() {
        0 => "No line of an earlier page reads differently.".to_owned(),
        lines => format!("{} rewritten:", text::count(lines, "line")),
    };
    let mut document =
        Document::from(vec![Line::prose(Tone::Muted, headline), Line::prose(Tone::Text, verdict)]);
    for rewrite in rewrites.iter().take(MOST_REWRITES_SHOWN) {
        document.push(Line::blank());
        document.note_change();
        document.link([subject(&rewrite.path, rewrite.role)], Target::whole(&rewrite.path));
        document.lines.extend(comparison(rewrite, columns));
    }
    document.lines.extend(more(rewrites.len().saturating_sub(MOST_REWRITES_SHOWN)));
    document
}

fn subject(path: &RepoPath, role: LineRole) -> Line {
    let remark = match role {
        LineRole::Purpose => "/  its purpose",
        LineRole::Directory => "/  its line on the page above",
        LineRole::File => "",
    };
    Line::blank().and_path(path).and(Tone::Muted, remark)
}

/// `stressed` is in order.
fn with_stress(text: &str, stressed: &[Range<usize>]) -> Line {
    let (mut line, mut from) = (Line::blank(), 0);
    for range in stressed.iter().filter(|range| !range.is_empty()) {
        line = line.and(Tone::Text, &text[from..range.start]).and(Tone::Hit, &text[range.clone()]);
        from = range.end;
    }
    line.and(Tone::Text, &text[from..])
}

fn comparison(Rewrite { old, new, .. }: &Rewrite, columns: usize) -> Vec<Line> {
    let differing = old.as_ref().zip(new.as_ref()).and_then(|(old, new)| differing_words(old, new));
    let [old_words, new_words] = differing.unwrap_or_default();
    let side = |wording: &Option<String>, stressed: &[Range<usize>], tone, sign| {
        Some(Line::of(tone, sign).join(with_stress(wording.as_ref()?, stressed)).wrapped(2))
    };
    let (old, new) = (side(old, &old_words, Tone::Error, "- "), side(new, &new_words, Tone::Fresh, "+ "));
    if columns < SIDE_BY_SIDE {
        let old = old.map(|line| line.on(Some(Background::Removed)));
        return old.into_iter().chain(new.map(|line| line.on(Some(Background::Added)))).collect();
    }
    let half = (columns - 3) / 2;
    let [old, new] = [old, new].map(|line| line.unwrap_or_default().rows(half));
    let cell = |rows: &[Line], at: usize| rows.get(at).cloned().unwrap_or_default().column(half);
    (0..old.len().max(new.len()))
        .map(|at| cell(&old, at).and(Tone::Border, " │ ").join(cell(&new, at)))
        .collect()
}
