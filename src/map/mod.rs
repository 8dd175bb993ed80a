//! The map: its pages and their freshness, the pacts that write them, and the notes beside them.

pub mod describe;
pub mod drift;
pub mod holding;
pub mod index;
pub mod notes;
pub mod pact;
