//! The languages, and all that is true of each.

mod definition;
mod detect;
mod dialect;
mod table;

pub use definition::{DataFormat, Feature, Language, Role, Structure};
pub use detect::is_source;
pub use dialect::Dialect;
