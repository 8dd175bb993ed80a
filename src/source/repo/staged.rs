//! The commit that is being made: what it holds, and adding pages to it.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};

use super::listing::{IndexRow, sorted};
use super::{Conversion, Git, Listed, PAGE_NAME, Repo, Tracking};
use crate::base::system::canonical;
use crate::base::{Error, RepoPath, Result, Warnings, text};

impl Repo {
    /// What is about to be committed, sorted by path.
    pub fn list_staged(&self, warnings: &Warnings) -> Result<Vec<Listed>> {
        let (git, index) = (self.git_for_staging()?, self.pending_index());
        let differences = git.call(["diff-files", "-z", "--name-status"]).index(index.as_deref()).read()?;
        let differs: BTreeMap<RepoPath, u8> = statuses(&differences).collect();
        // `git add --intent-to-add` puts a path in the index but not in the commit.
        let mut intended = BTreeSet::new();
        if differs.values().any(|status| *status == b'D') {
            let changes = |intent| staged_changes(git, index.as_deref(), intent);
            let disputed = &changes("--ita-visible-in-index")? ^ &changes("--ita-invisible-in-index")?;
            intended = disputed.into_iter().map(|(path, _)| path).collect();
        }

        let rows = git.call(["ls-files", "-z", "-v", "--stage"]).index(index.as_deref()).read()?;
        let rows = rows.split(|byte| *byte == 0).filter_map(IndexRow::parse);
        let rows: Vec<_> = rows.map(|row| (RepoPath::from_bytes(row.path), row)).collect();
        let conversions = git.conversions(rows.iter().map(|(path, _)| path))?;
        let (mut listed, mut guessed) = (Vec::with_capacity(rows.len()), Vec::new());
        for (path, row) in rows {
            let status = differs.get(&path).copied();
            if status == Some(b'A') || intended.contains(&path) {
                continue;
            }
            let may_differ = match (row.tracking(), row.tag) {
                (Tracking::Tracked, b'H') => Some(status.is_some()),
                (Tracking::Tracked, b'h') => Some(true),
                // People also set the skip-worktree bit to keep an edit of their own out of commits.
                (Tracking::Sparse(_), _) if self.is_on_disk(&path) => Some(true),
                _ => None,
            };
            let tracking = match (may_differ, conversions.get(&path).map(|it| it.on_checkout)) {
                // A receipt is for the bytes of a checkout, which only git could make from this blob.
                (Some(true), Some(true)) if self.is_on_disk(&path) => {
                    guessed.push(path.clone());
                    Tracking::Tracked
                }
                (Some(true), _) | (Some(false), Some(false)) => row.staged(),
                _ => row.tracking(),
            };
            listed.push(Listed { path, tracking });
        }
        if !guessed.is_empty() {
            let files = text::count(guessed.len(), "file");
            let named = text::up_to(1, &guessed);
            warnings.add(format!(
                "read {files} that git converts ({named}) from the work tree; stage such files whole"
            ));
        }
        Ok(sorted(listed))
    }

    /// Adds `pages` to the commit, or removes those that are gone.
    pub fn stage(&self, pages: &[RepoPath]) -> Result<()> {
        let git = self.git_for_staging()?;
        // Staged without its filter, a page that is meant to be encrypted would be committed in the clear.
        if let Some((page, Conversion { attribute, .. })) = git.conversions(pages)?.first_key_value() {
            return Err(Error::incomplete(format!(
                "{page} has git's `{attribute}` attribute, which warlock does not apply; stage the pages \
                 with `git add '*{PAGE_NAME}'`"
            )));
        }
        let pending = self.pending_index();
        // `git commit PATH` commits a copy, and then keeps this one as the index.
        let is_copy = |index: &PathBuf| {
            index.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"next-index-"))
        };
        let kept = Some(git.dir().join("index.lock"))
            .filter(|kept| pending.as_ref().is_some_and(is_copy) && kept.is_file());
        [pending]
            .into_iter()
            .chain(kept.map(Some))
            .try_for_each(|index| stage_in(git, index.as_deref(), pages))
    }

    fn git_for_staging(&self) -> Result<&Git> {
        self.git().ok_or_else(|| {
            Error::input(format!(
                "--staged needs git, and {} is no git repository; leave the flag out",
                self.root.display()
            ))
        })
    }

    /// The index that a commit hook is handed, unless the hook is another repository's.
    fn pending_index(&self) -> Option<PathBuf> {
        // A hook starts in the root, and may have moved since.
        let index = canonical(&self.root.join(env::var_os("GIT_INDEX_FILE")?)).ok()?;
        let folder = index.parent()?;
        let is_foreign = folder.join("HEAD").exists() && folder != canonical(self.git()?.dir()).ok()?;
        (!is_foreign).then_some(index)
    }

    fn is_on_disk(&self, path: &RepoPath) -> bool {
        path.under(&self.root).symlink_metadata().is_ok()
    }
}

fn staged_changes(git: &Git, index: Option<&Path>, intent: &str) -> Result<BTreeSet<(RepoPath, u8)>> {
    let args = ["diff", "--cached", "-z", "--name-status", "--no-renames", intent];
    Ok(statuses(&git.call(args).index(index).read()?).collect())
}

/// Reads the output of `--name-status -z`.
fn statuses(output: &[u8]) -> impl Iterator<Item = (RepoPath, u8)> {
    let mut fields = output.split(|byte| *byte == 0);
    std::iter::from_fn(move || {
        let status = *fields.next()?.first()?;
        Some((RepoPath::from_bytes(fields.next()?), status))
    })
}

fn stage_in(git: &Git, index: Option<&Path>, pages: &[RepoPath]) -> Result<()> {
    // Git would pass over a page with one of these bits, or drop it from the index.
    let pattern = format!("*{PAGE_NAME}");
    let rows = git.call(["ls-files", "-z", "-v", "--stage", "--", &pattern]).index(index).read()?;
    for (tags, flag) in [(b"Ss", "--no-skip-worktree"), (b"hs", "--no-assume-unchanged")] {
        let marked =
            rows.split(|byte| *byte == 0).filter_map(IndexRow::parse).filter(|row| tags.contains(&row.tag));
        let marked = marked.map(|row| RepoPath::from_bytes(row.path)).filter(|page| pages.contains(page));
        git.update_index(index, &[flag], &marked.collect::<Vec<_>>())?;
    }
    git.update_index(index, &["--add", "--remove"], pages)
}
