//! Wires a coding agent in, inside one repository, and answers the hooks that it then calls.

mod block;
mod codebook;
mod edit;
mod entries;
mod hooks;
mod plan;
mod scout;
mod splice;

pub use edit::Edit;
pub use hooks::Hook;
pub use plan::{Extras, Plan};
pub use scout::Scout;
