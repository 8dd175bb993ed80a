//! A few files tried with a model, and their old and new lines side by side.

use ratatui::layout::Rect;

use super::PactingMsg;
use crate::base::{Cancel, Result, text};
use crate::map::pact::{Options, Plan, SAMPLE_FILES, Sample, SampledFile};
use crate::views::workbench::app;
use crate::views::workbench::context::Context;
use crate::views::workbench::effect::{Lane, Remote, Reply};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, Reader, draw_box};

const WIDTH: usize = 120;
const GUTTER: &str = " │ ";

pub struct Sampling {
    describer: String,
    /// Counts samplings, so that the reply to one that was left is not taken for this one's.
    number: u64,
    sample: Remote<u64, Sample>,
    reader: Reader,
    cancel: Cancel,
}

impl Drop for Sampling {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Sampling {
    pub fn start(options: Options, number: u64, context: &mut Context) -> Self {
        let describer = options.model.as_ref().map(|model| model.label()).unwrap_or_default();
        let (mut sample, cancel) = (Remote::new(Lane::Setup), context.closing.child_token());
        let stops_it = cancel.clone();
        let deliver = |reply| app::Msg::Pacting(PactingMsg::Sampled(reply));
        sample.want(number, context, deliver, move |_, tools, _| {
            Plan::new(tools.index(), tools.snapshot()?, options, &tools.warnings())?.sample(&stops_it)
        });
        Self { describer, number, sample, reader: Reader::default(), cancel }
    }

    pub fn receive(&mut self, reply: Reply<u64, Sample>) {
        self.sample.receive(reply);
    }

    fn outcome(&self) -> Option<&Result<Sample>> {
        self.sample.outcome().filter(|_| self.sample.key() == Some(&self.number))
    }

    /// Whether it stays open.
    pub fn act(&mut self, action: Action) -> bool {
        self.reader.step(action) || !matches!(action, Action::Open | Action::Back | Action::No | Action::Quit)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, screen: Rect) {
        let columns = WIDTH.min(screen.width.into()).saturating_sub(4);
        let lines = match self.outcome() {
            None => vec![Line::prose(
                Tone::Muted,
                format!("Asking {} about {SAMPLE_FILES} files…", self.describer),
            )],
            Some(Err(cause)) => vec![Line::of(Tone::Error, format!("✗ {cause}")).wrapped(2)],
            Some(Ok(sample)) => self.comparison(sample, columns),
        };
        let rows: usize = lines.iter().map(|line| line.rows(columns).len()).sum();
        let hints = [(Action::Back, "back to the plan"), (Action::Down, "scroll")];
        let body = draw_box(canvas, screen, WIDTH, "Sample", &vec![Line::blank(); rows], &hints);
        self.reader.draw(canvas, body, &lines);
    }

    fn comparison(&self, sample: &Sample, columns: usize) -> Vec<Line> {
        if sample.files.is_empty() {
            return vec![Line::prose(Tone::Text, "This plan has no file to ask about.")];
        }
        // Built-in lines are the shorter by far.
        let left = columns.saturating_sub(GUTTER.chars().count()) * 2 / 5;
        let right = columns.saturating_sub(left + GUTTER.chars().count());
        let beside = |old: Line, new: Line| {
            let (old, new) = (old.wrapped(0).rows(left), new.wrapped(0).rows(right));
            let cell = |rows: &[Line], row: usize| rows.get(row).cloned().unwrap_or_else(Line::blank);
            let row = |row| cell(&old, row).column(left).and(Tone::Muted, GUTTER).join(cell(&new, row));
            (0..old.len().max(new.len())).map(row).collect::<Vec<_>>()
        };
        let mut lines = beside(Line::of(Tone::Title, "Now"), Line::of(Tone::Title, &self.describer));
        for SampledFile { path, old, new } in &sample.files {
            let new = match new {
                Ok(prose) => Line::blank().and_markup(Tone::Text, prose),
                Err(reason) => Line::of(Tone::Error, format!("✗ {reason}")),
            };
            lines.push(Line::blank().and_path(path));
            lines.extend(beside(Line::blank().and_markup(Tone::Muted, old), new));
        }
        let (calls, cost) = (text::count(sample.spent.calls as usize, "call"), sample.spent.cost_label());
        let closing =
            format!("{calls} ({cost}). No page was written, and the pact will not pay for these again.");
        lines.extend([Line::blank(), Line::prose(Tone::Muted, closing)]);
        lines
    }
}
