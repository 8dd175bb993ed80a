//! Takes a snapshot: lists, stats, and reads only what the stat cache cannot vouch for.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::thread;
use std::time::SystemTime;

use rayon::prelude::*;

use super::reader::Reader;
use super::selection::Selection;
use super::sparse::LeftOut;
use super::stat_cache::{self, Entry, Held, Shape, Stat};
use super::{Directory, File, FileKind, PageFile, Snapshot, Store, fold, page, selection, tree};
use crate::base::{Error, Hasher, RepoPath, Result, Warnings, files, secrets};
use crate::source::repo::{Content, Fingerprint, Listed, PAGE_NAME, Repo, Tracking};

/// Fewer reads than this are done before a thread pool would have started.
const WORTH_THREADS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tree {
    Working,
    Staged,
}

enum Seen {
    Gone,
    /// `Stat` is given when the cache may keep it.
    Read(Held, Option<Stat>),
    Unread(FileKind),
}

pub fn scan(repo: &Arc<Repo>, store: &Store, tree: Tree) -> Result<Snapshot> {
    let warnings = Warnings::default();
    warnings.add_all(repo.caveats());
    let started = SystemTime::now();
    // git walks the directories on one core while the known files are checked on another.
    let (listed, vouched) = thread::scope(|scope| {
        let listing = scope.spawn(|| match tree {
            Tree::Working => repo.list(&warnings),
            Tree::Staged => repo.list_staged(&warnings),
        });
        let vouched = still_valid(repo, store);
        (listing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), vouched)
    });
    let listed = listed?;
    let mut reader = Reader::new(repo.clone());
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

    let mut found = Found::default();
    for (entry, seen) in selection.entries.into_iter().zip(seen) {
        found.add(entry, seen, news);
    }
    if news {
        stat_cache::save(store, &found.cache)?;
    }
    let Found { mut files, mut pages, left_out, deleted, .. } = found;
    let mut directories = tree::build(&files);
    fold::fold(&mut directories, &files, selection.folds.as_ref(), &reader);
    left_out.fill_in_files(&directories, &mut files, &mut reader)?;
    pages.extend(left_out.pages(&directories, &mut reader));
    tree::hash(&mut directories, &files);
    let leftover_pages = place(pages, &mut directories);
    if tree == Tree::Working {
        find_unlisted_pages(&mut directories, &reader, started);
    }
    let unread = directories.iter().filter(|directory| directory.page != PageFile::Foreign);
    warnings.add_all(unread.filter_map(Directory::obstacle));
    let Selection { exclusions, excluded_pages, abandoned, ignored_rules, .. } = selection;
    Ok(Snapshot {
        warnings: warnings.take(),
        reader,
        files,
        directories,
        leftover_pages,
        exclusions,
        excluded_pages,
        abandoned,
        deleted,
        ignored_rules,
    })
}

fn is_absent(path: &RepoPath, reader: &Reader) -> bool {
    Stat::of(&path.under(reader.repo.root())).is_err()
}

fn still_valid(repo: &Repo, store: &Store) -> Result<Vec<Entry>> {
    let mut entries = stat_cache::load(store)?;
    entries.retain(|entry| Stat::of(&entry.path.under(repo.root())).is_ok_and(|now| now == entry.stat));
    Ok(entries)
}

/// Also says whether anything was learned that the cache should keep.
fn look_at(
    entries: &[Listed],
    vouched: Vec<Entry>,
    reader: &Reader,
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
    let look = |at: &usize| look(&entries[*at], reader, started);
    let looked: Vec<Seen> = match unknown.len() {
        ..WORTH_THREADS => unknown.iter().map(look).collect(),
        _ => unknown.par_iter().map(look).collect(),
    };
    let news = looked.iter().any(|seen| matches!(seen, Seen::Read(_, Some(_))));
    for (at, looked) in unknown.into_iter().zip(looked) {
        seen[at] = looked;
    }
    (seen, news)
}

fn look(entry: &Listed, reader: &Reader, started: SystemTime) -> Seen {
    let path = &entry.path;
    let unreadable = |cause: Error| match path.name() {
        PAGE_NAME => Seen::Read(Held::Page(PageFile::Unreadable(cause.to_string().into())), None),
        _ => Seen::Unread(FileKind::Unreadable(cause.into())),
    };
    match &entry.tracking {
        Tracking::Submodule => Seen::Unread(FileKind::Submodule),
        Tracking::Staged { .. } if secrets::is_secret_file(path.name()) => Seen::Unread(FileKind::Secret),
        Tracking::Staged { link, .. } => match reader.blob(path) {
            Ok(Some(target)) if *link && path.name() != PAGE_NAME => {
                Seen::Read(Held::Link(Fingerprint::of_bytes(&target)), None)
            }
            Ok(bytes) => Seen::Read(hold(path, &bytes.unwrap_or_default()), None),
            Err(cause) => unreadable(cause),
        },
        tracking => match look_on_disk(path, &reader.repo, started) {
            Ok(seen) => seen,
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                match tracking {
                    Tracking::Sparse(_) if path.name() != PAGE_NAME => Seen::Unread(FileKind::Away),
                    _ => Seen::Gone,
                }
            }
            Err(cause) => unreadable(Error::io("read", path.to_string(), &cause)),
        },
    }
}

fn look_on_disk(path: &RepoPath, repo: &Repo, started: SystemTime) -> io::Result<Seen> {
    // The stat comes before the read, so an edit between them leaves an entry that never matches.
    let stat = Stat::of(&path.under(repo.root()))?;
    let on_disk = repo.unlinked(path)?;
    let held = match stat.shape {
        Shape::File if path.name() == PAGE_NAME => hold(path, &repo.read_raw(path)?),
        _ if path.name() == PAGE_NAME => Held::Page(PageFile::Foreign),
        Shape::Directory => return Ok(Seen::Gone),
        _ if secrets::is_secret_file(path.name()) => return Ok(Seen::Unread(FileKind::Secret)),
        Shape::Link => {
            Held::Link(Fingerprint::of_bytes(std::fs::read_link(on_disk)?.as_os_str().as_encoded_bytes()))
        }
        Shape::File | Shape::PipeOrDevice => Held::File(Fingerprint::of(files::open_regular(&on_disk)?)?),
    };
    Ok(Seen::Read(held, stat.had_settled_by(started).then_some(stat)))
}

fn hold(path: &RepoPath, bytes: &[u8]) -> Held {
    match path.parent() {
        Some(directory) if path.name() == PAGE_NAME => Held::Page(page::recognise(&directory, bytes)),
        _ => Held::File(Fingerprint::of_bytes(bytes)),
    }
}

#[derive(Default)]
struct Found {
    files: Vec<File>,
    pages: Vec<(RepoPath, PageFile)>,
    left_out: LeftOut,
    cache: Vec<Entry>,
    links: Vec<RepoPath>,
    deleted: Vec<RepoPath>,
}

impl Found {
    fn add(&mut self, Listed { path, tracking }: Listed, seen: Seen, caching: bool) {
        // git's index may still list files under a directory that has become a link.
        self.links.retain(|link| path.as_str().starts_with(link.as_str()));
        if self.links.iter().any(|link| path.is_within(link)) {
            return;
        }
        if let (Seen::Read(held, Some(stat)), true) = (&seen, caching) {
            self.cache.push(Entry { path: path.clone(), stat: *stat, held: held.clone() });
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
fn find_unlisted_pages(directories: &mut [Directory], reader: &Reader, started: SystemTime) {
    for directory in directories.iter_mut().filter(|it| it.wants_page() && it.page == PageFile::Absent) {
        let entry = Listed { path: directory.page_path(), tracking: Tracking::Ignored };
        if let Seen::Read(Held::Page(page), _) = look(&entry, reader, started) {
            directory.page = page;
        }
    }
}
