//! Work that was set aside.

use super::wording::{quote, some_of};
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;
use crate::recover::{Claim, ClaimId};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let branch = scene.status.as_ref().and_then(|status| status.branch.as_deref());
    let mut nearest: Option<(bool, &str, ClaimId)> = None;
    for stash in &scene.history.stashes {
        let (subject, files) = (quote(&stash.subject), some_of(&stash.files));
        let said = format!("{}, {subject} of {}, holds changes to {files}.", stash.name, stash.date);
        let claim = draft.claim(Claim::fact(said), [stash.record.clone()]);
        let is_from_here = branch.is_none_or(|branch| stash.subject.contains(&format!("n {branch}:")));
        // The newest from this branch, or else the newest.
        if nearest.as_ref().is_none_or(|(was_from_here, ..)| is_from_here && !was_from_here) {
            nearest = Some((is_from_here, &stash.name, claim));
        }
    }
    if let Some((_, name, claim)) = nearest {
        let step = format!("Look at the work that was set aside: `git stash show -p -u {name}`.");
        draft.recommend(Urgency::Review, step, [claim]);
    }
}
