//! The ladder of levels, and the selected version beside the message.

use std::path::Path;

use ratatui::layout::Rect;

use super::state::{BundlePane, Files, shown, with_keys};
use crate::base::text;
use crate::bundle::{FillMissing, LEVELS, Ladder, Origin, Rung};
use crate::views::workbench::context::Context;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, chart, take_top};

const LABEL: usize = 9;
/// A row's level, token count and remark need this much; the bar gets the rest.
const FIGURES_WIDTH: usize = 32;
const LONGEST_BAR: usize = 48;
/// Of each text, the comparison holds this many characters.
const COMPARED_CHARS: usize = 40_000;

pub fn pane(pane: &mut BundlePane, canvas: &mut Canvas, area: Rect, context: &Context) {
    let corner = pane.ladder.value().map_or(Line::blank(), |ladder| verdict(ladder, &pane.files));
    let mut inside = canvas.frame(area, &Line::of(Tone::Strong, "Bundle"), &corner);
    let file = |label: &str, path: Option<&Path>| match path {
        Some(path) => Line::labelled(label, LABEL).and(Tone::Code, shown(path, context)),
        None => Line::labelled(label, LABEL).and(Tone::Muted, "not picked yet"),
    };
    let filling =
        Line::of(Tone::Stale, if pane.fill == FillMissing::RepeatLast { "filling gaps" } else { "" });
    let files = match &pane.files {
        files if *files == Files::NONE => vec![],
        Files::Sources { message, levels } => {
            vec![file("message", message.as_deref()), file("levels", levels.as_deref()).right(filling)]
        }
        Files::Bundle(bundle) => vec![file("bundle", Some(bundle))],
    };
    files.iter().for_each(|line| canvas.line(take_top(&mut inside, 1), line));
    let ladder = match pane.ladder.outcome() {
        Some(Ok(ladder)) => ladder,
        Some(Err(error)) => return canvas.failure(inside, error),
        None if pane.files.is_complete() => return canvas.loading(inside, "Reading"),
        None => return invite(canvas, inside),
    };
    let browser = &mut pane.browser;
    if !browser.reading {
        let bar = usize::from(inside.width).saturating_sub(FIGURES_WIDTH).min(LONGEST_BAR);
        let most = ladder.rungs.iter().map(|rung| rung.tokens).max().unwrap_or(0);
        let rows = LEVELS.min(usize::from(inside.height) * 2 / 3);
        browser.list.draw(canvas, take_top(&mut inside, rows), LEVELS, |level| {
            [row(&ladder.rungs[level], most, bar)]
        });
    }
    let rung = &ladder.rungs[browser.list.at.min(LEVELS - 1)];
    let mut detail = findings(ladder, rung, context);
    detail.extend(comparison(rung, &ladder.rungs[0], inside.width.into()));
    browser.reader.draw(canvas, inside, &detail);
}

fn invite(canvas: &mut Canvas, area: Rect) {
    let hints = [
        (Action::PickMessage, "the selected file is the message"),
        (Action::PickLevels, "the selected file has the levels"),
        (Action::OpenBundle, "open the selected bundle"),
        (Action::NewBundle, "create files from a template"),
    ];
    let promise = "Each reader then takes the version that fits its context.";
    canvas.notice(area, Line::of(Tone::Strong, "One message at ten lengths"), promise, &hints);
}

fn verdict(ladder: &Ladder, files: &Files) -> Line {
    match (ladder.faults.len(), ladder.warnings().count()) {
        (0, 0) if matches!(files, Files::Bundle(_)) => Line::of(Tone::Fresh, "✓ verified"),
        (0, 0) => Line::of(Tone::Fresh, "✓ ready"),
        (0, warnings) => Line::of(Tone::Stale, format!("! {}", text::count(warnings, "warning"))),
        (faults, _) => Line::of(Tone::Error, format!("✗ {}", text::count(faults, "error"))),
    }
}

fn row(rung: &Rung, most: usize, bar: usize) -> Line {
    let (tone, remark) = match (rung.origin, rung.warnings.first()) {
        (Origin::Missing, _) => (Tone::Error, "✗ missing".to_owned()),
        (Origin::Filled { from }, _) => (Tone::Unpacted, format!("copy of {from}")),
        (_, Some(warning)) => (Tone::Stale, format!("! {warning}")),
        _ if rung.level == 0 => (Tone::Accent, "the message".to_owned()),
        _ => (Tone::Accent, String::new()),
    };
    let (tokens, unit) = match rung.tokens {
        _ if rung.origin == Origin::Missing => (String::new(), ""),
        tokens => (text::grouped(tokens as u64), if tokens == 1 { "token" } else { "tokens" }),
    };
    Line::of(Tone::Strong, format!("{} ", rung.level))
        .join(chart::gauge(tone, rung.tokens as f64, most as f64, bar))
        .and(Tone::Literal, format!("{tokens:>7}"))
        .and(Tone::Muted, format!(" {unit:8}"))
        .and_markup(if tone == Tone::Accent { Tone::Muted } else { tone }, &remark)
}

fn findings(ladder: &Ladder, rung: &Rung, context: &Context) -> Vec<Line> {
    let faults = ladder.faults.iter().map(|fault| (Tone::Error, '✗', fault));
    let found = faults.chain(ladder.remarks.iter().map(|remark| (Tone::Stale, '!', remark))).map(
        |(tone, sign, fault)| {
            let line = fault.line.map(|line| format!(":{line}")).unwrap_or_default();
            let message = with_keys(fault, context);
            Line::of(tone, format!("{sign} {}{line}: ", shown(&fault.file, context)))
                .and_markup(tone, &message)
                .wrapped(2)
        },
    );
    let doubt = |warning: &String| {
        Line::blank().and_markup(Tone::Stale, &format!("! Level {} {warning}", rung.level)).wrapped(2)
    };
    found.chain(rung.warnings.iter().map(doubt)).collect()
}

fn comparison(version: &Rung, message: &Rung, width: usize) -> Vec<Line> {
    let column = |rung: &Rung, width: usize| -> Vec<Line> {
        let title = if rung.level == 0 { "Message".to_owned() } else { format!("Level {}", rung.level) };
        let title = Line::heading(title).right(Line::of(Tone::Muted, text::count(rung.char_count, "char")));
        let shown = text::clip(&rung.text, COMPARED_CHARS);
        let lines = shown.lines().map(|line| Line::prose(Tone::Text, line));
        [title].into_iter().chain(lines).flat_map(|line| line.rows(width)).collect()
    };
    if version.level == 0 {
        return column(message, width);
    }
    let half = width.saturating_sub(3) / 2;
    let (left, right) = (column(version, half), column(message, width.saturating_sub(half + 3)));
    let cell = |column: &[Line], row: usize| column.get(row).cloned().unwrap_or_default();
    let row = |row| cell(&left, row).column(half).and(Tone::Border, " │ ").join(cell(&right, row));
    (0..left.len().max(right.len())).map(row).collect()
}
