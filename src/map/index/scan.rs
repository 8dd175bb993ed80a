//! Takes a snapshot: lists, stats, and reads only what the stat cache cannot vouch for.

use std::sync::Arc;
use std::thread;
use std::time::SystemTime;

use rayon::prelude::*;

use super::look::{self, Seen};
use super::reader::FileReader;
use super::renewals::Renewals;
use super::selection::Selection;
use super::snapshot::Layout;
use super::sparse::LeftOut;
use super::stat_cache::{self, FileShape, Held, Stat, StatEntry};
use super::way::{self, Way};
use super::{Directory, File, FileKind, PageFile, Snapshot, Store, fold, selection, tree};
use crate::base::{Hasher, RepoPath, Result, Warnings, text};
use crate::source::outline;
use crate::source::repo::{Content, Fingerprint, Listed, Listing, PAGE_NAME, Repo, Tracking};

/// Fewer reads than this are done before a thread pool would have started.
const WORTH_THREADS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScanSource {
    Working,
    Staged,
}

pub struct ScanOptions<'a> {
    pub tree: ScanSource,
    /// In place of the way that the repository shows.
    pub way: Option<Way>,
    /// Called only if the pages are shared.
    pub renewals: &'a dyn Fn() -> Renewals,
}

pub fn scan(
    repo: &Arc<Repo>,
    store: &Store,
    ScanOptions { tree, way, renewals }: ScanOptions<'_>,
) -> Result<Snapshot> {
    let warnings = Warnings::default();
    warnings.add_all(repo.caveats());
    let started = SystemTime::now();
    // git walks the directories on one core while the known files are checked on another.
    let (listed, vouched) = thread::scope(|scope| {
        let listing = scope.spawn(|| match tree {
            ScanSource::Working => repo.list(&warnings),
            ScanSource::Staged => {
                repo.list_staged(&warnings).map(|files| Listing { files, ..Listing::default() })
            }
        });
        let vouched = still_valid(repo, store);
        (listing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), vouched)
    });
    let Listing { files: listed, mut nested } = listed?;
    let mut reader = FileReader::new(repo.clone());
    for entry in &listed {
        match &entry.tracking {
            Tracking::Staged { blob, .. } => _ = reader.blobs.insert(entry.path.clone(), blob.clone()),
            // Rules apply to the whole repository, even where they are not checked out.
            Tracking::Sparse(blob)
                if selection::is_rule_file(&entry.path) && is_absent(&entry.path, &reader) =>
            {
                reader.blobs.insert(entry.path.clone(), blob.clone());
            }
            _ => {}
        }
    }
    let selection = selection::select(listed, &reader, &warnings)?;
    let (seen, news) = look_at(&selection.entries, vouched?, &reader, started);

    let mut found = Found::new(started);
    for (entry, seen) in selection.entries.into_iter().zip(seen) {
        found.add(entry, seen, news);
    }
    if news {
        stat_cache::save(store, &found.cache)?;
    }
    let Found { mut files, mut pages, left_out, deleted, hard_links, lists_a_page, .. } = found;
    let mut directories = tree::build(&files);
    let listed_pages = pages.iter().map(|(path, _)| path).chain(left_out.pages.iter().map(|(path, _)| path));
    let paged: foldhash::HashSet<&str> = listed_pages.map(RepoPath::directory).collect();
    // A page that git ignores, or that is not staged, is in no list.
    let has_page = |directory: &Directory| {
        paged.contains(directory.path.as_str()) || !is_absent(&directory.page_path(), &reader)
    };
    fold::fold(&mut directories, &files, selection.folds.as_ref(), &reader, &has_page);
    left_out.fill_in_files(&directories, &mut files, &mut reader)?;
    pages.extend(left_out.pages(&directories, &mut reader));
    tree::hash(&mut directories, &files);
    let (pages_are_hidden, pages_are_tracked) =
        (way::pages_are_hidden(repo), lists_a_page && repo.git().is_some());
    let way = way.unwrap_or_else(|| Way::find(&pages, pages_are_hidden, pages_are_tracked));
    if way == Way::Shared {
        tree::chain(&mut directories);
    }
    let renewals = if way == Way::Shared { renewals() } else { Renewals::default() };
    let leftover_pages = place(pages, &mut directories);
    if tree == ScanSource::Working || way == Way::Local {
        find_unlisted_pages(&mut directories, &reader);
    }
    let unread = directories.iter().filter(|directory| directory.page != PageFile::Foreign);
    warnings.add_all(unread.filter_map(Directory::obstacle));
    let Selection { exclusions, excluded_pages, abandoned, ignored_rules, .. } = selection;
    nested.retain(|path| !exclusions.excludes_directory(path.as_str()));
    // A project's own submodules and clones are no surprise, and are not worth a warning on every command.
    let is_project = || repo.git().is_some() && files.iter().any(|file| outline::is_source(&file.path));
    let is_folder_of_repositories = !nested.is_empty() && !is_project();
    warnings.add_all(is_folder_of_repositories.then(|| mapped_apart(&nested)));
    let layout = Layout {
        nested,
        is_folder_of_repositories,
        way,
        renewals,
        pages_are_hidden,
        pages_are_tracked,
        warnings: warnings.take(),
        reader,
        leftover_pages,
        exclusions,
        excluded_pages,
        abandoned,
        deleted,
        ignored_rules,
        hard_links,
    };
    Ok(Snapshot { layout: Arc::new(layout), files, directories })
}

fn mapped_apart(nested: &[RepoPath]) -> String {
    format!(
        "this leaves out {} in the folder; run warlock inside one, or over MCP pass it as `root`: {}",
        text::count(nested.len(), "repository"),
        text::up_to(12, nested)
    )
}

fn is_absent(path: &RepoPath, reader: &FileReader) -> bool {
    Stat::of(&path.under(reader.repo.root())).is_err()
}

fn still_valid(repo: &Repo, store: &Store) -> Result<Vec<StatEntry>> {
    let mut entries = stat_cache::load(store)?;
    entries.retain(|entry| Stat::of(&entry.path.under(repo.root())).is_ok_and(|now| now == entry.stat));
    Ok(entries)
}

/// Also says whether anything was learned that the cache should keep.
fn look_at(
    entries: &[Listed],
    vouched: Vec<StatEntry>,
    reader: &FileReader,
    started: SystemTime,
) -> (Vec<Seen>, bool) {
    let mut vouched = vouched.into_iter().peekable();
    let mut seen = Vec::with_capacity(entries.len());
    let mut unknown = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        while vouched.next_if(|known| known.path < entry.path).is_some() {}
        let on_disk = !matches!(entry.tracking, Tracking::Staged { .. });
        let known = vouched.next_if(|known| on_disk && known.path == entry.path);
        unknown.extend(known.is_none().then_some(at));
        seen.push(known.map_or(Seen::Gone, |known| Seen::Read(known.held, Some(known.stat))));
    }
    let look = |at: &usize| look::at(&entries[*at], reader);
    let looked: Vec<Seen> = match unknown.len() {
        ..WORTH_THREADS => unknown.iter().map(look).collect(),
        _ => unknown.par_iter().map(look).collect(),
    };
    let news =
        looked.iter().any(|seen| matches!(seen, Seen::Read(_, Some(stat)) if stat.had_settled_by(started)));
    for (at, looked) in unknown.into_iter().zip(looked) {
        seen[at] = looked;
    }
    (seen, news)
}

struct Found {
    /// Git's index holds a page that was written for this repository, or one that is no longer on disk.
    lists_a_page: bool,
    started: SystemTime,
    hard_links: Vec<(RepoPath, Option<Stat>)>,
    files: Vec<File>,
    pages: Vec<(RepoPath, PageFile)>,
    left_out: LeftOut,
    cache: Vec<StatEntry>,
    links: Vec<RepoPath>,
    deleted: Vec<RepoPath>,
}

impl Found {
    fn new(started: SystemTime) -> Self {
        let (files, pages, left_out, cache, links, hard_links, deleted) = Default::default();
        Self { lists_a_page: false, started, files, pages, left_out, cache, links, hard_links, deleted }
    }

    fn add(&mut self, Listed { path, tracking }: Listed, seen: Seen, caching: bool) {
        // git's index may still list files under a directory that has become a link.
        self.links.retain(|link| path.as_str().starts_with(link.as_str()));
        if self.links.iter().any(|link| path.is_within(link)) {
            return;
        }
        if let Seen::Read(held, Some(stat)) = &seen {
            let is_settled = stat.had_settled_by(self.started);
            if caching && is_settled {
                self.cache.push(StatEntry { path: path.clone(), stat: *stat, held: held.clone() });
            }
            if stat.shape == FileShape::HardLink {
                self.hard_links.push((path.clone(), is_settled.then_some(*stat)));
            }
        }
        if path.name() == PAGE_NAME && !matches!(tracking, Tracking::Untracked | Tracking::Ignored) {
            self.lists_a_page |=
                !matches!(&seen, Seen::Read(Held::Page(page), _) if page.written_here().is_none());
        }
        let (kind, Fingerprint { digest, size, script }) = match seen {
            Seen::Gone => {
                match tracking {
                    Tracking::Sparse(blob) if path.name() == PAGE_NAME => {
                        self.left_out.pages.push((path, blob))
                    }
                    _ => self.deleted.push(path),
                }
                return;
            }
            Seen::Read(Held::Page(page), _) => return self.pages.push((path, page)),
            Seen::Read(Held::Link(fingerprint), _) => (FileKind::Link, fingerprint),
            Seen::Read(Held::File(fingerprint), _) => (FileKind::Regular, fingerprint),
            Seen::Unread(kind) => (kind.clone(), stand_in(&path, &kind)),
        };
        let tracked = tracking != Tracking::Untracked;
        match (&kind, tracking) {
            (FileKind::Away, Tracking::Sparse(blob)) => self.left_out.files.push((self.files.len(), blob)),
            (FileKind::Link, _) => self.links.push(path.clone()),
            _ => {}
        }
        self.files.push(File { path, kind, digest, size, tracked, script });
    }
}

/// The fingerprint of a file that is not read. No receipt ever holds that of an unreadable one.
fn stand_in(path: &RepoPath, kind: &FileKind) -> Fingerprint {
    let digest = match kind {
        FileKind::Secret => Content::secret(path).digest,
        FileKind::Submodule => Content::submodule().digest,
        _ => Hasher::new("unread").finish(),
    };
    Fingerprint { digest, size: 0, script: false }
}

/// Gives each directory its page, and returns the pages that are left over.
fn place(pages: Vec<(RepoPath, PageFile)>, directories: &mut [Directory]) -> Vec<RepoPath> {
    let mut leftovers = Vec::new();
    for (path, page) in pages {
        let at = tree::position(directories, path.directory());
        match (at.map(|at| &mut directories[at]), page) {
            (Some(directory), page) if directory.wants_page() => directory.page = page,
            (Some(directory), _) if directory.away => {}
            // A vendored project or a fixture brings pages of its own, titled for another place.
            (Some(_), PageFile::Ours(summary)) if !summary.titled_for_here => {}
            (_, PageFile::Ours(_)) => leftovers.push(path),
            _ => {}
        }
    }
    leftovers
}

/// git does not look inside an ignored directory, although it may hold tracked files and so a page.
fn find_unlisted_pages(directories: &mut [Directory], reader: &FileReader) {
    for directory in directories.iter_mut().filter(|it| it.wants_page() && it.page == PageFile::Absent) {
        let entry = Listed { path: directory.page_path(), tracking: Tracking::Ignored };
        if let Seen::Read(Held::Page(page), _) = look::at(&entry, reader) {
            directory.page = page;
        }
    }
}
