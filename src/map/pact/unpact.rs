//! Removes pages.

use std::fs;
use std::io::ErrorKind;

use walkdir::WalkDir;

use super::answers::Answers;
use super::typed;
use crate::base::{Error, RepoPath, Result, Warnings};
use crate::map::index::page;
use crate::map::index::{self, Index, PageFile, Snapshot, Way};
use crate::source::repo::{Git, PAGE_NAME, Repo};

/// Removes warlock's pages at and below a directory, and says how many. Paid lines stay in the cache.
pub fn unpact(index: &Index, snapshot: &Snapshot, scope: &RepoPath, warnings: &Warnings) -> Result<usize> {
    let (repo, answers) = (index.repo(), Answers::open(warnings));
    let mapped =
        snapshot.directories().iter().filter(|directory| directory.wants_page()).map(|it| it.page_path());
    let mapped: Vec<RepoPath> = mapped.chain(snapshot.leftover_pages().iter().cloned()).collect();
    // Elsewhere a page titled for another place belongs to a vendored project or a fixture.
    let was_written_here = |path: &RepoPath| {
        !mapped.contains(path)
            && matches!(snapshot.recognise(path), PageFile::Ours(summary) if summary.titled_for_here)
    };
    let strays: Vec<RepoPath> = pages_on_disk(repo, scope).filter(was_written_here).collect();

    let mut pages: Vec<&RepoPath> =
        mapped.iter().filter(|path| path.is_within(scope)).chain(&strays).collect();
    pages.sort_by_key(|path| std::cmp::Reverse(path.as_str().len()));
    // Saved for all before any goes, so that a refusal leaves the map whole.
    for page in pages.iter().filter_map(|path| snapshot.read_page(path)) {
        answers.rescue(&page, |_| true).map_err(|cause| {
            Error::incomplete(format!("no page was removed, since some lines were paid for: {cause}"))
        })?;
    }
    let removed = pages
        .into_iter()
        .map(|path| remove_page(repo, &answers, path, warnings).map(usize::from))
        .sum::<Result<usize>>()?;
    let leaves_none = !mapped.iter().any(|page| matches!(snapshot.recognise(page), PageFile::Ours(_)));
    let is_still_hidden = snapshot.pages_are_hidden() && another_work_tree_has_pages(repo);
    if leaves_none && !is_still_hidden {
        index::hide_pages(repo, false)?;
        if removed > 0 && snapshot.way() != Way::default() {
            let way = snapshot.way().label();
            warnings.add(format!(
                "the pages were {way}; to keep them so again, run `warlock pact --pages {way}`"
            ));
        }
    }
    Ok(removed)
}

/// All work trees share the rule that hides pages.
fn another_work_tree_has_pages(repo: &Repo) -> bool {
    let others = repo.git().map(Git::other_work_trees).unwrap_or_default();
    others.iter().any(|root| root.join(PAGE_NAME).is_file())
}

/// Also looks where the file set does not, since the rules may have changed since the pact.
fn pages_on_disk<'a>(repo: &'a Repo, scope: &RepoPath) -> impl Iterator<Item = RepoPath> + 'a {
    let is_outside = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (entry.file_name() == ".git" || entry.path().join(".git").exists())
    };
    let entries =
        WalkDir::new(scope.under(repo.root())).into_iter().filter_entry(move |entry| !is_outside(entry));
    let pages = entries.flatten().filter(|entry| entry.file_name() == PAGE_NAME);
    pages.filter_map(|entry| RepoPath::from_relative(entry.path().strip_prefix(repo.root()).ok()?))
}

/// Whether one of warlock's pages stood there. A directory that held nothing else goes with it.
pub(super) fn remove_page(
    repo: &Repo,
    answers: &Answers,
    path: &RepoPath,
    warnings: &Warnings,
) -> Result<bool> {
    let directory = path.parent().unwrap_or_default();
    let bytes = match repo.read_raw(path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
            return Err(Error::io("read", path.to_string(), &cause));
        }
        Err(_) => return Ok(false),
    };
    let page = match page::parse(&directory, &bytes) {
        Ok(page) => page,
        Err(other) => {
            warnings.add_all(other.obstacle(path).map(|why| format!("left in place: {why}")));
            return Ok(false);
        }
    };
    let copy = page.has_stray_text.then(|| typed::save(path, &bytes)).transpose()?;
    answers.rescue(&page, |_| true)?;
    fs::remove_file(path.under(repo.root()))
        .map_err(|cause| Error::io("remove", path.to_string(), &cause))?;
    if let Some(copy) = copy {
        warnings.add(format!(
            "{path} held text that warlock did not write, and is removed; it is saved as {copy}"
        ));
    }
    let working = std::env::current_dir().ok();
    let emptied = path.ancestors().filter(|folder| !folder.is_root()).map(|folder| folder.under(repo.root()));
    _ = emptied.take_while(|folder| Some(folder) != working.as_ref()).try_for_each(fs::remove_dir);
    Ok(true)
}
