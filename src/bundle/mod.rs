//! One canonical message and nine shorter, reviewed versions of it. No version is ever invented.

mod drift;
mod fault;
mod json;
mod ladder;
mod sources;
mod stored;
mod template;
mod write;

pub use fault::Diagnostic;
pub use ladder::{FillMissing, Ladder, Origin, Rung};
pub use stored::Bundle;
pub use template::start;
pub use write::{BundleSummary, Existing};

/// Level 0 is the message itself.
pub const LEVELS: usize = 10;

/// What consumers of a bundle count: Unicode code points.
fn char_count(text: &str) -> usize {
    text.chars().count()
}
