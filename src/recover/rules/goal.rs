//! The original goal, which no file can prove.

use super::wording::{quote, some_of};
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::observe::Scene;

const NAMELESS_BRANCHES: [&str; 5] = ["dev", "develop", "main", "master", "trunk"];

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut hints, mut records) = (Vec::new(), Vec::new());
    if let Some(status) = &scene.status
        && let Some(branch) = status.branch.as_deref().filter(|branch| !NAMELESS_BRANCHES.contains(branch))
    {
        hints.push(format!("the branch name {branch}"));
        records.push(status.head_record());
    }
    if let Some(own) = &scene.history.own {
        hints.extend(own.log.commits.last().map(|first| format!("the commit {}", quote(&first.subject))));
        records.push(own.log.record.clone());
    }
    let hints = if hints.is_empty() { String::new() } else { format!(" Hints: {}.", some_of(hints)) };
    let claim = Claim::unknown(
        format!("The original goal is unknown.{hints}"),
        "Files show what was done, not what was meant or whether it is complete.",
    );
    draft.claim(claim, records);
}
