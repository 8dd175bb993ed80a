//! The files that one question has touched.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::stored::{self, Age, Row};
use crate::base::{Error, RepoPath, Result, Warnings};
use crate::map::index::{File, FileKind, Index, Snapshot};
use crate::search::route::Corpus;
use crate::source::names::{self, Facts, FileId, Project};
use crate::source::outline::{self, Language, Role};
use crate::source::repo::{Body, Content, Unread};

/// Room for facts is made for so many files at a time, so that a question pays nothing for the others.
const SHELF: usize = 128;
type Shelf = Box<[Slot]>;

#[derive(Default)]
struct Slot {
    facts: OnceLock<Facts>,
    content: OnceLock<Option<Box<Content>>>,
}

pub struct Workspace<'a> {
    pub index: &'a Index,
    pub snapshot: &'a Snapshot,
    pub corpus: Corpus<'a>,
    warnings: &'a Warnings,
    shelves: Vec<OnceLock<Shelf>>,
    unsaved: Mutex<Vec<(Row, FileId)>>,
    /// The resolver takes no errors, so the first is kept until the end.
    failure: OnceLock<Error>,
}

impl<'a> Workspace<'a> {
    /// Runs `work`, and then stores the facts that it had to work out.
    pub fn with<T>(
        index: &'a Index,
        snapshot: &'a Snapshot,
        corpus: Corpus<'a>,
        warnings: &'a Warnings,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let shelves = (0..corpus.sources.len().div_ceil(SHELF)).map(|_| OnceLock::new()).collect();
        let workspace = Self {
            index,
            snapshot,
            corpus,
            warnings,
            shelves,
            unsaved: Mutex::default(),
            failure: OnceLock::new(),
        };
        let done = work(&workspace);
        let unsaved = std::mem::take(&mut *workspace.unsaved.lock().unwrap_or_else(PoisonError::into_inner));
        stored::save(
            index.store(),
            &unsaved.iter().map(|(row, file)| (row, workspace.facts(*file))).collect::<Vec<_>>(),
        )?;
        workspace.failure.into_inner().map_or(done, Err)
    }

    /// Says which files at or below `scope` no answer covers.
    pub fn warn_of_gaps(&self, scope: &RepoPath) {
        let files =
            self.snapshot.file(scope).map_or_else(|| self.snapshot.files_within(scope), std::slice::from_ref);
        for file in files {
            if let FileKind::Unreadable(cause) = &file.kind {
                self.warnings.add(cause);
            }
            if file.size > Content::SIZE_LIMIT && outline::is_source(&file.path) {
                self.warnings.add(format!("{} is over the size limit and was not searched", file.path));
            }
        }
    }

    fn read(&self, file: FileId) -> Option<Content> {
        self.index
            .repo()
            .read(self.path(file))
            .inspect_err(|cause| self.warnings.add_unless_gone(cause, "not searched"))
            .ok()
    }

    fn or_default<T: Default>(&self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|cause| {
            _ = self.failure.set(cause);
            T::default()
        })
    }

    fn slot(&self, file: FileId) -> &Slot {
        &self.shelves[file / SHELF].get_or_init(|| (0..SHELF).map(|_| Slot::default()).collect())
            [file % SHELF]
    }

    fn load(&self, file: FileId) -> Result<Facts> {
        let source = &self.corpus.sources[file];
        if let Some(facts) = Row::new(&source.path, Age::Present, source.digest).load(self.index.store())? {
            return Ok(facts);
        }
        let Some(content) = self.read(file) else { return Ok(Facts::default()) };
        let facts = match code_text(&content) {
            Some(text) => names::read(&source.path, text, self.corpus.outline(file, &content)?),
            None => Facts::default(),
        };
        let row = Row::new(&source.path, Age::Present, content.digest);
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).push((row, file));
        Ok(facts)
    }

    fn searchable(&self, files: Result<Vec<FileId>>) -> Vec<FileId> {
        let is_code = |file: &FileId| match Language::of_path(self.path(*file)) {
            Some(language) => language.role != Role::Document,
            None => self.snapshot.file(self.path(*file)).is_some_and(is_searchable),
        };
        self.or_default(files).into_iter().filter(is_code).collect()
    }
}

impl Project for Workspace<'_> {
    fn path(&self, file: FileId) -> &RepoPath {
        &self.corpus.sources[file].path
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.corpus.position(&RepoPath::from_stored(path))
    }

    fn files_in(&self, folder: &str) -> Vec<FileId> {
        let Some(folder) = self.snapshot.directory(&RepoPath::from_stored(folder)) else { return Vec::new() };
        self.snapshot.files_in(folder).filter_map(|file| self.file(file.path.as_str())).collect()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.snapshot.directory(&RepoPath::from_stored(path)).is_some()
    }

    fn folders_named(&self, name: &str) -> Vec<&str> {
        let paths = self.snapshot.directories().iter().map(|folder| &folder.path);
        paths
            .filter(|path| path.as_str().ends_with(name) && path.name() == name)
            .map(RepoPath::as_str)
            .collect()
    }

    fn facts(&self, file: FileId) -> &Facts {
        self.slot(file).facts.get_or_init(|| self.or_default(self.load(file)))
    }

    fn prepare(&self, files: &[FileId]) {
        let missing: Vec<FileId> =
            files.iter().copied().filter(|file| self.slot(*file).facts.get().is_none()).collect();
        if missing.len() > 1 {
            missing.par_iter().for_each(|file| _ = self.facts(*file));
        }
    }

    fn text(&self, file: FileId) -> &str {
        let content = self.slot(file).content.get_or_init(|| self.read(file).map(Box::new));
        content.as_deref().and_then(code_text).unwrap_or_default()
    }

    fn holders(&self, name: &str) -> Vec<FileId> {
        self.searchable(self.corpus.may_hold(name))
    }

    fn declarers(&self, name: &str) -> Vec<FileId> {
        self.searchable(self.corpus.may_declare(name))
    }

    fn main_declarers(&self, name: &str) -> Vec<FileId> {
        self.searchable(self.corpus.declaring(name))
    }
}

pub fn is_searchable(file: &File) -> bool {
    let is_code =
        || Language::of_path(&file.path).map_or(file.script, |language| language.role != Role::Document);
    file.kind == FileKind::Regular && file.size <= Content::SIZE_LIMIT && is_code()
}

pub fn code_text(content: &Content) -> Option<&str> {
    match &content.body {
        Body::Text(text) => Some(text),
        // Generated code declares names that the rest uses.
        Body::Unread(Unread::Generated) => content.noisy_text.as_deref(),
        // An empty `__init__.py` is a module all the same.
        Body::Unread(Unread::Empty) => Some(""),
        Body::Unread(_) => None,
    }
}
