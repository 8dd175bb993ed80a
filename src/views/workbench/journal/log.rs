//! Turns each scan and each pact into entries.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use jiff::Timestamp;

use super::entry::{ChangedFiles, Entry, Event, RefreshedBy};
use super::rewrites::{self, Rewrite};
use crate::base::{RepoPath, Warnings, text};
use crate::map::drift::{self, Detail};
use crate::map::index::{
    Change, ChangeKind, File, FileKind, Freshness, Index, Map, Page, PageFile, Snapshot,
};
use crate::map::pact::Options;

/// More files than this in one scan share an entry.
const MOST_APART: usize = 40;
const MOST_LISTED: usize = 1000;
const MOST_ENTRIES: usize = 1000;
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Journal {
    /// The newest first.
    entries: VecDeque<Arc<Entry>>,
    written: u64,
    has_forgotten: bool,
    seen: Option<Arc<Snapshot>>,
    branch: Option<String>,
    /// Pages that a pact may rewrite, as they stand before it, each with what the scan saw of it.
    old_pages: BTreeMap<RepoPath, (PageFile, Page)>,
    /// This workbench's own pact accounts for the pages when it ends.
    is_pacting: bool,
}

#[derive(Default)]
pub struct Entries {
    pub newest_first: Vec<Arc<Entry>>,
    /// Older ones were dropped to bound the memory.
    pub has_forgotten: bool,
}

impl Journal {
    pub fn entries(&self) -> Entries {
        Entries { newest_first: self.entries.iter().cloned().collect(), has_forgotten: self.has_forgotten }
    }

    /// A scan may be skipped, since each is compared with the last one that was seen.
    pub fn observe(&mut self, index: &Index, map: &Map, warnings: &Warnings) {
        let now = map.snapshot();
        let before = self.seen.replace(Arc::clone(now));
        // Git's state changes only with the layout, so a save asks git nothing.
        let is_patched = before.as_ref().is_some_and(|before| before.has_layout_of(now));
        let switch = if is_patched { None } else { self.note_branch(index) };
        let changes = before.map(|before| changed_files(&before, now)).unwrap_or_default();
        if let Some((from, to)) = switch {
            self.old_pages.retain(|_, _| self.is_pacting);
            self.add(Event::Switch { from, to, files: listed(changes) });
        } else if changes.len() > MOST_APART {
            self.add(Event::Bulk(listed(changes)));
        } else {
            self.note_edits(changes, index, map, warnings);
        }
        if !self.is_pacting {
            self.note_outside_refresh(map);
            self.remember_pages(map, &RepoPath::root(), |state| state == Freshness::Stale);
        }
    }

    /// The branches that were left and entered, if they differ.
    fn note_branch(&mut self, index: &Index) -> Option<(String, String)> {
        let name = index.repo().git()?.read(["rev-parse", "--abbrev-ref", "HEAD"]).ok()?;
        let name = text::one_line(&String::from_utf8_lossy(&name));
        let to = if name == "HEAD" { "a detached HEAD".to_owned() } else { name };
        self.branch.replace(to.clone()).filter(|from| *from != to).map(|from| (from, to))
    }

    fn note_edits(&mut self, changes: Vec<Change>, index: &Index, map: &Map, warnings: &Warnings) {
        let (mut compared, mut facts) = (Vec::new(), Vec::new());
        for Change { path, holder, was, .. } in changes {
            let on_the_map = map.changes_within(&path).find(|change| change.path == path);
            let open = self.open_edit(&path);
            let was =
                on_the_map.map(|change| change.was).or(open.map(|(_, change, _)| change.was)).unwrap_or(was);
            let (position, saves) = open.map_or((None, 0), |(position, _, saves)| (Some(position), saves));
            let now = map.snapshot().file(&path).map(File::stamp);
            let is_restored = was == now;
            // A file that came and went, such as an editor's swap file, leaves nothing.
            if let Some(position) = position.filter(|_| !is_restored || now.is_none()) {
                self.entries.remove(position);
            }
            if is_restored {
                now.inspect(|_| self.add(Event::Restored(path)));
                continue;
            }
            facts.push((on_the_map.is_some(), saves + 1));
            compared.push(Change { path, kind: kind_of(was.is_some(), now.is_some()), holder, was });
        }
        let graded = drift::grade(index, map, &compared.iter().collect::<Vec<_>>(), Detail::Texts, warnings);
        for (drifted, (is_since_pact, saves)) in graded.into_iter().zip(facts) {
            if drifted.moved_to.is_none() {
                self.add(Event::Edit { drifted: Box::new(drifted), is_since_pact, saves });
            }
        }
    }

    /// The entry that a further save of `path` goes into: its position, its change and its saves.
    fn open_edit(&self, path: &RepoPath) -> Option<(usize, &Change, usize)> {
        let mut since_refresh =
            self.entries.iter().map(|entry| &entry.event).take_while(|event| event.path().is_some());
        let position = since_refresh.position(|event| event.path() == Some(path))?;
        match &self.entries[position].event {
            Event::Edit { drifted, saves, .. } => Some((position, &drifted.change, *saves)),
            _ => None,
        }
    }

    fn remember_pages(&mut self, map: &Map, scope: &RepoPath, is_wanted: impl Fn(Freshness) -> bool) {
        for status in map.directories_within(scope).filter(|status| is_wanted(status.state)) {
            if !self.old_pages.contains_key(&status.path)
                && let Some((directory, page)) =
                    map.snapshot().directory(&status.path).zip(map.page(&status.path))
            {
                self.old_pages.insert(status.path.clone(), (directory.page.clone(), page));
            }
        }
    }

    fn note_outside_refresh(&mut self, map: &Map) {
        let is_rewritten = |path: &RepoPath, (seen, _): &mut (PageFile, Page)| {
            map.snapshot().directory(path).is_none_or(|directory| directory.page != *seen)
        };
        let old: Vec<Page> = self.old_pages.extract_if(.., is_rewritten).map(|(_, (_, page))| page).collect();
        let Some(mut rewrites) = rewritten(&old, map.snapshot()) else { return };
        // Another program's pact may take several scans to see.
        if let Some(Event::Refresh { by: RefreshedBy::AnotherProgram, rewrites: earlier, .. }) =
            self.entries.front().map(|entry| &entry.event)
        {
            rewrites.splice(..0, earlier.iter().cloned());
            self.entries.pop_front();
        }
        let headline = "pages written by another program".to_owned();
        self.add(Event::Refresh { by: RefreshedBy::AnotherProgram, headline, rewrites });
    }

    pub fn before_pact(&mut self, map: &Map, options: &Options) {
        self.is_pacting = true;
        let may_rewrite_fresh = options.force || options.model.is_some();
        self.remember_pages(map, &options.scope, |state| may_rewrite_fresh || state == Freshness::Stale);
    }

    pub fn after_pact(&mut self, snapshot: &Snapshot, by: RefreshedBy, headline: String) {
        self.is_pacting = false;
        let old: Vec<Page> =
            std::mem::take(&mut self.old_pages).into_values().map(|(_, page)| page).collect();
        self.add(Event::Refresh { by, headline, rewrites: rewritten(&old, snapshot).unwrap_or_default() });
    }

    fn add(&mut self, event: Event) {
        self.written += 1;
        self.entries.push_front(Arc::new(Entry { id: self.written, time: Timestamp::now(), event }));
        let mut bytes = 0;
        let fits = |entry: &&Arc<Entry>| {
            bytes += entry.event.bytes();
            bytes <= MOST_BYTES
        };
        let kept = self.entries.iter().take_while(fits).count().clamp(1, MOST_ENTRIES);
        self.has_forgotten |= kept < self.entries.len();
        self.entries.truncate(kept);
    }
}

/// Compares with the disk. `None` if not even a receipt differs.
fn rewritten(old: &[Page], snapshot: &Snapshot) -> Option<Vec<Rewrite>> {
    let now = |page: &Page| snapshot.read_page(&page.path.join(crate::source::repo::PAGE_NAME));
    let differing: Vec<(&Page, Page)> =
        old.iter().filter_map(|page| Some((page, now(page).filter(|now| now != page)?))).collect();
    (!differing.is_empty())
        .then(|| differing.iter().flat_map(|(old, new)| rewrites::between(old, new)).collect())
}

fn kind_of(existed: bool, exists: bool) -> ChangeKind {
    match (existed, exists) {
        (false, _) => ChangeKind::Added,
        (true, true) => ChangeKind::Edited,
        (true, false) => ChangeKind::Removed,
    }
}

fn listed(mut changes: Vec<Change>) -> ChangedFiles {
    let count = changes.len();
    changes.truncate(MOST_LISTED);
    changes.shrink_to_fit();
    ChangedFiles { listed: changes, count }
}

/// One pass over both lists, which are sorted by path.
fn changed_files(before: &Snapshot, now: &Snapshot) -> Vec<Change> {
    let mut changes = Vec::new();
    if before.hash() == now.hash() {
        return changes;
    }
    let [mut old, mut new] = [before, now]
        .map(|snapshot| snapshot.files().iter().filter(|file| file.kind != FileKind::Away).peekable());
    while let Some(path) = old.peek().into_iter().chain(new.peek()).map(|file| &file.path).min().cloned() {
        let (was, is) = (old.next_if(|file| file.path == path), new.next_if(|file| file.path == path));
        if was.map(|file| file.digest) != is.map(|file| file.digest) {
            let (kind, holder) = (kind_of(was.is_some(), is.is_some()), path.parent().unwrap_or_default());
            changes.push(Change { path, kind, holder, was: was.map(File::stamp) });
        }
    }
    changes
}
