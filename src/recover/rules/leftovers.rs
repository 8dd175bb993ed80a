//! Files that an editor or `patch` leaves behind when it is interrupted.

use super::wording::some_of;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Scene, WorkFile};

struct Leftover {
    matches: fn(&str) -> bool,
    meaning: &'static str,
    rationale: &'static str,
    step: &'static str,
}

const LEFTOVERS: [Leftover; 2] = [
    Leftover {
        matches: |name| name.ends_with(".rej"),
        meaning: "part of a patch that did not apply",
        rationale: "`patch` and `git apply --reject` save the hunks that fail under this name.",
        step: "Apply by hand the rejected hunks in",
    },
    Leftover {
        matches: |name| {
            name.starts_with('.') && (name.ends_with(".swp") || name.ends_with(".swo"))
                || name.len() > 2 && name.starts_with('#') && name.ends_with('#')
        },
        meaning: "edits that were never saved",
        rationale: "Vim and Emacs keep unsaved text under such a name, and remove it when they close.",
        step: "Let your editor recover unsaved edits from",
    },
];

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    for Leftover { matches, meaning, rationale, step } in LEFTOVERS {
        let untracked = scene.work.iter().filter(|file| file.entry.is_untracked());
        let found: Vec<_> = untracked.filter(|file| matches(file.path().name())).collect();
        let claim = |file: &&WorkFile| {
            let said = format!("{} may hold {meaning}.", file.path());
            let claim = Claim::inference(said, rationale, "It may be in use, or already dealt with.");
            draft.claim(claim.at(file.path(), 1), file.diff_records())
        };
        let claims: Vec<_> = found.iter().map(claim).collect();
        draft.recommend(
            Urgency::Risk,
            format!("{step} {}.", some_of(found.iter().map(|file| file.path()))),
            claims,
        );
    }
}
