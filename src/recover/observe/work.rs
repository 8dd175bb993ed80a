//! The files of the work in progress, each as it was, as it is staged and as it is now.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::comparison::Comparison;
use super::history::OwnCommits;
use super::session::Session;
use super::status::{Blob, StatusEntry};
use super::version::FileVersion;
use crate::base::{RepoPath, Result, secrets, text};
use crate::map::index::Snapshot;
use crate::recover::dossier::Area;
use crate::recover::evidence::{Evidence, EvidenceSource, Recency};
use crate::recover::limits::LIMITS;
use crate::source::outline::part::Part;
use crate::source::repo::{Content, Git, Objects, PAGE_NAME, Unread};

pub struct WorkFile {
    pub entry: StatusEntry,
    pub part: Part,
    /// From where the work began to the file as it is now.
    pub overall: Rc<Comparison>,
    /// From HEAD to the file as it is now; `overall` if nothing is uncommitted.
    pub latest: Rc<Comparison>,
    /// From HEAD to the index, if anything is staged.
    pub staged: Option<Rc<Comparison>>,
    pub diffs: Vec<(Area, Evidence)>,
}

impl WorkFile {
    pub fn path(&self) -> &RepoPath {
        &self.entry.path
    }

    pub fn now(&self) -> &FileVersion {
        &self.overall.new
    }

    pub fn diff_records(&self) -> impl Iterator<Item = Evidence> {
        self.diffs.iter().map(|(_, record)| record.clone())
    }
}

/// A file to read, with its blob where the work began if the branch's commits changed it.
struct Wanted {
    entry: StatusEntry,
    in_base: Option<Option<Blob>>,
}

struct Reader<'a> {
    session: &'a Session,
    snapshot: &'a Snapshot,
    objects: Objects,
    sizes: HashMap<String, u64>,
}

pub fn read(
    session: &Session,
    snapshot: &Snapshot,
    git: &Git,
    entries: &[StatusEntry],
    own: Option<&OwnCommits>,
    scope: &RepoPath,
) -> Result<Vec<WorkFile>> {
    let wanted = choose(session, entries, own, scope);
    let blobs = wanted.iter().flat_map(|Wanted { entry, in_base }| {
        [&entry.in_head, &entry.in_index].into_iter().chain(in_base).flatten()
    });
    let sizes = sizes(git, blobs)?;
    let mut reader = Reader { session, snapshot, objects: git.objects()?, sizes };
    let in_time = wanted.into_iter().take_while(|_| session.has_time_for("comparing files"));
    Ok(in_time.map(|wanted| reader.compare(wanted)).collect())
}

fn choose(
    session: &Session,
    entries: &[StatusEntry],
    own: Option<&OwnCommits>,
    scope: &RepoPath,
) -> Vec<Wanted> {
    let committed = own.map_or(&[][..], |own| &own.files);
    let mut committed: BTreeMap<_, _> = committed.iter().map(|file| (&file.path, file)).collect();
    let mut wanted = Vec::new();
    for entry in entries {
        let in_head_as = entry.renamed_from.as_ref().unwrap_or(&entry.path);
        let earlier = committed.remove(in_head_as);
        let renamed_from = entry.renamed_from.clone().or_else(|| earlier?.renamed_from.clone());
        let in_base = earlier.map(|file| file.in_base.clone());
        wanted.push(Wanted { entry: StatusEntry { renamed_from, ..entry.clone() }, in_base });
    }
    for file in committed.into_values().filter(|file| file.path.is_within(scope)) {
        let (renamed_from, in_head) = (file.renamed_from.clone(), file.in_head.clone());
        let entry = StatusEntry { renamed_from, in_head, ..StatusEntry::unchanged(file.path.clone()) };
        wanted.push(Wanted { entry, in_base: Some(file.in_base.clone()) });
    }
    // Pages are generated, and after a pact would outnumber the work itself.
    wanted.retain(|Wanted { entry, .. }| entry.conflicted || entry.path.name() != PAGE_NAME);
    let too_deep = |Wanted { entry, .. }: &mut Wanted| {
        entry.is_untracked() && entry.path.ancestors().count() > LIMITS.depth
    };
    if let skipped @ 1.. = wanted.extract_if(.., too_deep).count() {
        let skipped = text::count(skipped, "untracked file");
        session.warn(format!("Skipped {skipped} more than {} directories deep.", LIMITS.depth));
    }
    wanted.sort_by_cached_key(|Wanted { entry, .. }| {
        let part = Part::of(&entry.path);
        let is_clutter = entry.is_untracked() && matches!(part, Part::Support | Part::Foreign);
        (!entry.conflicted, !entry.is_uncommitted(), is_clutter, part != Part::Product, entry.path.clone())
    });
    session.limit(&mut wanted, LIMITS.files, "changed file");
    wanted
}

/// Asked first, so that a huge blob is never loaded. One that a partial clone lacks has no size.
fn sizes<'a>(git: &Git, blobs: impl Iterator<Item = &'a Blob>) -> Result<HashMap<String, u64>> {
    let ids: String = blobs.filter(|blob| !blob.is_submodule()).flat_map(|blob| [&blob.id, "\n"]).collect();
    let rows = git.call(["cat-file", "--batch-check=%(objectname) %(objectsize)"]).stdin(ids).read()?;
    let row =
        |row: &str| row.split_once(' ').and_then(|(id, size)| Some((id.to_owned(), size.parse().ok()?)));
    Ok(String::from_utf8_lossy(&rows).lines().filter_map(row).collect())
}

impl Reader<'_> {
    fn compare(&mut self, Wanted { entry, in_base }: Wanted) -> WorkFile {
        let path = &entry.path;
        let refusal = self.refusal(&entry);
        let mut stored = |blob: &Option<Blob>| match (blob, refusal) {
            (None, _) => Rc::new(FileVersion::absent(path)),
            (Some(_), Some(why)) => Rc::new(FileVersion::unread(path, why)),
            (Some(blob), None) => Rc::new(self.blob(path, blob)),
        };
        let head = stored(&entry.in_head);
        let index = if entry.is_staged() { stored(&entry.in_index) } else { head.clone() };
        let base = in_base.as_ref().map(stored);
        // After `git rm --cached`, a staged deletion and an untracked file share one path.
        let now = match refusal {
            _ if !entry.conflicted && matches!(entry.code[1], ' ') => index.clone(),
            _ if entry.is_unstaged() && entry.code[1] == 'D' => Rc::new(FileVersion::absent(path)),
            Some(why) => Rc::new(FileVersion::unread(path, why)),
            None => Rc::new(self.on_disk(&entry)),
        };

        let between = |old, new| Rc::new(Comparison::between(self.session, old, new));
        let uncommitted = between(&head, &now);
        let overall = base.as_ref().map_or_else(|| uncommitted.clone(), |base| between(base, &now));
        let mut edits = match (entry.is_staged(), entry.is_unstaged()) {
            _ if entry.conflicted => vec![(Area::Conflicted, uncommitted.clone())],
            _ if entry.is_untracked() => vec![(Area::Untracked, uncommitted.clone())],
            (true, true) => {
                vec![(Area::Staged, between(&head, &index)), (Area::Unstaged, between(&index, &now))]
            }
            (true, false) => vec![(Area::Staged, uncommitted.clone())],
            (false, true) => vec![(Area::Unstaged, uncommitted.clone())],
            (false, false) => vec![(Area::Committed, overall.clone())],
        };
        edits.extend(
            base.iter()
                .filter(|_| entry.is_uncommitted())
                .map(|base| (Area::Committed, between(base, &head))),
        );
        let diffs = edits.iter().map(|(area, edit)| (*area, self.diff_record(&entry, *area, edit))).collect();
        let latest = if entry.is_uncommitted() { uncommitted } else { overall.clone() };
        let staged = edits.into_iter().find_map(|(area, edit)| (area == Area::Staged).then_some(edit));
        WorkFile { part: Part::of(path), entry, overall, latest, staged, diffs }
    }

    /// Why no version of the file may be read, under either of its names.
    fn refusal(&self, entry: &StatusEntry) -> Option<&'static str> {
        let names = || entry.renamed_from.iter().chain([&entry.path]);
        if names().any(|path| secrets::is_secret_file(path.name())) {
            return Some(Unread::Secret.label());
        }
        if entry.path.name() == PAGE_NAME {
            return Some("generated page");
        }
        names().any(|path| self.snapshot.excludes(path)).then_some("file that .warlockignore excludes")
    }

    fn blob(&mut self, path: &RepoPath, blob: &Blob) -> FileVersion {
        match self.sizes.get(&blob.id) {
            _ if blob.is_submodule() => FileVersion::unread(path, Unread::Submodule.label()),
            _ if blob.is_link() => FileVersion::unread(path, Unread::Link.label()),
            Some(size) if *size > LIMITS.file_bytes => FileVersion::too_large(self.session, path),
            _ => match self.session.attempt(self.objects.read(&blob.id)).flatten() {
                Some(bytes) => FileVersion::of(path, Content::from_bytes(path, &bytes)),
                None => {
                    self.session.warn(format!("This clone lacks an earlier version of {path}."));
                    FileVersion::unread(path, "file whose history is missing")
                }
            },
        }
    }

    fn on_disk(&self, entry: &StatusEntry) -> FileVersion {
        match self.snapshot.file(&entry.path) {
            Some(file) => FileVersion::read(self.session, self.snapshot, file),
            None if entry.conflicted => FileVersion::absent(&entry.path),
            None => FileVersion::unread(&entry.path, "nested repository or special file"),
        }
    }

    fn diff_record(&self, entry: &StatusEntry, area: Area, edit: &Comparison) -> Evidence {
        let content =
            edit.hunks().unwrap_or_else(|| match (edit.new.unread.or(edit.old.unread), &entry.mode_change) {
                (Some(why), _) => format!("Not compared: {why}."),
                (None, Some(modes)) => format!("The mode changed from {modes}."),
                (None, None) if edit.old.exists != edit.new.exists => "The file is empty.".to_owned(),
                (None, None) if entry.renamed_from.is_some() || entry.conflicted => {
                    "No line differs.".to_owned()
                }
                (None, None) => {
                    "No line differs, except in its encoding, line ends or redacted text.".to_owned()
                }
            });
        let (first, last) = (edit.added.first().unwrap_or(&1), edit.added.last().unwrap_or(&1));
        let locator = format!("{}:{first}-{last} ({})", entry.path, area.label());
        let record = Evidence::new(EvidenceSource::GitDiff, &locator, &content).at(&entry.path, *first);
        record.with_recency(if area == Area::Committed { Recency::Historical } else { Recency::Current })
    }
}
