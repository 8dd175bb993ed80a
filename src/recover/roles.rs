//! What a file is for, and in which language, told from its path.

use crate::base::RepoPath;
use crate::search::impact::Ecosystem;
use crate::source::outline::part::{self, Part};
use crate::source::outline::{Language, Role};

const HISTORY_STEMS: [&str; 6] = ["change", "history", "licen", "migrat", "news", "release"];

pub fn is_document(path: &RepoPath) -> bool {
    Language::of_path(path).is_some_and(|language| language.role == Role::Document)
        && Part::of(path) == Part::Docs
}

pub fn is_manifest(path: &RepoPath) -> bool {
    Ecosystem::of_manifest(path).is_some()
}

/// A change log rightly speaks of names and values that are gone.
pub fn tells_history(path: &RepoPath) -> bool {
    let path = path.as_str().to_ascii_lowercase();
    path.split('/').any(|part| HISTORY_STEMS.iter().any(|stem| part.starts_with(stem)))
}

/// Whether a change to it can change what the tests say. Text among the code may be a template or a prompt.
pub fn is_code(path: &RepoPath) -> bool {
    let is_on_top = path.directory().is_empty() && path.extension().as_deref() != Some("txt");
    // As `README.md` and `PLAN.md` do.
    let shouts = !path.name().split('.').next().unwrap_or_default().contains(char::is_lowercase);
    let is_for_people = is_document(path) && (is_on_top || shouts || part::is_in_docs(path));
    !is_for_people && path.extension().is_none_or(|extension| !["log", "pyc"].contains(&extension.as_str()))
}

/// Whether a name in one file can refer to a declaration in the other.
pub fn share_a_language(a: &RepoPath, b: &RepoPath) -> bool {
    match [a, b].map(Language::of_path) {
        [Some(a), Some(b)] => a.can_refer_to(b),
        _ => a.extension() == b.extension(),
    }
}
