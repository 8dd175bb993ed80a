//! What lies on disk besides the mapped files, so that a pack can account for everything.

use std::fs::{self, FileType};
use std::path::Path;

use foldhash::HashMap;

use super::exclusion::{Excluded, Reason};
use super::noise;
use crate::base::RepoPath;
use crate::map::index::{Directory, Snapshot};
use crate::source::repo::{IGNORE_NAME, PAGE_NAME, Repo};

#[derive(Default)]
pub struct Unmapped {
    pub excluded: Vec<Excluded>,
    /// The regular files that ignore rules hide, where those rules were set aside.
    pub admitted: Vec<RepoPath>,
}

struct Walk<'a> {
    root: &'a Path,
    snapshot: &'a Snapshot,
    admit_ignored: bool,
    found: Unmapped,
}

pub fn survey(repo: &Repo, snapshot: &Snapshot, scope: &RepoPath, admit_ignored: bool) -> Unmapped {
    let mut walk = Walk { root: repo.root(), snapshot, admit_ignored, found: Unmapped::default() };
    let mut waiting = vec![(scope.clone(), snapshot.directory(scope))];
    while let Some((path, mapped)) = waiting.pop() {
        waiting.extend(walk.visit(&path, mapped).into_iter().map(|ignored| (ignored, None)));
        let children = mapped.into_iter().flat_map(|directory| snapshot.children(directory));
        waiting.extend(children.filter(|child| !child.away).map(|child| (child.path.clone(), Some(child))));
    }
    walk.found
}

impl Walk<'_> {
    /// Returns the ignored directories that are to be entered.
    fn visit(&mut self, directory: &RepoPath, mapped: Option<&Directory>) -> Vec<RepoPath> {
        let entries = match mapped {
            Some(mapped) => self.snapshot.unmapped_in(mapped).to_vec(),
            None => self.snapshot.entries_of(directory, &[]).unwrap_or_else(|cause| {
                self.found.excluded.push(Excluded::directory(directory, Reason::Unlistable(cause.kind())));
                Vec::new()
            }),
        };
        entries.into_iter().filter_map(|(path, kind)| self.account_for(path, kind)).collect()
    }

    fn account_for(&mut self, path: RepoPath, kind: FileType) -> Option<RepoPath> {
        let on_disk = || path.under(self.root);
        let reason = match path.name() {
            ".git" => Reason::GitData,
            _ if kind.is_symlink() => Reason::Link,
            PAGE_NAME if kind.is_file() => Reason::Page,
            _ if kind.is_file() && self.admit_ignored => {
                self.found.admitted.push(path);
                return None;
            }
            _ if kind.is_file() => Reason::Ignored(None),
            _ if !kind.is_dir() => Reason::PipeOrDevice,
            _ if on_disk().join(".git").exists() => Reason::Repository,
            _ if fs::read_dir(on_disk()).is_ok_and(|mut entries| entries.next().is_none()) => {
                Reason::EmptyDirectory
            }
            name => match noise::by_name(name) {
                Some(reason) => Reason::Noise(reason.into()),
                None if self.admit_ignored => return Some(path),
                None => Reason::Ignored(None),
            },
        };
        self.found.excluded.push(Excluded { path, is_directory: kind.is_dir(), reason });
        None
    }
}

/// Puts the very rule in the reason of each ignored path, as far as git can tell.
pub fn name_rules(repo: &Repo, excluded: &mut [Excluded]) {
    let mut ignored: Vec<&mut Excluded> =
        excluded.iter_mut().filter(|entry| entry.reason == Reason::Ignored(None)).collect();
    let Some(git) = repo.git().filter(|_| !ignored.is_empty()) else { return };
    let spell = |entry: &Excluded| [b"./", &*entry.path.to_bytes(), b"\0"].concat();
    let input: Vec<u8> = ignored.iter().flat_map(|entry| spell(entry)).collect();
    let Ok(output) = git.call(["check-ignore", "-z", "-v", "--stdin"]).stdin(input).output() else { return };
    let fields: Vec<&[u8]> = output.stdout.split(|byte| *byte == 0).collect();
    let rules = fields.chunks_exact(4).filter(|rule| !rule[2].starts_with(b"!"));
    let rules: HashMap<Vec<u8>, &[&[u8]]> = rules.map(|rule| ([rule[3], b"\0"].concat(), rule)).collect();
    for entry in &mut ignored {
        match rules.get(&spell(entry)) {
            Some(rule) => {
                let [source, line, pattern] = [0, 1, 2].map(|field| String::from_utf8_lossy(rule[field]));
                // The user's global rules lie outside the repository, at a path that is theirs alone.
                let source = if Path::new(&*source).is_absolute() { "git's global rules" } else { &source };
                entry.reason = Reason::Ignored(Some(format!("{source}:{line} ({pattern})").into()));
            }
            None if entry.is_directory => entry.reason = Reason::HoldsNothingMapped,
            None if output.stderr.is_empty() => entry.reason = Reason::Ignored(Some(IGNORE_NAME.into())),
            None => {}
        }
    }
}
