//! What the views share: the watcher, background work and the clipboard. Nothing here draws.

pub mod clipboard;
