//! The files of a past commit, read from git's objects and never checked out.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use similar::{DiffTag, TextDiff};

use crate::base::{Digest, RepoPath, Result, Warnings, secrets};
use crate::search::route::Source;
use crate::source::repo::{Content, Git, Objects, PAGE_NAME};

/// Asking git for sizes would open every object, and a size only decides how files are batched.
const ASSUMED_SIZE: u64 = 12_000;

pub struct Past {
    objects: Mutex<Objects>,
    /// Sorted by path.
    pub sources: Vec<Source>,
    /// The object of each source and page.
    blobs: HashMap<RepoPath, Box<str>>,
    warnings: Warnings,
}

impl Past {
    pub fn new(git: &Git, warnings: &Warnings) -> Result<Self> {
        Ok(Self {
            objects: Mutex::new(git.objects()?),
            sources: Vec::new(),
            blobs: HashMap::default(),
            warnings: warnings.clone(),
        })
    }

    pub fn go_to(&mut self, git: &Git, commit: &str) -> Result<()> {
        let rows = git.read(["ls-tree", "-r", "-z", commit])?;
        self.sources.clear();
        self.blobs.clear();
        for (path, blob) in rows.split(|byte| *byte == 0).filter_map(regular_file) {
            if path.name() != PAGE_NAME && !secrets::is_never_opened(path.name()) {
                self.sources.push(Source {
                    model_line: None,
                    path: path.clone(),
                    digest: Digest::of(blob),
                    size: ASSUMED_SIZE,
                });
            }
            self.blobs.insert(path, blob.into());
        }
        self.sources.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(())
    }

    /// `spec` is an object id or `COMMIT:path`.
    fn object(&self, spec: &[u8]) -> Result<Option<Vec<u8>>> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner).read(spec)
    }

    pub fn bytes(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        self.blobs.get(path).map_or(Ok(None), |blob| self.object(blob.as_bytes()))
    }

    /// The lines of a file, counted from 0, that a later commit changed. An insertion is an empty range.
    pub fn touched_lines(&self, path: &RepoPath, commit: &str) -> Result<Vec<Range<usize>>> {
        let spec = [commit.as_bytes(), b":", &path.to_bytes()].concat();
        let [old, new] = [self.bytes(path)?, self.object(&spec)?]
            .map(|bytes| Content::from_bytes(path, &bytes.unwrap_or_default()));
        let diff =
            TextDiff::from_lines(old.unmasked().unwrap_or_default(), new.unmasked().unwrap_or_default());
        let changes = diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal);
        Ok(changes.map(|change| change.old_range()).collect())
    }

    /// The content goes by its object's id, so that an unchanged file is known without being read.
    pub fn read(&self, source: &Source) -> Result<Content> {
        let bytes = self.bytes(&source.path)?.unwrap_or_else(|| {
            self.warnings.add(
                "some past files are not in this clone, and count as empty; fetch them for true figures",
            );
            Vec::new()
        });
        let mut content = Content::from_bytes(&source.path, &bytes);
        content.digest = source.digest;
        Ok(content)
    }
}

/// `MODE blob ID<tab>PATH`
fn regular_file(row: &[u8]) -> Option<(RepoPath, &str)> {
    let (about, path) = row.strip_prefix(b"100")?.split_at_checked(memchr::memchr(b'\t', row)? - 3)?;
    Some((RepoPath::from_bytes(&path[1..]), str::from_utf8(about).ok()?.rsplit(' ').next()?))
}
