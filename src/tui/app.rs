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
use super::keys::Action;
use super::pacting::{self, Pacting};
use super::panes::{self, PaneId, Panes};
use super::saving::Saving;
use super::settings::Settings;
use super::signals::Signal;
use super::theme::{Themes, Tone};
use super::tree::{self, Tree};
use super::widgets::Line;
use crate::base::config::Config;
use crate::base::{Error, RepoPath, Result};

pub enum Msg {
    Input(Event),
    Signal(Signal),
    Scanned(Result<Arc<Atlas>>),
    Warning(String),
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
    pub fn new(root: PathBuf, start: RepoPath, settings: Settings, config: &Config) -> Self {
        Self {
            desk: Desk::new(root, start, settings.keys),
            tree: Tree::new(),
            panes: Panes::new(settings.pack_budget),
            pacting: Pacting::new(config, settings.auto_refresh),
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
            Msg::Scanned(outcome) => (desk.atlas, self.scan_failure) = (outcome.clone().ok(), outcome.err()),
            Msg::Warning(warning) => {
                desk.notice = Some(Line::of(Tone::Stale, format!("! {warning}")).wrapped(2));
                desk.warnings.push(warning);
            }
            Msg::Done(outcome) => desk.report(outcome),
            Msg::Open(dialog) => desk.dialog = Some(*dialog),
            Msg::Save(saving) => saving.start(desk),
            Msg::Filtered(reply) => self.tree.receive(reply, desk),
            Msg::Pacting(message) => self.pacting.receive(message, desk, &mut panes.run),
            Msg::Page(message) => panes.page.receive(message),
            Msg::Ask(message) => panes.ask.receive(message, desk),
            Msg::Pack(message) => panes.pack.receive(message, desk),
            Msg::Recovery(message) => panes.recovery.receive(message),
            Msg::Bundle(message) => panes.bundle.receive(message, desk),
            Msg::Usage(message) => panes.usage.receive(message),
        }
    }

    /// Offers `action` to whatever has the focus, then to the pane, and then treats it as global.
    pub fn act(&mut self, action: Action) {
        let desk = &mut self.desk;
        if action == Action::Back && desk.showing == PaneId::Run && self.panes.run.cancel() {
            return;
        }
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

    fn act_globally(&mut self, action: Action) {
        let desk = &mut self.desk;
        match action {
            Action::Show(pane) => self.show(pane),
            Action::Focus if desk.focus == Focus::Tree => self.focus(Focus::Pane),
            Action::Focus | Action::Back | Action::Left if desk.focus == Focus::Pane => {
                self.focus(Focus::Tree)
            }
            Action::Back => _ = self.panes.run.cancel(),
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
            Action::Mark if !desk.marks.remove(&desk.selection) => {
                _ = desk.marks.insert(desk.selection.clone())
            }
            Action::ClearMarks => desk.marks.clear(),
            Action::Zoom => {
                self.zoomed = !self.zoomed;
                desk.focus = Focus::Pane;
            }
            Action::Edit => match desk.selected() {
                Some(node) if !node.is_directory => desk.edit(&desk.selection.clone(), None),
                _ => desk.say("Select a file to edit it. Pages are written by pacts, not by hand."),
            },
            Action::Copy => desk.copy("the path", desk.selection.to_string()),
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
