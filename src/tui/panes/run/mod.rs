//! The Run pane: a pact's progress, and each line that was sent back, repaired or failed.

mod draw;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::{Hints, Pane, PaneId};
use crate::base::{Cancel, Error, RepoPath, Result};
use crate::pact::{JobEvent, Options, Plan, Progress, Report, Trouble};
use crate::tui::desk::{Desk, Focus, Typing};
use crate::tui::effect::{Effect, Tools};
use crate::tui::keys::Action;
use crate::tui::widgets::{Browser, Canvas, Pointer};
use crate::tui::{app, pacting};

/// The built-in describer finishes thousands of files a second, and the eye needs fewer reports.
const REPORT_EVERY: Duration = Duration::from_millis(40);
const PAGES_REMEMBERED: usize = 200;

pub enum Order {
    Planned(Arc<Plan>),
    Asked(Options),
    /// By auto-refresh, which takes neither the screen nor the status line.
    Unasked(Options),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Setback {
    SentBack,
    Repaired,
    Failed,
}

struct Run {
    scope: RepoPath,
    describer: String,
    is_unasked: bool,
    cancel: Cancel,
    started: Instant,
    progress: Progress,
    waiting: Option<String>,
    /// Failures first, since they are what needs an answer.
    setbacks: Vec<(Setback, Trouble)>,
    /// The newest first.
    granted: VecDeque<RepoPath>,
    ended: Option<(Duration, Result<Report>)>,
}

#[derive(Default)]
pub struct RunPane {
    run: Option<Run>,
    /// Counts runs, so that the clock of one does not go on into the next.
    number: u64,
    browser: Browser,
    /// The pane that a run took the place of.
    displaced: Option<PaneId>,
}

impl RunPane {
    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.ended.is_none())
    }

    /// The directory of a run that stopped or partly failed.
    pub fn unfinished(&self) -> Option<RepoPath> {
        let run = self.run.as_ref()?;
        let (_, outcome) = run.ended.as_ref()?;
        (!outcome.as_ref().is_ok_and(Report::is_complete)).then(|| run.scope.clone())
    }

    pub fn start(&mut self, order: Order, desk: &mut Desk) {
        let options = match &order {
            Order::Planned(plan) => plan.options(),
            Order::Asked(options) | Order::Unasked(options) => options,
        };
        let run = Run {
            scope: options.scope.clone(),
            describer: options.model.as_ref().map_or_else(|| "built-in".to_owned(), |model| model.label()),
            is_unasked: matches!(order, Order::Unasked(_)),
            cancel: desk.closing.child_token(),
            started: desk.now,
            progress: Progress::default(),
            waiting: None,
            setbacks: Vec::new(),
            granted: VecDeque::new(),
            ended: None,
        };
        if !run.is_unasked && desk.showing != PaneId::Run {
            self.displaced = Some(std::mem::replace(&mut desk.showing, PaneId::Run));
            (desk.focus, desk.typing) = (Focus::Tree, Typing::No);
        }
        let cancel = run.cancel.clone();
        desk.perform(move |tools| {
            app::Msg::Pacting(pacting::Msg::Finished(Box::new(carry_out(order, tools, &cancel))))
        });
        (self.run, self.browser, self.number) = (Some(run), Browser::default(), self.number + 1);
        self.tick(self.number, desk);
    }

    pub fn tick(&self, number: u64, desk: &mut Desk) {
        if number == self.number && self.is_running() {
            desk.effects.push(Effect::After(Duration::from_secs(1), pacting::Msg::Second(number)));
        }
    }

    pub fn note(&mut self, event: JobEvent) {
        let Some(run) = &mut self.run else { return };
        match event {
            // Reports come from several threads, so a later one may tell of less.
            JobEvent::Progress(progress) if progress.done < run.progress.done => {}
            JobEvent::Progress(progress) => (run.progress, run.waiting) = (progress, None),
            JobEvent::Waiting(why) => run.waiting = Some(why),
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

    pub fn finish(&mut self, outcome: Result<Report>, desk: &mut Desk) {
        let Some(run) = &mut self.run else { return };
        let told = outcome.clone().and_then(|report| match &report.stopped {
            Some(cause) => Err(cause.clone()),
            None if report.is_complete() => Ok(report.headline()),
            None => Err(Error::incomplete(report.headline())),
        });
        if told.is_err() || !run.is_unasked && desk.showing != PaneId::Run {
            desk.report(told);
        }
        run.ended = Some((desk.now - run.started, outcome));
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

    fn follow(&self, desk: &mut Desk) {
        self.setbacks().get(self.browser.list.at).inspect(|(_, trouble)| desk.select(&trouble.path));
    }
}

fn carry_out(order: Order, tools: &Tools, cancel: &Cancel) -> Result<Report> {
    let plan = match order {
        Order::Planned(plan) => plan,
        Order::Asked(options) | Order::Unasked(options) => Arc::new(Plan::new(&tools.index, options)?),
    };
    let next_report = Mutex::new(Instant::now());
    plan.run(cancel, &|event| {
        if let JobEvent::Progress(Progress { done, total, spent: None, .. }) = event {
            let mut next_report = next_report.lock().unwrap_or_else(PoisonError::into_inner);
            if done < total && Instant::now() < *next_report {
                return;
            }
            *next_report = Instant::now() + REPORT_EVERY;
        }
        tools.post(app::Msg::Pacting(pacting::Msg::Event(event)));
    })
}

impl Pane for RunPane {
    fn act(&mut self, action: Action, desk: &mut Desk) -> bool {
        let length = self.setbacks().len();
        let is_handled =
            if length == 0 { self.browser.reader.step(action) } else { self.browser.step(action, length) };
        self.follow(desk);
        is_handled
    }

    fn point(&mut self, pointer: Pointer, desk: &mut Desk) {
        self.browser.point(pointer, self.setbacks().len());
        self.follow(desk);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, desk: &Desk) {
        draw::pane(self, canvas, area, desk);
    }

    fn hints(&self, _: &Desk) -> Hints {
        match self.unfinished() {
            _ if self.is_running() => vec![(Action::Back, "cancel")],
            Some(_) => vec![(Action::Retry, "retry"), (Action::Edit, "edit"), (Action::Pact, "pact")],
            None => vec![
                (Action::Show(PaneId::Page), "page"),
                (Action::Pact, "pact"),
                (Action::AutoRefresh, "auto-refresh"),
            ],
        }
    }
}
