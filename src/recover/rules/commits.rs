//! The last commit, the branch's own commits, and commits that no branch holds.

use super::wording::{agree, some_of};
use crate::base::text;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let history = &scene.history;
    let Some(recent) = &history.recent else { return };
    if let Some(last) = recent.commits.first() {
        let said = format!("The last commit is {last}, of {}.", last.date);
        draft.claim(Claim::fact(said), [recent.record.clone()]);
    }
    if let Some(adrift) = &history.adrift {
        let (count, listed) = (adrift.commits.len(), some_of(&adrift.commits));
        let said =
            format!("{} {} on no branch: {listed}.", text::count(count, "commit"), agree(count, "is", "are"));
        let claim = draft.claim(Claim::fact(said), [adrift.record.clone()]);
        let step = "Put the detached commits on a branch before you leave them: `git switch -c NAME`.";
        draft.recommend(Urgency::Adrift, step, [claim]);
    } else if let Some(own) = &history.own {
        let (count, listed) = (own.log.commits.len(), some_of(&own.log.commits));
        let said = format!("HEAD has {} that {} lacks: {listed}.", text::count(count, "commit"), own.base);
        draft.claim(Claim::fact(said), [own.log.record.clone()]);
    }
    let log = history.own.as_ref().map_or(recent, |own| &own.log);
    let examined = if history.own.is_some() { log.commits.len() } else { 1 };
    let provisional = some_of(log.commits.iter().take(examined).filter(|commit| commit.is_provisional()));
    if !provisional.is_empty() {
        let claim = Claim::inference(
            format!("The work in {provisional} looks unfinished."),
            "The message marks the commit as provisional.",
            "Later changes may have completed it.",
        );
        let claim = draft.claim(claim, [log.record.clone()]);
        draft.recommend(Urgency::Loose, format!("Check what is left to do in {provisional}."), [claim]);
    }
}
