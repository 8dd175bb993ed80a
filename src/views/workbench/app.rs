//! The workbench's state, and how each message changes it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crossterm::event::Event;
use ratatui::layout::Rect;

use super::context::{Context, Focus, Typing};
use super::dialogs::Dialog;
use super::effect::{Effect, Lane, Remote, Reply, in_own_pool};
use super::export::{Export, Saving};
use super::file_tree::FileTree;
use super::grades::Grades;
use super::keymap::Action;
use super::pacting::{self, Pacting};
use super::panes::{self, PaneId, Panes, Target};
use super::picker::{Picker, PickerMsg, Query};
use super::search::Search;
use super::settings::Settings;
use super::signals::Signal;
use super::theme::Themes;
use super::trail::Trail;
use super::tree::{self, Tree};
use super::widgets::Seek;
use crate::base::{Error, RepoPath, Result, Warnings};
use crate::model::Offer;

const DIVIDER_STEP: u16 = 4;

pub enum Msg {
    Input(Event),
    /// A key that was typed ahead, and whose turn has come.
    Due(Event),
    /// A frame moved a cursor, or found a new width.
    Drawn,
    Graded(Reply<u64, Arc<Grades>>),
    Picker(PickerMsg),
    Activity(panes::activity::ActivityMsg),
    Signal(Signal),
    Scanned(Result<Arc<FileTree>>),
    Warning(String),
    /// The config or a theme has changed.
    Reloaded(Box<Result<Settings>>),
    /// What came of something that was given to [`Context::perform`].
    Performed(Box<Msg>),
    /// Work has ended, with a sentence for the user.
    Done(Result<String>),
    Open(Box<Dialog>),
    Save(Saving),
    Filtered(tree::Filtered),
    Pacting(pacting::PactingMsg),
    Page(panes::page::PageMsg),
    Ask(panes::ask::AskMsg),
    Pack(panes::pack::PackMsg),
    Recovery(panes::recovery::RecoveryMsg),
    Bundle(panes::bundle::BundleMsg),
    Usage(panes::usage::UsageMsg),
}

/// Where the last frame put things, for the mouse.
#[derive(Default)]
pub struct Places {
    pub tree: Rect,
    pub pane: Rect,
    pub buttons: Vec<(Rect, Action)>,
}

impl Places {
    /// Each side keeps room to be read.
    pub fn fitting_tree_width(&self, wanted: u16) -> u16 {
        const LEAST: (u16, u16) = (14, 30);
        wanted.min(self.tree.union(self.pane).width.saturating_sub(LEAST.1)).max(LEAST.0)
    }
}

pub struct App {
    pub context: Context,
    pub tree: Tree,
    pub panes: Panes,
    pub pacting: Pacting,
    pub themes: Themes,
    /// Why the last scan failed. The states from before it are not shown, since they may be false.
    pub scan_failure: Option<Error>,
    pub zoomed: bool,
    /// Where the user has put the divider.
    pub tree_width: Option<u16>,
    pub is_dragging: bool,
    pub trail: Trail,
    pub type_ahead: VecDeque<Event>,
    /// By the scan.
    grading: Remote<u64, Arc<Grades>>,
    pub places: Places,
}

impl App {
    pub fn new(
        root: PathBuf,
        start: RepoPath,
        settings: Settings,
        offers: Vec<Offer>,
        warnings: &Warnings,
    ) -> Self {
        Self {
            context: Context::new(root, start, settings.keys),
            tree: Tree::new(),
            panes: Panes::new(settings.pack_budget),
            pacting: Pacting::new(settings.describers, offers, settings.auto_refresh, warnings),
            themes: settings.themes,
            scan_failure: None,
            zoomed: false,
            tree_width: settings.tree_width,
            is_dragging: false,
            trail: Trail::default(),
            type_ahead: VecDeque::new(),
            grading: Remote::new(Lane::Grades),
            places: Places::default(),
        }
    }

    pub fn update(&mut self, message: Msg, now: Instant) -> Vec<Effect> {
        self.context.now = now;
        self.receive(message);
        self.sync_picker();
        if let Some(destination) = self.context.destination.take() {
            self.go(destination, None);
        }
        self.sync_search_and_trail();
        self.sync_grades();
        self.panes.activity.record(&mut self.context);
        let pane = self.panes.get(self.context.showing);
        if self.context.focus == Focus::Pane
            && pane.leads_the_selection()
            && let Some(target) = pane.target(&self.context)
        {
            self.context.select_near(&target.path);
        }
        self.sync_tree();
        self.panes.get(self.context.showing).sync(&mut self.context);
        self.pacting.sync(&mut self.context, &mut self.panes.run);
        self.context.is_pacting = self.panes.run.is_running();
        self.zoomed &= self.context.focus == Focus::Pane;
        std::mem::take(&mut self.context.effects)
    }

    /// Both end when the user leaves the pane that they are of.
    fn sync_search_and_trail(&mut self) {
        let context = &mut self.context;
        if context.focus == Focus::Tree {
            context.search = Search::default();
        }
        if context.focus == Focus::Tree || context.showing != PaneId::Page {
            self.trail.unbroken = 0;
        }
        context.search.sync();
    }

    /// Each grading starts from the last, so the next is asked for only when that has ended.
    fn sync_grades(&mut self) {
        let context = &mut self.context;
        let Some(file_tree) = context.file_tree.clone().filter(|_| !self.grading.is_pending()) else {
            return;
        };
        if file_tree.map.changes().is_empty() {
            if context.grades.scan.is_some() {
                context.grades = Arc::default();
            }
            return;
        }
        let earlier = Arc::clone(&context.grades);
        self.grading.want(file_tree.scan, context, Msg::Graded, move |scan, tools, _| {
            Ok(Arc::new(in_own_pool(|| {
                earlier.after(tools.index(), &file_tree.map, *scan, &tools.warnings())
            })))
        });
    }

    pub fn receive(&mut self, message: Msg) {
        let (context, panes) = (&mut self.context, &mut self.panes);
        match message {
            Msg::Input(event) if event.is_key_release() => {}
            Msg::Input(event) => {
                if let Some(event) = self.admit(event) {
                    self.input(event);
                }
            }
            Msg::Due(event) => self.input(event),
            Msg::Signal(_) | Msg::Drawn => {}
            Msg::Graded(reply) => {
                self.grading.receive(reply);
                context.grades = self.grading.value().cloned().unwrap_or_default();
            }
            Msg::Picker(message) => {
                if let Some(Dialog::Pick(picker)) = &mut context.dialog {
                    picker.receive(message);
                }
            }
            Msg::Activity(message) => panes.activity.receive(message),
            Msg::Scanned(outcome) => {
                context.adopt(outcome.clone().ok());
                self.scan_failure = outcome.err();
            }
            Msg::Warning(warning) => context.warn(warning),
            Msg::Reloaded(settings) => self.reload(*settings),
            Msg::Performed(outcome) => {
                context.note_performed(&outcome);
                self.receive(*outcome);
            }
            Msg::Done(outcome) => context.report(outcome),
            Msg::Open(dialog) => {
                (context.dialog, context.notice) = (Some(*dialog), None);
                // They were not typed in answer to this question.
                self.take_back_keys();
            }
            Msg::Save(saving) => saving.start(context),
            Msg::Filtered(reply) => self.tree.receive(reply, context),
            Msg::Pacting(message) => self.pacting.receive(message, context, &mut panes.run),
            Msg::Page(message) => panes.page.receive(message),
            Msg::Ask(message) => panes.ask.receive(message),
            Msg::Pack(message) => panes.pack.receive(message, context),
            Msg::Recovery(message) => panes.recovery.receive(message, context),
            Msg::Bundle(message) => panes.bundle.receive(message, context),
            Msg::Usage(message) => panes.usage.receive(message),
        }
    }

    /// `auto_refresh` and `pack_budget` say only how the workbench starts.
    fn reload(&mut self, settings: Result<Settings>) {
        match settings {
            Ok(Settings { keys, themes, mouse, describers, tree_width, .. }) => {
                self.tree_width = tree_width.or(self.tree_width);
                self.context.keys = keys;
                self.themes.replace(themes);
                self.pacting.adopt(describers, &self.context);
                self.context.effects.push(Effect::UseMouse(mouse));
                if self.context.dialog.is_none() {
                    self.context.say("The settings were read again.");
                }
            }
            Err(cause) => {
                self.context.report(Err(Error::input(format!("{cause}. The settings stay as they were"))))
            }
        }
    }

    /// Offers `action` to whatever has the focus, then to the pane, and then treats it as global.
    pub fn act(&mut self, action: Action) {
        let context = &mut self.context;
        if context.search.is_active() {
            match action {
                Action::NextStale => return context.search.seek(Seek::Next),
                Action::PreviousStale => return context.search.seek(Seek::Previous),
                Action::Back => return context.search = Search::default(),
                _ => {}
            }
        }
        if context.focus == Focus::Tree {
            let selection = context.selection.clone();
            if self.tree.act(action, context) {
                if context.selection != selection && context.showing == PaneId::Run {
                    context.showing = self.panes.run.step_aside();
                }
                return;
            }
        }
        if !self.panes.get(context.showing).act(action, context)
            && !self.pacting.act(action, context, &mut self.panes.run)
        {
            self.act_globally(action);
        }
    }

    /// What a key acts on: the pane's item if it has the focus, and otherwise the selection.
    fn target(&mut self) -> Option<Target> {
        let of_pane = self.panes.get(self.context.showing).target(&self.context);
        match self.context.focus {
            Focus::Pane => of_pane,
            Focus::Tree => {
                of_pane.filter(|it| it.path == self.context.selection).or(Target::selection(&self.context))
            }
        }
    }

    fn act_on_target(&mut self, action: Action) {
        let (target, context) = (self.target(), &mut self.context);
        let Some(Target { path, line }) = target else { return context.say("No file is selected here.") };
        let is_directory = context
            .file_tree
            .as_ref()
            .and_then(|file_tree| file_tree.node(&path))
            .map(|node| node.is_directory);
        match action {
            Action::Edit if is_directory.unwrap_or(path.is_root()) => {
                context.say("Select a file to edit it. Pages are written by pacts, not by hand.")
            }
            Action::Edit => context.effects.push(Effect::Edit(path.under(&context.root), line)),
            Action::Copy => Export::new("the path", move |_| Ok(path.to_string())).copy(context),
            _ if context.marks.remove(&path) => {}
            _ if is_directory.is_some() => _ = context.marks.insert(path),
            _ => context.say(format!("{path} is not in the tree, so it cannot be marked.")),
        }
    }

    fn act_globally(&mut self, action: Action) {
        let context = &mut self.context;
        match action {
            Action::Show(pane) => self.show(pane),
            Action::Focus if context.focus == Focus::Tree => self.focus(Focus::Pane),
            Action::Back if self.trail.unbroken > 0 => self.go_back(),
            Action::JumpBack => self.go_back(),
            Action::Palette => context.dialog = Some(Dialog::pick(Picker::palette(&context.keys))),
            Action::Symbols => context.dialog = Some(Dialog::pick(Picker::new(Query::Symbols))),
            Action::Grep => context.dialog = Some(Dialog::pick(Picker::new(Query::Grep))),
            Action::WiderTree | Action::NarrowerTree if !self.places.tree.is_empty() => {
                let width = self.tree_width.unwrap_or(self.places.tree.width);
                let moved = if action == Action::WiderTree {
                    width.saturating_add(DIVIDER_STEP)
                } else {
                    width.saturating_sub(DIVIDER_STEP)
                };
                self.tree_width = Some(self.places.fitting_tree_width(moved));
            }
            Action::Filter if context.focus == Focus::Pane => {
                (context.search, context.typing) = (Search::default(), Typing::Search);
            }
            Action::Focus | Action::Back | Action::Left if context.focus == Focus::Pane => {
                self.focus(Focus::Tree)
            }
            Action::Type if self.panes.get(context.showing).field().is_some() => {
                (context.focus, context.typing) = (Focus::Pane, Typing::Yes);
            }
            Action::Filter
            | Action::StaleOnly
            | Action::NamesOnly
            | Action::NextStale
            | Action::PreviousStale
            | Action::ExpandAll
            | Action::CollapseAll => {
                self.focus(Focus::Tree);
                self.tree.act(action, &mut self.context);
            }
            Action::Mark | Action::Edit | Action::Copy => self.act_on_target(action),
            Action::ClearMarks => context.marks.clear(),
            Action::Zoom => {
                self.zoomed = !self.zoomed;
                context.focus = Focus::Pane;
            }
            Action::Write => context.say("Only the Pack, Recovery and Bundle panes write files."),
            Action::Retry => context.effects.push(Effect::Rescan),
            Action::Theme => context.say(format!("Theme: {}", self.themes.advance().name)),
            Action::Help => context.dialog = Some(Dialog::help()),
            Action::Suspend => context.effects.push(Effect::Suspend),
            _ => {}
        }
    }

    pub fn show(&mut self, pane: PaneId) {
        self.context.search = Search::default();
        self.context.showing = pane;
        self.panes.run.stay();
        match pane {
            PaneId::Pack => self.panes.pack.suggest(self.panes.ask.task()),
            PaneId::Usage => self.panes.usage.read_again(),
            PaneId::Activity => self.panes.activity.rewind(),
            _ => {}
        }
        // These two follow the tree; the others are worked in.
        let follows_tree = matches!(pane, PaneId::Page | PaneId::Run) || self.panes.get(pane).needs_tree();
        self.focus(if follows_tree && !self.zoomed { Focus::Tree } else { Focus::Pane });
    }

    pub fn focus(&mut self, focus: Focus) {
        let is_inviting = focus == Focus::Pane && self.panes.get(self.context.showing).invites_typing();
        self.context.focus = focus;
        self.context.typing = if is_inviting { Typing::Invited } else { Typing::No };
    }
}
