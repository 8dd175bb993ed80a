//! What Claude Code loads, as its settings have it.

use std::path::{Path, PathBuf};

use ignore::overrides::{Override, OverrideBuilder};
use serde::Deserialize;

use super::settings;
use super::sources::{Sources, Start, named_by, rules};
use crate::base::system::canonical;
use crate::base::{Warnings, files, folders};

const NAMES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
/// They are loaded only if none of `NAMES` is found.
const FALLBACKS: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];
const MEMORY_LINES: usize = 200;
const MEMORY_BYTES: usize = 25_000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Layer {
    claude_md_excludes: Vec<String>,
    auto_memory_enabled: Option<bool>,
    auto_memory_directory: Option<String>,
}

pub fn sources(start: &Start) -> Sources {
    let own = named_by("CLAUDE_CONFIG_DIR").unwrap_or(start.home.join(".claude"));
    let user: Layer = start.if_personal(|| settings::json(&own.join("settings.json"), start.warnings));
    let shared: Layer = settings::json(&start.root.join(".claude/settings.json"), start.warnings);
    let local: Layer =
        start.if_personal(|| settings::json(&start.root.join(".claude/settings.local.json"), start.warnings));
    let layers = [&local, &shared, &user];

    // No other agent looks above the repository.
    let mut folders: Vec<&Path> = start.directory.ancestors().collect();
    folders.reverse();
    let in_each = |name: &str| folders.iter().map(|folder| folder.join(name)).collect::<Vec<_>>();
    let mut found = NAMES.map(in_each).concat();
    found.retain(|path| start.personal || !path.ends_with("CLAUDE.local.md"));
    let users_file = files::resolved(&start.home.join(".claude/CLAUDE.md"));
    let is_seen = |path: &&PathBuf| {
        path.starts_with(start.root) || start.personal && files::resolved(path) != users_file
    };
    if !found.iter().filter(is_seen).any(|path| path.is_file()) {
        found.extend(FALLBACKS.map(in_each).concat());
    }
    let counts = |folder: &&PathBuf| start.personal || folder.starts_with(start.root);
    found.extend(in_each(".claude/rules").iter().filter(counts).flat_map(|folder| rules(folder, &[".md"])));
    let (mut project, above): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|path| path.starts_with(start.root));
    let mut personal = start
        .if_personal(|| [vec![own.join("CLAUDE.md")], rules(&own.join("rules"), &[".md"]), above].concat());
    let excluded = matcher(&layers, start.warnings);
    for paths in [&mut personal, &mut project] {
        paths.retain(|path| !excluded.matched(path, false).is_whitelist());
    }

    let remembers = start.personal
        && std::env::var("CLAUDE_CODE_DISABLE_AUTO_MEMORY").as_deref() != Ok("1")
        && layers.iter().find_map(|layer| layer.auto_memory_enabled).unwrap_or(true);
    let memory = if remembers { memory(start, &own, &user) } else { None };
    Sources { personal, project, memory, byte_limit: None }
}

/// A repository must not choose which of the user's files is read, so only the user's own setting counts.
fn memory(start: &Start, own: &Path, user: &Layer) -> Option<(PathBuf, String)> {
    let folder = match &user.auto_memory_directory {
        Some(chosen) => start.home.join(folders::expand(chosen).unwrap_or_default()),
        None => {
            let project = start.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            own.join("projects").join(project).join("memory")
        }
    };
    let path = canonical(&folder.join("MEMORY.md")).ok()?;
    let text = files::read_text(&path)
        .inspect_err(|error| start.warnings.add(format!("not counted: {error}")))
        .ok()?;
    let mut loaded: String = text.split_inclusive('\n').take(MEMORY_LINES).collect();
    loaded.truncate(loaded.floor_char_boundary(MEMORY_BYTES));
    Some((path, loaded))
}

fn matcher(layers: &[&Layer], warnings: &Warnings) -> Override {
    let mut builder = OverrideBuilder::new("/");
    for pattern in layers.iter().flat_map(|layer| &layer.claude_md_excludes) {
        // Claude Code matches the whole absolute path, so a bare name matches nothing.
        if let Err(cause) = builder.add(&format!("/{}", pattern.trim_start_matches('/'))) {
            warnings.add(format!("a pattern in claudeMdExcludes is left out: {cause}; correct it"));
        }
    }
    builder.build().inspect_err(|cause| warnings.add(cause)).unwrap_or_else(|_| Override::empty())
}
