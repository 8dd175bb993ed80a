//! Puts a page in place, and saves what was paid for in the one that it replaces.

use std::io::ErrorKind;

use super::plan::{PageJob, Plan};
use crate::base::files::{self, Durability};
use crate::base::{Error, Result, warnings};
use crate::map::index::{FileKind, Page, PageFile, page};

impl Plan {
    /// Whether the file had to change.
    pub(super) fn write(&self, job: &PageJob, page: &Page) -> Result<bool> {
        let (repo, directory) = (self.index.repo(), self.directory(job));
        let path = directory.page_path();
        // What stands there is read again, because a run can take hours.
        let old = match repo.read_raw(&path).map(|bytes| page::parse(&page.path, &bytes)) {
            Ok(Ok(old)) if old == *page => return Ok(false),
            Ok(Ok(old)) => Some(old),
            Ok(Err(other)) => return Err(Error::incomplete(other.obstacle(&path).unwrap_or_default())),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) if cause.kind() == ErrorKind::Other => {
                return Err(Error::incomplete(PageFile::Foreign.obstacle(&path).unwrap_or_default()));
            }
            Err(cause) => return Err(Error::io("read", path.to_string(), &cause)),
        };
        old.iter().try_for_each(|old| self.answers.rescue(old, |line| !page.holds(line)))?;
        // What is staged may since have been deleted from the work tree.
        let restored = if self.options.staged { repo.create_directory(&page.path) } else { Ok(()) };
        restored
            .and_then(|()| repo.unlinked(&path))
            .and_then(|on_disk| {
                files::write_atomically(&on_disk, page.render().as_bytes(), Durability::Rename)
            })
            .map_err(|cause| Error::io("write", path.to_string(), &cause))?;
        if old.is_some_and(|old| old.has_stray_text) {
            warnings::warn(format!(
                "{path} held text that warlock did not write, and is written anew; keep notes elsewhere"
            ));
        }

        let away_files = self.snapshot.files_in(directory).filter(|file| file.kind == FileKind::Away).count();
        let entries = directory.files.len() + directory.children.len();
        if (away_files > 0 || self.snapshot.children(directory).any(|child| child.away))
            && page.files.len() + page.directories.len() < entries
        {
            warnings::warn(format!(
                "{path} lacks lines for what the sparse checkout left out; pact in a full one"
            ));
        }
        Ok(true)
    }
}
