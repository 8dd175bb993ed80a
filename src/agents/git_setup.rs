//! The rules that make pages easy to live with in git: they merge by union, fold up in reviews, and stay
//! out of searches.

use super::edit::Edit;
use crate::base::preamble::Preamble;
use crate::base::{Error, Result};
use crate::source::repo::Repo;

const FILES: [(&str, Preamble); 2] = [
    (
        ".gitattributes",
        Preamble {
            heading: "# warlock's pages merge line by line, and fold up in reviews",
            rules: &["WARLOCK.md merge=union linguist-generated"],
        },
    ),
    (
        ".ignore",
        Preamble { heading: "# warlock's pages stay out of ripgrep's results", rules: &["WARLOCK.md"] },
    ),
];

pub fn edits(repo: &Repo, is_wanted: bool) -> Result<Vec<Edit>> {
    if is_wanted && repo.git().is_none() {
        return Err(Error::input(format!(
            "--git needs git, and {} is no git repository; run `git init`",
            repo.root().display()
        )));
    }
    let edit = |(name, preamble): &(&str, Preamble)| {
        let edit = Edit::open(repo, name)?;
        let before = edit.before.as_deref();
        if is_wanted && before.is_some_and(|bytes| bytes.contains(&0)) {
            return Err(Error::input(format!(
                "{name} is not UTF-8, so git cannot read it; save it as UTF-8"
            )));
        }
        let after = if is_wanted {
            Some(preamble.added_to(before.unwrap_or_default()))
        } else {
            before.and_then(|bytes| preamble.removed_from(bytes))
        };
        Ok(Edit { after, ..edit })
    };
    FILES.iter().map(edit).collect()
}
