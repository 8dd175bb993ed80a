//! Describes a directory from the leaves up. Knows no terminal.

mod answers;
mod builtin;
mod draft;
mod file_pass;
mod grant;
mod inheritance;
mod model;
mod plan;
mod queue;
mod report;
mod run;
mod summary;
mod unpact;

use std::collections::BTreeMap;

pub use answers::{answers_folder, uncollected_batches};
pub use plan::{Batching, Options, Plan};
pub use report::{JobEvent, Progress, Report, Trouble};
pub use summary::Summary;
pub use unpact::unpact;

use crate::base::Error;
use crate::map::describe::Listing;
use crate::map::describe::check::Checked;
use crate::map::index::Author;
use file_pass::Reading;

/// Writes prose. The built-in describer and a model are driven in the same way.
trait Describer: Sync {
    fn file(&self, reading: &Reading) -> Result<Written, Setback>;
    fn directory(&self, question: &DirectoryQuestion) -> Result<DirectoryAnswer, Setback>;
}

#[derive(Clone)]
struct Written {
    prose: Checked,
    author: Author,
}

struct DirectoryQuestion {
    listing: Listing,
    /// The purpose on the old page, if its names still check.
    standing: Option<Written>,
    /// The subdirectories whose lines are to be written.
    children: Vec<Child>,
}

struct Child {
    purpose: Written,
    listing: Listing,
}

struct DirectoryAnswer {
    purpose: Written,
    children: BTreeMap<String, Written>,
}

enum Setback {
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
