//! What has changed since the pact, and how much it matters.

mod folded;
mod grade;
mod history;
mod kept;
mod moves;
mod version;

pub use grade::{Detail, Drift, Drifted, grade};
pub use kept::keep;
