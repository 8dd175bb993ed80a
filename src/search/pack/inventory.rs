//! Sorts the files under the packed directory into those that may be packed and those that may not.

use foldhash::HashSet;

use super::{Excluded, Request, noise};
use crate::base::{Error, RepoPath, Result};
use crate::map::index::{FileKind, Snapshot};
use crate::search::route::{Noise, Ranker};
use crate::source::repo::Unread;

pub const LINK: &str = "symbolic link, not followed";
pub const SECRET: &str = "secret file (its name)";
pub const UNREADABLE: &str = "unreadable";
const OWN_OUTPUT: &str = "an output of `warlock pack`";

pub struct Inventory {
    /// For each of the ranker's sources.
    pub eligible: Vec<bool>,
    pub pinned: Vec<usize>,
    pub excluded: Vec<Excluded>,
}

impl Inventory {
    pub fn take(ranker: &Ranker, snapshot: &Snapshot, request: &Request) -> Self {
        let sources = ranker.sources();
        let in_scope: Vec<usize> =
            (0..sources.len()).filter(|at| sources[*at].path.is_within(&request.scope)).collect();
        let is_pinned = |path: &RepoPath| request.pinned.iter().any(|pin| path.is_within(pin));
        let is_output = |path: &RepoPath| request.outputs.contains(path);

        let paths: Vec<&RepoPath> = in_scope.iter().map(|at| &sources[*at].path).collect();
        let noisy = noise::directories(&paths, &request.scope);
        let holds_a_pin = |directory: &RepoPath| request.pinned.iter().any(|pin| pin.is_within(directory));
        let whole = noisy.iter().filter(|(directory, _)| !holds_a_pin(directory));
        let mut excluded: Vec<Excluded> =
            whole.map(|(directory, reason)| Excluded::directory(directory, reason)).collect();
        excluded.extend(snapshot.files_within(&request.scope).iter().filter_map(|file| match &file.kind {
            FileKind::Regular | FileKind::Away | FileKind::FromGit => None,
            FileKind::Secret => Some(Excluded::file(&file.path, SECRET)),
            FileKind::Link => Some(Excluded::file(&file.path, LINK)),
            FileKind::Submodule => Some(Excluded::directory(&file.path, "submodule")),
            FileKind::Unreadable(_) => Some(Excluded::file(&file.path, UNREADABLE)),
        }));

        let mut inventory = Self { eligible: vec![false; sources.len()], pinned: Vec::new(), excluded };
        for at in in_scope.into_iter().filter(|at| !is_output(&sources[*at].path)) {
            let path = &sources[at].path;
            let is_named = request.pinned.contains(path);
            let noisy_directory = noisy.iter().find(|(directory, _)| path.is_within(directory));
            let reason = match (noisy_directory, ranker.member(at).map(|member| &member.noise)) {
                (Some((directory, _)), _) if !holds_a_pin(directory) => continue,
                _ if !is_named && request.dropped.iter().any(|drop| path.is_within(drop)) => {
                    "dropped on request".to_owned()
                }
                (Some((_, reason)), _) if !is_pinned(path) => reason.clone(),
                (_, None) => UNREADABLE.to_owned(),
                (_, Some(Some(Noise::OwnOutput))) => OWN_OUTPUT.to_owned(),
                (_, Some(Some(Noise::Unread(why, signal)))) if !(is_named && has_text(*why)) => {
                    format!("{} ({signal})", why.label())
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
        self.excluded.extend(outputs.map(|path| Excluded::file(path, OWN_OUTPUT)));
        let whole: HashSet<RepoPath> =
            self.excluded.iter().filter(|entry| entry.is_directory).map(|entry| entry.path.clone()).collect();
        self.excluded
            .retain(|entry| !noise::upwards(entry.path.directory()).any(|above| whole.contains(above)));
    }

    /// Fails for a pin that can put nothing in the pack, with the reason.
    pub fn check_pins(&self, ranker: &Ranker, request: &Request) -> Result<()> {
        let is_served =
            |pin: &&RepoPath| self.pinned.iter().any(|at| ranker.sources()[*at].path.is_within(pin));
        let Some(pin) = request.pinned.iter().find(|pin| !is_served(pin)) else { return Ok(()) };
        let (cause, remedy) = match self.excluded.iter().find(|entry| pin.is_within(&entry.path)) {
            Some(entry) if entry.reason.starts_with("ignored") => ("it is ignored", "add --no-ignore"),
            Some(entry) => (entry.reason.as_ref(), "name another file"),
            None => ("there is no text to pack there", "check the path"),
        };
        Err(Error::path(format!("cannot include {pin}: {cause}; {}", request.pin_remedy.unwrap_or(remedy))))
    }
}

fn has_text(why: Unread) -> bool {
    matches!(why, Unread::Generated | Unread::Lock | Unread::Minified)
}
