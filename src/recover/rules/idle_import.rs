//! A new import that its file does not use yet, which shows what was to be written next.

use super::wording::{code, some_of};
use crate::base::words;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Scene, WorkFile};
use crate::source::outline::Kind;

/// These import names in order to hand them on.
const GATHERERS: [&str; 2] = ["__init__.py", "conftest.py"];

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut places, mut claims) = (Vec::new(), Vec::new());
    for file in scene.own_sources().filter(|file| !GATHERERS.contains(&file.path().name())) {
        let (path, now) = (file.path(), file.now());
        for (name, line) in file.new_imports() {
            let is_alone = words::identifiers(now.code.as_str()).filter(|word| *word == name).count() == 1;
            // What has moved out of a file is imported for those who still take it from there.
            if !is_alone || file.overall.old.declares(name) || works_unnamed(scene, file, name, line) {
                continue;
            }
            let claim = Claim::inference(
                format!("{path}:{line} newly imports {}, and does not use it yet.", code(name)),
                "The name occurs nowhere else in the file's code.",
                "It may be imported for a side effect, or for other files to take from this one.",
            );
            claims.push(draft.claim(claim.at(path, line), [now.around(line)]));
            places.push(format!("{} ({path}:{line})", code(name)));
        }
    }
    let step = format!("Write the code that was to use the new import of {}.", some_of(places));
    draft.recommend(Urgency::Unfinished, step, claims);
}

/// Re-exports, compiler directives, and whatever may be a Rust trait.
fn works_unnamed(scene: &Scene, file: &WorkFile, name: &str, line: usize) -> bool {
    let first_line = file.now().import_at(line).map_or(line, |lines| *lines.start());
    let opening = file.now().code.line(first_line).trim_start();
    let is_own_type = || {
        let mut sources = scene.uses.sources(name);
        scene.reach.imports.taking(file.path(), name).is_some()
            && sources.any(|other| other.symbols().iter().any(|it| it.name == name && it.kind != Kind::Trait))
    };
    opening.starts_with("pub")
        || opening.contains("__future__")
        || name == "React"
        || file.path().name().ends_with(".rs") && name.starts_with(char::is_uppercase) && !is_own_type()
}
