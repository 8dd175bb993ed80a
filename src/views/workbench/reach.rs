//! Who uses a symbol, and what the changed symbols of a file reach.

use std::sync::Arc;

use foldhash::HashSet;

use super::target::Target;
use super::theme::Tone;
use super::widgets::Line;
use crate::base::{RepoPath, Result, Warnings};
use crate::live::LiveRepo;
use crate::map::drift::Drifted;
use crate::map::index::Snapshot;
use crate::search::impact::{self, FileChange};
use crate::search::lookup::{self, RefsRequest, Use};
use crate::source::names::{Certainty, Mismatch};
use crate::source::outline;
use crate::source::repo::Content;

const MOST_USES: usize = 500;

pub struct Reached {
    pub target: Target,
    /// The line of code.
    pub text: String,
    /// It was resolved to the symbol, and does not only share its name.
    pub is_certain: bool,
    /// Why the change may break it.
    pub fault: Option<Mismatch>,
}

impl From<Use> for Reached {
    fn from(found: Use) -> Self {
        let (target, is_certain) =
            (Target::at(&found.path, found.line), found.certainty == Certainty::Resolved);
        Self { target, text: found.text, is_certain, fault: found.mismatch }
    }
}

impl Reached {
    pub fn row(&self, sign: Line) -> Line {
        let line = self.target.line.map(|line| format!(":{line}")).unwrap_or_default();
        // A whole path would leave no room for the code.
        let path = &self.target.path;
        let above = path.parent().and_then(|directory| directory.parent()).unwrap_or_default();
        let near = path.relative_to(&above).unwrap_or_default();
        sign.and(Tone::Muted, if above.is_root() { "" } else { "…/" })
            .and_path(&near)
            .and(Tone::Muted, line)
            .and(Tone::Text, format!("  {}", self.text))
    }
}

#[derive(Default)]
pub struct Reach {
    /// Those that may break come first, and then the certain ones.
    pub uses: Vec<Reached>,
    /// With those that are not listed.
    pub use_count: usize,
    pub tests: Vec<RepoPath>,
}

impl Reach {
    pub fn of_symbol(
        live: &LiveRepo,
        snapshot: &Arc<Snapshot>,
        path: &RepoPath,
        symbol: &str,
        warnings: &Warnings,
    ) -> Result<Self> {
        let request = RefsRequest {
            name: format!("{}#{symbol}", path.as_str()),
            limit: MOST_USES,
            ..RefsRequest::default()
        };
        let found = lookup::refs(&mut live.router(), snapshot, &request, warnings)?;
        Ok(Self {
            uses: found.uses.into_iter().map(Reached::from).collect(),
            use_count: found.use_count,
            tests: Vec::new(),
        })
    }

    /// From what the pact read, which need not be any commit.
    pub fn of_change(
        live: &LiveRepo,
        snapshot: &Arc<Snapshot>,
        drifted: &Drifted,
        warnings: &Warnings,
    ) -> Result<Self> {
        if !can_reach(drifted) {
            return Ok(Self::default());
        }
        let path = &drifted.change.path;
        let new = snapshot.file(path).map(|file| snapshot.read(file)).transpose()?;
        let old = drifted.texts.as_ref().map(|[old, _]| Content::from_bytes(path, old.as_bytes()));
        let change = match &drifted.moved_from {
            // What a move breaks is what still looks for the old file.
            Some(from) => FileChange::between(live.index(), from, old.as_ref().or(new.as_ref()), None),
            None => FileChange::between(live.index(), path, old.as_ref(), new.as_ref()),
        }?;
        let request = impact::ImpactRequest { limit: MOST_USES, ..impact::ImpactRequest::default() };
        let found = impact::of_changes(&mut live.router(), snapshot, &[change], &request, warnings)?;
        let unlisted: usize = found.symbols.iter().map(|symbol| symbol.use_count - symbol.uses.len()).sum();
        let mut uses: Vec<Reached> =
            found.symbols.into_iter().flat_map(|symbol| symbol.uses).map(Reached::from).collect();
        uses.sort_by_key(|reached| (reached.fault.is_none(), !reached.is_certain));
        let mut seen = HashSet::default();
        uses.retain(|reached| seen.insert((reached.target.path.clone(), reached.target.line)));
        let tests = found.tests.into_iter().map(|test| test.path).collect();
        Ok(Self { use_count: uses.len() + unlisted, uses, tests })
    }
}

/// Whether it is a change to code that other code can name.
pub fn can_reach(drifted: &Drifted) -> bool {
    outline::is_source(&drifted.change.path) && (!drifted.symbols.is_empty() || drifted.moved_from.is_some())
}
