//! A source file that was deleted or renamed, and is still imported by its old name.

use super::naming::share_a_language;
use super::wording::{excerpts, places};
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Occurrence, Scene, is_import};
use crate::recover::pattern::pattern;
use crate::source::outline::part::{self, Part};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut all_imports, mut claims) = (Vec::new(), Vec::new());
    for file in scene.sources().filter(|file| file.part != Part::Test) {
        let Some(old) = file.vacated() else { continue };
        let module = part::subject(old);
        let remaining = scene.snapshot().files().iter().map(|other| &other.path);
        let mut namesakes =
            remaining.filter(|other| part::subject(other) == module && share_a_language(other, old));
        if namesakes.any(|other| Part::of(other) != Part::Test) {
            continue;
        }
        // `import json` may well mean the library, unless it stands beside the file.
        let own = pattern(&format!(
            r"(?: [./:] | \bmod\s | \.\w*\s import\s.* ) \b{} (?: [^\w-] | $ )",
            regex::escape(module)
        ));
        let imports_it = |found: &Occurrence| {
            let is_beside =
                found.file.path.directory() == old.directory() && !found.code().contains(['"', '\'']);
            let is_own = is_beside || own.is_match(found.code());
            is_import(found.code()) && is_own && share_a_language(&found.file.path, old)
        };
        let imports: Vec<Occurrence> = scene.uses.in_code(module).filter(imports_it).collect();
        let Some(first) = imports.first() else { continue };
        let fate =
            if file.now().exists { format!("was renamed to {}", file.path()) } else { "was deleted".into() };
        let claim = Claim::inference(
            format!("{old} {fate}, but `{module}` is still imported at {}.", places(&imports)),
            "No other source file has that name.",
            "Imports are matched as text: one may mean a library of the same name.",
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
