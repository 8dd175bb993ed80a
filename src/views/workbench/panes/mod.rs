//! The panes on the right. Each owns its state, and asks for its own data while it is showing.

pub mod activity;
pub mod ask;
pub mod bundle;
pub mod pack;
pub mod page;
mod pane;
pub mod recovery;
pub mod run;
pub mod usage;

pub use self::pane::{Hints, Pane};
pub use super::pane_id::PaneId;
pub use super::target::Target;

pub struct Panes {
    pub page: page::PagePane,
    pub run: run::RunPane,
    pub ask: ask::AskPane,
    pub pack: pack::PackPane,
    pub recovery: recovery::RecoveryPane,
    pub bundle: bundle::BundlePane,
    pub usage: usage::UsagePane,
    pub activity: activity::ActivityPane,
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
            activity: activity::ActivityPane::new(),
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
            PaneId::Activity => &mut self.activity,
        }
    }
}
