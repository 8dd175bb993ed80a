//! Wires coding agents in, inside one repository, and answers the hooks that they then call.

mod answer;
mod block;
mod codebook;
mod draft;
mod edit;
mod git_setup;
mod handoff;
mod hook;
mod known;
mod placement;
mod plan;
mod profile;
mod refresh;
mod scout;
mod seal;
mod settings;

pub use edit::Edit;
pub use handoff::Handoff;
pub use hook::Hook;
pub use known::AGENTS;
pub use plan::{Extras, Wired, Wiring};
pub use profile::AgentProfile;
pub use scout::Scout;
