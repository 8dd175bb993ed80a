//! Which files the work touches, and each of them at every stage from the branch's base to the disk.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::rc::Rc;

use super::history::{CommittedFile, OwnCommits};
use super::session::Session;
use super::version::FileVersion;
use crate::base::{RepoPath, Result, secrets, text};
use crate::map::index::Snapshot;
use crate::recover::limits::LIMITS;
use crate::source::outline::part::Part;
use crate::source::repo::{Blob, Git, Objects, Repo, StatusEntry, Unread};

pub struct TouchedFile<'a> {
    pub entry: StatusEntry,
    /// What the branch's own commits did to it.
    pub committed: Option<&'a CommittedFile>,
}

pub struct Stages {
    /// Where the branch began, if its commits changed the file.
    pub base: Option<Rc<FileVersion>>,
    pub head: Rc<FileVersion>,
    pub index: Rc<FileVersion>,
    pub now: Rc<FileVersion>,
    /// In a conflict: the common ancestor, and the incoming side.
    pub ancestor: Rc<FileVersion>,
    pub theirs: Rc<FileVersion>,
    /// A partial clone lacks one of them, and git would fail for all the files that are asked about with it.
    pub lacks_a_blob: bool,
}

impl Stages {
    /// The two ends of what is uncommitted, or else of what the branch's commits changed.
    pub fn latest(&self, entry: &StatusEntry) -> (&Rc<FileVersion>, &Rc<FileVersion>) {
        let base = self.base.as_ref().filter(|_| !entry.is_uncommitted());
        (base.unwrap_or(&self.head), &self.now)
    }
}

impl TouchedFile<'_> {
    /// Its name before the work, whether the rename is committed or not.
    pub fn former_path(&self) -> Option<&RepoPath> {
        self.entry.renamed_from.as_ref().or_else(|| self.committed?.renamed_from.as_ref())
    }

    fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let StatusEntry { in_head, in_index, in_ancestor, in_theirs, .. } = &self.entry;
        let in_base = self.committed.map(|file| &file.in_base);
        [in_head, in_index, in_ancestor, in_theirs].into_iter().chain(in_base).flatten()
    }
}

/// The most telling first, as many as the limit allows.
pub fn touched<'a>(
    session: &Session,
    entries: &[StatusEntry],
    own: Option<&'a OwnCommits>,
    scope: &RepoPath,
) -> Vec<TouchedFile<'a>> {
    let committed = own.into_iter().flat_map(|own| &own.files);
    let mut committed: BTreeMap<_, _> = committed.map(|file| (&file.path, file)).collect();
    let mut files = Vec::new();
    for entry in entries {
        let in_head_as = entry.renamed_from.as_ref().unwrap_or(&entry.path);
        files.push(TouchedFile { entry: entry.clone(), committed: committed.remove(in_head_as) });
    }
    for file in committed.into_values().filter(|file| file.path.is_within(scope)) {
        let entry =
            StatusEntry { in_head: file.in_head.clone(), ..StatusEntry::unchanged(file.path.clone()) };
        files.push(TouchedFile { entry, committed: Some(file) });
    }
    let too_deep = |TouchedFile { entry, .. }: &mut TouchedFile| {
        entry.is_untracked() && entry.path.ancestors().count() > LIMITS.depth
    };
    if let skipped @ 1.. = files.extract_if(.., too_deep).count() {
        let skipped = text::count(skipped, "untracked file");
        session.warn(format!("Skipped {skipped} more than {} directories deep.", LIMITS.depth));
    }
    files.sort_by_cached_key(|TouchedFile { entry, .. }| {
        let part = Part::of(&entry.path);
        let is_clutter = entry.is_untracked() && matches!(part, Part::Support | Part::Foreign);
        let state = (!entry.conflicted, entry.is_settled_page(), !entry.is_uncommitted());
        (state, is_clutter, part != Part::Product, entry.path.clone())
    });
    session.limit(&mut files, LIMITS.files, "changed file");
    files
}

pub struct StageReader<'a> {
    session: &'a Session,
    repo: &'a Repo,
    snapshot: &'a Snapshot,
    objects: Objects,
    sizes: HashMap<String, u64>,
}

impl<'a> StageReader<'a> {
    pub fn new(
        session: &'a Session,
        repo: &'a Repo,
        snapshot: &'a Snapshot,
        git: &Git,
        files: &[TouchedFile],
    ) -> Result<Self> {
        let sizes = sizes(git, files.iter().flat_map(TouchedFile::blobs))?;
        Ok(Self { session, repo, snapshot, objects: git.objects()?, sizes })
    }

    pub fn read(&mut self, file: &TouchedFile) -> Stages {
        let (entry, refusal) = (&file.entry, self.refusal(file));
        let path = &entry.path;
        let mut stored = |blob: &Option<Blob>| match (blob, refusal) {
            (None, _) => Rc::new(FileVersion::absent(path)),
            (Some(_), Some(why)) => Rc::new(FileVersion::withheld(path, why)),
            (Some(blob), None) => Rc::new(self.blob(path, blob)),
        };
        let head = stored(&entry.in_head);
        let index = if entry.is_staged() { stored(&entry.in_index) } else { head.clone() };
        let base = file.committed.map(|file| stored(&file.in_base));
        let (ancestor, theirs) = (stored(&entry.in_ancestor), stored(&entry.in_theirs));
        // After `git rm --cached`, a staged deletion and an untracked file share one path.
        let now = match (entry.conflicted, entry.code[1]) {
            (false, ' ') => index.clone(),
            (false, 'D') => Rc::new(FileVersion::absent(path)),
            _ => Rc::new(self.on_disk(file, refusal)),
        };
        let lacks_a_blob =
            file.blobs().any(|blob| !blob.is_submodule() && !self.sizes.contains_key(&blob.id));
        Stages { base, head, index, now, ancestor, theirs, lacks_a_blob }
    }

    /// Why no version of the file may be read, under any of its names.
    fn refusal(&self, file: &TouchedFile) -> Option<&'static str> {
        let first_name = file.committed.and_then(|file| file.renamed_from.as_ref());
        let names = || file.entry.renamed_from.iter().chain(first_name).chain([&file.entry.path]);
        if names().any(|path| secrets::is_secret_file(path.as_str())) {
            return Some(Unread::Secret.label());
        }
        names().any(|path| self.snapshot.excludes(path)).then_some("file that .warlockignore excludes")
    }

    fn blob(&mut self, path: &RepoPath, blob: &Blob) -> FileVersion {
        if blob.is_submodule() {
            return FileVersion::submodule(path);
        }
        if self.sizes.get(&blob.id).is_some_and(|size| *size > LIMITS.file_bytes) {
            return FileVersion::too_large(self.session, path);
        }
        let Some(bytes) = self.session.attempt(self.objects.read(&blob.id)).flatten() else {
            self.session.warn(format!("This clone lacks an earlier version of {path}."));
            return FileVersion::withheld(path, "file whose history is missing");
        };
        if blob.is_link() { FileVersion::link(path, &bytes) } else { FileVersion::of(path, &bytes) }
    }

    fn on_disk(&self, file: &TouchedFile, refusal: Option<&'static str>) -> FileVersion {
        let path = &file.entry.path;
        let found = self.repo.unlinked(path).and_then(|place| Ok((place.symlink_metadata()?, place)));
        let Ok((metadata, place)) = found else { return FileVersion::absent(path) };
        if let Some(why) = refusal {
            FileVersion::withheld(path, why)
        } else if metadata.is_file() {
            FileVersion::read_regular(self.session, self.snapshot, path, metadata.len())
        } else if let Ok(target) = fs::read_link(place) {
            FileVersion::link(path, target.as_os_str().as_encoded_bytes())
        } else if file.blobs().any(Blob::is_submodule) {
            FileVersion::submodule(path)
        } else {
            FileVersion::withheld(path, "nested repository or special file")
        }
    }
}

/// Asked first, so that a huge blob is never loaded. One that a partial clone lacks has no size.
fn sizes<'a>(git: &Git, blobs: impl Iterator<Item = &'a Blob>) -> Result<HashMap<String, u64>> {
    let ids: String = blobs.filter(|blob| !blob.is_submodule()).flat_map(|blob| [&blob.id, "\n"]).collect();
    let rows = git.call(["cat-file", "--batch-check=%(objectname) %(objectsize)"]).stdin(ids).read()?;
    let row =
        |row: &str| row.split_once(' ').and_then(|(id, size)| Some((id.to_owned(), size.parse().ok()?)));
    Ok(String::from_utf8_lossy(&rows).lines().filter_map(row).collect())
}
