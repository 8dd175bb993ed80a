//! A workspace with some files put back that are gone, to find what still leads to them.

use super::files::Workspace;
use crate::base::RepoPath;
use crate::source::names::{Facts, FileId, Project};

/// The files that were put back are empty, and are numbered after all others.
pub struct Restored<'a> {
    present: &'a Workspace<'a>,
    gone: &'a [&'a RepoPath],
    no_facts: Facts,
}

impl<'a> Restored<'a> {
    pub fn new(present: &'a Workspace<'a>, gone: &'a [&'a RepoPath]) -> Self {
        Self { present, gone, no_facts: Facts::default() }
    }

    /// `None` for a file that is present.
    pub fn gone(&self, file: FileId) -> Option<&'a RepoPath> {
        Some(self.gone[file.checked_sub(self.present.corpus.sources.len())?])
    }
}

impl Project for Restored<'_> {
    fn path(&self, file: FileId) -> &RepoPath {
        self.gone(file).unwrap_or_else(|| self.present.path(file))
    }

    fn file(&self, path: &str) -> Option<FileId> {
        let restored = || self.gone.iter().position(|gone| gone.as_str() == path);
        self.present.file(path).or_else(|| Some(self.present.corpus.sources.len() + restored()?))
    }

    fn files_in(&self, folder: &str) -> Vec<FileId> {
        self.present.files_in(folder)
    }

    fn has_folder(&self, path: &str) -> bool {
        self.present.has_folder(path) || self.gone.iter().any(|gone| gone.directory() == path)
    }

    fn folders_named(&self, name: &str) -> Vec<&str> {
        self.present.folders_named(name)
    }

    fn facts(&self, file: FileId) -> &Facts {
        if self.gone(file).is_some() { &self.no_facts } else { self.present.facts(file) }
    }

    fn prepare(&self, files: &[FileId]) {
        let present: Vec<FileId> = files.iter().copied().filter(|file| self.gone(*file).is_none()).collect();
        self.present.prepare(&present);
    }

    fn text(&self, file: FileId) -> &str {
        if self.gone(file).is_some() { "" } else { self.present.text(file) }
    }

    fn holders(&self, name: &str) -> Vec<FileId> {
        self.present.holders(name)
    }

    fn declarers(&self, name: &str) -> Vec<FileId> {
        self.present.declarers(name)
    }

    fn main_declarers(&self, name: &str) -> Vec<FileId> {
        self.present.main_declarers(name)
    }
}
