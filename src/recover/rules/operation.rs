//! A merge, rebase, cherry-pick, revert or bisect in progress, and a lock that git left behind.

use super::conflicts;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Operation, Scene, Stage, WorkFile};
use crate::source::repo::{Status, StatusEntry};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let is_open = |file: &WorkFile| !conflicts::new_regions(file).is_empty();
    let any = |test: fn(&StatusEntry) -> bool| scene.status.iter().flat_map(Status::everywhere).any(test);
    let conflicted = any(|entry| entry.conflicted) || scene.work.iter().any(is_open);
    let (staged, unstaged) = (any(StatusEntry::is_staged), any(StatusEntry::is_unstaged));
    for Operation { command, detail, stage, record } in &scene.operations {
        let name = if *command == "am" { "patch series" } else { command };
        let claim = draft.claim(Claim::fact(format!("A {name} is in progress: {detail}.")), [record.clone()]);
        let step = match stage {
            Stage::Bisected => "Read the bisect's result: `git bisect log`.".to_owned(),
            Stage::Bisecting([old, new]) => {
                format!(
                    "Go on with the bisect: test this commit, then `git bisect {old}` or `git bisect {new}`."
                )
            }
            _ if conflicted => {
                format!("Once nothing is in conflict, finish the {name}: `git {command} --continue`.")
            }
            _ if unstaged && *command == "rebase" => {
                "Stage or commit the unstaged changes, and then `git rebase --continue`.".to_owned()
            }
            _ if !staged && *command == "am" => {
                "Apply the patch by hand (`git am --show-current-patch`) and stage it, then `git am --continue`."
                    .to_owned()
            }
            _ if !staged && ["cherry-pick", "revert"].contains(command) => format!(
                "Nothing is staged, so the {name} may have come out empty: `git {command} --continue` says how to go on."
            ),
            _ => format!("Finish the {name}, which has no conflicts left: `git {command} --continue`."),
        };
        draft.recommend(Urgency::Operation, step, [claim]);
    }
    if let Some(lock) = &scene.index_lock {
        let claim = Claim::fact("The index is locked, so git will refuse to stage or commit.")
            .limited("A git that is running now holds the same lock.");
        let claim = draft.claim(claim, [lock.clone()]);
        let step = format!("If no git is running, a crash left {} behind: move it aside.", lock.locator);
        draft.recommend(Urgency::Lock, step, [claim]);
    }
}
