//! A name that the work takes out of one function after another, and has not yet taken out of all.

use std::collections::BTreeMap;

use super::wording::{CITED, code, excerpts, places, some_of};
use crate::base::text;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Occurrence, Scene, WorkFile};
use crate::recover::roles::share_a_language;
use crate::source::outline::part::Part;

/// Fewer functions than this may have lost a name by chance.
const LEAST_FUNCTIONS: usize = 3;
/// With many more lines than this left for each function done, the name is meant to stay.
const MOST_LEFT_EACH: usize = 6;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let mut shed: BTreeMap<&str, Vec<&WorkFile>> = BTreeMap::new();
    for file in scene.own_sources().filter(|file| file.part == Part::Product) {
        file.shed_names().into_iter().for_each(|name| shed.entry(name).or_default().push(file));
    }
    let (mut names, mut all_left, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    for (name, files) in shed.into_iter().filter(|(_, files)| files.len() >= LEAST_FUNCTIONS) {
        let uses =
            scene.uses.in_code(name).filter(|found| share_a_language(&found.file.path, files[0].path()));
        let (declarations, mut left): (Vec<Occurrence>, Vec<Occurrence>) =
            uses.partition(|found| found.declares(name));
        if declarations.is_empty() || declarations.iter().chain(&left).any(|found| scene.is_added(found)) {
            continue;
        }
        left.retain(|found| Part::of(&found.file.path) == Part::Product && !found.is_import());
        let Some(first) = left.first().filter(|_| left.len() <= MOST_LEFT_EACH * files.len()) else {
            continue;
        };
        let (done, to_do) = (text::count(files.len(), "function"), text::count(left.len(), "line"));
        let claim = Claim::inference(
            format!(
                "{} seems to be on its way out: it has left {done}, and is still on {to_do}: {}.",
                code(name),
                places(&left)
            ),
            "The work removed the name from several functions, and wrote it on no new line.",
            "The remaining uses may be meant to stay.",
        );
        let diffs = files.iter().take(CITED).flat_map(|file| file.diff_records());
        let records = excerpts(&left).chain(diffs);
        claims.push(draft.claim(claim.at(&first.file.path, first.line), records));
        names.push(code(name));
        all_left.extend(left);
    }
    let step = format!("Go on replacing {}: {}.", some_of(names), places(&all_left));
    draft.recommend(Urgency::Unfinished, step, claims);
}
