//! What the resolver must be told about a repository.

use crate::base::RepoPath;
use crate::source::names::facts::Facts;

pub type FileId = usize;

pub trait Project {
    fn path(&self, file: FileId) -> &RepoPath;

    fn file(&self, path: &str) -> Option<FileId>;

    /// The files directly inside a folder.
    fn files_in(&self, folder: &str) -> Vec<FileId>;

    fn has_folder(&self, path: &str) -> bool;

    fn folders_named(&self, name: &str) -> Vec<&str>;

    /// Empty for a file that holds no code.
    fn facts(&self, file: FileId) -> &Facts;

    /// Says that the facts of these files are about to be asked for.
    fn prepare(&self, files: &[FileId]);

    /// Empty for a file that holds no code.
    fn text(&self, file: FileId) -> &str;

    /// In order, every file of code or settings that holds `name`, and some that do not.
    fn holders(&self, name: &str) -> Vec<FileId>;

    /// In order, every file that declares `name`, and some that do not.
    fn declarers(&self, name: &str) -> Vec<FileId>;

    /// The declarers outside tests and generated code, which are much cheaper to find for a common word.
    fn main_declarers(&self, name: &str) -> Vec<FileId>;
}
