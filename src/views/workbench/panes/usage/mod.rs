//! The Usage pane: where a coding agent's tokens and money went.

mod sheets;

use ratatui::layout::Rect;

use self::sheets::UsageView;
use super::{Hints, Pane};
use crate::base::config::Config;
use crate::tokens::usage::{UsageQuery, UsageReport};
use crate::views::workbench::app;
use crate::views::workbench::context::Context;
use crate::views::workbench::effect::{Lane, Remote, Reply};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, Pointer, Tabs};

/// Whether only this repository's work counts, and how often the logs have been read.
type Request = (bool, u64);
pub type UsageMsg = Box<Reply<Request, UsageReport>>;

pub struct UsagePane {
    report: Remote<Request, UsageReport>,
    here_only: bool,
    readings: u64,
    tabs: Tabs<UsageView>,
    /// The lines last drawn, and the view and width that they are for.
    sheet: Option<((UsageView, u16), Vec<Line>)>,
}

impl UsagePane {
    pub fn new() -> Self {
        let tabs = Tabs::new(&[
            (UsageView::Overview, "Overview"),
            (UsageView::Days, "Days"),
            (UsageView::Models, "Models"),
            (UsageView::Projects, "Projects"),
            (UsageView::Conversations, "Conversations"),
            (UsageView::Tools, "Tools"),
            (UsageView::Busts, "Cache busts"),
            (UsageView::Savings, "Savings"),
        ]);
        Self { report: Remote::new(Lane::Usage), here_only: false, readings: 0, tabs, sheet: None }
    }

    /// The logs lie outside the repository, where nothing watches them.
    pub fn read_again(&mut self) {
        self.readings += 1;
    }

    pub fn receive(&mut self, reply: UsageMsg) {
        self.report.receive(*reply);
        self.sheet = None;
    }
}

impl Pane for UsagePane {
    fn sync(&mut self, context: &mut Context) {
        self.report.want(
            (self.here_only, self.readings),
            context,
            |reply| app::Msg::Usage(Box::new(reply)),
            |(here_only, _), tools, cancel| {
                let project = here_only.then(|| tools.index().repo().root().to_owned());
                UsageReport::gather(
                    &UsageQuery { project, ..UsageQuery::default() },
                    &Config::load()?,
                    cancel,
                    &tools.warnings(),
                )
            },
        );
    }

    fn act(&mut self, action: Action, _: &mut Context) -> bool {
        match action {
            Action::Retry => self.read_again(),
            Action::HereOnly => self.here_only = !self.here_only,
            _ => return self.tabs.step(action, None),
        }
        true
    }

    fn point(&mut self, pointer: Pointer, _: &mut Context) {
        self.tabs.point(pointer, None);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let corner = match self.here_only {
            _ if self.report.is_pending() => "…",
            true => "this repository",
            false => "all projects",
        };
        let mut inside = canvas.frame(area, &Line::of(Tone::Strong, "Usage"), &Line::of(Tone::Muted, corner));
        let report = match self.report.outcome() {
            Some(Ok(report)) => report,
            Some(Err(error)) => return canvas.failure(inside, error),
            None => return canvas.loading(inside, "Reading the logs"),
        };
        if report.totals.spent.calls == 0 && report.savings.by_source.is_empty() {
            let promise =
                "This pane reads the logs of Claude Code and Codex, and warlock's own calls to models.";
            let promise = format!("{promise} {}", report.reading.summary());
            return canvas.notice(
                inside,
                Line::of(Tone::Strong, "No usage yet"),
                &promise,
                &[(Action::Retry, "read again")],
            );
        }
        let wanted = (self.tabs.current(), inside.width);
        let body = self.tabs.draw(canvas, &mut inside);
        self.sheet.take_if(|(made_for, _)| *made_for != wanted);
        let (_, lines) = self.sheet.get_or_insert_with(|| (wanted, sheets::of(report, wanted.0, inside)));
        body.reader.draw(canvas, inside, lines);
    }

    fn hints(&self, _: &Context) -> Hints {
        let scope = if self.here_only { "all projects" } else { "this repository" };
        vec![(Action::NextView, "next view"), (Action::HereOnly, scope), (Action::Retry, "read again")]
    }
}
