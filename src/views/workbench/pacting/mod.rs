//! Starting pacts: the plan dialog, the choice of describer, and refreshing unasked.

mod auto;
mod cap;
mod dialog;
mod draw;
mod order;
mod sampling;
mod setup;
mod unpact;

use self::auto::Auto;
use self::cap::Cap;
pub use self::order::{Ending, Order};
use self::sampling::Sampling;
use self::setup::Setup;
use super::app;
use super::context::{Context, Focus};
use super::dialogs::Dialog;
use super::effect::{Effect, Lane, Remote, Reply};
use super::keymap::Action;
use super::panes::PaneId;
use super::panes::run::RunPane;
use super::theme::Tone;
use super::widgets::Field;
use crate::base::{RepoPath, Result, Warnings};
use crate::live::Holds;
use crate::map::index::{Freshness, Snapshot, Way};
use crate::map::pact::{self, JobEvent, Options, Plan, Sample, Summary};
use crate::model::{DescriberChoice, Offer, Settings};

const WAYS: [(Way, &str); 3] = [
    (Way::Local, "hidden from git; nothing to commit"),
    (Way::Shared, "committed; rewritten only when wrong"),
    (Way::Exact, "committed; rewritten for every edit"),
];

/// What the dialog offers to do.
#[derive(Clone, Default, PartialEq)]
pub struct Proposal {
    scope: RepoPath,
    force: bool,
    /// A model leaves the built-in lines that are not stale.
    stale_only: bool,
    /// A position among the describers.
    describer: usize,
    /// Counts what makes a plan out of date though nothing else here changes: a new config, or a sample.
    edition: u64,
    /// Replaces the caps in the config.
    cap: Option<Cap>,
    /// Offered only in a git repository that has no page yet.
    pages: Option<Way>,
}

/// A proposal, and the scan that it was planned after.
type Planning = (Proposal, u64);

pub enum PactingMsg {
    Planned(Box<Reply<Planning, Summary>>),
    Capped(Option<Cap>),
    Setup(setup::SetupMsg),
    Saved(Result<setup::Saved>),
    Sampled(Reply<u64, Sample>),
    Holds(Reply<u64, Holds>),
    Event(JobEvent),
    /// Keeps a run's clock going between its events.
    Second(u64),
    Finished(Box<Ending>),
    /// The edits may have paused.
    Wake,
    Cancel,
    Unpact(RepoPath),
    Quit,
}

pub struct Pacting {
    describers: Vec<DescriberChoice>,
    offers: Vec<Offer>,
    /// Where the cursor is past the describers: on an offer or, after those, on another server.
    offer_at: Option<usize>,
    /// What the dialog shows in place of the plan.
    detour: Option<Detour>,
    samplings: u64,
    proposal: Proposal,
    planned: Remote<Planning, Summary>,
    /// Accepting the open dialog also turns auto-refresh on.
    proposes_auto: bool,
    /// Enter was pressed before the plan was ready. Any other key takes it back.
    is_accepted: bool,
    auto: Option<Auto>,
    /// The config asks for auto-refresh, which waits until the first scan shows who wrote the lines.
    awaits_auto: bool,
    /// What the open dialog asks, if it is one of these.
    asking: Option<Question>,
}

enum Detour {
    Setup(Box<Setup>),
    Sampling(Box<Sampling>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Quit,
    Cancel,
    Cap,
}

impl Pacting {
    pub fn new(
        describers: Vec<DescriberChoice>,
        offers: Vec<Offer>,
        auto_refresh: bool,
        warnings: &Warnings,
    ) -> Self {
        let mut pacting = Self {
            describers,
            offers,
            offer_at: None,
            detour: None,
            samplings: 0,
            proposal: Proposal::default(),
            planned: Remote::new(Lane::Plan),
            proposes_auto: false,
            is_accepted: false,
            auto: None,
            awaits_auto: false,
            asking: None,
        };
        match pacting.model() {
            Ok(None) if auto_refresh => pacting.awaits_auto = true,
            _ if auto_refresh => warnings.add("`auto_refresh` never starts a model unasked; use its key"),
            _ => {}
        }
        pacting
    }

    /// Takes the describers of a config that has changed. An open plan never moves to another by itself.
    pub fn adopt(&mut self, describers: Vec<DescriberChoice>, context: &Context) {
        if describers == self.describers {
            return;
        }
        let chosen = &self.describers[self.proposal.describer];
        let same = describers.iter().position(|it| it.label == chosen.label);
        let builtin = describers.iter().position(|it| matches!(it.settings, Ok(None)));
        let is_open = matches!(context.dialog, Some(Dialog::Pact)) || self.asking == Some(Question::Cap);
        self.proposal.describer = match (is_open, self.proposal.describer) {
            (true, _) => same.or(builtin).unwrap_or(0),
            (false, 0) => 0,
            (false, _) => same.unwrap_or(0),
        };
        self.describers = describers;
        self.proposal.edition += 1;
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match &mut self.detour {
            Some(Detour::Setup(setup)) => setup.field(),
            _ => None,
        }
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
        let Proposal { scope, force, stale_only, pages, .. } = self.proposal.clone();
        Ok(Options {
            scope,
            force,
            stale_only: stale_only && !force,
            pages,
            model: self.model()?.map(cap::checked).transpose()?,
            ..Options::default()
        })
    }

    /// It stays in view while a change to the files is planned for.
    fn plan(&self) -> Option<&Result<Summary>> {
        self.planned
            .outcome()
            .filter(|_| self.planned.key().is_some_and(|(asked, _)| *asked == self.proposal))
    }

    fn ready(&self) -> Option<&Summary> {
        self.plan().filter(|_| self.offer_at.is_none())?.as_ref().ok()
    }

    pub fn sync(&mut self, context: &mut Context, run: &mut RunPane) {
        if context.file_tree.is_some() && std::mem::take(&mut self.awaits_auto) {
            if has_paid_lines(context) {
                context.warn("`auto_refresh` never replaces a model's lines unasked; use its key".to_owned())
            } else {
                self.auto = Some(Auto::builtin())
            }
        }
        if context.dialog.is_none() && self.asking.take() == Some(Question::Cap) {
            context.dialog = Some(Dialog::Pact);
        }
        if let Some(Detour::Setup(setup)) = &mut self.detour {
            setup.sync(context);
        }
        if !matches!(context.dialog, Some(Dialog::Pact)) {
            self.detour = None;
        } else {
            self.offer_ways(context);
            let options = self.options();
            let deliver = |reply| app::Msg::Pacting(PactingMsg::Planned(Box::new(reply)));
            let planning =
                (self.proposal.clone(), context.file_tree.as_ref().map_or(0, |file_tree| file_tree.scan));
            self.planned.want(planning, context, deliver, |_, tools, _| {
                Ok(Plan::new(tools.index(), tools.snapshot()?, options?, &tools.warnings())?.summary())
            });
            // Paid lines are replaced only by someone who has seen that in the plan.
            if self.is_accepted && self.ready().is_some_and(|plan| plan.model_lines_replaced > 0) {
                self.is_accepted = false;
            }
            if self.is_accepted {
                self.accept(context, run);
            }
        }
        if let Some(auto) = &mut self.auto
            && let Some(options) = auto.next(context, run.is_running())
        {
            run.start(Order { options, agreed: None, is_unasked: true }, context);
        }
    }

    /// A first plan starts on local pages, so that trying warlock leaves nothing to clean up.
    fn offer_ways(&mut self, context: &Context) {
        let is_first = |snapshot: &Snapshot| {
            snapshot.is_in_git() && !snapshot.has_pages() && !snapshot.pages_are_tracked()
        };
        let is_first = context.file_tree.as_ref().is_some_and(|file_tree| is_first(file_tree.snapshot()));
        self.proposal.pages = is_first.then(|| self.proposal.pages.unwrap_or(WAYS[0].0));
    }

    /// Whether `action` is about pacts.
    pub fn act(&mut self, action: Action, context: &mut Context, run: &mut RunPane) -> bool {
        match action {
            Action::Quit if run.is_running() => {
                let question = "A pact is running. Stop it and quit? What has finished is kept.";
                context.dialog =
                    Some(Dialog::confirm("Quit", question, "quit", app::Msg::Pacting(PactingMsg::Quit)));
                self.asking = Some(Question::Quit);
            }
            // Out of sight of the run, this key is as likely to be one step back too many.
            Action::Back
                if run.is_running() && context.focus == Focus::Tree && context.showing != PaneId::Run =>
            {
                let question = "Stop the pact? What has finished is kept.";
                context.dialog = Some(Dialog::confirm(
                    "Cancel",
                    question,
                    "stop it",
                    app::Msg::Pacting(PactingMsg::Cancel),
                ));
                self.asking = Some(Question::Cancel);
            }
            Action::Quit => context.quit(),
            Action::AutoRefresh if self.auto.take().is_some() => context.say("Auto-refresh is off."),
            Action::AutoRefresh if matches!(self.model(), Ok(None)) && !has_paid_lines(context) => {
                self.auto = Some(Auto::builtin());
                context.say("Auto-refresh is on: stale pages are written again once edits pause.");
            }
            Action::Pact | Action::PactAll | Action::Unpact | Action::AutoRefresh if run.is_running() => {
                context.say(format!(
                    "A pact is running. Wait for it, or press {} to cancel it.",
                    context.keys.spell(Action::Back)
                ));
            }
            Action::Pact | Action::PactAll => {
                let scope =
                    if action == Action::Pact { context.selected_directory() } else { RepoPath::root() };
                let is_partly_paid = is_stale_and_partly_paid(&scope, context);
                self.propose(scope, false, context);
                self.proposal.stale_only = is_partly_paid;
            }
            Action::AutoRefresh => {
                self.propose(RepoPath::root(), true, context);
                self.proposal.stale_only = false;
            }
            Action::Retry => match run.unfinished() {
                Some(scope) if context.showing == PaneId::Run => self.propose(scope, false, context),
                _ => return false,
            },
            Action::Unpact => unpact::ask(context),
            _ => return false,
        }
        true
    }

    fn propose(&mut self, scope: RepoPath, with_auto: bool, context: &mut Context) {
        (self.proposal.scope, self.proposal.force, self.proposes_auto) = (scope, false, with_auto);
        (self.proposal.pages, self.offer_at) = (None, None);
        self.planned.forget();
        context.dialog = Some(Dialog::Pact);
    }

    pub fn receive(&mut self, message: PactingMsg, context: &mut Context, run: &mut RunPane) {
        match message {
            PactingMsg::Planned(reply) => _ = self.planned.receive(*reply),
            PactingMsg::Holds(reply) => _ = self.auto.as_mut().map(|auto| auto.holds.receive(reply)),
            PactingMsg::Capped(cap) => self.proposal.cap = cap,
            PactingMsg::Setup(message) => {
                if let Some(Detour::Setup(setup)) = &mut self.detour {
                    setup.receive(message);
                }
            }
            PactingMsg::Saved(saved) => self.take_saved(saved, context),
            PactingMsg::Sampled(reply) => {
                if let Some(Detour::Sampling(sampling)) = &mut self.detour {
                    sampling.receive(reply);
                }
            }
            PactingMsg::Event(event) => run.note(event, context.now),
            PactingMsg::Second(number) => run.tick(number, context),
            PactingMsg::Finished(ending) => self.finish(*ending, context, run),
            PactingMsg::Wake => {}
            PactingMsg::Cancel => _ = run.cancel(),
            PactingMsg::Unpact(scope) => {
                // Otherwise the page above would be stale, and these pages would come straight back.
                let was_auto = if self.auto.take().is_some() { " Auto-refresh is off." } else { "" };
                unpact::start(scope, was_auto, context);
            }
            PactingMsg::Quit => context.quit(),
        }
    }

    fn finish(&mut self, mut ending: Ending, context: &mut Context, run: &mut RunPane) {
        let must_end = |auto: &mut Auto| match &mut ending.outcome {
            Ok(report) => auto.refresher.settle(report).is_err(),
            Err(_) => true,
        };
        let ended_auto = self.auto.take_if(must_end).is_some();
        let went_well = ending.outcome.as_ref().is_ok_and(pact::Report::is_complete);
        run.finish(ending, context);
        if ended_auto {
            context.notice =
                context.notice.take().map(|notice| notice.and(Tone::Text, ". Auto-refresh is off."));
        }
        context.effects.push(Effect::Rescan);
        match self.asking.take_if(|question| *question != Question::Cap) {
            Some(Question::Quit) if went_well => context.quit(),
            Some(_) => context.dialog = None,
            None => {}
        }
    }
}

fn has_paid_lines(context: &Context) -> bool {
    context.file_tree.as_ref().is_none_or(|file_tree| file_tree.nodes.iter().any(|node| node.by_model))
}

/// Then a model has been kept to a part on purpose, and what is wanted is more likely green than more of it.
fn is_stale_and_partly_paid(scope: &RepoPath, context: &Context) -> bool {
    let Some(map) = context.file_tree.as_ref().map(|file_tree| &file_tree.map) else { return false };
    let is_stale = map.directory(scope).is_some_and(|directory| directory.state == Freshness::Stale);
    is_stale
        && has_builtin_lines(scope, context)
        && map.directories_within(scope).any(|directory| directory.lines.model > 0)
}

fn has_builtin_lines(scope: &RepoPath, context: &Context) -> bool {
    let mut maps = context.file_tree.iter().map(|file_tree| &file_tree.map);
    maps.any(|map| map.directories_within(scope).any(|directory| directory.lines.builtin > 0))
}
