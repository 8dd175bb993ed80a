//! Whether a line still holds, although what it stands for has changed. It needs no model, cache or history.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::describe::check::{Checked, Checker};
use super::describe::{Entry, ListedNames, builtin};
use super::index::page::Line;
use super::index::{Author, Change, ChangeKind, Directory, Map, Page, PageFile, Snapshot};
use crate::base::{RepoPath, text};
use crate::source::outline::Outline;
use crate::source::repo::{Body, Content, PAGE_NAME, Unread};

/// So many of a file's most telling declarations must be on its line.
const LEADING_NAMES: usize = 3;
/// A line's size may be off by this many bytes, or by one part in this many.
const SIZE_SLACK: (u64, u64) = (1024, 3);

pub fn for_content(line: &Line, path: &RepoPath, content: &Content) -> bool {
    match &content.body {
        Body::Text(text) => for_text(line, path, text, &Outline::of(path, text), content.size),
        Body::Unread(why) => for_unread(line, path, *why, content.size),
    }
}

pub fn for_text(line: &Line, path: &RepoPath, text: &str, outline: &Outline, size: u64) -> bool {
    if line.author == Author::Measured || !has_about(line, size) {
        return false;
    }
    let most_telling = outline.declared_names();
    let declared: HashSet<&str> =
        outline.symbols.iter().map(|symbol| &*symbol.name).chain(most_telling.iter().copied()).collect();
    let listed_now = line.clone().with_facts(Some(size), &ListedNames::of(path, outline)).names;
    line.names.iter().all(|name| declared.contains(name.as_str()))
        && listed_now.iter().take(LEADING_NAMES).all(|name| line.names.contains(name))
        && Checker::of_source(path, text, outline).check_names(&line.prose).is_ok()
}

pub fn for_unread(line: &Line, path: &RepoPath, why: Unread, size: u64) -> bool {
    let prose = Checked::trusted(&builtin::unread_line(path, why));
    line.prose == prose.as_str() && (why == Unread::Secret || has_about(line, size))
}

fn has_about(line: &Line, size: u64) -> bool {
    let (bytes, parts) = SIZE_SLACK;
    let stated = line.size.as_deref().and_then(text::parse_size);
    stated.is_some_and(|stated| stated.abs_diff(size) <= bytes.max(size / parts))
}

pub fn for_folded(line: &Line, snapshot: &Snapshot, directory: &Directory) -> bool {
    let files = snapshot.files_in(directory).map(|file| &file.path);
    let names = files.chain(snapshot.children(directory).map(|child| &child.path)).map(RepoPath::name);
    let empty = Page::new(directory.path.clone(), Vec::new(), Vec::new());
    line.author == Author::Measured && stands_in(line, &empty, names)
}

pub fn for_subdirectory(line: &Line, child: &Page) -> bool {
    line.author != Author::Measured && stands_in(line, child, child.purpose().map(|purpose| &*purpose.prose))
}

/// A directory pass reads the purposes of its subdirectories, which their lines need not repeat.
pub fn for_purpose<'a>(line: &Line, page: &Page, purposes_below: impl IntoIterator<Item = &'a str>) -> bool {
    stands_in(line, page, purposes_below)
}

fn stands_in<'a>(line: &Line, page: &Page, more: impl IntoIterator<Item = &'a str>) -> bool {
    let mut listing = page.listing();
    let entry = |text: &str| Entry { name: text.to_owned(), prose: text.to_owned(), names: Vec::new() };
    listing.directories.extend(more.into_iter().map(entry));
    Checker::of_directory(&listing).check_names(&line.prose).is_ok()
}

/// The pages that some changes concern, each read once.
pub struct AffectedPages<'a> {
    snapshot: &'a Snapshot,
    pages: HashMap<&'a RepoPath, Page>,
}

impl<'a> AffectedPages<'a> {
    pub fn read(map: &'a Map, changes: &[&'a Change]) -> Self {
        let holders: HashSet<&RepoPath> = changes.iter().map(|change| &change.holder).collect();
        let pages = holders.into_iter().filter_map(|holder| Some((holder, map.page(holder)?)));
        Self { snapshot: map.snapshot(), pages: pages.collect() }
    }

    /// The line of the file or directory that changed.
    pub fn line(&self, change: &Change) -> Option<&Line> {
        let (page, name) = (self.pages.get(&change.holder)?, change.path.relative_to(&change.holder)?);
        match self.snapshot.file(&change.path) {
            Some(file) => page.file(name.as_str(), file.stamp()),
            None => page.directory(name.as_str(), None),
        }
    }

    /// Whether the page is still true and complete in spite of the change.
    pub fn holds(&self, change: &Change) -> bool {
        self.verdict(change).unwrap_or(false)
    }

    fn verdict(&self, change: &Change) -> Option<bool> {
        let (snapshot, path) = (self.snapshot, &change.path);
        Some(match (change.kind, snapshot.file(path)) {
            (ChangeKind::Edited, Some(file)) => {
                for_content(self.line(change)?, path, &snapshot.read(file).ok()?)
            }
            (ChangeKind::Edited, None) => for_folded(self.line(change)?, snapshot, snapshot.directory(path)?),
            (ChangeKind::Reworded, _) => {
                for_subdirectory(self.line(change)?, &snapshot.read_page(&path.join(PAGE_NAME))?)
            }
            (ChangeKind::Relisted, _) => {
                let page = self.pages.get(&change.holder)?;
                let below = page
                    .directories
                    .iter()
                    .filter_map(|line| snapshot.read_page(&page.path.join(&line.name).join(PAGE_NAME)));
                let below: Vec<Line> = below.flat_map(|child| child.purposes).collect();
                for_purpose(page.purpose()?, page, below.iter().map(|purpose| &*purpose.prose))
            }
            // A union merge may leave whole lines out of order.
            (ChangeKind::DamagedPage, _) => self.pages.get(&change.holder)?.is_only_out_of_order,
            _ => false,
        })
    }
}

/// Shared pages must be complete, so a page counts as missing even where there is none above it.
pub fn pages_never_written(map: &Map, scope: &RepoPath) -> Vec<Change> {
    let directories = map.snapshot().directories().iter();
    let lacking =
        directories.filter(|it| it.wants_page() && it.page == PageFile::Absent && it.path.is_within(scope));
    let missing = lacking.map(|it| Change {
        path: it.page_path(),
        kind: ChangeKind::MissingPage,
        holder: it.path.clone(),
        was: None,
    });
    missing.filter(|change| map.changes_within(&change.path).next().is_none()).collect()
}

/// Those of `changes` after which a page is no longer true or complete.
pub fn broken<'a>(map: &'a Map, changes: &[&'a Change]) -> Vec<&'a Change> {
    let standing = AffectedPages::read(map, changes);
    changes.par_iter().copied().filter(|change| !standing.holds(change)).collect()
}
