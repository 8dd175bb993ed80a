//! What the views that run for hours share: the live repository, the refresh policy and background work.
//! Nothing here draws.

mod barrier;
mod changes;
mod git_files;
mod holds;
mod places;
mod refresh;
mod repo;
mod watcher;
mod watches;
mod worker;

pub use holds::{Hold, Holds, Mandate};
pub use refresh::{EDIT_PAUSE, RefreshStep, Refresher, unattended_plan};
pub use repo::LiveRepo;
pub use watcher::Update;
pub use worker::Worker;
