//! What has happened since the workbench opened. It is kept in memory, and written off the drawing thread.

mod entry;
mod log;
mod rewrites;

pub use entry::{ChangedFiles, Entry, Event, RefreshedBy};
pub use log::{Entries, Journal};
pub use rewrites::{LineRole, Rewrite};
