//! One call of a tool: its arguments, the tree that they choose and what it has to warn of.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::arguments::Arguments;
use super::trees::{Trees, root_of};
use crate::base::{RepoPath, Result, Warnings};
use crate::live::LiveRepo;

pub struct ToolCall<'a> {
    pub arguments: Arguments,
    pub warnings: Warnings,
    trees: &'a Trees,
    /// The roots of the trees that it has read.
    answering: Mutex<Vec<PathBuf>>,
}

/// The tree that answers, and where the call's relative paths start.
pub struct ServedTree {
    pub live: Arc<LiveRepo>,
    base: PathBuf,
}

impl<'a> ToolCall<'a> {
    pub fn new(trees: &'a Trees, arguments: Arguments, warnings: Warnings) -> Self {
        Self { arguments, warnings, trees, answering: Mutex::default() }
    }

    /// The tree of `root`, unless one of `paths` leads from there into another that is within reach.
    pub fn place<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Result<ServedTree> {
        let mut live = self.trees.chosen(self.arguments.optional("root"), &self.warnings)?;
        let base = root_of(&live).to_owned();
        for typed in paths {
            if let Some(other) = self.trees.holding(&base.join(typed))?.filter(|it| root_of(it) != base) {
                live = other;
                break;
            }
        }
        self.answering.lock().unwrap_or_else(PoisonError::into_inner).push(root_of(&live).to_owned());
        Ok(ServedTree { live, base })
    }

    pub fn label(&self) -> Option<String> {
        self.trees.label(&self.answering.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl ServedTree {
    /// Whether a path led out of the tree that `root` chose.
    pub fn is_elsewhere(&self) -> bool {
        root_of(&self.live) != self.base
    }

    pub fn inside(&self, typed: &str) -> Result<RepoPath> {
        self.live.index().repo().locate(&self.base.join(typed))
    }

    /// Without a path, all of the tree.
    pub fn scope(&self, typed: Option<&str>) -> Result<RepoPath> {
        typed.map_or(Ok(RepoPath::root()), |typed| self.inside(typed))
    }

    /// A target as this tree reads it.
    pub fn target(&self, typed: &str) -> String {
        let whole = self.base.join(typed);
        let is_path = typed.contains(std::path::is_separator) || whole == root_of(&self.live);
        if self.is_elsewhere() && is_path { whole.to_string_lossy().into_owned() } else { typed.to_owned() }
    }
}
