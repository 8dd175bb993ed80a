//! Who uses a symbol, and what the changed symbols of a file reach.

use std::sync::Arc;

use super::target::Target;
use super::theme::Tone;
use super::widgets::Line;
use crate::base::{RepoPath, Result, Warnings};
use crate::live::LiveRepo;
use crate::map::drift::Drifted;
use crate::map::index::Snapshot;
use crate::search::lookup;
use crate::source::names::Fate;
use crate::source::outline::Kind;

const MOST_USES: usize = 500;
const MOST_SYMBOLS: usize = 20;

pub struct Reached {
    pub target: Target,
    /// The line of code.
    pub text: String,
    /// It was resolved to the symbol, and does not only share its name.
    pub is_certain: bool,
    /// Why the change may break it.
    pub fault: Option<String>,
}

impl Reached {
    pub fn row(&self, sign: Line) -> Line {
        let line = self.target.line.map(|line| format!(":{line}")).unwrap_or_default();
        sign.and_path(&self.target.path).and(Tone::Muted, line).and(Tone::Text, format!("  {}", self.text))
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
        _path: &RepoPath,
        symbol: &str,
        warnings: &Warnings,
    ) -> Result<Self> {
        let found =
            lookup::refs(&mut live.router(), snapshot, symbol, &RepoPath::root(), MOST_USES, warnings)?;
        let uses = found.uses.into_iter().map(|found| Reached {
            target: Target::at(&found.path, found.line),
            text: found.text,
            is_certain: false,
            fault: None,
        });
        Ok(Self { uses: uses.collect(), use_count: found.use_count, tests: Vec::new() })
    }

    pub fn of_change(
        live: &LiveRepo,
        snapshot: &Arc<Snapshot>,
        drifted: &Drifted,
        warnings: &Warnings,
    ) -> Result<Self> {
        let mut reach = Self::default();
        let is_name = |kind| !matches!(kind, Kind::Heading | Kind::Key | Kind::Test);
        let edits = drifted.symbols.iter().filter(|(_, symbol)| is_name(symbol.kind) && symbol.is_telling());
        for (fate, symbol) in edits.take(MOST_SYMBOLS) {
            let found = Self::of_symbol(live, snapshot, &drifted.change.path, &symbol.qualified(), warnings)?;
            let fault = (*fate == Fate::Removed).then(|| "still used".to_owned());
            reach.use_count += found.use_count;
            reach
                .uses
                .extend(found.uses.into_iter().map(|reached| Reached { fault: fault.clone(), ..reached }));
        }
        reach.uses.sort_by_key(|reached| (reached.fault.is_none(), !reached.is_certain));
        Ok(reach)
    }
}
