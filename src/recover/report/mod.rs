//! The dossier as one screen, as Markdown and as JSON.

mod file;
mod markdown;
mod screen;

pub use screen::{Screen, Tone};

use super::Dossier;

const JSON_VERSION: u32 = 1;

impl Dossier {
    pub fn json(&self) -> String {
        #[derive(serde::Serialize)]
        struct Versioned<'a> {
            version: u32,
            #[serde(flatten)]
            dossier: &'a Dossier,
        }
        let json = serde_json::to_string_pretty(&Versioned { version: JSON_VERSION, dossier: self });
        json.expect("a dossier holds only strings, numbers and lists") + "\n"
    }
}
