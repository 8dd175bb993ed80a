//! Finds the lines that moved files left behind, so that a move costs nothing even with no cache.

use foldhash::HashMap;

use super::answers::PaidLine;
use crate::base::{RepoPath, Result};
use crate::map::index::page::{self, Stamp};
use crate::map::index::{ChangeKind, Map, Page};
use crate::source::repo::{PAGE_NAME, Repo};

/// By the content that each line was written for.
#[derive(Default)]
pub struct Inheritance(HashMap<Stamp, PaidLine>);

impl Inheritance {
    /// Looks through the whole repository, since a file may have come from outside the pact's scope.
    pub fn gather(repo: &Repo, map: &Map) -> Result<Self> {
        let (snapshot, root) = (map.snapshot(), RepoPath::root());
        let mut inheritance = Self::default();
        let moved_from = [ChangeKind::Removed, ChangeKind::Edited, ChangeKind::LeftoverPage];
        let changes = || map.changes_within(&root).filter(|change| moved_from.contains(&change.kind));
        let mut directories: Vec<RepoPath> = changes().filter_map(|change| change.path.parent()).collect();
        directories.sort();
        directories.dedup();

        let mut vanished = Vec::new();
        for page in directories.iter().filter_map(|directory| snapshot.read_page(&directory.join(PAGE_NAME)))
        {
            inheritance.add(&page);
            vanished.extend(subdirectories(&page).filter(|path| snapshot.directory(path).is_none()));
        }
        // Where a directory was deleted with its page, the last commit still has that page.
        if let Some(git) = repo.git().filter(|_| !vanished.is_empty()) {
            let mut objects = git.objects()?;
            while let Some(directory) = vanished.pop() {
                let committed = objects.read([b"HEAD:", &*directory.join(PAGE_NAME).to_bytes()].concat());
                if let Some(page) =
                    committed.ok().flatten().and_then(|bytes| page::parse(&directory, &bytes).ok())
                {
                    inheritance.add(&page);
                    vanished.extend(subdirectories(&page));
                }
            }
        }
        Ok(inheritance)
    }

    pub fn add(&mut self, page: &Page) {
        for line in &page.files {
            let known = self.0.entry(line.stamp).or_insert_with(|| line.into());
            if line.author.was_paid() && !known.author.was_paid() {
                *known = line.into();
            }
        }
    }

    pub fn line(&self, stamp: Stamp) -> Option<&PaidLine> {
        self.0.get(&stamp)
    }
}

fn subdirectories(page: &Page) -> impl Iterator<Item = RepoPath> {
    page.directories.iter().map(|line| page.path.join(&line.name))
}
