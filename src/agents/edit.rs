//! One file as it is and as it will be.

use std::path::Path;
use std::{fs, io};

use crate::base::files::{self, Durability};
use crate::base::system::canonical;
use crate::base::{Error, RepoPath, Result, text};
use crate::source::repo::Repo;

/// In a chain of links that git checked out as text.
const MOST_LINKS: usize = 8;
const LONGEST_LINK: u64 = 4096;

/// `None` is a file that does not exist.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: RepoPath,
    pub(super) before: Option<Vec<u8>>,
    pub(super) after: Option<Vec<u8>>,
    /// For a settings file, the entries that come and go. They stand in for its lines.
    pub(super) entries: Option<String>,
    /// Git checked a link on the way to it out as a text file, as it does with `core.symlinks=false`.
    pub(super) is_behind_text_link: bool,
}

impl Edit {
    /// Changes nothing yet. A link is followed, but only to a file of the same kind in this repository.
    pub(super) fn open(repo: &Repo, name: &str) -> Result<Self> {
        let named = RepoPath::from_stored(name);
        let (target, is_behind_text_link) = follow(repo, &named).unzip();
        let is_safe = |path: &RepoPath| {
            path.extension() == named.extension()
                && !path.as_str().split('/').any(|part| part.eq_ignore_ascii_case(".git"))
        };
        let path = target.filter(is_safe).ok_or_else(|| {
            Error::path(format!(
                "{name} is behind a link that warlock will not write through; make it a plain file"
            ))
        })?;
        let before = read(repo, &path)?;
        let is_behind_text_link = is_behind_text_link == Some(true);
        Ok(Self { path, after: before.clone(), before, entries: None, is_behind_text_link })
    }

    pub(super) fn is_change(&self) -> bool {
        self.before != self.after
    }

    /// `create`, `change` or `delete`.
    pub fn verb(&self) -> &'static str {
        match (&self.before, &self.after) {
            (None, _) => "create",
            (_, None) => "delete",
            _ => "change",
        }
    }

    /// Only warlock's own text. The lines around it may hold a password that no filter knows.
    pub fn diff(&self) -> String {
        let diff = self.entries.clone().unwrap_or_else(|| {
            // A last line that only gains its line end would count as changed.
            let [before, after]: [String; 2] = [&self.before, &self.after].map(|side| {
                let side = side.as_deref().and_then(text::decode).unwrap_or_default();
                side.lines().flat_map(|line| [line, "\n"]).collect()
            });
            similar::TextDiff::from_lines(&before, &after).unified_diff().context_radius(0).to_string()
        });
        text::printable(&diff).into_owned()
    }

    /// Someone may have saved the file while the change was being read.
    pub(super) fn check(&self, repo: &Repo) -> Result<()> {
        if read(repo, &self.path)? == self.before {
            return Ok(());
        }
        Err(Error::incomplete(format!(
            "{} has just changed, so nothing was written; run the command again",
            self.path
        )))
    }

    pub(super) fn apply(&self, repo: &Repo) -> Result<()> {
        let on_disk = self.path.under(repo.root());
        let written = match &self.after {
            Some(content) => fs::create_dir_all(on_disk.parent().unwrap_or(Path::new(".")))
                .and_then(|()| files::write_atomically(&on_disk, content, Durability::Sync)),
            None => fs::remove_file(&on_disk),
        };
        written.map_err(|cause| Error::io(self.verb(), self.path.to_string(), &cause))
    }
}

/// Where `named` leads in the repository, and whether it passes a link that is text. Such a link is followed too,
/// so that every clone is wired alike.
fn follow(repo: &Repo, named: &RepoPath) -> Option<(RepoPath, bool)> {
    let inside = |path: &Path| RepoPath::from_relative(path.strip_prefix(repo.root()).ok()?);
    let mut path = named.clone();
    for passed in 0..MOST_LINKS {
        let on_disk = path.under(repo.root());
        let standing = on_disk.ancestors().find(|path| path.symlink_metadata().is_ok())?;
        let (real, rest) = (canonical(standing).ok()?, on_disk.strip_prefix(standing).ok()?);
        match text_link(repo, &inside(&real)?) {
            Some(target) => path = inside(&real.parent()?.join(target).join(rest))?,
            None => return Some((inside(&real.join(rest))?, passed > 0)),
        }
    }
    None
}

/// The target, if git has `path` for a link although it is a file here.
fn text_link(repo: &Repo, path: &RepoPath) -> Option<String> {
    path.under(repo.root()).metadata().ok().filter(|file| file.is_file() && file.len() <= LONGEST_LINK)?;
    let content = String::from_utf8(repo.read_raw(path).ok()?).ok()?;
    let target = Some(content.trim_end()).filter(|target| !target.is_empty() && !target.contains('\n'))?;
    repo.is_staged_link(path).then(|| target.to_owned())
}

fn read(repo: &Repo, path: &RepoPath) -> Result<Option<Vec<u8>>> {
    match repo.read_raw(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| Error::io("read", path.to_string(), &cause)),
    }
}
