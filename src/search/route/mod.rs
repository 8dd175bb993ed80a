//! From a task in plain words, a bug report or a stack trace, to the files and symbols that it concerns.

mod affinity;
mod catalog;
mod commit_signals;
mod copies;
mod corpus;
mod cut;
mod document;
pub mod eval;
mod evidence;
mod explanation;
mod history;
mod hit;
mod intent;
mod naming;
mod passages;
mod places;
mod priors;
mod rank;
mod ranking;
mod reading;
mod retrieval;
mod router;
mod segment;
mod sheet;
mod shortlist;
mod signal;
mod task;
mod terms;
mod trace;

pub use corpus::Corpus;
pub use document::{Noise, PACK_TITLE, Source};
pub use explanation::Explanation;
pub use hit::Hit;
pub use intent::Intent;
pub use rank::Ranker;
pub use router::Router;
