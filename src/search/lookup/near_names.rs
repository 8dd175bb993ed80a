//! The names in the code that are most like one that it does not hold.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::base::{Warnings, near, words};
use crate::map::describe::check::holds_name;
use crate::map::index::{File, Index};
use crate::search::workspace::{code_text, is_searchable};
use crate::source::outline::{self, Outline};

pub fn near_names(index: &Index, files: &[File], name: &str, warnings: &Warnings) -> Vec<String> {
    let in_file = |file: &File| {
        let content = index
            .repo()
            .read(&file.path)
            .inspect_err(|cause| warnings.add_unless_gone(cause, "not searched"))
            .ok()?;
        let source = code_text(&content)?;
        let spelled: foldhash::HashSet<&str> = words::identifiers(source).collect();
        let mut near = near::closest(name, spelled.into_iter().map(|word| (word.to_owned(), word)));
        // Only a file with a candidate is worth parsing, to drop those that stand in comments.
        let code = (!near.is_empty()).then(|| Outline::of(&file.path, source).code(source))?;
        near.retain(|word| holds_name(&code, word));
        Some(near)
    };
    let sources = files
        .par_iter()
        .filter(|file| is_searchable(file) && (file.script || outline::is_source(&file.path)));
    let candidates: BTreeSet<String> = sources.filter_map(in_file).flatten().collect();
    near::closest(name, candidates.iter().map(|word| (word.clone(), word.as_str())))
}
