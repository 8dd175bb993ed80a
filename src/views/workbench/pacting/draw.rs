//! The plan dialog, and the describer's place in the status bar.

use ratatui::layout::Rect;

use super::{Detour, Pacting, WAYS, cap, has_builtin_lines};
use crate::base::text;
use crate::map::index::Way;
use crate::views::workbench::context::Context;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, FRAME_ROWS, Line, draw_box};

const WIDTH: usize = 74;
const LABEL: usize = 22;
const DESCRIBERS_SHOWN: usize = 5;
const BRIEF_CHARS: usize = 26;

impl Pacting {
    pub fn draw(&mut self, canvas: &mut Canvas, screen: Rect, context: &Context) {
        match &mut self.detour {
            Some(Detour::Setup(setup)) => setup.draw(canvas, screen, &context.name_of(&self.proposal.scope)),
            Some(Detour::Sampling(sampling)) => sampling.draw(canvas, screen),
            None => self.draw_plan(canvas, screen, context),
        }
    }

    fn draw_plan(&self, canvas: &mut Canvas, screen: Rect, context: &Context) {
        let (model, ready) = (self.model().ok().flatten().filter(|_| self.offer_at.is_none()), self.ready());
        let scope = ready.map_or(&self.proposal.scope, |summary| &summary.scope);
        let mut lines = vec![Line::labelled("Directory", LABEL).and(Tone::Strong, context.name_of(scope))];
        if self.proposal.force {
            lines[0] = lines[0].clone().and(Tone::Stale, "  every file again");
        }
        lines.extend(self.way_lines());
        if model.is_some() && !self.proposal.force && has_builtin_lines(scope, context) {
            lines.push(self.reach_line(context));
        }
        lines.push(Line::blank());
        lines.extend(self.offer_at.map_or_else(|| self.plan_lines(), |at| self.offer_lines(at)));
        if let Some(model) = &model {
            let cap = Some(cap::describe(model)).filter(|cap| !cap.is_empty());
            lines.push(Line::labelled("Cap", LABEL).and(Tone::Text, cap.as_deref().unwrap_or("none")));
            lines.push(Line::labelled("Code is sent to", LABEL).and(Tone::Text, model.address()));
        }
        if self.proposes_auto && model.is_some() {
            lines.extend([Line::blank(), Line::prose(Tone::Stale, "Auto-refresh spends unattended, so it needs a cap. The cap covers this run and every refresh after it.")]);
        }
        let needs_cap = self.proposes_auto && model.as_ref().is_some_and(|model| !model.has_cap());
        let hints = [
            (ready.is_some(), Action::Open, if needs_cap { "set a cap" } else { "run" }),
            (self.offer_at.is_some(), Action::Open, "set it up"),
            (true, Action::Back, "cancel"),
            (true, Action::Focus, "describer"),
            (self.can_sample(), Action::Sample, "try 5"),
            (model.is_some(), Action::Cap, "cap"),
            (self.proposal.pages.is_some(), Action::Pages, "pages"),
            (true, Action::Force, "force"),
            (!scope.is_root(), Action::PactAll, "whole repository"),
        ];
        let hints: Vec<_> =
            hints.into_iter().filter(|hint| hint.0).map(|(_, action, label)| (action, label)).collect();
        let title = match ready {
            Some(_) => "Pact plan",
            None if self.offer_at.is_some() => "Pact plan",
            None if self.plan().is_none() => "Planning…",
            None => "Cannot pact",
        };
        // On a short screen the other describers give way to what the plan costs.
        let taken: usize = lines.iter().map(|line| line.rows(WIDTH - 4).len()).sum();
        let room = usize::from(screen.height).saturating_sub(taken + FRAME_ROWS);
        lines.splice(1..1, self.describer_lines(room.clamp(1, DESCRIBERS_SHOWN)));
        draw_box(canvas, screen, WIDTH, title, &lines, &hints);
    }

    fn describer_lines(&self, shown: usize) -> Vec<Line> {
        let described = self.describers.iter().map(|describer| describer.label.clone());
        let offered = self.offers.iter().map(|offer| format!("set up a model with {}…", offer.evidence));
        let labels = described.chain(offered).chain(["set up another server…".to_owned()]);
        let first = (self.cursor() + 1).saturating_sub(shown);
        let row = |(number, label): (usize, String)| {
            let line = Line::labelled(if number == first { "Describer" } else { "" }, LABEL);
            let below = self.rows() - number - 1;
            let more = if number + 1 == first + shown && below > 0 {
                format!("  ↓ {below} more")
            } else {
                String::new()
            };
            if number == self.cursor() {
                line.and(Tone::Title, "◉ ").and(Tone::Strong, label).and(Tone::Muted, more)
            } else {
                line.and(Tone::Muted, format!("○ {label}{more}"))
            }
        };
        labels.enumerate().skip(first).take(shown).map(row).collect()
    }

    /// Which lines a model is to write, and the key that changes that.
    fn reach_line(&self, context: &Context) -> Line {
        let (chosen, other) = if self.proposal.stale_only {
            ("only what is stale", "all")
        } else {
            ("every built-in line", "only what is stale")
        };
        let switch = format!("  ({}: {other})", context.keys.spell(Action::StaleOnly));
        Line::labelled("Rewrites", LABEL).and(Tone::Strong, chosen).and(Tone::Muted, switch)
    }

    fn offer_lines(&self, at: usize) -> Vec<Line> {
        let (destination, steps) = match self.offers.get(at) {
            Some(offer) if offer.has_models() => {
                (offer.destination(), "Setting it up lists its models, tests the one that you pick")
            }
            Some(offer) => (
                offer.destination(),
                "This agent uses its own model, and keeps its tools. Setting it up makes a test call",
            ),
            None => (
                "the address that you give".to_owned(),
                "Setting it up asks where it is, lists its models, tests one",
            ),
        };
        let promise = format!("{steps} and shows the cost. That sends none of your code.");
        vec![
            Line::labelled("Code would go to", LABEL).and(Tone::Text, destination),
            Line::blank(),
            Line::prose(Tone::Muted, promise),
        ]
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
