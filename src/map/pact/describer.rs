//! What a describer is asked, and what it answers.

use std::collections::BTreeMap;

use crate::base::{Digest, Error, Hasher, RepoPath};
use crate::map::describe::builtin::Census;
use crate::map::describe::check::{Checked, Checker};
use crate::map::describe::{ListedNames, Listing};
use crate::map::index::Author;
use crate::map::index::page::{Line, Stamp};
use crate::source::outline::Outline;

/// Writes prose. The built-in describer and a model are driven in the same way.
pub trait Describer: Sync {
    fn file(&self, reading: &PassInput) -> Result<Written, Setback>;
    fn directory(&self, question: &DirectoryQuestion) -> Result<DirectoryAnswer, Setback>;
}

/// A text file as a pass sees it. The line's receipt names these bytes, whatever is on disk afterwards.
pub struct PassInput {
    pub path: RepoPath,
    pub text: String,
    pub outline: Outline,
    pub stamp: Stamp,
    pub size: u64,
    /// The shared line that a model wrote, if it still holds. The pass may keep it.
    pub standing: Option<Line>,
    /// Fewer in a large directory, so that its page stays readable.
    pub most_names: usize,
}

impl PassInput {
    pub fn checker(&self) -> Checker<'_> {
        Checker::of_source(&self.path, &self.text, &self.outline)
    }

    pub fn listed_names(&self) -> ListedNames<'_> {
        ListedNames::of(&self.path, &self.outline).at_most(self.most_names)
    }

    pub fn line(&self, written: &Written) -> Line {
        Line::new(self.path.name(), &written.prose, written.author, self.stamp)
            .with_facts(Some(self.size), &self.listed_names())
    }

    /// What an answer is saved under. A comment-only edit leaves it the same.
    pub fn subject(&self) -> Digest {
        Hasher::new("code").add(self.outline.code(&self.text)).finish()
    }
}

#[derive(Clone)]
pub struct Written {
    pub prose: Checked,
    pub author: Author,
}

pub struct DirectoryQuestion {
    pub listing: Listing,
    /// The code in each of its entries, by name.
    pub censuses: BTreeMap<String, Census>,
    /// The purpose on the old page, if its names still check.
    pub standing: Option<Written>,
    /// The subdirectories whose lines are to be written.
    pub children: Vec<Child>,
}

pub struct Child {
    /// On the page, where that of a chain is a path.
    pub name: String,
    pub purpose: Written,
    pub listing: Listing,
}

pub struct DirectoryAnswer {
    pub purpose: Written,
    pub children: BTreeMap<String, Written>,
}

pub enum Setback {
    /// This file or directory failed, and so those above it are not granted.
    Failed(String),
    /// Nothing more can be done in this run.
    Stop(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error.to_string())
    }
}
