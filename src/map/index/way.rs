//! The three ways to keep pages, and how a repository shows which is its own.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use serde::Serialize;

use super::page::PageFile;
use crate::base::files::{self, Durability};
use crate::base::preamble::Preamble;
use crate::base::{Error, RepoPath, Result};
use crate::source::repo::{Git, PAGE_NAME, Repo};

const EXCLUSION: Preamble = Preamble { heading: "# warlock keeps its pages local", rules: &[PAGE_NAME] };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Way {
    /// Committed, and rewritten for every edit
    #[default]
    Exact,
    /// Committed, and rewritten only when a line no longer holds
    Shared,
    /// Hidden from git, with nothing to commit
    Local,
}

impl Way {
    pub fn label(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Shared => "shared",
            Self::Local => "local",
        }
    }

    /// The topmost page speaks for all. A pact writes it last, so a change of way counts once it is complete.
    pub(super) fn find(pages: &[(RepoPath, PageFile)], is_hidden: bool, are_tracked: bool) -> Self {
        if is_hidden && !are_tracked {
            return Self::Local;
        }
        let ours = pages.iter().filter_map(|(path, page)| Some((path, page.written_here()?)));
        let topmost = ours.min_by_key(|(path, _)| path.as_str().matches('/').count());
        if topmost.is_some_and(|(_, summary)| summary.is_shared) { Self::Shared } else { Self::Exact }
    }
}

/// All work trees share it.
fn exclude_file(git: &Git) -> PathBuf {
    git.common_dir().join("info/exclude")
}

pub(super) fn pages_are_hidden(repo: &Repo) -> bool {
    repo.git().is_some_and(|git| fs::read(exclude_file(git)).is_ok_and(|rules| EXCLUSION.is_in(&rules)))
}

/// Adds the rule that hides pages from git, or removes it.
pub fn hide_pages(repo: &Repo, hidden: bool) -> Result<()> {
    let Some(git) = repo.git().filter(|_| pages_are_hidden(repo) != hidden) else { return Ok(()) };
    let file = files::resolved(&exclude_file(git));
    let edit = || -> io::Result<()> {
        let old = match fs::read(&file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let new = if hidden { Some(EXCLUSION.added_to(&old)) } else { EXCLUSION.removed_from(&old) };
        let Some(new) = new else { return fs::remove_file(&file) };
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        files::write_atomically(&file, &new, Durability::Sync)
    };
    edit().map_err(|cause| Error::io("write", &file, &cause))
}
