//! Every declaration in the repository, taken from the search index when it is first needed.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::{Digest, RepoPath, Result, Warnings};
use crate::live::LiveRepo;
use crate::map::index::Snapshot;
use crate::source::outline::part::Part;
use crate::source::outline::{Kind, Symbol};

#[derive(Clone)]
pub struct FileSymbols {
    digest: Digest,
    pub part: Part,
    pub symbols: Arc<[Symbol]>,
}

#[derive(Default)]
pub struct SymbolTable {
    /// The hash of the files that it answers for.
    hash: Option<Digest>,
    pub files: BTreeMap<RepoPath, FileSymbols>,
}

impl SymbolTable {
    pub fn declared_at(&self, path: &RepoPath, line: usize) -> impl Iterator<Item = &Symbol> {
        let symbols = self.files.get(path).into_iter().flat_map(|file| file.symbols.iter());
        symbols.filter(move |symbol| symbol.line == line)
    }

    /// Reads only the files that changed since the last call.
    pub fn refresh(&mut self, live: &LiveRepo, snapshot: &Arc<Snapshot>, warnings: &Warnings) -> Result<()> {
        if self.hash == Some(snapshot.hash()) {
            return Ok(());
        }
        self.files = live.router().search(snapshot, warnings, |corpus| {
            let of_file = |at: usize| {
                let source = &corpus.sources[at];
                if let Some(known) =
                    self.files.get(&source.path).filter(|known| known.digest == source.digest)
                {
                    return Ok((source.path.clone(), known.clone()));
                }
                let symbols =
                    corpus.symbols(at)?.into_iter().filter(|symbol| symbol.kind != Kind::Key).collect();
                Ok((
                    source.path.clone(),
                    FileSymbols { digest: source.digest, part: Part::of(&source.path), symbols },
                ))
            };
            (0..corpus.sources.len()).into_par_iter().map(of_file).collect()
        })?;
        self.hash = Some(snapshot.hash());
        Ok(())
    }
}
