//! What the views share: the watcher, background work and the clipboard. Nothing here draws.

pub mod clipboard;
mod latest;
mod watcher;
mod watches;

pub use latest::Latest;
pub use watcher::{EDIT_PAUSE, Scan, Watcher};
