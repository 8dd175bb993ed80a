//! The code that a task needs, inside a hard token budget.

mod build;
mod callers;
mod changes;
mod disk;
mod eval;
mod excerpt;
mod exclusion;
mod inventory;
mod manifest;
mod noise;
mod packer;
mod plan;
mod render;
mod request;
mod stretches;

pub use build::build;
pub use changes::DiffNeedsGit;
pub use eval::{PackScore, evaluate};
pub use exclusion::{Excluded, Reason};
pub use inventory::BadPin;
pub use packer::Pack;
pub use request::PackRequest;
