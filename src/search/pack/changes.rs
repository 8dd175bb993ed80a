//! The uncommitted changes, as a diff.

use std::fmt;
use std::path::PathBuf;

use super::excerpt::{GAP_COST, Lines, QUARTERS};
use super::render;
use super::request::PackRequest;
use crate::base::{Error, Exit, RepoPath, Result, Warnings, diff, text};
use crate::map::index::Snapshot;
use crate::source::repo::{Content, Repo, Status, StatusEntry};

const HEADING: &str = "Uncommitted changes";
const UNSHOWN_NAMED: usize = 8;

/// The changes were asked for in this folder, which is no git repository.
pub struct DiffNeedsGit(pub PathBuf);

impl fmt::Display for DiffNeedsGit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--diff needs git, and {} is no git repository; leave the flag out", self.0.display())
    }
}

/// A section of about `tokens` at most, on the paths that `is_packable` accepts and those now deleted.
/// Empty if nothing has changed or nothing fits.
pub fn section(
    repo: &Repo,
    snapshot: &Snapshot,
    request: &PackRequest,
    is_packable: impl Fn(&RepoPath) -> bool,
    tokens: usize,
    warnings: &Warnings,
) -> Result<String> {
    let git =
        repo.git().ok_or_else(|| Error::because(Exit::BadInput, DiffNeedsGit(repo.root().to_owned())))?;
    let status = git.read(["status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all"])?;
    let mut changed = Status::parse(&status, &request.scope).entries;
    // A file that was taken out of git's index is listed again as untracked.
    changed.sort_by(|a, b| (&a.path, a.is_untracked()).cmp(&(&b.path, b.is_untracked())));
    changed.dedup_by(|a, b| a.path == b.path);

    let mut objects = git.objects()?;
    let (mut diffs, mut unshown) = (Vec::new(), Vec::new());
    for StatusEntry { path, in_head, code, .. } in changed {
        let Some(shown) = path.relative_to(&request.scope) else { continue };
        let is_dropped = request.dropped.iter().any(|dropped| path.is_within(dropped)) && !is_packable(&path);
        if is_dropped || request.outputs.contains(&path) || snapshot.excludes(&path) {
            continue;
        }
        let diff = match snapshot.file(&path) {
            Some(file) if is_packable(&path) => {
                let bytes =
                    in_head.as_ref().map(|blob| objects.read(blob.id.as_bytes())).transpose()?.flatten();
                if in_head.is_some() && bytes.is_none() {
                    warnings.add(format!(
                        "the diff lacks {path}, whose last version is not in this clone; `git diff HEAD` fetches it"
                    ));
                    continue;
                }
                let old = bytes.map(|bytes| Content::from_bytes(&path, &bytes));
                unified(&shown, old.as_ref(), &snapshot.read(file)?)
            }
            None if code.contains(&'D') => format!("--- a/{shown}\n+++ /dev/null\n"),
            None => continue,
            Some(_) => String::new(),
        };
        if diff.is_empty() { unshown.push(shown) } else { diffs.push(Lines::new(diff, request.tokenizer)) }
    }
    if !unshown.is_empty() {
        let line = format!("Also changed, with no text to show: {}\n", text::up_to(UNSHOWN_NAMED, unshown));
        diffs.push(Lines::new(line, request.tokenizer));
    }
    let section = fit(&diffs, request, tokens);
    if section.is_empty() && !diffs.is_empty() {
        warnings.add("none of the uncommitted changes fits; raise the budget");
    }
    Ok(section)
}

/// Compares the real lines and shows the masked ones, so an edit to a credential is still an edit.
fn unified(path: &RepoPath, old: Option<&Content>, new: &Content) -> String {
    let [old, new] = [old, Some(new)].map(|content| {
        let texts = content.and_then(|content| content.unmasked().zip(content.text()));
        let (real, shown) = texts.unwrap_or_default();
        real.split_inclusive('\n').zip(shown.split_inclusive('\n')).collect::<Vec<_>>()
    });
    let diff = diff::hunks(&old, &new);
    let before = if old.is_empty() { "/dev/null".to_owned() } else { format!("a/{path}") };
    if diff.is_empty() { diff } else { format!("--- {before}\n+++ b/{path}\n{diff}") }
}

/// Each file gets an equal share, and what the short ones leave goes to the long ones.
fn fit(diffs: &[Lines], request: &PackRequest, tokens: usize) -> String {
    let mut by_cost: Vec<usize> = (0..diffs.len()).collect();
    by_cost.sort_by_key(|at| diffs[*at].whole_cost());
    let mut room = tokens.saturating_mul(QUARTERS).saturating_sub(2 * GAP_COST);
    let mut kept = vec![0; diffs.len()];
    for (placed, at) in by_cost.into_iter().enumerate() {
        let (diff, share) = (&diffs[at], (room / (diffs.len() - placed)).max(room.min(8 * GAP_COST)));
        kept[at] = if diff.whole_cost() <= share {
            diff.count()
        } else {
            diff.head_within(share.saturating_sub(GAP_COST))
        };
        let marker = if (1..diff.count()).contains(&kept[at]) { GAP_COST } else { 0 };
        room = room.saturating_sub(diff.cost(0..kept[at]) + marker);
    }
    let (mut body, mut left_out) = (String::new(), String::new());
    for (diff, kept) in diffs.iter().zip(kept) {
        body.push_str(diff.text(0..kept));
        if kept == 0 {
            left_out.push_str(diff.text(0..diff.count()));
        } else if kept < diff.count() {
            body.push_str(&diff.marker(kept..diff.count()));
        }
    }
    if body.is_empty() {
        return body;
    }
    if !left_out.is_empty() {
        let left_out = Lines::new(left_out, request.tokenizer);
        body.push_str(&left_out.marker(0..left_out.count()));
    }
    render::block(HEADING, "diff", &body)
}
