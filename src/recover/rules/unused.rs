//! A new function or type that nothing refers to yet.

use super::wording::{code, some_of};
use crate::base::words;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{FileVersion, Occurrence, Scene};
use crate::source::names::Fate;
use crate::source::outline::Symbol;
use crate::source::outline::part::Part;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    // Before the first commit everything is new, the public interface included.
    if !scene.uses.complete || scene.history.recent.is_none() {
        return;
    }
    let (mut places, mut claims) = (Vec::new(), Vec::new());
    for file in scene.own_sources().filter(|file| file.part == Part::Product) {
        let (path, now) = (file.path(), file.now());
        let is_unused = |symbol: &&Symbol| {
            let is_its_own = |found: Occurrence| {
                found.file.path == *path && (symbol.start..=symbol.end).contains(&found.line)
            };
            let is_searchable = symbol.name.chars().all(words::is_identifier_char);
            is_searchable
                && !is_called_implicitly(now, symbol)
                && !scene.has_moved(symbol)
                && scene.uses.in_code(&symbol.name).all(is_its_own)
        };
        let added = file
            .overall
            .symbols_that(Fate::Added)
            .filter(|symbol| symbol.kind.is_callable() || symbol.kind.is_type() && symbol.parent.is_none());
        let mut unused: Vec<&Symbol> = added.filter(is_unused).collect();
        let owners: Vec<&str> = unused.iter().map(|symbol| symbol.name.as_str()).collect();
        unused.retain(|symbol| symbol.parent.as_deref().is_none_or(|owner| !owners.contains(&owner)));
        for symbol in unused {
            let line = symbol.line;
            let place = format!("{} ({path}:{line})", code(symbol.qualified()));
            let claim = Claim::inference(
                format!("{place} is new, and no code or test uses it yet."),
                "Its name occurs in no code outside its own declaration.",
                "It may be public API, or be reached through a framework or by reflection.",
            );
            claims
                .push(draft.claim(claim.at(path, line), [now.around(line), scene.uses.record(&symbol.name)]));
            places.push(place);
        }
    }
    draft.recommend(
        Urgency::Unfinished,
        format!("Wire in or test what nothing uses yet: {}.", some_of(places)),
        claims,
    );
}

/// Entry points, tests, special methods, and whatever a decorator or an attribute may register.
fn is_called_implicitly(version: &FileVersion, symbol: &Symbol) -> bool {
    let line = symbol.line;
    let is_decoration =
        |line: &str| line.starts_with('@') || line.starts_with("#[") && !line.starts_with("#[derive");
    let is_decorated = (symbol.start..line).any(|line| is_decoration(version.code.line(line).trim()));
    let implements = |(owner, _): &(String, String)| symbol.parent.as_ref() == Some(owner);
    is_decorated
        || symbol.test
        || !symbol.is_telling()
        || !words::is_distinctive(&symbol.name) && version.outline.bases.iter().any(implements)
        || ["main", "init"].contains(&symbol.name.as_str())
        || ["override ", "export default "].iter().any(|word| version.code.line(line).contains(word))
}
