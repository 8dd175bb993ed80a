//! Sorts the files under the packed directory into those that may be packed and those that may not.

use std::fmt;

use foldhash::HashSet;

use super::exclusion::{Excluded, Reason};
use super::noise;
use super::request::Request;
use crate::base::{Error, Exit, RepoPath, Result};
use crate::map::index::{FileKind, Snapshot};
use crate::search::route::{Noise, Ranker};
use crate::source::repo::Unread;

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
    pub excluded: Vec<Excluded>,
}

impl Inventory {
    pub fn take(ranker: &Ranker, snapshot: &Snapshot, request: &Request) -> Self {
        let sources = ranker.corpus.sources;
        let in_scope: Vec<usize> =
            (0..sources.len()).filter(|at| sources[*at].path.is_within(&request.scope)).collect();
        let is_pinned = |path: &RepoPath| request.pinned.iter().any(|pin| path.is_within(pin));
        let is_output = |path: &RepoPath| request.outputs.contains(path);

        let paths: Vec<&RepoPath> = in_scope.iter().map(|at| &sources[*at].path).collect();
        let noisy = noise::directories(&paths, &request.scope);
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

        let mut inventory = Self { eligible: vec![false; sources.len()], pinned: Vec::new(), excluded };
        for at in in_scope.into_iter().filter(|at| !is_output(&sources[*at].path)) {
            let path = &sources[at].path;
            let is_named = request.pinned.contains(path);
            let noisy_directory = noisy.iter().find(|(directory, _)| path.is_within(directory));
            let reason = match (noisy_directory, ranker.corpus.member(at).map(|member| &member.noise)) {
                (Some((directory, _)), _) if !holds_a_pin(directory) => continue,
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
            inventory.excluded.push(Excluded::file(path, reason));
        }
        inventory
    }

    /// Adds what lies on disk besides the ranker's files, and sees that nothing is named twice.
    pub fn add_unmapped<'a>(&mut self, unmapped: impl Iterator<Item = &'a Excluded>, request: &Request) {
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
    pub fn check_pins(&self, ranker: &Ranker, request: &Request) -> Result<()> {
        let is_served =
            |pin: &&RepoPath| self.pinned.iter().any(|at| ranker.corpus.sources[*at].path.is_within(pin));
        let Some(pin) = request.pinned.iter().find(|pin| !is_served(pin)) else { return Ok(()) };
        let entry = self.excluded.iter().find(|entry| pin.is_within(&entry.path));
        let reason = entry.map(|entry| entry.reason.clone());
        Err(Error::because(Exit::BadPath, BadPin { pin: pin.clone(), reason }))
    }
}

fn has_text(why: Unread) -> bool {
    matches!(why, Unread::Generated | Unread::Lock | Unread::Minified)
}
