//! The languages, and all that is true of each.

mod definition;
mod detect;
mod table;

pub use definition::{Feature, Language, Role, Structure};
pub use detect::is_source;
