//! Wires a coding agent in, inside one repository, and answers the hooks that it then calls.

mod answer;
mod block;
mod claude_file;
mod codebook;
mod edit;
mod entries;
mod git_setup;
mod handoff;
mod hook;
mod plan;
mod refresh;
mod scout;
mod seal;
mod splice;

pub use edit::Edit;
pub use handoff::Handoff;
pub use hook::Hook;
pub use plan::{Extras, Wiring};
pub use scout::Scout;
