//! What the languages' readers have in common: they walk a tree, and tell a [`Builder`] what they find.

mod bindings;
mod scopes;
mod sites;
mod walk;

pub use bindings::Held;
pub use sites::Argument;
pub use walk::{Builder, Hint, NodeVisitor};
