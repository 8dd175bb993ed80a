//! How much is uncommitted, and the step that remains when nothing is wrong.

use super::wording::some_of;
use crate::base::text;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let Some(status) = &scene.status else { return };
    let entries = &status.entries;
    let (scope, elsewhere) = (&scene.scope, status.elsewhere.len());
    let said = match (entries.len(), elsewhere) {
        (0, 0) => "Nothing is uncommitted.".to_owned(),
        (count, 0) => format!("Uncommitted: {}.", text::count(count, "file")),
        (count, _) => {
            format!("Uncommitted: {} under {scope}, and {elsewhere} elsewhere.", text::count(count, "file"))
        }
    };
    let claim = draft.claim(Claim::fact(said), [status.record()]);
    let partly_staged = some_of(
        entries.iter().filter(|entry| entry.is_staged() && entry.is_unstaged()).map(|entry| &entry.path),
    );
    let mut views = Vec::new();
    views.extend(entries.iter().any(|entry| entry.is_staged()).then_some("`git diff --staged`"));
    views.extend(entries.iter().any(|entry| entry.is_unstaged()).then_some("`git diff`"));
    views.extend(entries.iter().any(|entry| entry.is_untracked()).then_some("the untracked files"));
    let (urgency, step) = match &scene.history.own {
        _ if !scene.operations.is_empty() || entries.iter().any(|entry| entry.conflicted) => return,
        _ if entries.is_empty() && elsewhere > 0 => {
            (Urgency::Review, format!("The changes lie outside {scope}: run `warlock recover` at the root."))
        }
        _ if entries.is_empty() && scene.history.own.is_none() => {
            (Urgency::Nothing, "There is no interrupted work to pick up.".to_owned())
        }
        Some(own) if entries.is_empty() => {
            (Urgency::Review, format!("Review the commits since {0}: `git diff {0}...`.", own.base))
        }
        _ if status.commit.is_none() => {
            (Urgency::Review, "Make the first commit, so that later changes can be seen.".to_owned())
        }
        _ if partly_staged.is_empty() => {
            (Urgency::Review, format!("Review {}, then commit.", text::list(&views)))
        }
        _ => (
            Urgency::Review,
            format!("Review {}, then commit. Only partly staged: {partly_staged}.", text::list(&views)),
        ),
    };
    draft.recommend(urgency, step, [claim]);
}
