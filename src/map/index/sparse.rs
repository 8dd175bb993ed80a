//! Reads from git what a sparse checkout left out of a page that it holds. A directory that it left out
//! whole is not read, since saving that work is what a sparse checkout is for.

use super::reader::FileReader;
use super::{Directory, File, FileKind, PageFile, page, tree};
use crate::base::{Error, RepoPath, Result, secrets};
use crate::source::repo::{Content, Conversion, Fingerprint};

/// Each with the id of its blob.
#[derive(Default)]
pub struct LeftOut {
    /// By position among the files.
    pub files: Vec<(usize, Box<str>)>,
    pub pages: Vec<(RepoPath, Box<str>)>,
}

impl LeftOut {
    pub fn fill_in_files(
        &self,
        directories: &[Directory],
        files: &mut [File],
        reader: &mut FileReader,
    ) -> Result<()> {
        let Some(git) = reader.repo.git() else { return Ok(()) };
        let needed = self.files.iter().filter_map(|(at, blob)| {
            let path = &files[*at].path;
            let beside_others = !directory(directories, &path.parent()?)?.away;
            let mut holders = path.ancestors().filter_map(|path| directory(directories, &path));
            // A folded directory has one receipt for all of its files.
            let folded = holders.any(|holder| holder.folded && !holder.away);
            (beside_others || folded).then_some((*at, blob, folded))
        });
        let needed: Vec<_> = needed.collect();
        let conversions = git.conversions(needed.iter().map(|(at, ..)| &files[*at].path))?;
        for (at, blob, folded) in needed {
            let file = &mut files[at];
            if secrets::is_never_opened(file.path.name()) {
                (file.kind, file.digest) = (FileKind::Secret, Content::secret(&file.path).digest);
                continue;
            }
            reader.blobs.insert(file.path.clone(), blob.clone());
            let read = match conversions.get(&file.path).filter(|conversion| conversion.on_checkout) {
                None => reader.blob(&file.path),
                Some(Conversion { attribute, .. }) => Err(Error::path(format!(
                    "{} has git's `{attribute}` attribute; add it to the sparse checkout",
                    file.path
                ))),
            };
            match read {
                Ok(bytes) => {
                    let Fingerprint { digest, size, .. } = Fingerprint::of_bytes(&bytes.unwrap_or_default());
                    (file.kind, file.digest, file.size) = (FileKind::FromGit, digest, size);
                }
                Err(cause) if folded => file.kind = FileKind::Unreadable(cause.into()),
                // It keeps its line, as a directory that is left out does.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// The pages that were left out of directories that are checked out.
    pub fn pages(self, directories: &[Directory], reader: &mut FileReader) -> Vec<(RepoPath, PageFile)> {
        let read = |(path, blob): (RepoPath, Box<str>)| {
            let holder = directory(directories, &path.parent()?).filter(|holder| holder.wants_page())?;
            reader.blobs.insert(path.clone(), blob);
            let page = match reader.blob(&path) {
                Ok(bytes) => page::recognise(&holder.path, &bytes.unwrap_or_default()),
                Err(cause) => PageFile::Unreadable(cause.to_string().into()),
            };
            Some((path, page))
        };
        self.pages.into_iter().filter_map(read).collect()
    }
}

fn directory<'a>(directories: &'a [Directory], path: &RepoPath) -> Option<&'a Directory> {
    tree::position(directories, path.as_str()).map(|at| &directories[at])
}
