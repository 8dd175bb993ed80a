//! What OpenCode loads, as its settings have it.

use std::path::{Path, PathBuf};

use ignore::overrides::OverrideBuilder;
use serde::Deserialize;

use super::settings;
use super::sources::{Sources, Start, named_by};
use crate::base::folders;

const CONFIGS: [&str; 2] = ["opencode.json", "opencode.jsonc"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Layer {
    instructions: Vec<String>,
}

pub fn sources(start: &Start) -> Sources {
    let own = named_by("XDG_CONFIG_HOME").unwrap_or(start.home.join(".config")).join("opencode");
    let mut personal: Vec<PathBuf> = start.if_personal(|| {
        let files = [own.join("AGENTS.md"), start.home.join(".claude/CLAUDE.md")];
        files.into_iter().find(|file| file.is_file()).into_iter().collect()
    });
    personal.extend(start.if_personal(|| listed_in(&CONFIGS.map(|name| own.join(name)), start)));

    let mut choices = ["AGENTS.md", "CLAUDE.md"].into_iter().map(|name| start.in_each_folder(name));
    let mut project = choices.find(|files| files.iter().any(|file| file.is_file())).unwrap_or_default();
    project.extend(listed_in(&CONFIGS.map(|name| start.in_each_folder(name)).concat(), start));
    Sources { personal, project, ..Sources::default() }
}

/// The files that the `instructions` of these settings name. A relative pattern is tried in each folder.
fn listed_in(configs: &[PathBuf], start: &Start) -> Vec<PathBuf> {
    let layers = configs.iter().map(|path| settings::json_with_comments::<Layer>(path, start.warnings));
    let mut files = Vec::new();
    for pattern in layers.flat_map(|layer| layer.instructions) {
        if pattern.contains("://") {
            start.warnings.add("not counted: what OpenCode fetches from the addresses in `instructions`");
        } else if pattern.contains(['*', '?', '[', '{']) {
            files.extend(start.in_each_folder("").iter().flat_map(|folder| matches(folder, &pattern, start)));
        } else {
            let path = folders::expand(&pattern).unwrap_or_default();
            files.extend(start.in_each_folder("").iter().map(|folder| folder.join(&path)));
        }
    }
    files
}

fn matches(folder: &Path, pattern: &str, start: &Start) -> Vec<PathBuf> {
    let is_inside = !pattern.starts_with(['/', '~']) && !pattern.contains("..");
    let anchored = format!("/{}", pattern.trim_start_matches("./"));
    let matcher = OverrideBuilder::new(folder).add(&anchored).and_then(|builder| builder.build());
    let Some(matcher) = matcher.ok().filter(|_| is_inside) else {
        start.warnings.add(format!("not counted: `{pattern}` in OpenCode's `instructions`"));
        return Vec::new();
    };
    let depth = (!pattern.contains("**")).then(|| anchored.matches('/').count());
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).max_depth(depth).overrides(matcher).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != ".git");
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}
