//! A source file that was deleted or renamed, and is still imported by its old name.

use super::wording::{excerpts, places};
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut all_imports, mut claims) = (Vec::new(), Vec::new());
    for file in scene.sources() {
        let Some(old) = file.vacated() else { continue };
        let imports = scene.uses.at(scene.reach.imports.still_of(old).map(|(path, line)| (path, *line)));
        let Some(first) = imports.first() else { continue };
        let fate =
            if file.now().exists { format!("was renamed to {}", file.path()) } else { "was deleted".into() };
        let claim = Claim::inference(
            format!("{old} {fate}, but is still imported at {}.", places(&imports)),
            "These imports would lead to that file, and now lead to nothing in the repository.",
            "One may now mean a library of the same name.",
        );
        let records = excerpts(&imports).chain(file.diff_records());
        claims.push(draft.claim(claim.at(&first.file.path, first.line), records));
        all_imports.extend(imports);
    }
    draft.recommend(
        Urgency::Broken,
        format!("Mend the imports of a file that is gone: {}.", places(&all_imports)),
        claims,
    );
}
