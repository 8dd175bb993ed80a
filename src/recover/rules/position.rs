//! The branch, HEAD and the upstream.

use crate::base::text;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::observe::Scene;
use crate::source::repo::Status;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let Some(status) = &scene.status else { return without_git(scene, draft) };
    let said = match (&status.branch, status.short_commit()) {
        (Some(branch), Some(commit)) => format!("The branch is {branch}, at {commit}."),
        (None, Some(commit)) => format!("HEAD is detached at {commit}."),
        (branch, None) => {
            format!("The branch is {}, and it has no commits.", branch.as_deref().unwrap_or("HEAD"))
        }
    };
    draft.claim(Claim::fact(said), [status.head_record()]);
    upstream(status, draft);
}

fn upstream(status: &Status, draft: &mut DossierDraft) {
    let Some(upstream) = &status.upstream else { return };
    let commits = |count| text::count(count, "commit");
    let (standing, step) = match status.distance {
        None => ("is gone".to_owned(), None),
        Some((0, 0)) => ("is at the same commit".to_owned(), None),
        Some((ahead, 0)) => (format!("lacks {}", commits(ahead)), Some(format!("Push {}", commits(ahead)))),
        Some((0, behind)) => (
            format!("has {} more", commits(behind)),
            Some(format!("Bring in {} from {upstream}", commits(behind))),
        ),
        Some((ahead, behind)) => (
            format!("has diverged: it lacks {} and has {behind} of its own", commits(ahead)),
            Some(format!("Reconcile with {upstream}, which has diverged,")),
        ),
    };
    let claim =
        Claim::fact(format!("The upstream, {upstream}, {standing}.")).limited("As of the last fetch.");
    let claim = draft.claim(claim, [status.head_record()]);
    if let Some(step) = step {
        draft.recommend(Urgency::Sync, format!("{step} when the work here is ready."), [claim]);
    }
}

fn without_git(scene: &Scene, draft: &mut DossierDraft) {
    let files = scene.snapshot().files_within(&scene.scope);
    let listing: String = files.iter().map(|file| format!("{}\n", file.path)).collect();
    let record = Evidence::new(EvidenceSource::Listing, &format!("files under {}", scene.scope), &listing);
    draft.claim(Claim::fact(format!("The folder holds {}.", text::count(files.len(), "file"))), [record]);
    let claim = Claim::unknown(
        "What changed, and when, is unknown: git has no record of this folder.",
        "This is not a git repository, or git is not installed, so there is nothing to compare the files with.",
    );
    let claim = draft.claim(claim, []);
    draft.recommend(Urgency::Risk, "Start a history, so that changes can be seen: `git init`.", [claim]);
}
