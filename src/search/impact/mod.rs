//! What a change or a symbol reaches: its callers and overrides, those that it leaves behind, and its tests.

mod affected;
mod changes;
mod command;
mod ecosystem;
mod node;
mod reach;
mod report;
mod runner;
mod stranded;

pub use changes::FileChange;
pub use ecosystem::Ecosystem;
pub use reach::{ImpactRequest, impact, of_changes, of_targets};
pub use runner::{Launcher, Runner};
pub use stranded::{Stranded, stranded};
