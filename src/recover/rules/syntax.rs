//! A changed file that the parser accepted before and rejects now.

use super::conflicts;
use super::wording::some_of;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut places, mut claims) = (Vec::new(), Vec::new());
    for file in scene.work.iter().filter(|file| conflicts::regions(file.now()).is_empty()) {
        let before = &file.overall.old;
        let Some(line) = file.now().syntax_error.filter(|_| before.syntax_error.is_none()) else { continue };
        let (path, verb) = (file.path(), if before.exists { "no longer parses" } else { "does not parse" });
        let claim = Claim::fact(format!("{path} {verb}: the parser first objects at line {line}.")).limited(
            "The parser is tree-sitter, which rejects some valid code and may stop after the real mistake.",
        );
        claims.push(draft.claim(claim.at(path, line), [file.now().around(line)]));
        places.push(format!("{path}:{line}"));
    }
    draft.recommend(Urgency::Syntax, format!("Check the syntax at {}.", some_of(places)), claims);
}
