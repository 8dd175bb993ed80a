//! The files as they will be, while a plan is worked out.

use std::collections::BTreeSet;

use super::Edit;
use super::profile::SettingsFile;
use super::settings::Entries;
use crate::base::{Result, Warnings};
use crate::source::repo::Repo;

#[derive(Clone)]
pub struct Draft<'a> {
    pub repo: &'a Repo,
    pub warnings: &'a Warnings,
    /// See [`super::block::Block::found`].
    pub found: BTreeSet<String>,
    /// One for each file, however many links lead to it.
    pub edits: Vec<Edit>,
}

impl<'a> Draft<'a> {
    pub fn new(repo: &'a Repo, warnings: &'a Warnings) -> Self {
        Self { repo, warnings, found: BTreeSet::new(), edits: Vec::new() }
    }

    /// Puts `edit` in the place of any other for its file.
    pub fn put(&mut self, edit: Edit) {
        self.edits.retain(|other| other.path != edit.path);
        self.edits.push(edit);
    }

    pub fn open(&self, name: &str) -> Result<Edit> {
        let edit = Edit::open(self.repo, name)?;
        if edit.is_behind_text_link {
            self.warnings.add(format!(
                "git checked a link out as text, so no agent here gets from {name} to {}; \
                 set core.symlinks and check it out again",
                edit.path
            ));
        }
        Ok(self.edits.iter().find(|other| other.path == edit.path).cloned().unwrap_or(edit))
    }

    pub fn edit_entries(
        &mut self,
        file: SettingsFile,
        change: impl FnOnce(&mut Entries) -> Result<()>,
    ) -> Result<()> {
        let mut edit = self.open(file.name)?;
        change(&mut Entries::new(file, &mut edit, &mut self.found)?)?;
        self.put(edit);
        Ok(())
    }

    /// Whether anything has this name, be it a link that leads nowhere.
    pub fn is_present(&self, name: &str) -> bool {
        self.repo.root().join(name).symlink_metadata().is_ok()
            || self.open(name).is_ok_and(|edit| edit.after.is_some())
    }

    /// A file that is broken or out of reach, but was never wired, must not stand in the way.
    pub fn mentions(&self, name: &str, word: &str) -> bool {
        let content = self.open(name).ok().and_then(|edit| edit.after);
        content.is_some_and(|content| memchr::memmem::find(&content, word.as_bytes()).is_some())
    }
}
