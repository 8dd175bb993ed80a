//! Finds and reads the files that say where a project's modules are.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use crate::source::names::model::ScopeId;
use crate::source::names::resolve::project::FileId;
use crate::source::names::resolve::resolver::Resolver;
use crate::source::names::resolve::value::{Module, Place};

impl<'r> Resolver<'r> {
    /// The files of this name in the folders above a file, nearest first.
    pub(super) fn manifests_above(&self, file: FileId, name: &str) -> impl Iterator<Item = FileId> {
        folders_from(self.folder(file)).filter_map(move |folder| self.project.file(&joined(folder, name)))
    }

    /// The files of this name, anywhere, that may hold a word.
    pub(super) fn manifests_holding(&self, name: &str, word: &str) -> Vec<FileId> {
        self.holders(word).iter().copied().filter(|file| self.project.path(*file).name() == name).collect()
    }

    /// JSON with comments, TOML, or the `module` of a `go.mod`. Null if it cannot be read.
    pub(super) fn manifest(&self, file: FileId) -> Rc<Json> {
        self.memory.manifests.get(file, || {
            let text = self.project.text(file);
            let parsed = match self.project.path(file).name() {
                "go.mod" => {
                    let module =
                        text.lines().find_map(|line| line.strip_prefix("module")?.split_whitespace().next());
                    module.map(|module| json!({"module": module.trim_matches('"')}))
                }
                "Cargo.toml" => toml::from_str(text).ok(),
                _ => jsonc_parser::parse_to_serde_value(text, &Default::default()).ok(),
            };
            Rc::new(parsed.unwrap_or_default())
        })
    }

    pub(super) fn folder(&self, file: FileId) -> &'r str {
        self.project.path(file).directory()
    }

    /// The first of these paths at which a file is.
    pub(super) fn first_module(&self, paths: impl IntoIterator<Item = String>) -> Option<Module> {
        let file = paths.into_iter().find_map(|path| self.project.file(&path))?;
        Some(Module::Scope(Place { file, scope: ScopeId::FILE }))
    }

    pub(super) fn folders_named(&self, name: &str) -> Rc<[&'r str]> {
        self.memory.folders.get(name.to_owned(), || self.project.folders_named(name).into())
    }
}

/// A folder and those above it, down to the root, which is empty.
pub(super) fn folders_from(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| {
        (!folder.is_empty()).then(|| folder.rsplit_once('/').map_or("", |(outer, _)| outer))
    })
}

/// With `.` and `..` worked out.
pub(super) fn joined(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
