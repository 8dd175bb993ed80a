//! Finds the lines that moved files left behind, so that a move costs nothing even with no cache.

use foldhash::HashMap;

use super::answers::PaidLine;
use crate::base::{RepoPath, Result};
use crate::map::index::page::{self, Line, Stamp};
use crate::map::index::{ChangeKind, Map, Page, Snapshot};
use crate::source::repo::{PAGE_NAME, Repo};

#[derive(Default)]
pub struct Inheritance {
    /// By the content that each line was written for, or last renewed for.
    by_content: HashMap<Stamp, PaidLine>,
    /// The paid lines of shared pages whose files are gone. A clone does not know what those last held.
    by_name: HashMap<String, Vec<Line>>,
}

impl Inheritance {
    /// Looks through the whole repository, since a file may have come from outside the pact's scope.
    pub fn gather(repo: &Repo, map: &Map) -> Result<Self> {
        let (snapshot, root) = (map.snapshot(), RepoPath::root());
        let mut inheritance = Self::default();
        let moved_from = [ChangeKind::Removed, ChangeKind::Edited, ChangeKind::LeftoverPage];
        let changes = || map.changes_within(&root).filter(|change| moved_from.contains(&change.kind));
        let mut directories: Vec<RepoPath> = changes().map(|change| change.holder.clone()).collect();
        directories.sort();
        directories.dedup();

        let mut vanished = Vec::new();
        for page in directories.iter().filter_map(|directory| snapshot.read_page(&directory.join(PAGE_NAME)))
        {
            inheritance.add(snapshot, &page);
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
                    inheritance.add(snapshot, &page);
                    vanished.extend(subdirectories(&page));
                }
            }
        }
        Ok(inheritance)
    }

    pub fn add(&mut self, snapshot: &Snapshot, page: &Page) {
        for line in &page.files {
            for stamp in [line.stamp, snapshot.last_read(&page.path, line)] {
                let known = self.by_content.entry(stamp).or_insert_with(|| line.into());
                if line.author.was_paid() && !known.author.was_paid() {
                    *known = line.into();
                }
            }
            if page.is_shared
                && line.author.was_paid()
                && snapshot.file(&page.path.join(&line.name)).is_none()
            {
                self.by_name.entry(line.name.clone()).or_default().push(line.clone());
            }
        }
    }

    pub fn line(&self, stamp: Stamp) -> Option<&PaidLine> {
        self.by_content.get(&stamp)
    }

    pub fn namesakes(&self, file: &RepoPath) -> impl Iterator<Item = &Line> + use<'_> {
        self.by_name.get(file.name()).into_iter().flatten()
    }
}

fn subdirectories(page: &Page) -> impl Iterator<Item = RepoPath> {
    page.directories.iter().map(|line| page.path.join(&line.name))
}
