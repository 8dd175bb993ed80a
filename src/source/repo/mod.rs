//! The files of a repository, and git.

mod attributes;
mod call;
mod content;
mod git;
mod launch;
mod listing;
mod noise;
mod objects;
mod spelling;
mod staged;
mod status;
mod trees;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use attributes::Conversion;
pub use content::{Body, Content, Fingerprint};
pub use git::Git;
pub use listing::{Listed, Listing, Tracking};
pub use noise::{Unread, detect as detect_noise};
pub use objects::Objects;
pub use status::{Blob, Status, StatusEntry};
pub use trees::is_work_tree;

use crate::base::system::canonical;
use crate::base::{Error, RepoPath, Result, files, secrets};

pub const PAGE_NAME: &str = "WARLOCK.md";
pub const IGNORE_NAME: &str = ".warlockignore";
pub const FOLD_NAME: &str = ".warlockfold";

#[derive(Clone, Debug)]
pub struct Repo {
    root: PathBuf,
    git: OnceLock<Option<Git>>,
    /// Why git is not used, where one would expect it to be.
    caveats: Vec<String>,
}

impl Repo {
    /// Finds the root for a directory, and where that directory lies in it.
    pub fn discover(path: &Path) -> Result<(Self, RepoPath)> {
        let start = canonical(path).map_err(|cause| Error::io("open", path, &cause))?;
        if !start.is_dir() {
            return Err(Error::path(format!(
                "{} is not a directory; name the one that holds it",
                path.display()
            )));
        }
        fs::read_dir(&start).map_err(|cause| Error::io("read", path, &cause))?;
        let mut marked = start.ancestors().filter(|folder| folder.join(".git").exists());
        // Git, too, looks past a `.git` that is no repository.
        let git_root = marked.clone().find(|folder| is_work_tree(folder));
        let has_page = |folder: &&Path| folder.join(PAGE_NAME).is_file();
        let nearest = marked.next();
        let mut caveats = Vec::new();
        if let Some(folder) = nearest.filter(|_| nearest != git_root) {
            let mark = folder.join(".git");
            caveats
                .push(format!("{} is no git repository; run `git init` there, or remove it", mark.display()));
        }
        let paged = || start.ancestors().skip(1).take_while(has_page).last();
        let root = git_root.or(nearest).or_else(paged).unwrap_or(&start);
        let mut repo = Self { root: root.to_owned(), git: OnceLock::new(), caveats };
        if git_root.is_some() && repo.git().is_none() {
            let caveat =
                "git is not on PATH, so tracked files that match an ignore rule are left out; install git";
            repo.caveats.push(caveat.to_owned());
        }
        let inside = repo.locate(&start)?;
        Ok((repo, inside))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Looked for each time, since a view that runs for hours may outlive a `git init`.
    pub fn git(&self) -> Option<&Git> {
        if !is_work_tree(&self.root) {
            return None;
        }
        self.git.get_or_init(|| Git::open(&self.root)).as_ref()
    }

    pub fn caveats(&self) -> &[String] {
        &self.caveats
    }

    /// Turns a path that the user typed, relative to the working directory, into one in the repository.
    /// It need not exist, and its last part is not resolved if it is a link to a file.
    pub fn locate(&self, path: &Path) -> Result<RepoPath> {
        let absolute = std::path::absolute(path).map_err(|cause| Error::io("open", path, &cause))?;
        let resolved = absolute
            .ancestors()
            .filter(|folder| folder.is_dir())
            .find_map(|folder| Some(canonical(folder).ok()?.join(absolute.strip_prefix(folder).ok()?)));
        let inside = resolved.and_then(|path| RepoPath::from_relative(path.strip_prefix(&self.root).ok()?));
        inside.map(|path| self.as_git_spells(path)).ok_or_else(|| {
            let (path, root) = (path.display(), self.root.display());
            Error::path(format!("{path} is outside {root}; name a path inside it"))
        })
    }

    /// Where `path` is on disk, provided that no directory on the way to it is a link.
    pub fn unlinked(&self, path: &RepoPath) -> io::Result<PathBuf> {
        let on_disk = path.under(&self.root);
        if !path.directory().is_empty()
            && files::passes_a_link(&self.root, &path.parent().unwrap_or_default())?
        {
            return Err(io::Error::new(io::ErrorKind::NotADirectory, "a directory above it is a link"));
        }
        Ok(on_disk)
    }

    /// Makes a directory and those above it, but never through a link.
    pub fn create_directory(&self, path: &RepoPath) -> io::Result<()> {
        let Some(parent) = path.parent().filter(|_| !path.under(&self.root).is_dir()) else { return Ok(()) };
        self.create_directory(&parent)?;
        fs::create_dir_all(self.unlinked(path)?)
    }

    /// Reads a file as it is now. A secret file is not opened, and a link is not followed.
    pub fn read(&self, path: &RepoPath) -> Result<Content> {
        let read = || -> io::Result<Content> {
            let on_disk = self.unlinked(path)?;
            if secrets::is_never_opened(path.name()) {
                return fs::symlink_metadata(&on_disk).map(|_| Content::secret(path));
            }
            if on_disk.is_symlink() {
                return Ok(Content::link(fs::read_link(&on_disk)?.as_os_str().as_encoded_bytes()));
            }
            Content::from_reader(path, files::open_regular(&on_disk)?)
        };
        read().map_err(|cause| Error::io("read", path.to_string(), &cause))
    }

    /// The quickest way to the bytes of a file that a scan has just found regular. False if that fails, or if
    /// there are not exactly `size` of them.
    pub fn read_unchanged(&self, path: &RepoPath, size: u64, buffer: &mut Vec<u8>) -> bool {
        let file = match files::open_through_no_link(&path.under(&self.root)) {
            Some(file) => Ok(file),
            None => self.unlinked(path).and_then(|on_disk| files::open_regular(&on_disk)),
        };
        buffer.resize(size as usize + 1, 0);
        let is_whole = file.and_then(|mut file| file.read(buffer)).is_ok_and(|read| read as u64 == size);
        buffer.pop();
        is_whole
    }

    /// The bytes of one of warlock's own files, such as a page.
    pub fn read_raw(&self, path: &RepoPath) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        files::open_regular(&self.unlinked(path)?)?.take(RAW_LIMIT).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Room for a page of 100,000 lines.
const RAW_LIMIT: u64 = 64 << 20;
