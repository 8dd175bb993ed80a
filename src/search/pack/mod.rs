//! The code that a task needs, inside a hard token budget.

mod changes;
mod disk;
mod excerpt;
mod inventory;
mod manifest;
mod noise;
mod packer;
mod plan;
mod render;

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::thread;

use rayon::iter::Either;
use rayon::prelude::*;

pub use excerpt::Form;

use crate::base::tokens::Tokenizer;
use crate::base::{RepoPath, Result, secrets};
use crate::map::index::Snapshot;
use crate::search::route::{Router, Source};
use crate::source::repo::Repo;
use disk::Unmapped;
use inventory::Inventory;

/// Every path is from the root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// The directory to pack. The output's paths are relative to it.
    pub scope: RepoPath,
    pub task: String,
    pub budget: usize,
    pub tokenizer: Tokenizer,
    /// Files and directories that come first, whatever their rank.
    pub pinned: Vec<RepoPath>,
    /// What to do about a pin that cannot be packed, where the command line's remedies do not apply.
    pub pin_remedy: Option<&'static str>,
    /// Files and directories to leave out.
    pub dropped: Vec<RepoPath>,
    /// Where the pack and its manifest will be written.
    pub outputs: Vec<RepoPath>,
    /// Text to open the pack with.
    pub brief: Option<String>,
    /// Add the uncommitted changes.
    pub diff: bool,
    pub no_ignore: bool,
    /// Give the files' paths from the root, and not from `scope`.
    pub paths_from_root: bool,
}

#[derive(Clone, Debug)]
pub struct Pack {
    pub text: String,
    pub budget: usize,
    /// The tokens of `text`, never more than the budget.
    pub used: usize,
    /// Best first.
    pub included: Vec<Included>,
    /// All else that lies under the packed directory, sorted by path.
    pub excluded: Vec<Excluded>,
}

#[derive(Clone, Debug)]
pub struct Included {
    pub path: RepoPath,
    pub tokens: usize,
    pub form: Form,
    pub reason: String,
    /// Where its section stands in the pack's text, in bytes.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Excluded {
    pub path: RepoPath,
    /// The entry stands for everything in it.
    pub is_directory: bool,
    pub reason: String,
}

impl Request {
    pub fn new(task: impl Into<String>, budget: usize) -> Self {
        Self { task: task.into(), budget, ..Self::default() }
    }
}

impl Pack {
    /// `used U/B tokens, N included, M excluded`
    pub fn summary(&self) -> String {
        let Self { used, budget, included, excluded, .. } = self;
        format!("used {used}/{budget} tokens, {} included, {} excluded", included.len(), excluded.len())
    }
}

impl Excluded {
    fn file(path: &RepoPath, reason: impl Into<String>) -> Self {
        Self { path: path.clone(), is_directory: false, reason: reason.into() }
    }

    fn directory(path: &RepoPath, reason: impl Into<String>) -> Self {
        Self { is_directory: true, ..Self::file(path, reason) }
    }
}

/// Fails, with exit code 2, if a pin names nothing that can be packed.
pub fn build(router: &mut Router, snapshot: &Arc<Snapshot>, request: &Request) -> Result<Pack> {
    let index = router.index().clone();
    let repo = index.repo();
    thread::scope(|scope| {
        let survey = scope.spawn(|| disk::survey(repo, snapshot, &request.scope, request.no_ignore));
        let unmapped = LazyLock::new(|| survey.join().unwrap_or_default());
        let (admitted, refused) =
            if request.no_ignore { admit(repo, &unmapped, request) } else { Default::default() };
        router.consult(snapshot, &admitted, |ranker| {
            let mut inventory = Inventory::take(ranker, snapshot, request);
            let packer = packer::Packer::gather(repo, snapshot, ranker, request, &inventory)?;
            inventory.add_unmapped(unmapped.excluded.iter().chain(&refused), request);
            inventory.check_pins(ranker, request)?;
            Ok(packer.finish(inventory))
        })
    })
}

/// Reads the ignored files, except the secret ones and those in a noisy directory.
fn admit(repo: &Repo, unmapped: &Unmapped, request: &Request) -> (Vec<Source>, Vec<Excluded>) {
    let mut paths: Vec<&RepoPath> = unmapped.admitted.iter().collect();
    paths.sort();
    let noisy = noise::directories(&paths, &request.scope);
    paths.retain(|path| !noisy.iter().any(|(directory, _)| path.is_within(directory)));
    let read = |path: &&RepoPath| match repo.read(path) {
        _ if secrets::is_secret_file(path.name()) => Err(Excluded::file(path, inventory::SECRET)),
        Ok(content) => Ok(Source { path: (*path).clone(), digest: content.digest, size: content.size }),
        Err(_) => Err(Excluded::file(path, inventory::UNREADABLE)),
    };
    let (admitted, mut refused): (Vec<Source>, Vec<Excluded>) =
        paths.par_iter().partition_map(|path| read(path).map_or_else(Either::Right, Either::Left));
    refused.extend(noisy.iter().map(|(directory, reason)| Excluded::directory(directory, reason)));
    (admitted, refused)
}
