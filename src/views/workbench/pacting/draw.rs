//! The plan dialog, and the describer's place in the status bar.

use ratatui::layout::Rect;

use super::{Pacting, WAYS, cap};
use crate::base::text;
use crate::map::index::Way;
use crate::model::Describer;
use crate::views::workbench::context::Context;
use crate::views::workbench::dialogs::draw_box;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line};

const WIDTH: usize = 74;
const LABEL: usize = 22;
const DESCRIBERS_SHOWN: usize = 4;
const BRIEF_CHARS: usize = 26;

impl Pacting {
    pub fn draw(&self, canvas: &mut Canvas, screen: Rect, context: &Context) {
        let (model, ready) = (self.model().ok().flatten(), self.ready());
        let scope = ready.map_or(&self.proposal.scope, |summary| &summary.scope);
        let mut lines = vec![Line::labelled("Directory", LABEL).and(Tone::Strong, context.name_of(scope))];
        if self.proposal.force {
            lines[0] = lines[0].clone().and(Tone::Stale, "  every file again");
        }
        lines.extend(self.describer_lines());
        lines.extend(self.way_lines());
        lines.push(Line::blank());
        lines.extend(self.plan_lines());
        if let Some(model) = &model {
            let cap = Some(cap::describe(model)).filter(|cap| !cap.is_empty());
            lines.push(Line::labelled("Cap", LABEL).and(Tone::Text, cap.as_deref().unwrap_or("none")));
            lines.push(Line::labelled("Code is sent to", LABEL).and(Tone::Text, model.address()));
        }
        if self.proposes_auto && model.is_some() {
            lines.extend([Line::blank(), Line::prose(Tone::Stale, "Auto-refresh spends unattended, so it needs a cap. The cap covers this run and every refresh after it.")]);
        } else if self.describers.len() == 1 {
            lines.push(Line::blank());
            let tone = |line: &str| if line.starts_with(' ') { Tone::Code } else { Tone::Muted };
            lines.extend(
                self.setup_help.lines().map(|line| Line::blank().and_markup(tone(line), line).wrapped(0)),
            );
        }
        let needs_cap = self.proposes_auto && model.as_ref().is_some_and(|model| !model.has_cap());
        let hints = [
            (ready.is_some(), Action::Open, if needs_cap { "set a cap" } else { "run" }),
            (true, Action::Back, "cancel"),
            (self.describers.len() > 1, Action::Focus, "describer"),
            (model.is_some(), Action::Cap, "cap"),
            (self.proposal.pages.is_some(), Action::Pages, "pages"),
            (true, Action::Force, "force"),
            (!scope.is_root(), Action::PactAll, "whole repository"),
        ];
        let hints: Vec<_> =
            hints.into_iter().filter(|hint| hint.0).map(|(_, action, label)| (action, label)).collect();
        let title = match ready {
            Some(_) => "Pact plan",
            None if self.plan().is_none() => "Planning…",
            None => "Cannot pact",
        };
        draw_box(canvas, screen, WIDTH, title, &lines, &hints);
    }

    fn describer_lines(&self) -> Vec<Line> {
        let chosen = self.proposal.describer;
        let first = (chosen + 1).saturating_sub(DESCRIBERS_SHOWN);
        let row = |(number, describer): (usize, &Describer)| {
            let line = Line::labelled(if number == first { "Describer" } else { "" }, LABEL);
            match self.describers.len() {
                1 => line.and(Tone::Strong, &describer.label),
                _ if number == chosen => line.and(Tone::Title, "◉ ").and(Tone::Strong, &describer.label),
                _ => line.and(Tone::Muted, format!("○ {}", describer.label)),
            }
        };
        self.describers.iter().enumerate().skip(first).take(DESCRIBERS_SHOWN).map(row).collect()
    }

    fn way_lines(&self) -> Vec<Line> {
        let Some(chosen) = self.proposal.pages else { return Vec::new() };
        let row = |(number, (way, meaning)): (usize, &(_, &str))| {
            let line = Line::labelled(if number == 0 { "Pages" } else { "" }, LABEL);
            let name = format!("{:7}", Way::label(*way));
            if *way == chosen {
                line.and(Tone::Title, "◉ ").and(Tone::Strong, name).and(Tone::Text, meaning)
            } else {
                line.and(Tone::Muted, format!("○ {name}{meaning}"))
            }
        };
        WAYS.iter().enumerate().map(row).collect()
    }

    fn plan_lines(&self) -> Vec<Line> {
        let summary = match self.plan() {
            Some(Ok(summary)) => summary,
            Some(Err(error)) => return vec![Line::of(Tone::Error, format!("✗ {error}")).wrapped(2)],
            None => {
                return vec![
                    Line::of(Tone::Muted, "Reading the files that changed…"),
                    Line::blank(),
                    Line::blank(),
                ];
            }
        };
        let is_shown_above = |label: &str| {
            ["Directory", "Describer"].contains(&label)
                || label == "Pages are" && self.proposal.pages.is_some()
        };
        let rows = summary.rows().into_iter().filter(|(label, _)| !is_shown_above(label));
        let tone = |label: &str| match label {
            "Will fail" => Tone::Error,
            "Model lines replaced" | "Estimated cost" => Tone::Stale,
            _ => Tone::Text,
        };
        let nothing = (summary.pages_to_write + summary.pages_to_remove + summary.failed.len() == 0)
            .then(|| Line::of(Tone::Fresh, "✓ Already fresh: there is nothing to do."));
        rows.map(|(label, value)| Line::labelled(label, LABEL).and(tone(label), value))
            .chain(nothing)
            .collect()
    }

    pub fn brief(&self) -> Line {
        let label = match &self.auto {
            Some(auto) => auto.refresher.model().map_or_else(|| "built-in".to_owned(), |model| model.label()),
            None => self.describers[self.proposal.describer].label.clone(),
        };
        Line::of(Tone::Accent, if self.auto.is_some() { "↻ auto  " } else { "" })
            .and(Tone::Muted, text::clip(&label, BRIEF_CHARS))
    }
}
