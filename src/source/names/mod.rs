//! Which declaration a name stands for, from what the code states: no compiler, server or network.
//!
//! [`Facts`] are what one file says, and depend on nothing else. A [`Resolver`] joins the facts of the
//! files that a question leads to.

mod builder;
mod compare;
mod compatible;
mod facts;
mod model;
mod read;
mod resolve;
mod signature;
mod sweep;
mod unlisted;
mod written;

pub use compare::{Fate, Revision, compare};
pub use facts::Facts;
pub use read::{EDITION, read};
pub use resolve::{
    Certainty, Declaration, FileId, Import, Origin, Project, Reference, Removed, Resolver, Uses,
};
pub use signature::{Mismatch, Signature};
pub use written::Written;
