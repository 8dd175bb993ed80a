//! Finds the logs, and puts each original before the forks that replay it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{UsageQuery, UsageSource};
use crate::base::system::canonical;
use crate::base::{Error, Result, Warnings, folders, text};

/// Where the agents keep their logs, whether or not those folders exist.
pub fn default_folders() -> Result<Vec<(UsageSource, PathBuf)>> {
    let home = folders::home()?;
    let homes = |variable, usual: &[&str]| -> Vec<PathBuf> {
        match std::env::var(variable).ok().filter(|value| !value.trim().is_empty()) {
            Some(list) => list.split(',').map(|folder| folder.trim().into()).collect(),
            None => usual.iter().map(|folder| home.join(folder)).collect(),
        }
    };
    let claude = homes("CLAUDE_CONFIG_DIR", &[".claude", ".config/claude"]).into_iter();
    let codex = homes("CODEX_HOME", &[".codex"]).into_iter();
    let codex = codex
        .flat_map(|home| ["sessions", "archived_sessions"].map(|name| (UsageSource::Codex, home.join(name))));
    Ok(claude.map(|home| (UsageSource::Claude, home.join("projects"))).chain(codex).collect())
}

pub fn find(query: &UsageQuery, warnings: &Warnings) -> Result<Vec<PathBuf>> {
    let mut roots = BTreeSet::new();
    for path in &query.logs {
        roots.insert(canonical(path).map_err(|cause| Error::io("read", path, &cause))?);
    }
    if roots.is_empty() {
        let wanted = default_folders()?.into_iter().filter(|(source, _)| query.wants(*source));
        roots.extend(wanted.filter_map(|(_, folder)| canonical(&folder).ok()));
    }
    let (mut logs, mut compressed) = (BTreeSet::new(), 0);
    for entry in roots.iter().flat_map(|root| walkdir::WalkDir::new(root).follow_links(true)) {
        let found = entry.and_then(|entry| Ok((entry.metadata()?, entry)));
        let Ok((metadata, entry)) =
            found.inspect_err(|cause| warnings.add(format!("logs are left out: {cause}")))
        else {
            continue;
        };
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_old =
            query.written_after.zip(metadata.modified().ok()).is_some_and(|(after, written)| written < after);
        compressed +=
            usize::from(name.contains(".jsonl.") && (name.ends_with(".zst") || name.ends_with(".gz")));
        if metadata.is_file() && !is_old && (name.ends_with(".jsonl") || entry.depth() == 0) {
            let created = metadata.created().or_else(|_| metadata.modified()).ok();
            logs.insert((start_in_name(entry.path()), created, entry.into_path()));
        }
    }
    if compressed > 0 {
        warnings.add(format!(
            "left out {}; decompress them to count them",
            text::count(compressed, "compressed log")
        ));
    }
    Ok(logs.into_iter().map(|(.., path)| path).collect())
}

/// Codex names a log after its start, which survives a copy as the file's own times do not.
fn start_in_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_str()?.strip_prefix("rollout-")?.to_owned())
}
