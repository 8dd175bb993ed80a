//! Who uses the symbols that lead a pack, and which tests reach them.

use super::plan::Candidate;
use super::render;
use super::request::PackRequest;
use crate::base::{RepoPath, Result, Warnings};
use crate::map::index::{Index, Snapshot};
use crate::search::impact;
use crate::search::route::Ranker;

const HEADING: &str = "Callers and tests";
const LEADING_FILES: usize = 3;
const SYMBOLS_PER_FILE: usize = 2;
const MOST_USES: usize = 60;
const MOST_TESTS: usize = 5;
const BUDGET_PERCENT: usize = 20;

/// It quotes only what `is_packable` accepts. Empty if no symbol leads or nothing fits.
pub fn section(
    (index, snapshot, ranker): (&Index, &Snapshot, &Ranker),
    candidates: &[Candidate],
    request: &PackRequest,
    is_packable: impl Fn(&RepoPath) -> bool,
    warnings: &Warnings,
) -> Result<String> {
    let leaders = candidates.iter().filter(|it| it.pinned || it.chance > 0.0).take(LEADING_FILES);
    let targets = |leader: &Candidate| {
        let path = &ranker.corpus.sources[leader.file].path;
        let spans = leader.explanation.spans.iter().take(SYMBOLS_PER_FILE);
        spans.map(|span| format!("{path}:{}", span.start)).collect::<Vec<_>>()
    };
    let asked = impact::ImpactRequest {
        targets: leaders.flat_map(targets).collect(),
        limit: MOST_USES,
        ..Default::default()
    };
    if asked.targets.is_empty() {
        warnings.add("the task leads to no symbol, so there are no callers to add");
        return Ok(String::new());
    }
    let mut found = impact::of_targets(index, snapshot, ranker, &asked, warnings)?;
    found.symbols.iter_mut().for_each(|symbol| symbol.uses.retain(|it| is_packable(&it.path)));
    found.tests.truncate(MOST_TESTS);
    found.command = None;
    loop {
        let section = render::block(HEADING, "text", &found.to_string());
        if request.tokenizer.count(&section) <= request.budget.saturating_mul(BUDGET_PERCENT) / 100 {
            return Ok(section);
        }
        let longest = found.symbols.iter_mut().max_by_key(|symbol| symbol.uses.len());
        if longest.and_then(|symbol| symbol.uses.pop()).is_none() {
            warnings.add("the callers and tests do not fit; raise the budget");
            return Ok(String::new());
        }
    }
}
