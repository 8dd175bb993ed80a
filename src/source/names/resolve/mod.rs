//! Joins the facts of several files. Nothing is worked out before a question needs it.

mod calls;
mod evaluate;
mod hierarchy;
mod imports;
mod library;
mod members;
mod modules;
mod packages;
mod project;
mod removed;
mod resolver;
mod scopes;
mod spelled;
mod uses;
mod value;

pub use imports::{Import, Origin};
pub use project::{FileId, Project};
pub use removed::Removed;
pub use resolver::Resolver;
pub use uses::{Certainty, Reference, Uses};
pub use value::Declaration;
