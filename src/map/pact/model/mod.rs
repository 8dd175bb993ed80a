//! A model as the describer, asked directly or through a batch.

mod batch;
mod describer;
pub mod prompt;
mod replies;

pub use describer::ModelDescriber;
pub use replies::Replies;
