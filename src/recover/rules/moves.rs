//! Code that left one file and arrived in another, which git shows as unrelated changes.

use super::wording::{agree, code, some_of};
use crate::base::words;
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::observe::Scene;
use crate::source::names::Fate;
use crate::source::outline::Symbol;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    for from in scene.sources() {
        let left = from.overall.symbols_that(Fate::Removed);
        let left: Vec<&Symbol> =
            left.filter(|symbol| words::is_distinctive(&symbol.qualified()) && !symbol.test).collect();
        for to in scene.sources().filter(|to| to.path() != from.path() && !left.is_empty()) {
            let arrived: Vec<String> = to.overall.symbols_that(Fate::Added).map(Symbol::qualified).collect();
            let moved: Vec<String> =
                left.iter().map(|symbol| symbol.qualified()).filter(|name| arrived.contains(name)).collect();
            if moved.is_empty() {
                continue;
            }
            let (names, verb) = (some_of(moved.iter().map(code)), agree(moved.len(), "seems", "seem"));
            let claim = Claim::inference(
                format!("{names} {verb} to have moved from {} to {}.", from.path(), to.path()),
                "The same names were removed from one file and added to the other.",
                "Their bodies are not compared, and may have changed on the way.",
            );
            let arrival = to.overall.symbols_that(Fate::Added).find(|symbol| symbol.qualified() == moved[0]);
            draft.claim(
                claim.at(to.path(), arrival.map_or(1, |symbol| symbol.line)),
                from.diff_records().chain(to.diff_records()),
            );
        }
    }
}
