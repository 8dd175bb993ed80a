//! What the views share: the watcher, refreshing after edits, background work and the clipboard.
//! Nothing here draws.

mod git_files;
mod latest;
mod places;
mod refresh;
mod repo;
mod watcher;
mod watches;

pub use latest::Latest;
pub use refresh::{EDIT_PAUSE, Reach, Refresher};
pub use repo::LiveRepo;
pub use watcher::{Scan, Watcher};
