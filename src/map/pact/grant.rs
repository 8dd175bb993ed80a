//! Puts a page in place, and saves what was paid for in the one that it replaces.

use std::io::{ErrorKind, Write};

use super::plan::{PageJob, Plan};
use super::typed;
use crate::base::files::{self, Durability};
use crate::base::{Error, Result};
use crate::map::index::{FileKind, Page, PageFile, page};

/// A page of a few dozen lines.
const TRIAL_BYTES: usize = 8 << 10;

impl Plan {
    /// Whether the file had to change.
    pub(super) fn write(&self, job: &PageJob, page: &Page) -> Result<bool> {
        let (repo, directory) = (self.index.repo(), self.directory(job));
        let path = directory.page_path();
        (self.guard)(&self.index)?;
        let refusal = |other: &PageFile| Error::incomplete(other.obstacle(&path).unwrap_or_default());
        // What stands there is read again, because a run can take hours.
        let bytes = match repo.read_raw(&path) {
            Ok(bytes) => Some(bytes),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) if cause.kind() == ErrorKind::Other => return Err(refusal(&PageFile::Foreign)),
            Err(cause) => return Err(Error::io("read", path.to_string(), &cause)),
        };
        let mut copy = None;
        if let Some(bytes) = bytes {
            let old = page::parse(&page.path, &bytes).map_err(|other| refusal(&other))?;
            if old == *page {
                return Ok(false);
            }
            self.rescue(&old, page)?;
            copy = old.has_stray_text.then(|| typed::save(&path, &bytes)).transpose()?;
        }
        // What is staged may since have been deleted from the work tree.
        let restored = if self.options.staged { repo.create_directory(&page.path) } else { Ok(()) };
        restored
            .and_then(|()| repo.unlinked(&path))
            .and_then(|on_disk| {
                files::write_atomically(&on_disk, page.render().as_bytes(), Durability::Rename)
            })
            .map_err(|cause| Error::io("write", path.to_string(), &cause))?;
        if let Some(copy) = copy {
            self.warnings.add(format!("{path} held text that warlock did not write, and is written anew; the old page is saved as {copy}"));
        }

        let away_files = self.snapshot.files_in(directory).filter(|file| file.kind == FileKind::Away).count();
        let entries = directory.files.len() + directory.children.len();
        if (away_files > 0 || self.snapshot.children(directory).any(|child| child.away))
            && page.files.len() + page.directories.len() < entries
        {
            self.warnings
                .add(format!("{path} lacks lines for what the sparse checkout left out; pact in a full one"));
        }
        Ok(true)
    }

    /// Saves the paid lines that `new` drops. A model's run goes on without that, or its own answers would be lost.
    fn rescue(&self, old: &Page, new: &Page) -> Result<()> {
        let rescued = self.answers.rescue(old, |line| !new.holds(line));
        if self.options.model.is_none() {
            return rescued;
        }
        self.answers.tolerate(rescued);
        Ok(())
    }

    /// Tries with a file that is gone again at once.
    pub(super) fn can_write_pages(&self) -> bool {
        let folder = self.options.scope.under(self.index.repo().root());
        let trial = tempfile::Builder::new().prefix(files::STAGING_PREFIX).tempfile_in(folder);
        trial.and_then(|mut file| file.write_all(&[0; TRIAL_BYTES])).is_ok()
    }
}
