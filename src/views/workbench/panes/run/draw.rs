//! How a run looks, in its pane and in the status bar.

use std::time::Duration;

use ratatui::layout::Rect;

use super::state::{OVERTAKEN, Run, RunPane, Setback};
use crate::base::{Exit, text};
use crate::views::workbench::context::Context;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, chart};

const LABEL: usize = 11;

impl RunPane {
    /// Progress for the status bar, while there is a run.
    pub fn brief(&self) -> Option<Line> {
        let progress = self.run.as_ref().filter(|run| run.ended.is_none())?.progress;
        let gauge = chart::gauge(Tone::Accent, progress.done as f64, progress.total as f64, 10);
        Some(gauge.and(Tone::Text, format!(" {:>3}%", progress.done * 100 / progress.total.max(1))))
    }
}

pub fn pane(pane: &mut RunPane, canvas: &mut Canvas, area: Rect, context: &Context) {
    let corner = Line::of(Tone::Muted, pane.run.as_ref().map_or("", |run| &run.describer));
    let mut inside = canvas.frame(area, &Line::of(Tone::Strong, "Run"), &corner);
    let warning = |warning: &String| Line::of(Tone::Stale, format!("! {warning}")).wrapped(2);
    let warnings = section("Warnings", context.warnings().map(warning).collect());
    let Some(run) = &pane.run else {
        if !warnings.is_empty() {
            return pane.browser.reader.draw(
                canvas,
                inside,
                &[vec![Line::of(Tone::Muted, "No pact has run yet.")], warnings].concat(),
            );
        }
        let promise = "A pact describes each file, and then writes each directory's page from the leaves up.";
        let hints = [(Action::Pact, "pact the selection"), (Action::AutoRefresh, "refresh after edits")];
        return canvas.notice(inside, Line::of(Tone::Strong, "No pact has run yet"), promise, &hints);
    };
    let summary = summary(run, inside.width.into(), context);
    canvas.lines(&mut inside, &summary);
    let accepted = run.accepted.iter().flat_map(|(path, prose)| {
        [Line::blank().and_path(path), Line::of(Tone::Text, "  ").and_markup(Tone::Muted, prose).wrapped(2)]
    });
    let accepted = section("Lines, the latest first", accepted.collect());
    let Some((_, trouble)) = run.setbacks.get(pane.browser.list.at) else {
        let page = |directory| {
            Line::of(Tone::Muted, "✓ ").and(Tone::Text, format!("{}/", context.name_of(directory)))
        };
        let pages = section("Pages, the latest first", run.granted.iter().map(page).collect());
        return pane.browser.reader.draw(canvas, inside, &[warnings, accepted, pages].concat());
    };
    canvas.lines(&mut inside, &[Line::blank().ruled()]);
    let item = |number: usize| {
        let (setback, trouble) = &run.setbacks[number];
        let sign = match setback {
            Setback::Failed => Line::of(Tone::Error, "✗ failed     "),
            Setback::Repaired => Line::of(Tone::Stale, "! repaired   "),
            Setback::SentBack => Line::of(Tone::Muted, "↩ sent back  "),
        };
        [sign.and_path(&trouble.path)]
    };
    let detail =
        [vec![Line::blank().and_markup(Tone::Text, &trouble.reason).wrapped(0)], warnings, accepted].concat();
    pane.browser.draw(canvas, inside, (run.setbacks.len(), item), (&[Line::heading("Why")], &detail));
}

fn section(title: &str, body: Vec<Line>) -> Vec<Line> {
    if body.is_empty() { body } else { [vec![Line::blank(), Line::heading(title)], body].concat() }
}

fn summary(run: &Run, width: usize, context: &Context) -> Vec<Line> {
    let report = run.ended.as_ref().and_then(|(_, outcome)| outcome.as_ref().ok());
    let stopped = run
        .ended
        .as_ref()
        .and_then(|(_, outcome)| outcome.as_ref().map_or_else(Some, |report| report.stopped.as_ref()));
    let (tone, state) = match (report, stopped) {
        (_, Some(cause)) if cause.exit() == Exit::Cancelled => (Tone::Stale, "■ Cancelled"),
        (_, Some(_)) => (Tone::Error, "✗ Stopped"),
        _ if run.is_overtaken => (Tone::Stale, "◐ Stale again"),
        (Some(report), _) if report.is_complete() => (Tone::Fresh, "✓ Pacted"),
        (Some(_), _) => (Tone::Error, "✗ Partly pacted"),
        _ if run.cancel.is_cancelled() => (Tone::Stale, "■ Cancelling"),
        _ => (Tone::Accent, "▸ Pacting"),
    };
    let elapsed = run.ended.as_ref().map_or(context.now - run.started, |(took, _)| *took);
    let (done, total) = (run.progress.done, run.progress.total);
    let count =
        Line::of(Tone::Muted, format!(" {} of {}", text::grouped(done as u64), text::grouped(total as u64)));
    let title = Line::of(tone, format!("{state} ")).and(Tone::Strong, context.name_of(&run.scope));
    let mut lines = vec![title.right(Line::of(Tone::Muted, duration(elapsed)))];
    if total > 0 {
        lines.push(
            chart::gauge(tone, done as f64, total as f64, width.saturating_sub(count.width())).join(count),
        );
    }
    let mut add =
        |label: &str, tone: Tone, value: String| lines.push(Line::labelled(label, LABEL).and(tone, value));
    let rate = done as f64 / elapsed.as_secs_f64().max(0.001);
    if done > 0 {
        let left = Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate)
            .ok()
            .filter(|_| run.ended.is_none());
        let pace = if rate < 2.0 {
            format!("{:.0} a minute", rate * 60.0)
        } else {
            format!("{} a second", text::grouped(rate as u64))
        };
        add(
            "rate",
            Tone::Text,
            pace + &left.map(|left| format!(", {} left", duration(left))).unwrap_or_default(),
        );
    }
    if let Some(spent) = report.and_then(|report| report.spent).or(run.progress.spent) {
        let (calls, tokens) =
            (text::count(spent.calls as usize, "call"), text::count(spent.usage.total() as usize, "token"));
        add("cost", Tone::Text, format!("{}, {calls}, {tokens}", spent.cost_label()));
    }
    if let Some(share) = run.progress.first_try {
        add("first try", Tone::Text, format!("{:.0}% of lines accepted", share * 100.0));
    }
    if let Some(why) = run.waiting.as_ref().filter(|_| run.ended.is_none()) {
        add("held up", Tone::Stale, why.clone());
    }
    if let Some((until, reason)) =
        run.throttled.as_ref().filter(|(until, _)| run.ended.is_none() && *until > context.now)
    {
        add("throttled", Tone::Stale, format!("for {}, since {reason}", duration(*until - context.now)));
    }
    report.inspect(|report| add("result", Tone::Text, report.headline()));
    stopped.inspect(|cause| add("cause", tone, cause.to_string()));
    if run.is_overtaken {
        add("cause", tone, OVERTAKEN.to_owned());
    }
    lines
}

fn duration(span: Duration) -> String {
    match span.as_secs() {
        ..10 => format!("{:.1} s", span.as_secs_f64()),
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
