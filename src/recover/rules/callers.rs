//! A function whose parameters changed, and calls that still fit only the old ones.

use super::wording::{code, excerpts, places, some_of};
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;
use crate::source::names::Mismatch;

/// For each kind of outdated call: how it is called, why that is thought, and what may be wrong with the thought.
const KINDS: [(Mismatch, &str, &str, &str); 2] = [
    (
        Mismatch::Arguments,
        "the old way",
        "The arguments fit the old declaration, and none that exists now.",
        "A decorator or a macro may change what the function takes.",
    ),
    (
        Mismatch::Type,
        "with what its old parameters took",
        "A parameter has another type or another place, and the call was not edited.",
        "The argument's own type is not checked, and it may convert to the new one.",
    ),
];

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut names, mut all_calls, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    for stranded in &scene.reach.stranded {
        let (Some(file), symbol) = (scene.file(&stranded.path), &stranded.symbol) else { continue };
        for (mismatch, how, basis, limits) in KINDS {
            let calls = scene.uses.left_behind(stranded, mismatch);
            let Some(first) = calls.first() else { continue };
            let (name, path) = (code(symbol.qualified()), file.path());
            let said = format!(
                "The parameters of {name} changed in {path}, but it is still called {how} at {}.",
                places(&calls)
            );
            let records = excerpts(&calls).chain(file.diff_records());
            claims.push(
                draft.claim(Claim::inference(said, basis, limits).at(&first.file.path, first.line), records),
            );
            names.push(code(&symbol.name));
            all_calls.extend(calls);
        }
    }
    names.dedup();
    let step =
        format!("Update the calls to {}, whose parameters changed: {}.", some_of(names), places(&all_calls));
    draft.recommend(Urgency::Broken, step, claims);
}
