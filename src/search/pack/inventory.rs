//! Sorts the files under the packed directory into those that may be packed and those that may not.

use std::fmt;

use foldhash::HashSet;

use super::exclusion::{Excluded, Reason};
use super::noise::{self, Ownership};
use super::request::PackRequest;
use crate::base::{Error, Exit, RepoPath, Result, words};
use crate::map::index::{FileKind, Snapshot};
use crate::search::route::{Noise, Ranker};
use crate::source::repo::{Repo, Unread};

/// A pin that can put nothing in the pack.
pub struct BadPin {
    pin: RepoPath,
    /// `None` if nothing on disk accounts for it.
    reason: Option<Reason>,
}

impl BadPin {
    pub fn with_remedy(&self, remedy: &str) -> String {
        let cause = match &self.reason {
            Some(Reason::Ignored(_)) => "it is ignored".to_owned(),
            Some(reason) => reason.to_string(),
            None => "there is no text to pack there".to_owned(),
        };
        format!("cannot include {}: {cause}; {remedy}", self.pin)
    }
}

impl fmt::Display for BadPin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_remedy(match self.reason {
            Some(Reason::Ignored(_)) => "add --no-ignore",
            Some(_) => "name another file",
            None => "check the path",
        }))
    }
}

pub struct Inventory {
    /// For each of the ranker's sources.
    pub eligible: Vec<bool>,
    pub pinned: Vec<usize>,
    /// The sources that are left out as noise.
    set_aside: Vec<usize>,
    pub excluded: Vec<Excluded>,
}

impl Inventory {
    /// Every text file, for a commit that is not on disk.
    pub fn of_text(ranker: &Ranker) -> Self {
        let is_text = |file| ranker.corpus.member(file).is_some_and(|member| member.noise.is_none());
        let eligible = (0..ranker.corpus.sources.len()).map(is_text).collect();
        Self { eligible, pinned: Vec::new(), set_aside: Vec::new(), excluded: Vec::new() }
    }

    pub fn take(repo: &Repo, ranker: &Ranker, snapshot: &Snapshot, request: &PackRequest) -> Self {
        let sources = ranker.corpus.sources;
        let in_scope: Vec<usize> =
            (0..sources.len()).filter(|at| sources[*at].path.is_within(&request.scope)).collect();
        let is_pinned = |path: &RepoPath| request.pinned.iter().any(|pin| path.is_within(pin));
        let is_output = |path: &RepoPath| request.outputs.contains(path);

        let paths: Vec<&RepoPath> = in_scope.iter().map(|at| &sources[*at].path).collect();
        let noisy =
            noise::directories(&paths, &request.scope, |directory| ownership(repo, snapshot, directory));
        let holds_a_pin = |directory: &RepoPath| request.pinned.iter().any(|pin| pin.is_within(directory));
        let whole = noisy.iter().filter(|(directory, _)| !holds_a_pin(directory));
        let mut excluded: Vec<Excluded> = whole
            .map(|(directory, reason)| Excluded::directory(directory, Reason::Noise(reason.as_str().into())))
            .collect();
        excluded.extend(snapshot.files_within(&request.scope).iter().filter_map(|file| match &file.kind {
            FileKind::Regular | FileKind::Away | FileKind::FromGit => None,
            FileKind::Secret => Some(Excluded::file(&file.path, Reason::Secret)),
            FileKind::Link => Some(Excluded::file(&file.path, Reason::Link)),
            FileKind::Submodule => Some(Excluded::directory(&file.path, Reason::Submodule)),
            FileKind::Unreadable(_) => Some(Excluded::file(&file.path, Reason::Unreadable)),
        }));

        let mut inventory = Self {
            eligible: vec![false; sources.len()],
            pinned: Vec::new(),
            set_aside: Vec::new(),
            excluded,
        };
        for at in in_scope.into_iter().filter(|at| !is_output(&sources[*at].path)) {
            let path = &sources[at].path;
            let is_named = request.pinned.contains(path);
            let noisy_directory = noise::holder(&noisy, path);
            let reason = match (noisy_directory, ranker.corpus.member(at).map(|member| &member.noise)) {
                (Some((directory, _)), _) if !holds_a_pin(directory) => {
                    inventory.set_aside.push(at);
                    continue;
                }
                _ if !is_named && request.dropped.iter().any(|drop| path.is_within(drop)) => Reason::Dropped,
                (Some((_, reason)), _) if !is_pinned(path) => Reason::Noise(reason.as_str().into()),
                (_, None) => Reason::Unreadable,
                (_, Some(Some(Noise::OwnOutput))) => Reason::OwnOutput,
                (_, Some(Some(Noise::Unread(why, signal)))) if !(is_named && has_text(*why)) => {
                    Reason::Noise(format!("{} ({signal})", why.label()).into())
                }
                _ => {
                    inventory.eligible[at] = true;
                    inventory.pinned.extend(is_pinned(path).then_some(at));
                    continue;
                }
            };
            if matches!(reason, Reason::Noise(_)) {
                inventory.set_aside.push(at);
            }
            inventory.excluded.push(Excluded::file(path, reason));
        }
        inventory
    }

    /// The files that `route` puts among its first `count`, and that are left out as noise.
    pub fn noisy_leaders(&self, ranker: &Ranker, task: &str, count: usize) -> Result<Vec<Excluded>> {
        let path_of = |file: usize| &ranker.corpus.sources[file].path;
        let stems: HashSet<String> = words::content_stems(task).collect();
        // A second ranking is costly, and a file that is not read is found by its name alone.
        let may_lead = |file: &usize| match ranker.corpus.member(*file).map(|member| &member.noise) {
            Some(None) => true,
            None | Some(Some(Noise::OwnOutput | Noise::Unread(Unread::Binary | Unread::Empty, _))) => false,
            Some(Some(Noise::Unread(..))) => {
                let name = path_of(*file).name();
                words::content_stems(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
                    .any(|it| stems.contains(&it))
            }
        };
        let mut wider = self.eligible.clone();
        self.set_aside.iter().copied().filter(may_lead).for_each(|file| wider[file] = true);
        if wider == self.eligible {
            return Ok(Vec::new());
        }
        let ranking = ranker.rank(task, &wider)?;
        let leaders =
            ranking.files.iter().take(count).map(|ranked| ranked.file).filter(|file| !self.eligible[*file]);
        let explain = |path: &RepoPath| {
            let entry = self.excluded.iter().find(|entry| path.is_within(&entry.path))?;
            Some(Excluded::file(path, entry.reason.clone()))
        };
        Ok(leaders.map(path_of).filter_map(explain).collect())
    }

    /// Adds what lies on disk besides the ranker's files, and sees that nothing is named twice.
    pub fn add_unmapped<'a>(&mut self, unmapped: impl Iterator<Item = &'a Excluded>, request: &PackRequest) {
        self.excluded.extend(unmapped.cloned());
        // The outputs are named whether or not they exist yet, so that a second run gives the same bytes.
        self.excluded.retain(|entry| !request.outputs.contains(&entry.path));
        let outputs = request.outputs.iter().filter(|path| path.is_within(&request.scope));
        self.excluded.extend(outputs.map(|path| Excluded::file(path, Reason::OwnOutput)));
        let whole: HashSet<RepoPath> =
            self.excluded.iter().filter(|entry| entry.is_directory).map(|entry| entry.path.clone()).collect();
        self.excluded
            .retain(|entry| !noise::upwards(entry.path.directory()).any(|above| whole.contains(above)));
    }

    /// Fails for a pin that can put nothing in the pack, with the reason.
    pub fn check_pins(&self, ranker: &Ranker, request: &PackRequest) -> Result<()> {
        let is_served =
            |pin: &&RepoPath| self.pinned.iter().any(|at| ranker.corpus.sources[*at].path.is_within(pin));
        let Some(pin) = request.pinned.iter().find(|pin| !is_served(pin)) else { return Ok(()) };
        let entry = self.excluded.iter().find(|entry| pin.is_within(&entry.path));
        let reason = entry.map(|entry| entry.reason.clone());
        Err(Error::because(Exit::BadPath, BadPin { pin: pin.clone(), reason }))
    }
}

fn ownership(repo: &Repo, snapshot: &Snapshot, directory: &RepoPath) -> Ownership {
    let declares_workspaces = |above: RepoPath| {
        let manifest = snapshot.file(&above.join("package.json")).and_then(|file| snapshot.read(file).ok());
        manifest.is_some_and(|manifest| manifest.text().is_some_and(|text| text.contains("\"workspaces\"")))
    };
    if repo.git().is_some() && snapshot.files_within(directory).iter().any(|file| file.tracked) {
        Ownership::Tracked
    } else if directory.ancestors().any(declares_workspaces) {
        Ownership::Workspace
    } else {
        Ownership::Unknown
    }
}

fn has_text(why: Unread) -> bool {
    matches!(why, Unread::Generated | Unread::Lock | Unread::Minified)
}
