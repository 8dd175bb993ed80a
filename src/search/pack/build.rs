//! Builds a pack: surveys the disk while the files are ranked, and accounts for both.

use std::sync::{Arc, LazyLock};
use std::thread;

use rayon::iter::Either;
use rayon::prelude::*;

use super::disk::{self, Unmapped};
use super::exclusion::{Excluded, Reason};
use super::inventory::Inventory;
use super::noise;
use super::packer::{Pack, Packer};
use super::request::PackRequest;
use crate::base::{RepoPath, Result, Warnings, secrets};
use crate::map::index::Snapshot;
use crate::search::route::{Router, Source};
use crate::source::repo::Repo;

/// Fails, with exit code 2, if a pin names nothing that can be packed.
pub fn build(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    request: &PackRequest,
    warnings: &Warnings,
) -> Result<Pack> {
    let index = router.index().clone();
    let repo = index.repo();
    thread::scope(|scope| {
        let survey = scope.spawn(|| disk::survey(repo, snapshot, &request.scope, request.no_ignore));
        let unmapped = LazyLock::new(|| survey.join().unwrap_or_default());
        let (admitted, refused) =
            if request.no_ignore { admit(repo, &unmapped, request) } else { Default::default() };
        router.consult(snapshot, &admitted, warnings, |ranker| {
            let mut inventory = Inventory::take(repo, ranker, snapshot, request);
            let mut packer = Packer::gather(ranker, request, &inventory, |path| repo.read(path), warnings)?;
            packer.add_requested(&index, snapshot, &inventory)?;
            inventory.add_unmapped(unmapped.excluded.iter().chain(&refused), request);
            inventory.check_pins(ranker, request)?;
            Ok(packer.finish(inventory))
        })
    })
}

/// Reads the ignored files, except the secret ones and those in a noisy directory.
fn admit(repo: &Repo, unmapped: &Unmapped, request: &PackRequest) -> (Vec<Source>, Vec<Excluded>) {
    let mut paths: Vec<&RepoPath> = unmapped.admitted.iter().collect();
    paths.sort();
    let noisy = noise::directories(&paths, &request.scope, |_| noise::Ownership::Unknown);
    paths.retain(|path| noise::holder(&noisy, path).is_none());
    let read = |path: &&RepoPath| match repo.read(path) {
        _ if secrets::is_secret_file(path.as_str()) => Err(Excluded::file(path, Reason::Secret)),
        Ok(content) => {
            Ok(Source { path: (*path).clone(), digest: content.digest, size: content.size, model_line: None })
        }
        Err(_) => Err(Excluded::file(path, Reason::Unreadable)),
    };
    let (admitted, mut refused): (Vec<Source>, Vec<Excluded>) =
        paths.par_iter().partition_map(|path| read(path).map_or_else(Either::Right, Either::Left));
    refused.extend(
        noisy
            .iter()
            .map(|(directory, reason)| Excluded::directory(directory, Reason::Noise(reason.as_str().into()))),
    );
    (admitted, refused)
}
