//! The describer that needs no model.

use super::{Listing, PROSE_LIMIT};
use crate::base::{RepoPath, text};
use crate::outline::Outline;
use crate::repo::Unread;

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let plain = names.filter(|name| name.len() <= 60 && !name.contains(['`', '\\', '\n']));
    text::list(&plain.take(3).map(|name| format!("`{name}`")).collect::<Vec<_>>())
}

pub fn file_line(_path: &RepoPath, _text: &str, outline: &Outline) -> String {
    match quoted(outline.declared_names().into_iter()) {
        names if names.is_empty() => "Text with no declarations.".to_owned(),
        names => format!("Defines {names}."),
    }
}

pub fn unread_line(_path: &RepoPath, reason: Unread) -> String {
    format!("Not read: {}.", reason.label())
}

pub fn purpose(listing: &Listing) -> String {
    let names = listing.files.iter().chain(&listing.directories).map(|entry| entry.name.as_str());
    text::clip(&format!("Holds {}.", quoted(names)), PROSE_LIMIT).into_owned()
}

pub fn folded_line(_path: &RepoPath, files: &[&RepoPath]) -> String {
    format!("Holds {}.", text::count(files.len(), "file"))
}
