//! Starting pacts: the plan dialog, the choice of describer, and refreshing unasked.

mod auto;
mod cap;
mod draw;
mod order;

use self::auto::Auto;
use self::cap::Cap;
pub use self::order::{Ending, Order};
use super::app;
use super::context::{Context, Focus};
use super::dialogs::Dialog;
use super::effect::{Effect, Lane, Remote, Reply};
use super::keymap::Action;
use super::panes::PaneId;
use super::panes::run::RunPane;
use super::theme::Tone;
use crate::base::config::Config;
use crate::base::{RepoPath, Result, Warnings, text};
use crate::live::Holds;
use crate::map::index::{PageFile, Snapshot, Way};
use crate::map::pact::{self, JobEvent, Options, Plan, Summary};
use crate::model::{self, Describer, Settings};

const WAYS: [(Way, &str); 3] = [
    (Way::Local, "hidden from git; nothing to commit"),
    (Way::Shared, "committed; rewritten when a line is wrong"),
    (Way::Exact, "committed; rewritten for every edit"),
];

/// What the dialog offers to do.
#[derive(Clone, Default, PartialEq)]
pub struct Proposal {
    scope: RepoPath,
    force: bool,
    /// A position among the describers.
    describer: usize,
    /// Replaces the caps in the config.
    cap: Option<Cap>,
    /// Offered only in a git repository that has no page yet.
    pages: Option<Way>,
}

/// A proposal, and the scan that it was planned after.
type Planning = (Proposal, u64);

pub enum Msg {
    Planned(Box<Reply<Planning, Summary>>),
    Capped(Option<Cap>),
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
    describers: Vec<Describer>,
    setup_help: String,
    proposal: Proposal,
    planned: Remote<Planning, Summary>,
    /// Accepting the open dialog also turns auto-refresh on.
    proposes_auto: bool,
    auto: Option<Auto>,
    /// The config asks for auto-refresh, which waits until the first scan shows who wrote the lines.
    awaits_auto: bool,
    /// What the open dialog asks, if it is one of these.
    asking: Option<Question>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Quit,
    Cancel,
    Cap,
}

impl Pacting {
    pub fn new(config: &Config, auto_refresh: bool, warnings: &Warnings) -> Self {
        let mut pacting = Self {
            describers: Settings::describers(config, warnings),
            setup_help: model::setup_help(config),
            proposal: Proposal::default(),
            planned: Remote::new(Lane::Plan),
            proposes_auto: false,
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

    /// The chosen describer's settings, under the chosen cap. `None` is the built-in describer.
    fn model(&self) -> Result<Option<Settings>> {
        let settings = self.describers[self.proposal.describer].settings.clone()?;
        Ok(settings.map(|settings| match self.proposal.cap {
            Some(cap) => cap.put_on(settings),
            None => settings,
        }))
    }

    fn options(&self) -> Result<Options> {
        let Proposal { scope, force, pages, .. } = self.proposal.clone();
        Ok(Options {
            scope,
            force,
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
        self.plan()?.as_ref().ok()
    }

    pub fn sync(&mut self, context: &mut Context, run: &mut RunPane) {
        if context.file_tree.is_some() && std::mem::take(&mut self.awaits_auto) {
            match has_paid_lines(context) {
                true => context
                    .warn("`auto_refresh` never replaces a model's lines unasked; use its key".to_owned()),
                false => self.auto = Some(Auto::builtin()),
            }
        }
        if context.dialog.is_none() && self.asking.take() == Some(Question::Cap) {
            context.dialog = Some(Dialog::Pact);
        }
        if matches!(context.dialog, Some(Dialog::Pact)) {
            self.offer_ways(context);
            let options = self.options();
            let deliver = |reply| app::Msg::Pacting(Msg::Planned(Box::new(reply)));
            let planning =
                (self.proposal.clone(), context.file_tree.as_ref().map_or(0, |file_tree| file_tree.scan));
            self.planned.want(planning, context, deliver, |_, tools, _| {
                Ok(Plan::new(tools.index(), tools.snapshot()?, options?, &tools.warnings())?.summary())
            });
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
                    Some(Dialog::confirm("Quit", question, "quit", app::Msg::Pacting(Msg::Quit)));
                self.asking = Some(Question::Quit);
            }
            // Out of sight of the run, this key is as likely to be one step back too many.
            Action::Back
                if run.is_running() && context.focus == Focus::Tree && context.showing != PaneId::Run =>
            {
                let question = "Stop the pact? What has finished is kept.";
                context.dialog =
                    Some(Dialog::confirm("Cancel", question, "stop it", app::Msg::Pacting(Msg::Cancel)));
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
            Action::Pact => self.propose(context.selected_directory(), false, context),
            Action::PactAll => self.propose(RepoPath::root(), false, context),
            Action::AutoRefresh => self.propose(RepoPath::root(), true, context),
            Action::Retry => match run.unfinished() {
                Some(scope) if context.showing == PaneId::Run => self.propose(scope, false, context),
                _ => return false,
            },
            Action::Unpact => ask_to_unpact(context),
            _ => return false,
        }
        true
    }

    fn propose(&mut self, scope: RepoPath, with_auto: bool, context: &mut Context) {
        (self.proposal.scope, self.proposal.force, self.proposes_auto) = (scope, false, with_auto);
        self.proposal.pages = None;
        self.planned.forget();
        context.dialog = Some(Dialog::Pact);
    }

    /// A key in the plan dialog, which stays open unless this closes it.
    pub fn answer(&mut self, action: Action, context: &mut Context, run: &mut RunPane) {
        context.dialog = Some(Dialog::Pact);
        let (proposal, describers) = (&mut self.proposal, self.describers.len());
        match action {
            Action::Back | Action::No | Action::Quit => context.dialog = None,
            Action::Open | Action::Yes => self.accept(context, run),
            Action::Down | Action::Right | Action::Focus => {
                proposal.describer = (proposal.describer + 1) % describers
            }
            Action::Up | Action::Left => {
                proposal.describer = (proposal.describer + describers - 1) % describers
            }
            Action::Pages => proposal.pages = proposal.pages.map(next_way),
            Action::Force => proposal.force = !proposal.force,
            Action::PactAll => proposal.scope = RepoPath::root(),
            Action::Retry => self.planned.forget(),
            Action::Cap if matches!(self.model(), Ok(Some(_))) => self.ask_for_cap(context),
            _ => {}
        }
    }

    fn ask_for_cap(&mut self, context: &mut Context) {
        (context.dialog, self.asking) = (Some(cap::prompt()), Some(Question::Cap));
    }

    fn accept(&mut self, context: &mut Context, run: &mut RunPane) {
        // Until the first scan is over, it is not known which way the pages are to be kept in.
        if context.file_tree.is_none() {
            return;
        }
        self.offer_ways(context);
        let Ok(options) = self.options() else { return };
        if self.proposes_auto && options.model.as_ref().is_some_and(|model| !model.has_cap()) {
            return self.ask_for_cap(context);
        }
        // Where nothing can be spent or lost, Enter need not wait for the plan.
        let agreed = match self.ready() {
            _ if self.plan().is_some_and(Result::is_err) => return,
            _ if options.model.is_none() && !has_paid_lines(context) => None,
            Some(summary) => Some(summary.clone()),
            None => return,
        };
        if self.proposes_auto {
            let Some(file_tree) = &context.file_tree else { return };
            self.auto = Some(Auto::after_accepted_plan(options.model.clone(), &file_tree.map));
        }
        let scope = self.ready().map_or(options.scope.clone(), |summary| summary.scope.clone());
        let order = Order { options: Options { scope, ..options }, agreed, is_unasked: false };
        context.dialog = None;
        self.planned.forget();
        run.start(order, context);
    }

    pub fn receive(&mut self, message: Msg, context: &mut Context, run: &mut RunPane) {
        match message {
            Msg::Planned(reply) => _ = self.planned.receive(*reply),
            Msg::Holds(reply) => _ = self.auto.as_mut().map(|auto| auto.holds.receive(reply)),
            Msg::Capped(cap) => self.proposal.cap = cap,
            Msg::Event(event) => run.note(event),
            Msg::Second(number) => run.tick(number, context),
            Msg::Finished(ending) => self.finish(*ending, context, run),
            Msg::Wake => {}
            Msg::Cancel => _ = run.cancel(),
            Msg::Unpact(scope) => {
                // Otherwise the page above would be stale, and these pages would come straight back.
                let was_auto = if self.auto.take().is_some() { " Auto-refresh is off." } else { "" };
                context.perform(move |tools| {
                    let removed = tools.snapshot().and_then(|snapshot| {
                        pact::unpact(tools.index(), &snapshot, &scope, &tools.warnings())
                    });
                    app::Msg::Done(
                        removed.map(|pages| format!("Removed {}.{was_auto}", text::count(pages, "page"))),
                    )
                });
            }
            Msg::Quit => context.quit(),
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

fn next_way(way: Way) -> Way {
    let after = WAYS.iter().cycle().skip_while(|(listed, _)| *listed != way).nth(1);
    after.map_or(way, |(next, _)| *next)
}

fn has_paid_lines(context: &Context) -> bool {
    context.file_tree.as_ref().is_none_or(|file_tree| file_tree.nodes.iter().any(|node| node.by_model))
}

fn ask_to_unpact(context: &mut Context) {
    let (scope, Some(file_tree)) = (context.selected_directory(), &context.file_tree) else { return };
    let (snapshot, place) = (file_tree.snapshot(), context.name_of(&scope));
    let within = |pages: &[RepoPath]| pages.iter().filter(|page| page.is_within(&scope)).count();
    let mapped = snapshot.directories().iter().filter(|directory| directory.path.is_within(&scope));
    let pages = mapped.filter(|directory| matches!(directory.page, PageFile::Ours(_))).count()
        + within(snapshot.leftover_pages());
    // Whose these are shows only once they are read.
    let excluded = match within(snapshot.excluded_pages()) {
        0 if pages == 0 => return context.say(format!("{place} has no pages to remove.")),
        0 => "",
        _ => ", and any that were written for what is now in `.warlockignore`",
    };
    let question = format!("Remove {} at and below `{place}`{excluded}?", text::count(pages, "page"));
    context.dialog =
        Some(Dialog::confirm("Unpact", &question, "remove", app::Msg::Pacting(Msg::Unpact(scope))));
}
