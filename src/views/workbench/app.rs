//! The workbench's state, and how each message changes it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crossterm::event::Event;
use ratatui::layout::Rect;

use super::atlas::Atlas;
use super::desk::{Desk, Focus, Typing};
use super::dialogs::Dialog;
use super::effect::Effect;
use super::export::{Export, Saving};
use super::keymap::Action;
use super::pacting::{self, Pacting};
use super::panes::{self, PaneId, Panes, Target};
use super::settings::Settings;
use super::signals::Signal;
use super::theme::Themes;
use super::tree::{self, Tree};
use crate::base::config::Config;
use crate::base::{Error, RepoPath, Result, Warnings};

pub enum Msg {
    Input(Event),
    Signal(Signal),
    Scanned(Result<Arc<Atlas>>),
    Warning(String),
    /// What came of something that was given to [`Desk::perform`].
    Performed(Box<Msg>),
    /// Work has ended, with a sentence for the user.
    Done(Result<String>),
    Open(Box<Dialog>),
    Save(Saving),
    Filtered(tree::Filtered),
    Pacting(pacting::Msg),
    Page(panes::page::Msg),
    Ask(panes::ask::Msg),
    Pack(panes::pack::Msg),
    Recovery(panes::recovery::Msg),
    Bundle(panes::bundle::Msg),
    Usage(panes::usage::Msg),
}

/// Where the last frame put things, for the mouse.
#[derive(Default)]
pub struct Places {
    pub tree: Rect,
    pub pane: Rect,
    pub buttons: Vec<(Rect, Action)>,
}

pub struct App {
    pub desk: Desk,
    pub tree: Tree,
    pub panes: Panes,
    pub pacting: Pacting,
    pub themes: Themes,
    /// Why the last scan failed. The states from before it are not shown, since they may be false.
    pub scan_failure: Option<Error>,
    pub zoomed: bool,
    pub places: Places,
}

impl App {
    pub fn new(
        root: PathBuf,
        start: RepoPath,
        settings: Settings,
        config: &Config,
        warnings: &Warnings,
    ) -> Self {
        Self {
            desk: Desk::new(root, start, settings.keys),
            tree: Tree::new(),
            panes: Panes::new(settings.pack_budget),
            pacting: Pacting::new(config, settings.auto_refresh, warnings),
            themes: settings.themes,
            scan_failure: None,
            zoomed: false,
            places: Places::default(),
        }
    }

    pub fn update(&mut self, message: Msg, now: Instant) -> Vec<Effect> {
        self.desk.now = now;
        self.receive(message);
        let pane = self.panes.get(self.desk.showing);
        if self.desk.focus == Focus::Pane
            && let Some(target) = pane.target(&self.desk)
        {
            self.desk.select_near(&target.path);
        }
        self.tree.sync(&mut self.desk, pane.lit());
        pane.sync(&mut self.desk);
        self.pacting.sync(&mut self.desk, &mut self.panes.run);
        self.zoomed &= self.desk.focus == Focus::Pane;
        std::mem::take(&mut self.desk.effects)
    }

    pub fn receive(&mut self, message: Msg) {
        let (desk, panes) = (&mut self.desk, &mut self.panes);
        match message {
            Msg::Input(event) => self.input(event),
            Msg::Signal(_) => {}
            Msg::Scanned(outcome) => {
                desk.adopt(outcome.clone().ok());
                self.scan_failure = outcome.err();
            }
            Msg::Warning(warning) => desk.warn(warning),
            Msg::Performed(outcome) => {
                desk.note_performed(&outcome);
                self.receive(*outcome);
            }
            Msg::Done(outcome) => desk.report(outcome),
            Msg::Open(dialog) => (desk.dialog, desk.notice) = (Some(*dialog), None),
            Msg::Save(saving) => saving.start(desk),
            Msg::Filtered(reply) => self.tree.receive(reply, desk),
            Msg::Pacting(message) => self.pacting.receive(message, desk, &mut panes.run),
            Msg::Page(message) => panes.page.receive(message),
            Msg::Ask(message) => panes.ask.receive(message),
            Msg::Pack(message) => panes.pack.receive(message, desk),
            Msg::Recovery(message) => panes.recovery.receive(message, desk),
            Msg::Bundle(message) => panes.bundle.receive(message, desk),
            Msg::Usage(message) => panes.usage.receive(message),
        }
    }

    /// Offers `action` to whatever has the focus, then to the pane, and then treats it as global.
    pub fn act(&mut self, action: Action) {
        let desk = &mut self.desk;
        if desk.focus == Focus::Tree {
            let selection = desk.selection.clone();
            if self.tree.act(action, desk) {
                if desk.selection != selection && desk.showing == PaneId::Run {
                    desk.showing = self.panes.run.step_aside();
                }
                return;
            }
        }
        if !self.panes.get(desk.showing).act(action, desk)
            && !self.pacting.act(action, desk, &mut self.panes.run)
        {
            self.act_globally(action);
        }
    }

    /// What a key acts on: the pane's item if it has the focus, and otherwise the selection.
    fn target(&mut self) -> Option<Target> {
        let of_pane = self.panes.get(self.desk.showing).target(&self.desk);
        match self.desk.focus {
            Focus::Pane => of_pane,
            Focus::Tree => {
                of_pane.filter(|it| it.path == self.desk.selection).or(Target::selection(&self.desk))
            }
        }
    }

    fn act_on_target(&mut self, action: Action) {
        let (target, desk) = (self.target(), &mut self.desk);
        let Some(Target { path, line }) = target else { return desk.say("No file is selected here.") };
        let is_directory =
            desk.atlas.as_ref().and_then(|atlas| atlas.node(&path)).map(|node| node.is_directory);
        match action {
            Action::Edit if is_directory.unwrap_or(path.is_root()) => {
                desk.say("Select a file to edit it. Pages are written by pacts, not by hand.")
            }
            Action::Edit => desk.effects.push(Effect::Edit(path.under(&desk.root), line)),
            Action::Copy => Export::new("the path", move |_| Ok(path.to_string())).copy(desk),
            _ if desk.marks.remove(&path) => {}
            _ if is_directory.is_some() => _ = desk.marks.insert(path),
            _ => desk.say(format!("{path} is not in the tree, so it cannot be marked.")),
        }
    }

    fn act_globally(&mut self, action: Action) {
        let desk = &mut self.desk;
        match action {
            Action::Show(pane) => self.show(pane),
            Action::Focus if desk.focus == Focus::Tree => self.focus(Focus::Pane),
            Action::Focus | Action::Back | Action::Left if desk.focus == Focus::Pane => {
                self.focus(Focus::Tree)
            }
            Action::Type | Action::Filter if self.panes.get(desk.showing).field().is_some() => {
                (desk.focus, desk.typing) = (Focus::Pane, Typing::Yes);
            }
            Action::Filter
            | Action::StaleOnly
            | Action::NextStale
            | Action::PreviousStale
            | Action::ExpandAll
            | Action::CollapseAll => {
                self.focus(Focus::Tree);
                self.tree.act(action, &mut self.desk);
            }
            Action::Mark | Action::Edit | Action::Copy => self.act_on_target(action),
            Action::ClearMarks => desk.marks.clear(),
            Action::Zoom => {
                self.zoomed = !self.zoomed;
                desk.focus = Focus::Pane;
            }
            Action::Write => desk.say("Only the Pack, Recovery and Bundle panes write files."),
            Action::Retry => desk.effects.push(Effect::Rescan),
            Action::Theme => desk.say(format!("Theme: {}", self.themes.advance().name)),
            Action::Help => desk.dialog = Some(Dialog::help()),
            Action::Suspend => desk.effects.push(Effect::Suspend),
            _ => {}
        }
    }

    fn show(&mut self, pane: PaneId) {
        self.desk.showing = pane;
        self.panes.run.stay();
        match pane {
            PaneId::Pack => self.panes.pack.suggest(self.panes.ask.task()),
            PaneId::Usage => self.panes.usage.read_again(),
            _ => {}
        }
        // These two follow the tree; the others are worked in.
        let follows_tree = matches!(pane, PaneId::Page | PaneId::Run) || self.panes.get(pane).needs_tree();
        self.focus(if follows_tree && !self.zoomed { Focus::Tree } else { Focus::Pane });
    }

    pub fn focus(&mut self, focus: Focus) {
        let is_inviting = focus == Focus::Pane && self.panes.get(self.desk.showing).invites_typing();
        self.desk.focus = focus;
        self.desk.typing = if is_inviting { Typing::Invited } else { Typing::No };
    }
}
