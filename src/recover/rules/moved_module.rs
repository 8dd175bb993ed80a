//! A source file that was deleted or renamed, and is still imported by its old name.

use super::{CITED, agree, is_import, pattern, share_a_language, some_of};
use crate::recover::Claim;
use crate::recover::findings::{Findings, Urgency};
use crate::recover::observe::{Scene, Use};
use crate::route::role::{self, Role};

pub fn check(scene: &Scene, findings: &mut Findings) {
    let (mut places, mut claims) = (Vec::new(), Vec::new());
    for file in scene.sources().filter(|file| file.role != Role::Test) {
        let Some(old) = file.vacated() else { continue };
        let module = role::subject(old);
        let remaining = scene.snapshot().files().iter().map(|other| &other.path);
        let mut namesakes =
            remaining.filter(|other| role::subject(other) == module && share_a_language(other, old));
        if namesakes.any(|other| Role::of(other) != Role::Test) {
            continue;
        }
        // `import json` may well mean the library, unless it stands beside the file.
        let own =
            pattern(&format!(r"(?: [./:] | \bmod\s | \.\w*\s import\s.* ) \b{}\b", regex::escape(module)));
        let imports_it = |found: &Use| {
            let is_own = found.file.path.directory() == old.directory() || own.is_match(found.code());
            is_import(found.code()) && is_own && share_a_language(&found.file.path, old)
        };
        let imports: Vec<Use> = scene.uses.in_code(module).filter(imports_it).collect();
        let Some(first) = imports.first() else { continue };
        let fate =
            if file.now().exists { format!("was renamed to {}", file.path()) } else { "was deleted".into() };
        let (importers, verb) =
            (some_of(imports.iter().map(Use::place)), agree(imports.len(), "imports", "import"));
        let claim = Claim::inference(
            format!("{old} {fate}, but {importers} still {verb} `{module}`."),
            "No other source file has that name.",
            "Imports are matched as text: one may mean a library of the same name.",
        );
        let records = imports.iter().take(CITED).map(Use::record).chain(file.diff_records());
        claims.push(findings.claim(claim.at(&first.file.path, first.line), records));
        places.extend(imports.iter().map(Use::place));
    }
    findings.recommend(
        Urgency::Broken,
        format!("Mend the imports of a file that is gone: {}.", some_of(places)),
        claims,
    );
}
