//! Which paths git sees: tracked files, and untracked ones that are not ignored.

use std::sync::mpsc;

use super::{FOLD_NAME, Git, IGNORE_NAME, PAGE_NAME, Repo, trees};
use crate::base::{Error, RepoPath, Result, Warnings};

const OWN_FILES: [&str; 3] = [PAGE_NAME, IGNORE_NAME, FOLD_NAME];
pub(super) const SUBMODULE_MODE: &[u8] = b"160000";
pub(super) const LINK_MODE: &[u8] = b"120000";

#[derive(Default)]
pub struct Listing {
    /// Sorted by path. Some may since have been deleted.
    pub files: Vec<Listed>,
    /// The repositories that were met, each a root of its own. Sorted too.
    pub nested: Vec<RepoPath>,
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub path: RepoPath,
    pub tracking: Tracking,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tracking {
    Tracked,
    Untracked,
    /// One of warlock's own files, which has its effect even where git ignores it.
    Ignored,
    /// A sparse checkout may have left it out. The id is that of its blob.
    Sparse(Box<str>),
    /// What is staged may differ from what is on disk, and is in this blob.
    Staged {
        blob: Box<str>,
        link: bool,
    },
    Submodule,
}

pub(super) struct IndexRow<'a> {
    pub tag: u8,
    mode: &'a [u8],
    blob: &'a [u8],
    pub path: &'a [u8],
}

impl Repo {
    pub fn list(&self, warnings: &Warnings) -> Result<Listing> {
        let Listing { files, mut nested } = match self.git() {
            Some(git) => list_work_tree(git, warnings)?,
            None => self.walk()?,
        };
        let submodules = files.iter().filter(|entry| entry.tracking == Tracking::Submodule);
        nested.extend(submodules.map(|entry| entry.path.clone()));
        nested.retain(|path| trees::is_work_tree(&path.under(&self.root)));
        nested.extend(trees::children(&self.root));
        nested.sort();
        nested.dedup();
        Ok(Listing { files: sorted(files), nested })
    }

    /// Whether git has it for a link, whatever it is on disk.
    pub fn is_staged_link(&self, path: &RepoPath) -> bool {
        let row = self.git().and_then(|git| git.read(["ls-files", "--stage", "--", path.as_str()]).ok());
        row.is_some_and(|row| row.starts_with(LINK_MODE))
    }

    fn walk(&self) -> Result<Listing> {
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.standard_filters(false).git_ignore(true).git_exclude(true).require_git(false);
        let (met, own_roots) = mpsc::channel();
        walk.filter_entry(move |entry| {
            let is_directory = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_own_root = is_directory && entry.path().join(".git").exists();
            if is_own_root {
                _ = met.send(entry.path().to_owned());
            }
            entry.file_name() != ".git" && !is_own_root
        });
        let mut listed = Vec::new();
        for entry in walk.build() {
            let entry = entry
                .map_err(|cause| Error::path(format!("cannot list files: {cause}; fix or ignore it")))?;
            let relative = entry.path().strip_prefix(&self.root).ok().and_then(RepoPath::from_relative);
            let (Some(path), Some(kind)) = (relative, entry.file_type()) else { continue };
            if kind.is_file() || kind.is_symlink() {
                listed.push(Listed { path, tracking: Tracking::Tracked });
            } else if kind.is_dir() {
                let own = OWN_FILES.map(|name| path.join(name)).into_iter();
                let present = own.filter(|path| path.under(&self.root).is_file());
                listed.extend(present.map(|path| Listed { path, tracking: Tracking::Ignored }));
            }
        }
        // Of two entries for one path, the first survives.
        listed.sort_by_key(|entry| entry.tracking == Tracking::Ignored);
        let nested = own_roots
            .try_iter()
            .filter_map(|path| RepoPath::from_relative(path.strip_prefix(&self.root).ok()?));
        Ok(Listing { files: listed, nested: nested.collect() })
    }
}

fn list_work_tree(git: &Git, warnings: &Warnings) -> Result<Listing> {
    let unignored = OWN_FILES.map(|name| format!("--exclude=!{name}"));
    let flags = ["ls-files", "-z", "-v", "--stage", "--cached", "--others", "--exclude-standard"];
    let call = git.call(flags.into_iter().chain(unignored.iter().map(String::as_str)));
    let output = call.output()?;
    let complaints = output.stderr.lines().filter_map(|line| line.strip_prefix("warning: "));
    complaints.for_each(|complaint| warnings.add(format!("git: {complaint}")));
    let rows = call.whole(output)?;

    let mut listed = Vec::with_capacity(rows.len() / 64);
    let (mut start, mut nested) = (0, Vec::new());
    for end in memchr::memchr_iter(0, &rows) {
        let row = &rows[std::mem::replace(&mut start, end + 1)..end];
        match row.strip_prefix(b"? ") {
            Some([repository @ .., b'/']) => nested.push(RepoPath::from_bytes(repository)),
            Some(path) => {
                listed.push(Listed { path: RepoPath::from_bytes(path), tracking: Tracking::Untracked })
            }
            None => listed.extend(
                IndexRow::parse(row)
                    .map(|row| Listed { path: RepoPath::from_bytes(row.path), tracking: row.tracking() }),
            ),
        }
    }
    mark_ignored_rule_files(git, &mut listed)?;
    Ok(Listing { files: listed, nested })
}

fn mark_ignored_rule_files(git: &Git, listed: &mut [Listed]) -> Result<()> {
    let is_rule_file = |entry: &&mut Listed| {
        entry.tracking == Tracking::Untracked && [IGNORE_NAME, FOLD_NAME].contains(&entry.path.name())
    };
    let rule_files: Vec<&mut Listed> = listed.iter_mut().filter(is_rule_file).collect();
    if !rule_files.is_empty() {
        let ignored = git.ignored(rule_files.iter().map(|entry| &entry.path))?;
        for entry in rule_files.into_iter().filter(|entry| ignored.contains(&entry.path)) {
            entry.tracking = Tracking::Ignored;
        }
    }
    Ok(())
}

/// A conflicted file is listed once for each side.
pub(super) fn sorted(mut listed: Vec<Listed>) -> Vec<Listed> {
    listed.sort_by(|a, b| a.path.cmp(&b.path));
    listed.dedup_by(|a, b| a.path == b.path);
    listed
}

impl<'a> IndexRow<'a> {
    /// `TAG MODE BLOB STAGE<tab>PATH`
    pub fn parse(row: &'a [u8]) -> Option<Self> {
        let tab = memchr::memchr(b'\t', row)?;
        Some(Self {
            tag: *row.first()?,
            mode: row.get(2..8)?,
            blob: row.get(9..tab.checked_sub(2)?)?,
            path: &row[tab + 1..],
        })
    }

    fn blob(&self) -> Box<str> {
        String::from_utf8_lossy(self.blob).into()
    }

    pub fn staged(&self) -> Tracking {
        Tracking::Staged { blob: self.blob(), link: self.mode == LINK_MODE }
    }

    pub fn tracking(&self) -> Tracking {
        match self.tag {
            _ if self.mode == SUBMODULE_MODE => Tracking::Submodule,
            b'S' | b's' => Tracking::Sparse(self.blob()),
            _ => Tracking::Tracked,
        }
    }
}
