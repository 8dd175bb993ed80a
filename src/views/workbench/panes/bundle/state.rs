//! What the Bundle pane holds.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::bundle::{Diagnostic, FillMissing, Ladder};
use crate::views::workbench::context::Context;
use crate::views::workbench::effect::Remote;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::widgets::Browser;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Files {
    Sources { message: Option<PathBuf>, levels: Option<PathBuf> },
    Bundle(PathBuf),
}

/// The files, how their gaps are treated, and the scan that the reading follows.
pub type BundleInputs = (Files, FillMissing, u64);

pub struct BundlePane {
    pub(super) files: Files,
    pub(super) fill: FillMissing,
    pub(super) ladder: Remote<BundleInputs, Ladder>,
    pub(super) browser: Browser,
}

impl Files {
    pub const NONE: Self = Self::Sources { message: None, levels: None };

    pub fn is_complete(&self) -> bool {
        matches!(self, Self::Bundle(_) | Self::Sources { message: Some(_), levels: Some(_) })
    }

    pub fn read(&self, fill: FillMissing) -> Result<Ladder> {
        match self {
            Self::Sources { message: Some(message), levels: Some(levels) } => {
                Ladder::load(message, levels, fill)
            }
            Self::Sources { .. } => Err(Error::input("a bundle needs a message and its levels; pick both")),
            Self::Bundle(bundle) => Ladder::open(bundle, None),
        }
    }

    /// The file in which a level is written.
    pub fn holding(&self, level: usize) -> Option<&Path> {
        match self {
            Self::Sources { message, .. } if level == 0 => message.as_deref(),
            Self::Sources { levels, .. } => levels.as_deref(),
            Self::Bundle(bundle) => Some(bundle),
        }
    }
}

/// From the root if it lies in the repository.
pub fn shown(path: &Path, context: &Context) -> String {
    path.strip_prefix(&context.root).unwrap_or(path).display().to_string()
}

pub fn with_keys(fault: &Diagnostic, context: &Context) -> String {
    fault.message(&format!("press {}", context.keys.spell(Action::FillGaps)))
}
