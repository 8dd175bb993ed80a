//! The task, the budget's gauge, and the files that are in and out.

use ratatui::layout::Rect;

use super::state::{PackPane, PackView, Packed};
use crate::base::tokens::Tokenizer;
use crate::base::{Error, RepoPath, text};
use crate::views::workbench::context::Context;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, chart, take_bottom, take_top};

pub fn pane(pane: &mut PackPane, canvas: &mut Canvas, area: Rect, context: &Context) {
    let corner = match pane.packed.value() {
        _ if pane.packed.is_pending() => "…".to_owned(),
        Some(Packed { pack, unrelated, .. }) => {
            format!(
                "{} in, {} out",
                pack.included.len(),
                text::grouped((pack.excluded.len() + unrelated) as u64)
            )
        }
        None => String::new(),
    };
    let mut inside = canvas.frame(area, &Line::of(Tone::Strong, "Pack"), &Line::of(Tone::Muted, corner));
    pane.task.draw(canvas, take_top(&mut inside, 1), "›", "the task to pack for");
    let gauge = gauge(pane, inside.width.into());
    canvas.line(take_top(&mut inside, 1), &gauge);
    let Packed { pack, unrelated, .. } = match pane.packed.outcome() {
        Some(Ok(packed)) => packed,
        Some(Err(error)) => return failure(error, pane.diff, canvas, inside, context),
        None if pane.packed.is_pending() => return canvas.loading(inside, "Packing"),
        None => {
            let promise = "Type a task, and the code that it needs fills the budget. Files marked in the tree are pinned.";
            return canvas.notice(inside, Line::of(Tone::Strong, "Pack a task's context"), promise, &[]);
        }
    };
    let (view, at) = (pane.tabs.current(), pane.tabs.cursor(pane.items().unwrap_or(0)));
    // While another text is coloured, the last stays, so that typing does not flicker.
    let shown = pane.coloured.value().map_or(&[][..], Vec::as_slice);
    let body = pane.tabs.draw(canvas, &mut inside);
    if view == PackView::Excluded && *unrelated > 0 {
        let rest = format!("and {} matching nothing in the task", text::count(*unrelated, "file"));
        canvas.line(take_bottom(&mut inside, 1), &Line::of(Tone::Muted, rest));
    }
    let heading = |path: &RepoPath, reason: &str| {
        [Line::blank().and_path(path).ruled(), Line::labelled("why", 5).and_markup(Tone::Text, reason)]
    };
    let mark = |path: &RepoPath| match path {
        _ if context.marks.iter().any(|mark| path.is_within(mark)) => Line::of(Tone::Title, "✓ "),
        _ if pane.dropped.contains(path) => Line::of(Tone::Error, "✗ "),
        _ => Line::blank(),
    };
    match (view, pack.included.get(at), pack.excluded.get(at)) {
        (PackView::Included, Some(file), _) => {
            let item = |number: usize| {
                let file = &pack.included[number];
                let tokens = Line::of(Tone::Muted, file.form)
                    .and(Tone::Literal, format!("{:>7}", text::grouped(file.tokens as u64)));
                [mark(&file.path).and_path(&file.path).right(tokens)]
            };
            body.draw(
                canvas,
                inside,
                (pack.included.len(), item),
                (&heading(&file.path, &file.reason), shown),
            );
        }
        (PackView::Excluded, _, Some(entry)) => {
            let item = |number: usize| {
                let entry = &pack.excluded[number];
                let slash = if entry.is_directory { "/" } else { "" };
                [mark(&entry.path)
                    .and_path(&entry.path)
                    .and(Tone::Muted, format!("{slash}  {}", entry.reason))]
            };
            body.draw(
                canvas,
                inside,
                (pack.excluded.len(), item),
                (&heading(&entry.path, &entry.reason.to_string()), &[]),
            );
        }
        (PackView::Excluded, ..) => {
            canvas.notice(inside, Line::of(Tone::Muted, "Nothing else is left out."), "", &[])
        }
        (PackView::Preview, ..) if !pack.text.is_empty() => body.reader.draw(canvas, inside, shown),
        _ => {
            let remedy = "No file matches the task, or none fits the budget.";
            canvas.notice(
                inside,
                Line::of(Tone::Strong, "Nothing to pack"),
                remedy,
                &[(Action::MoreBudget, "a larger budget")],
            );
        }
    }
}

fn failure(error: &Error, with_diff: bool, canvas: &mut Canvas, area: Rect, context: &Context) {
    let ways_out = [
        (!context.marks.is_empty()).then_some((Action::ClearMarks, "clear the marks")),
        with_diff.then_some((Action::WithDiff, "turn the diff off")),
        Some((Action::Retry, "try again")),
    ];
    let ways_out: Vec<_> = ways_out.into_iter().flatten().collect();
    canvas.notice(area, Line::of(Tone::Error, "✗ Cannot pack"), &error.to_string(), &ways_out);
}

fn gauge(pane: &PackPane, width: usize) -> Line {
    let used = pane.packed.value().map_or(0, |packed| packed.pack.used);
    let unit = if pane.tokenizer == Tokenizer::O200k { "o200k tokens" } else { "tokens" };
    let figures = Line::of(Tone::Strong, format!(" {}", text::grouped(used as u64)))
        .and(Tone::Muted, format!(" of {} {unit}", text::grouped(pane.budget as u64)))
        .and(Tone::Accent, if pane.diff { " +diff" } else { "" });
    chart::gauge(Tone::Accent, used as f64, pane.budget as f64, width.saturating_sub(figures.width()))
        .join(figures)
}
