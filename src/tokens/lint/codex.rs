//! What Codex loads, as its settings have it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::settings;
use super::sources::{Sources, Start, named_by};
use crate::base::Warnings;

const NAMES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_LIMIT: usize = 32 << 10;

#[derive(Default, Deserialize)]
struct Layer {
    project_doc_max_bytes: Option<usize>,
    project_doc_fallback_filenames: Option<Vec<String>>,
}

pub fn sources(start: &Start) -> Sources {
    let own = named_by("CODEX_HOME").unwrap_or(start.home.join(".codex"));
    let mut layers: Vec<Layer> =
        vec![start.if_personal(|| settings::toml(&own.join("config.toml"), start.warnings))];
    layers.extend(
        start.in_each_folder(".codex/config.toml").iter().map(|path| settings::toml(path, start.warnings)),
    );
    let nearest_first = || layers.iter().rev();
    let fallbacks = nearest_first().find_map(|layer| layer.project_doc_fallback_filenames.as_deref());
    let folders = start.in_each_folder("");
    Sources {
        personal: start.if_personal(|| first_in(&own, &[]).into_iter().collect()),
        project: folders
            .iter()
            .filter_map(|folder| first_in(folder, fallbacks.unwrap_or_default()))
            .collect(),
        memory: None,
        byte_limit: nearest_first().find_map(|layer| layer.project_doc_max_bytes).or(Some(DEFAULT_LIMIT)),
    }
}

pub fn fallbacks_set_in(root: &Path, warnings: &Warnings) -> Option<Vec<String>> {
    settings::toml::<Layer>(&root.join(".codex/config.toml"), warnings).project_doc_fallback_filenames
}

/// It takes one file from a folder, and passes over an empty one.
fn first_in(folder: &Path, fallbacks: &[String]) -> Option<PathBuf> {
    let names = NAMES.into_iter().chain(fallbacks.iter().map(String::as_str));
    let has_text = |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    names.map(|name| folder.join(name)).find(has_text)
}
