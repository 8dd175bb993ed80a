//! Starting pacts: the plan dialog, the choice of describer, and refreshing unasked.

mod auto;
mod cap;
mod draw;

use std::sync::Arc;

use self::auto::Auto;
use self::cap::Cap;
use super::app;
use super::desk::Desk;
use super::dialogs::Dialog;
use super::effect::{Effect, Lane, Remote, Reply};
use super::keys::Action;
use super::panes::PaneId;
use super::panes::run::{Order, RunPane};
use super::theme::Tone;
use crate::base::config::Config;
use crate::base::{RepoPath, Result, text, warnings};
use crate::index::Freshness;
use crate::model::{self, Describer, Settings};
use crate::pact::{self, JobEvent, Options, Plan, Report, Summary};

/// What the dialog offers to do.
#[derive(Clone, Default, PartialEq)]
pub struct Proposal {
    scope: RepoPath,
    force: bool,
    /// A position among the describers.
    describer: usize,
    /// Replaces the caps in the config.
    cap: Option<Cap>,
}

pub struct Planned {
    plan: Arc<Plan>,
    summary: Summary,
}

pub enum Msg {
    Planned(Box<Reply<Proposal, Planned>>),
    Capped(Option<Cap>),
    Event(JobEvent),
    /// Keeps a run's clock going between its events.
    Second(u64),
    Finished(Box<Result<Report>>),
    /// No edit has followed this edition of the files.
    Paused(u64),
    Unpact(RepoPath),
    Quit,
}

pub struct Pacting {
    describers: Vec<Describer>,
    setup_help: String,
    proposal: Proposal,
    planned: Remote<Proposal, Planned>,
    /// Accepting the open dialog also turns auto-refresh on.
    proposes_auto: bool,
    auto: Option<Auto>,
    asks_to_quit: bool,
}

impl Pacting {
    pub fn new(config: &Config, auto_refresh: bool) -> Self {
        let mut pacting = Self {
            describers: Settings::describers(config),
            setup_help: model::setup_help(config),
            proposal: Proposal::default(),
            planned: Remote::new(Lane::Plan),
            proposes_auto: false,
            auto: None,
            asks_to_quit: false,
        };
        match pacting.model() {
            Ok(None) if auto_refresh => pacting.auto = Some(Auto::new(None)),
            _ if auto_refresh => warnings::warn("`auto_refresh` never starts a model unasked; use its key"),
            _ => {}
        }
        pacting
    }

    /// The chosen describer's settings, under the chosen cap. `None` is the built-in describer.
    fn model(&self) -> Result<Option<Settings>> {
        let settings = self.describers[self.proposal.describer].settings.clone()?;
        Ok(settings.map(|settings| match self.proposal.cap {
            Some(cap) => cap.put_on(settings),
            None => settings,
        }))
    }

    fn options(&self) -> Result<Options> {
        let Proposal { scope, force, .. } = self.proposal.clone();
        Ok(Options {
            scope,
            force,
            model: self.model()?.map(cap::checked).transpose()?,
            ..Options::default()
        })
    }

    fn ready(&self) -> Option<&Planned> {
        self.planned.value().filter(|_| !self.planned.is_pending())
    }

    pub fn sync(&mut self, desk: &mut Desk, run: &mut RunPane) {
        self.asks_to_quit &= desk.dialog.is_some();
        if matches!(desk.dialog, Some(Dialog::Pact)) {
            let options = self.options();
            let deliver = |reply| app::Msg::Pacting(Msg::Planned(Box::new(reply)));
            self.planned.want(self.proposal.clone(), desk, deliver, |_, tools, _| {
                let plan = Plan::new(&tools.index, options?)?;
                Ok(Planned { summary: plan.summary()?, plan: Arc::new(plan) })
            });
        }
        if let Some(auto) = &mut self.auto
            && let Some(options) = auto.next(desk, run.is_running())
        {
            run.start(Order::Unasked(options), desk);
        }
    }

    /// Whether `action` is about pacts.
    pub fn act(&mut self, action: Action, desk: &mut Desk, run: &mut RunPane) -> bool {
        match action {
            Action::Quit if run.is_running() => {
                let question = "A pact is running. Stop it and quit? What has finished is kept.";
                desk.dialog = Some(Dialog::confirm("Quit", question, "quit", app::Msg::Pacting(Msg::Quit)));
                self.asks_to_quit = true;
            }
            Action::Quit => desk.effects.push(Effect::Quit),
            Action::AutoRefresh if self.auto.take().is_some() => desk.say("Auto-refresh is off."),
            Action::AutoRefresh if matches!(self.model(), Ok(None)) => {
                self.auto = Some(Auto::new(None));
                desk.say("Auto-refresh is on: stale pages are written again once edits pause.");
            }
            Action::Pact | Action::PactAll | Action::Unpact | Action::AutoRefresh if run.is_running() => {
                desk.say(format!(
                    "A pact is running. Wait for it, or press {} to cancel it.",
                    desk.keys.spell(Action::Back)
                ));
            }
            Action::Pact => self.propose(desk.selected_directory(), false, desk),
            Action::PactAll => self.propose(RepoPath::root(), false, desk),
            Action::AutoRefresh => self.propose(RepoPath::root(), true, desk),
            Action::Retry => match run.unfinished() {
                Some(scope) if desk.showing == PaneId::Run => self.propose(scope, false, desk),
                _ => return false,
            },
            Action::Unpact => ask_to_unpact(desk),
            _ => return false,
        }
        true
    }

    fn propose(&mut self, scope: RepoPath, with_auto: bool, desk: &mut Desk) {
        (self.proposal.scope, self.proposal.force, self.proposes_auto) = (scope, false, with_auto);
        self.planned.forget();
        desk.dialog = Some(Dialog::Pact);
    }

    /// A key in the plan dialog, which stays open unless this closes it.
    pub fn answer(&mut self, action: Action, desk: &mut Desk, run: &mut RunPane) {
        desk.dialog = Some(Dialog::Pact);
        let (proposal, describers) = (&mut self.proposal, self.describers.len());
        match action {
            Action::Back | Action::No | Action::Quit => desk.dialog = None,
            Action::Open | Action::Yes => self.accept(desk, run),
            Action::Down | Action::Right | Action::Focus => {
                proposal.describer = (proposal.describer + 1) % describers
            }
            Action::Up | Action::Left => {
                proposal.describer = (proposal.describer + describers - 1) % describers
            }
            Action::Force => proposal.force = !proposal.force,
            Action::PactAll => proposal.scope = RepoPath::root(),
            Action::Retry => self.planned.forget(),
            Action::Cap if matches!(self.model(), Ok(Some(_))) => desk.dialog = Some(cap::prompt()),
            _ => {}
        }
    }

    fn accept(&mut self, desk: &mut Desk, run: &mut RunPane) {
        let Ok(options) = self.options() else { return };
        if self.proposes_auto && options.model.as_ref().is_some_and(|model| !model.has_cap()) {
            desk.dialog = Some(cap::prompt());
            return;
        }
        // Where nothing can be spent or lost, Enter need not wait for the plan.
        let has_paid_lines =
            || desk.atlas.as_ref().is_none_or(|atlas| atlas.nodes.iter().any(|node| node.by_model));
        let order = match self.ready() {
            Some(planned) => Order::Planned(Arc::clone(&planned.plan)),
            None if options.model.is_none() && !has_paid_lines() => Order::Asked(options.clone()),
            None => return,
        };
        if self.proposes_auto {
            self.auto = Some(Auto::new(options.model));
        }
        desk.dialog = None;
        self.planned.forget();
        run.start(order, desk);
    }

    pub fn receive(&mut self, message: Msg, desk: &mut Desk, run: &mut RunPane) {
        match message {
            Msg::Planned(reply) => _ = self.planned.receive(*reply),
            Msg::Capped(cap) => (self.proposal.cap, desk.dialog) = (cap, Some(Dialog::Pact)),
            Msg::Event(event) => run.note(event),
            Msg::Second(number) => run.tick(number, desk),
            Msg::Finished(outcome) => {
                let ends_auto = self.auto.as_mut().is_some_and(|auto| !auto.goes_on_after(&outcome));
                run.finish(*outcome, desk);
                if ends_auto {
                    self.auto = None;
                    desk.notice =
                        desk.notice.take().map(|notice| notice.and(Tone::Text, " Auto-refresh is off."));
                }
                desk.effects.push(if self.asks_to_quit { Effect::Quit } else { Effect::Rescan });
            }
            Msg::Paused(edition) => self.auto.iter_mut().for_each(|auto| auto.note_pause(edition)),
            Msg::Unpact(scope) => {
                // Otherwise the page above would be stale, and these pages would come straight back.
                let was_auto = if self.auto.take().is_some() { " Auto-refresh is off." } else { "" };
                desk.perform(move |tools| {
                    let removed = pact::unpact(&tools.index, &scope);
                    app::Msg::Done(
                        removed.map(|pages| format!("Removed {}.{was_auto}", text::count(pages, "page"))),
                    )
                });
            }
            Msg::Quit => desk.effects.push(Effect::Quit),
        }
    }
}

fn ask_to_unpact(desk: &mut Desk) {
    let (scope, Some(atlas)) = (desk.selected_directory(), &desk.atlas) else { return };
    let directories = atlas.map.directories_within(&scope);
    let pages =
        directories.filter(|directory| !directory.folded && directory.state != Freshness::Unpacted).count();
    if pages == 0 {
        return desk.say(format!("{} has no pages to remove.", desk.name_of(&scope)));
    }
    let question = format!("Remove {} at and below `{}`?", text::count(pages, "page"), desk.name_of(&scope));
    desk.dialog = Some(Dialog::confirm("Unpact", &question, "remove", app::Msg::Pacting(Msg::Unpact(scope))));
}
