//! The Run pane: a pact's progress, and each line that was accepted, sent back, repaired or failed.

mod draw;
mod state;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ratatui::layout::Rect;

pub use self::state::RunPane;
use self::state::{OVERTAKEN, Run, Setback};
use super::{Hints, Pane, PaneId, Target};
use crate::base::{Error, RepoPath};
use crate::map::pact::{JobEvent, Progress, Report, Trouble};
use crate::views::workbench::context::{Context, Focus, Typing};
use crate::views::workbench::effect::Effect;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::pacting::{Ending, Order};
use crate::views::workbench::widgets::{Browser, Canvas, Pointer};
use crate::views::workbench::{app, pacting};

const PAGES_REMEMBERED: usize = 200;
const LINES_REMEMBERED: usize = 50;

impl RunPane {
    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.ended.is_none())
    }

    /// The directory of a run that stopped, partly failed or was overtaken by edits.
    pub fn unfinished(&self) -> Option<RepoPath> {
        let run = self.run.as_ref()?;
        let (_, outcome) = run.ended.as_ref()?;
        (run.is_overtaken || !outcome.as_ref().is_ok_and(Report::is_complete)).then(|| run.scope.clone())
    }

    pub fn start(&mut self, order: Order, context: &mut Context) {
        let options = &order.options;
        let run = Run {
            scope: options.scope.clone(),
            describer: options.model.as_ref().map_or_else(|| "built-in".to_owned(), |model| model.label()),
            is_unasked: order.is_unasked,
            cancel: context.closing.child_token(),
            started: context.now,
            progress: Progress::default(),
            waiting: None,
            throttled: None,
            accepted: VecDeque::new(),
            setbacks: Vec::new(),
            granted: VecDeque::new(),
            ended: None,
            is_overtaken: false,
        };
        if !run.is_unasked && context.showing != PaneId::Run {
            self.displaced = Some(std::mem::replace(&mut context.showing, PaneId::Run));
            (context.focus, context.typing) = (Focus::Tree, Typing::No);
        }
        let cancel = run.cancel.clone();
        context.effects.push(Effect::Pact(Box::new(move |tools| {
            app::Msg::Pacting(pacting::PactingMsg::Finished(Box::new(order.carry_out(tools, &cancel))))
        })));
        (self.run, self.browser, self.number) = (Some(run), Browser::default(), self.number + 1);
        self.tick(self.number, context);
    }

    pub fn tick(&self, number: u64, context: &mut Context) {
        if number == self.number && self.is_running() {
            context.effects.push(Effect::After(Duration::from_secs(1), pacting::PactingMsg::Second(number)));
        }
    }

    pub fn note(&mut self, event: JobEvent, now: Instant) {
        let Some(run) = &mut self.run else { return };
        match event {
            // Reports come from several threads, so a later one may tell of less.
            JobEvent::Progress(progress) if progress.done < run.progress.done => {}
            JobEvent::Progress(progress) => (run.progress, run.waiting) = (progress, None),
            JobEvent::Waiting(why) => run.waiting = Some(why),
            JobEvent::Throttled(throttle) => {
                run.throttled = run.throttled.take().max(Some((now + throttle.pause, throttle.reason)));
            }
            JobEvent::Accepted { path, prose } => {
                run.accepted.push_front((path, prose));
                run.accepted.truncate(LINES_REMEMBERED);
            }
            JobEvent::SentBack(trouble) => run.setbacks.push((Setback::SentBack, trouble)),
            JobEvent::Repaired(trouble) => run.setbacks.push((Setback::Repaired, trouble)),
            JobEvent::Failed(trouble) => {
                let failures = run.setbacks.partition_point(|(setback, _)| *setback == Setback::Failed);
                run.setbacks.insert(failures, (Setback::Failed, trouble));
            }
            JobEvent::Granted(directory) => {
                run.granted.push_front(directory);
                run.granted.truncate(PAGES_REMEMBERED);
            }
        }
    }

    pub fn finish(&mut self, Ending { outcome, is_overtaken }: Ending, context: &mut Context) {
        let Some(run) = &mut self.run else { return };
        let told = outcome.clone().and_then(|report| match &report.stopped {
            Some(cause) => Err(cause.clone()),
            None if is_overtaken && !run.is_unasked => Err(Error::incomplete(OVERTAKEN)),
            None if report.is_complete() => Ok(report.headline()),
            None => Err(Error::incomplete(report.headline())),
        });
        if told.is_err() || !run.is_unasked && context.showing != PaneId::Run {
            context.report(told);
        }
        (run.ended, run.is_overtaken) = (Some((context.now - run.started, outcome)), is_overtaken);
    }

    /// Whether there was a run to cancel.
    pub fn cancel(&mut self) -> bool {
        let running = self.run.as_ref().filter(|run| run.ended.is_none() && !run.cancel.is_cancelled());
        running.inspect(|run| run.cancel.cancel()).is_some()
    }

    /// The pane to show now that the user has moved on. A run that went well gives its place back.
    pub fn step_aside(&mut self) -> PaneId {
        let went_well = !self.is_running() && self.unfinished().is_none();
        self.displaced.take_if(|_| went_well).unwrap_or(PaneId::Run)
    }

    pub fn stay(&mut self) {
        self.displaced = None;
    }

    fn setbacks(&self) -> &[(Setback, Trouble)] {
        self.run.as_ref().map_or(&[], |run| &run.setbacks)
    }

    /// Without setbacks the pane is a text.
    fn items(&self) -> Option<usize> {
        Some(self.setbacks().len()).filter(|setbacks| *setbacks > 0)
    }
}

impl Pane for RunPane {
    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        if action == Action::ClearWarnings {
            context.clear_warnings();
            if context.warnings().next().is_some() {
                context.say("The rest go once their cause does.");
            }
            return true;
        }
        self.browser.step(action, self.items()) || action == Action::Back && self.cancel()
    }

    fn point(&mut self, pointer: Pointer, _: &mut Context) {
        self.browser.point(pointer, self.items());
    }

    fn target(&self, context: &Context) -> Option<Target> {
        let setback = self.setbacks().get(self.browser.list.at);
        setback.map(|(_, trouble)| Target::whole(&trouble.path)).or(Target::selection(context))
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        draw::pane(self, canvas, area, context);
    }

    fn hints(&self, context: &Context) -> Hints {
        let mut hints = match self.unfinished() {
            _ if self.is_running() => vec![(Action::Back, "cancel")],
            Some(_) => vec![(Action::Retry, "retry"), (Action::Edit, "edit"), (Action::Pact, "pact")],
            None => vec![
                (Action::Show(PaneId::Page), "page"),
                (Action::Show(PaneId::Activity), "review the lines"),
                (Action::Pact, "pact"),
                (Action::AutoRefresh, "auto-refresh"),
            ],
        };
        if context.warnings().next().is_some() {
            hints.insert(1, (Action::ClearWarnings, "clear warnings"));
        }
        hints
    }
}
