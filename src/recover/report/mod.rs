//! The dossier as one screen, as Markdown and as JSON.

mod file;
mod markdown;
mod screen;

pub use screen::{Emphasis, ScreenSize};

use super::Dossier;
use crate::base::json;

impl Dossier {
    pub fn json(&self) -> String {
        json::document(self).expect("a dossier holds only strings, numbers and lists")
    }
}
