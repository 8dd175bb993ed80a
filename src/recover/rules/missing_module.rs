//! A new import of one of the project's own files, which does not exist.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::wording::{code, some_of};
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Scene, WorkFile};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut wanted, mut claims) = (BTreeMap::new(), Vec::new());
    // `moved_module` speaks of these.
    let gone = scene.sources().filter_map(WorkFile::vacated);
    let dangling: Vec<_> = gone.flat_map(|old| scene.reach.imports.still_of(old)).collect();
    for file in scene.sources() {
        let path = file.path();
        let new_imports = scene.reach.imports.own(path).filter(|import| is_new(file, &import.lines));
        let missing: BTreeSet<_> = new_imports
            .filter_map(|import| Some((*import.lines.start(), import.missing.as_ref()?)))
            .collect();
        for (line, module) in
            missing.into_iter().filter(|(line, _)| !dangling.contains(&&(path.clone(), *line)))
        {
            let name = code(module.name());
            let claim = Claim::inference(
                format!("{path}:{line} imports the module {name}, but nothing is at {module}."),
                "The import is of the project's own code, and no file or directory is where it leads.",
                "A build may make the file.",
            );
            claims.push(draft.claim(claim.at(path, line), [file.now().around(line)]));
            wanted.entry(module).or_insert_with(|| format!("{name} ({path}:{line})"));
        }
    }
    let step = format!("Write the missing module, or mend its import: {}.", some_of(wanted.values()));
    draft.recommend(Urgency::Broken, step, claims);
}

/// A statement has its path at one end, and a relative path means something new in another folder.
fn is_new(file: &WorkFile, statement: &RangeInclusive<usize>) -> bool {
    let has_moved = file.vacated().is_some_and(|old| old.directory() != file.path().directory());
    has_moved || [statement.start(), statement.end()].iter().any(|line| file.overall.added.contains(line))
}
