//! The accounts as bars and sparklines.

use std::collections::BTreeMap;

use jiff::civil::Date;
use ratatui::layout::Rect;

use crate::base::text;
use crate::model::dollars;
use crate::tokens::usage::{Bust, TallyRow, UsageReport, savings::Balance};
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Line, chart, tail};

const FIGURE: usize = 9;
/// Names get at least this much, so that the bars of one chart start under those of the last.
const SHORTEST_NAME: usize = 18;
const LONGEST_NAME: usize = 40;
const MOST_DAYS: usize = 90;
const LEADING_ROWS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UsageView {
    Overview,
    Days,
    Models,
    Projects,
    Conversations,
    Tools,
    Busts,
    Savings,
}

/// One row of a bar chart.
struct Bar {
    name: String,
    size: f64,
    figures: [String; 2],
    /// A line under the bar.
    note: String,
}

pub fn of(report: &UsageReport, view: UsageView, area: Rect) -> Vec<Line> {
    let width = usize::from(area.width);
    let lines = match view {
        UsageView::Overview => overview(report, area),
        UsageView::Days => tallies("Day", report.days.iter().rev(), width),
        UsageView::Models => tallies("Model", report.models.iter(), width),
        UsageView::Projects => tallies("Project", report.projects.iter(), width),
        UsageView::Conversations => tallies("Conversation", report.conversations.iter(), width),
        UsageView::Tools => tools(report, usize::MAX, width),
        UsageView::Busts => busts(report, width),
        UsageView::Savings => savings(report, width),
    };
    [vec![Line::blank()], lines].concat()
}

/// `950`, `12.3k`, `4.5M`.
fn short(number: u64) -> String {
    match number as f64 {
        ..999.5 => number.to_string(),
        number @ ..999_950.0 => format!("{:.1}k", number / 1e3),
        number @ ..999_950_000.0 => format!("{:.1}M", number / 1e6),
        number => format!("{:.1}B", number / 1e9),
    }
}

fn bars(titles: [&str; 3], bars: impl Iterator<Item = Bar>, width: usize) -> Vec<Line> {
    let bars: Vec<Bar> = bars.collect();
    if bars.is_empty() {
        return vec![Line::heading(titles[0]), Line::of(Tone::Muted, "None.")];
    }
    let room = width.saturating_sub(2 * FIGURE + 1);
    let longest = bars.iter().map(|bar| bar.name.chars().count()).max().unwrap_or(0);
    let name_width = longest.clamp(SHORTEST_NAME, LONGEST_NAME).min(room * 2 / 3);
    let most = bars.iter().map(|bar| bar.size).fold(0.0, f64::max);
    let heading =
        Line::heading(titles[0]).right(Line::of(Tone::Muted, format!("{}{:>FIGURE$}", titles[1], titles[2])));
    let row = |bar: &Bar| {
        // The end of a path tells more than its start.
        let name = if bar.name.contains('/') { tail(&bar.name, name_width) } else { bar.name.clone() };
        let row = Line::of(Tone::Text, name).column(name_width).and(Tone::Text, " ");
        let row = row.join(chart::gauge(Tone::Accent, bar.size, most, room - name_width));
        let row = row
            .and(Tone::Muted, format!("{:>FIGURE$}", bar.figures[0]))
            .and(Tone::Strong, format!("{:>FIGURE$}", bar.figures[1]));
        [row].into_iter().chain(
            (!bar.note.is_empty()).then(|| Line::of(Tone::Muted, format!("  {}", bar.note)).wrapped(2)),
        )
    };
    [heading].into_iter().chain(bars.iter().flat_map(row)).collect()
}

/// Bars stand for cost, or for tokens where some row has no price.
fn tallies<'a>(title: &str, rows: impl Iterator<Item = &'a TallyRow> + Clone, width: usize) -> Vec<Line> {
    let is_priced = rows.clone().all(|row| row.tally.spent.cost.is_some());
    let bar = |row: &TallyRow| {
        let tokens = row.tally.spent.usage.total();
        let shares = row.plan_shares.iter().map(|share| share.label());
        let id = row.began.map(|_| row.name.clone());
        Bar {
            name: label(row),
            size: row.tally.spent.cost.filter(|_| is_priced).unwrap_or(tokens as f64),
            figures: [short(tokens), row.tally.spent.cost_label()],
            note: id.into_iter().chain(row.project.clone()).chain(shares).collect::<Vec<_>>().join(" · "),
        }
    };
    bars([title, "tokens", "cost"], rows.map(bar), width)
}

/// A conversation's id says nothing to a reader, so it is named by when and where it began.
fn label(row: &TallyRow) -> String {
    let Some((day, project)) = row.began.zip(row.project.as_ref()) else { return row.name.clone() };
    format!("{day} {}", project.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default())
}

fn overview(report: &UsageReport, area: Rect) -> Vec<Line> {
    let (totals, usage, width) = (&report.totals, report.totals.spent.usage, usize::from(area.width));
    let counts =
        format!("  {} tokens in {}", short(usage.total()), text::count(totals.spent.calls as usize, "call"));
    let classes = [
        ("uncached input", usage.input),
        ("cache writes", usage.cache_write),
        ("cache reads", usage.cache_read),
        ("output", usage.output),
        ("  thinking (est.)", totals.estimated_thinking),
    ];
    let class = |(name, tokens): (&str, u64)| {
        let share = format!("{:.0}%", tokens as f64 * 100.0 / usage.total().max(1) as f64);
        Bar {
            name: name.to_owned(),
            size: tokens as f64,
            figures: [share, short(tokens)],
            note: String::new(),
        }
    };
    let busted: f64 = report.cache_busts.iter().filter_map(|bust| bust.cost).sum();
    let remarks = vec![
        Line::labelled("cache busts", 13)
            .and(Tone::Text, format!("{}, which cost {}", report.cache_busts.len(), dollars(busted.abs()))),
        Line::labelled("net savings", 13).join(net(&report.savings.total)),
        Line::labelled("prices", 13).and(Tone::Text, format!("as of {}", report.prices_as_of)),
        Line::prose(Tone::Muted, report.reading.summary()),
    ];
    let parts = [
        vec![Line::of(Tone::Strong, totals.spent.cost_label()).and(Tone::Muted, counts)],
        daily(&report.days, width, (usize::from(area.height) / 6).clamp(2, 8)),
        bars(["Tokens", "share", "tokens"], classes.into_iter().map(class), width),
        tallies("Models", report.models.iter().take(LEADING_ROWS), width),
        tools(report, LEADING_ROWS, width),
        remarks,
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(&Line::blank())
}

/// Up to the last day of use, with a place for each idle day.
fn daily(days: &[TallyRow], width: usize, height: usize) -> Vec<Line> {
    let is_priced = days.iter().all(|day| day.tally.spent.cost.is_some());
    let size = |day: &TallyRow| {
        day.tally.spent.cost.filter(|_| is_priced).unwrap_or(day.tally.spent.usage.total() as f64)
    };
    let sizes: BTreeMap<Date, f64> =
        days.iter().filter_map(|day| Some((day.name.parse().ok()?, size(day)))).collect();
    let (Some(first), Some(last)) = (sizes.keys().next(), sizes.keys().next_back()) else {
        return Vec::new();
    };
    let backwards = std::iter::successors(Some(*last), |day| day.yesterday().ok()).enumerate();
    let shown =
        backwards.take_while(|(count, day)| day >= first || *count < 14).take(width.clamp(1, MOST_DAYS));
    let mut shown: Vec<Date> = shown.map(|(_, day)| day).collect();
    shown.reverse();
    let values: Vec<f64> = shown.iter().map(|day| sizes.get(day).copied().unwrap_or(0.0)).collect();
    let peak = values.iter().copied().fold(0.0, f64::max);
    let (title, peak) =
        if is_priced { ("Cost by day", dollars(peak)) } else { ("Tokens by day", short(peak as u64)) };
    let columns = (width / shown.len().max(1)).max(1);
    let axis = format!(
        "{}{:>room$}",
        shown.first().unwrap_or(first),
        last.to_string(),
        room = (columns * shown.len()).saturating_sub(11)
    );
    let heading = Line::heading(title).right(Line::of(Tone::Muted, format!("peak {peak}")));
    [vec![heading], chart::sparkline(&values, columns, height), vec![Line::of(Tone::Muted, axis)]].concat()
}

fn tools(report: &UsageReport, most: usize, width: usize) -> Vec<Line> {
    let rows = report.tools.iter().take(most).map(|tool| Bar {
        name: tool.name.clone(),
        size: tool.estimated_tokens as f64,
        figures: [short(tool.estimated_tokens_carried), short(tool.estimated_tokens)],
        note: String::new(),
    });
    bars(["Tool results (est.)", "carried", "tokens"], rows, width)
}

fn busts(report: &UsageReport, width: usize) -> Vec<Line> {
    let labels: BTreeMap<&str, String> =
        report.conversations.iter().map(|row| (&*row.name, label(row))).collect();
    let conversation = |bust: &Bust| labels.get(&*bust.conversation).unwrap_or(&bust.conversation).clone();
    let rows = report.cache_busts.iter().map(|bust| Bar {
        name: bust.likely_cause.label().to_owned(),
        size: bust.tokens as f64,
        figures: [short(bust.tokens), dollars(bust.cost)],
        note: format!("{} · {} · {}", bust.local_time(), bust.model, conversation(bust)),
    });
    bars(["Likely cause", "tokens", "cost"], rows, width)
}

fn net(balance: &Balance) -> Line {
    let (tone, sign) = match balance.net {
        0 => (Tone::Text, ""),
        1.. => (Tone::Fresh, "+"),
        _ => (Tone::Error, "-"),
    };
    Line::of(tone, format!("{sign}{} tokens", short(balance.net.unsigned_abs())))
}

fn savings(report: &UsageReport, width: usize) -> Vec<Line> {
    let total = &report.savings.total;
    let entries = [
        ("removed", "+", total.removed),
        ("read back", "-", total.expanded),
        ("run again", "-", total.rerun),
        ("injected", "-", total.injected),
    ];
    let entry = |(name, sign, tokens): (&str, &str, u64)| Bar {
        name: name.to_owned(),
        size: tokens as f64,
        figures: [String::new(), format!("{sign}{}", short(tokens))],
        note: String::new(),
    };
    let mut lines = bars(["Ledger (est.)", "", "tokens"], entries.into_iter().map(entry), width);
    lines.extend([
        Line::of(Tone::Strong, "net").right(net(total)),
        Line::blank(),
        Line::heading("Net by source"),
    ]);
    lines.extend(
        report
            .savings
            .by_source
            .iter()
            .map(|(source, balance)| Line::of(Tone::Text, source).right(net(balance))),
    );
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_round_into_the_next_unit() {
        assert_eq!(
            [999, 1000, 999_949, 999_950, 2_500_000_000].map(short),
            ["999", "1.0k", "999.9k", "1.0M", "2.5B"]
        );
    }
}
