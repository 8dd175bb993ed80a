//! Finds the content that a stamp stands for: in the cache, in git's index, or in a commit.

use std::ffi::OsString;

use foldhash::{HashMap, HashSet};

use super::kept;
use super::version::Version;
use crate::base::RepoPath;
use crate::map::index::Index;
use crate::map::index::page::Stamp;
use crate::source::repo::{Content, Git, Objects};

/// How many of the commits that touch the paths are looked through, and how many paths one call asks about.
const COMMITS_SEARCHED: usize = 500;
const PATHS_ASKED: usize = 200;

pub fn versions(index: &Index, wanted: Vec<(RepoPath, Stamp)>) -> HashMap<Stamp, Version> {
    let mut search = Search { missing: Vec::new(), found: HashMap::default() };
    for (path, stamp) in wanted {
        match kept::find(index, stamp) {
            Some(version) => _ = search.found.insert(stamp, version),
            None => search.missing.push((path, stamp)),
        }
    }
    let Some(git) = index.repo().git().filter(|_| !search.missing.is_empty()) else { return search.found };
    let Ok(mut objects) = git.objects() else { return search.found };
    search.try_blobs(&mut objects, |path| {
        [&b"HEAD:"[..], b":0:"].map(|place| [place, &path.to_bytes()].concat()).to_vec()
    });
    let paths: Vec<RepoPath> = search.missing.iter().map(|(path, _)| path.clone()).collect();
    let past: HashMap<RepoPath, Vec<Vec<u8>>> =
        paths.chunks(PATHS_ASKED).flat_map(|paths| past_blobs(git, paths)).collect();
    search.try_blobs(&mut objects, |path| past.get(path).cloned().unwrap_or_default());
    search.found
}

struct Search {
    missing: Vec<(RepoPath, Stamp)>,
    found: HashMap<Stamp, Version>,
}

impl Search {
    fn try_blobs(&mut self, objects: &mut Objects, blobs_of: impl Fn(&RepoPath) -> Vec<Vec<u8>>) {
        self.missing.retain(|(path, stamp)| {
            let blobs = blobs_of(path).into_iter().filter_map(|blob| objects.read(blob).ok()?);
            let mut contents = blobs.map(|bytes| Content::from_bytes(path, &bytes));
            let Some(content) = contents.find(|content| Stamp::of(content.digest) == *stamp) else {
                return true;
            };
            self.found.insert(*stamp, Version::of(&content));
            false
        });
    }
}

/// The ids of the blobs that each path has held, newest first. The reflog keeps what a rebase has replaced.
fn past_blobs(git: &Git, paths: &[RepoPath]) -> HashMap<RepoPath, Vec<Vec<u8>>> {
    let depth = format!("--max-count={COMMITS_SEARCHED}");
    let flags =
        ["log", "-z", "--raw", "--no-abbrev", "--no-renames", "--format=", "--reflog", &depth, "HEAD", "--"];
    let log =
        git.read(flags.map(OsString::from).into_iter().chain(paths.iter().map(pathspec))).unwrap_or_default();
    let (mut blobs, mut seen) = (HashMap::<RepoPath, Vec<Vec<u8>>>::default(), HashSet::default());
    let mut fields = log.split(|byte| *byte == 0).filter(|field| !field.is_empty());
    // `:MODE MODE OLD NEW STATUS`, and then the path.
    while let (Some(about), Some(path)) = (fields.next(), fields.next()) {
        let ids = about.split(|byte| *byte == b' ').skip(2).take(2);
        let unseen = ids.filter(|id| id.iter().any(|digit| *digit != b'0') && seen.insert((path, *id)));
        blobs.entry(RepoPath::from_bytes(path)).or_default().extend(unseen.map(<[u8]>::to_vec));
    }
    blobs
}

pub fn pathspec(path: &RepoPath) -> OsString {
    let mut literal = OsString::from(":(literal)");
    literal.push(path.under("".as_ref()));
    literal
}
