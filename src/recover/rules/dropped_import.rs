//! An import that the work removed from a file which still needs it.

use super::wording::{code, excerpts, places, some_of};
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Occurrence, Scene};
use crate::source::names::Fate;

/// Names that code often imports, and that the language also has without an import.
const BUILT_IN: &str =
    "Box Option Result String Vec char env f32 f64 i32 i64 open range str u8 u16 u32 u64 usize vec";

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut names, mut all_uses, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    let removed = scene.sources().flat_map(|file| file.overall.symbols_that(Fate::Removed));
    // `removed_name` speaks of these.
    let removed: Vec<&str> = removed.map(|symbol| symbol.name.as_str()).collect();
    for file in scene.sources().filter(|file| file.now().syntax_error.is_none()) {
        let now = &file.overall.new;
        let (before, after) = (file.overall.old.imported_names(), now.imported_names());
        if now.wildcard_imports() > file.overall.old.wildcard_imports() {
            continue;
        }
        for name in before.into_keys().filter(|name| !after.contains_key(name)) {
            // A Rust crate can be named without its import.
            let is_crate = file.path().name().ends_with(".rs")
                && file.overall.old.outline.imports.iter().any(|path| path == name);
            if is_crate
                || BUILT_IN.split(' ').any(|built_in| built_in == name)
                || removed.contains(&name)
                || now.facts().declares(name)
            {
                continue;
            }
            let bare = now.facts().written(name).filter(|it| it.is_bare && now.import_at(it.line).is_none());
            let uses: Vec<Occurrence> =
                bare.map(|it| Occurrence { file: now.clone(), line: it.line }).collect();
            let Some(first) = uses.first() else { continue };
            let claim = Claim::inference(
                format!("{} is no longer imported, but is still used at {}.", code(name), places(&uses)),
                "The work removed its import, and nothing else in the file binds the name.",
                "A wildcard import, a macro or the language itself may supply it.",
            );
            let records = excerpts(&uses).chain(file.diff_records());
            claims.push(draft.claim(claim.at(file.path(), first.line), records));
            names.push(code(name));
            all_uses.extend(uses);
        }
    }
    let step =
        format!("Import or replace {}, whose import was removed: {}.", some_of(names), places(&all_uses));
    draft.recommend(Urgency::Broken, step, claims);
}
