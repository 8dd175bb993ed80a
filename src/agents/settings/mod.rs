//! Edits agents' settings files, and leaves their comments and layout as they are.

mod document;
mod entries;
mod json;
mod toml;

pub use entries::{Entries, has_hook};
