//! The search index as it answers for one list of files.

use super::catalog::{Catalog, Postings};
use super::document::{Document, Member, Source};
use super::terms::{Field, Identifier, Term};
use crate::base::{Digest, RepoPath, Result, words};
use crate::map::index::Store;
use crate::source::outline::part::Part;
use crate::source::outline::{Outline, Symbol};
use crate::source::repo::Content;

#[derive(Clone, Copy)]
pub struct Corpus<'a> {
    pub(super) store: &'a Store,
    pub(super) catalog: &'a Catalog,
    /// Sorted by path. A file is known by its place here.
    pub sources: &'a [Source],
}

impl<'a> Corpus<'a> {
    /// `None` if the file could not be read.
    pub fn member(&self, file: usize) -> Option<&'a Member> {
        self.catalog.member(file)
    }

    /// `None` unless the index holds the file with this very content.
    pub fn member_as(&self, file: usize, content: Digest) -> Option<&'a Member> {
        self.member(file).filter(|member| member.key == self.sources[file].key_with(content))
    }

    pub(super) fn postings(&self, terms: &[Term]) -> Result<Vec<Postings>> {
        self.catalog.postings(self.store, terms)
    }

    pub(super) fn document(&self, file: usize) -> Result<Document> {
        self.catalog.document(self.store, file)
    }

    /// In order, every file whose text holds `name`, generated ones included, and some that only hold one like it.
    pub fn may_hold(&self, name: &str) -> Result<Vec<usize>> {
        let longest = words::identifiers(name).max_by_key(|identifier| identifier.len());
        let Some(term) = longest.and_then(|identifier| Identifier::of(identifier).most_telling()) else {
            return Ok((0..self.sources.len()).collect());
        };
        let postings = self.postings(&[term, term.in_generated_code()])?.concat();
        let in_text = postings.into_iter().filter(|(_, counts)| counts.get(Field::Text) > 0);
        let mut files: Vec<usize> = in_text.map(|(file, _)| file as usize).collect();
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// In order, every file that declares `name`, and some that only hold it. The index does not tell what
    /// tests and generated code declare from what they use.
    pub fn may_declare(&self, name: &str) -> Result<Vec<usize>> {
        let is_untold =
            |file: &usize| self.member(*file).is_some_and(|it| it.part == Part::Test || it.noise.is_some());
        let mut files: Vec<usize> = self.may_hold(name)?.into_iter().filter(is_untold).collect();
        files.extend(self.declaring(name)?);
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// The files that declare `name` outside their tests.
    pub fn declaring(&self, name: &str) -> Result<Vec<usize>> {
        let postings = self.postings(&[Term::exact(name)])?.concat().into_iter();
        Ok(postings
            .filter(|(_, counts)| counts.get(Field::Declared) > 0)
            .map(|(file, _)| file as usize)
            .collect())
    }

    /// For each file, whether it is at or below `scope`.
    pub(super) fn within(&self, scope: &RepoPath) -> Vec<bool> {
        self.sources.iter().map(|source| source.path.is_within(scope)).collect()
    }

    pub fn position(&self, path: &RepoPath) -> Option<usize> {
        self.sources.binary_search_by(|source| source.path.cmp(path)).ok()
    }

    pub fn symbols(&self, file: usize) -> Result<Vec<Symbol>> {
        Ok(self.document(file)?.symbols)
    }

    /// The symbols and comments of `content`, without a parse, if that is what the index holds for the file.
    pub fn outline(&self, file: usize, content: &Content) -> Result<Option<Outline>> {
        if self.member_as(file, content.digest).is_none() {
            return Ok(None);
        }
        let Document { symbols, comments, .. } = self.document(file)?;
        Ok(comments.map(|comments| Outline::recalled(symbols, comments)))
    }
}
