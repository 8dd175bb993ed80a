//! The panes on the right. Each owns its state, and asks for its own data while it is showing.

pub mod ask;
pub mod bundle;
pub mod pack;
pub mod page;
pub mod recovery;
pub mod run;
pub mod usage;

use ratatui::layout::Rect;

use super::context::{Context, Lit};
use super::keymap::Action;
pub use super::pane_id::PaneId;
use super::widgets::{Canvas, Field, Pointer};
use crate::base::RepoPath;

pub type Hints = Vec<(Action, &'static str)>;

/// What marking, editing and copying a path act on.
pub struct Target {
    pub path: RepoPath,
    pub line: Option<usize>,
}

impl Target {
    pub fn whole(path: &RepoPath) -> Self {
        Self { path: path.clone(), line: None }
    }

    pub fn selection(context: &Context) -> Option<Self> {
        Some(Self::whole(&context.selection))
    }
}

pub trait Pane {
    /// Asks for whatever is out of date. It runs after every message.
    fn sync(&mut self, _: &mut Context) {}

    /// Whether `action` meant something here. With the focus in the tree, a pane gets what the tree left.
    fn act(&mut self, action: Action, context: &mut Context) -> bool;

    fn point(&mut self, pointer: Pointer, context: &mut Context);

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context);

    /// The keys most worth knowing now, the most useful first.
    fn hints(&self, context: &Context) -> Hints;

    /// The path under the pane's cursor, if it has one there. While the pane has the focus, the selection
    /// follows it.
    fn target(&self, context: &Context) -> Option<Target> {
        Target::selection(context)
    }

    fn field(&mut self) -> Option<&mut Field> {
        None
    }

    /// Whether there is nothing to do here but type.
    fn invites_typing(&self) -> bool {
        false
    }

    /// Whether there is nothing to do here before a file is picked in the tree.
    fn needs_tree(&self) -> bool {
        false
    }

    fn lit(&self) -> Lit {
        Lit::default()
    }
}

pub struct Panes {
    pub page: page::PagePane,
    pub run: run::RunPane,
    pub ask: ask::AskPane,
    pub pack: pack::PackPane,
    pub recovery: recovery::RecoveryPane,
    pub bundle: bundle::BundlePane,
    pub usage: usage::UsagePane,
}

impl Panes {
    pub fn new(pack_budget: usize) -> Self {
        Self {
            page: page::PagePane::new(),
            run: run::RunPane::default(),
            ask: ask::AskPane::new(),
            pack: pack::PackPane::new(pack_budget),
            recovery: recovery::RecoveryPane::new(),
            bundle: bundle::BundlePane::new(),
            usage: usage::UsagePane::new(),
        }
    }

    pub fn get(&mut self, pane: PaneId) -> &mut dyn Pane {
        match pane {
            PaneId::Page => &mut self.page,
            PaneId::Run => &mut self.run,
            PaneId::Ask => &mut self.ask,
            PaneId::Pack => &mut self.pack,
            PaneId::Recovery => &mut self.recovery,
            PaneId::Bundle => &mut self.bundle,
            PaneId::Usage => &mut self.usage,
        }
    }
}
