//! Lines of prose about code: writing them without a model, and checking their names.

pub mod builtin;
pub mod check;

use crate::base::RepoPath;

/// The most characters of prose that one line may hold.
pub const PROSE_LIMIT: usize = 280;

/// All that a directory pass may read: the checked lines of one page, and no source.
#[derive(Clone, Debug)]
pub struct Listing {
    pub path: RepoPath,
    pub files: Vec<Entry>,
    /// Each subdirectory's prose is its own purpose.
    pub directories: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub prose: String,
    /// The declared names that the line lists, most telling first.
    pub names: Vec<String>,
}

/// The declared names that a file's line lists, whoever writes its prose.
#[derive(Default)]
pub struct ListedNames<'a> {
    /// The most telling first.
    pub names: Vec<&'a str>,
    /// How many the file declares, these included.
    pub declared: usize,
}
