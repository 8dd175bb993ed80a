//! A name that the work removed or renamed, and that code or a document still uses.

use super::{CITED, agree, code, is_import, share_a_language, some_of};
use crate::base::words;
use crate::outline::Symbol;
use crate::recover::dossier::Verb;
use crate::recover::findings::{Findings, Urgency};
use crate::recover::observe::{Scene, Use, Version, WorkFile, is_distinctive, tells_history};
use crate::recover::{Claim, ClaimId};
use crate::route::role;

/// Places to mend, for one step.
#[derive(Default)]
struct Mending {
    names: Vec<String>,
    places: Vec<String>,
    claims: Vec<ClaimId>,
}

pub fn check(scene: &Scene, findings: &mut Findings) {
    let (mut in_code, mut in_docs) = (Mending::default(), Mending::default());
    for file in scene.sources() {
        for symbol in file.overall.symbols_that(Verb::Removed).filter(|symbol| is_gone(scene, file, symbol)) {
            let (name, path) = (code(&symbol.name), file.path());
            let (fate, label) = match successor(file, symbol) {
                Some(new) => (
                    format!("looks renamed to {} in {path}", code(new)),
                    format!("{name} (now {})", code(new)),
                ),
                None => (format!("was removed from {path}"), format!("the removed {name}")),
            };
            let mut report = |mending: &mut Mending, uses: Vec<Use>, verb: &str, limits: &str| {
                let Some(first) = uses.first() else { return };
                let places = some_of(uses.iter().map(Use::place));
                let verb = format!("{verb}{}", agree(uses.len(), "s", ""));
                let said = format!("{name} {fate}, but {places} still {verb} it.");
                let claim = Claim::inference(
                    said,
                    "The name is no longer declared where this use could find it.",
                    limits,
                );
                let records = uses.iter().take(CITED).map(Use::record).chain(file.diff_records());
                mending.claims.push(findings.claim(claim.at(&first.file.path, first.line), records));
                mending.names.push(label.clone());
                mending.places.extend(uses.iter().map(Use::place));
            };
            let uses = scene.uses.in_code(&symbol.name).filter(|found| could_refer_to(found, file, symbol));
            report(
                &mut in_code,
                uses.collect(),
                "use",
                "Names are matched as text: a library may have the same one.",
            );
            let mentions =
                scene.uses.in_documents(&symbol.name).filter(|found| names_in_prose(found, symbol));
            report(
                &mut in_docs,
                mentions.collect(),
                "mention",
                "The document may speak of the past on purpose.",
            );
        }
    }
    for (urgency, what, mending) in [
        (Urgency::Broken, "code that still uses", in_code),
        (Urgency::Loose, "docs that still name", in_docs),
    ] {
        let step = format!("Update the {what} {}: {}.", some_of(mending.names), some_of(mending.places));
        findings.recommend(urgency, step, mending.claims);
    }
}

/// False if it has only moved, is now imported, or shares its name with something that remains.
fn is_gone(scene: &Scene, file: &WorkFile, symbol: &Symbol) -> bool {
    let name = symbol.name.as_str();
    let holds = |line: &str| words::identifiers(line).any(|word| word == name);
    let is_imported = file.overall.added_lines().any(|(_, _, line)| is_import(line) && holds(line));
    let declares = |other: &Version| share_a_language(&other.path, file.path()) && other.declares(name);
    !is_imported && !file.now().declares(name) && !scene.uses.sources(name).any(|other| declares(&other))
}

/// A plain word such as `close` counts only where it is plainly this symbol.
fn could_refer_to(found: &Use, file: &WorkFile, symbol: &Symbol) -> bool {
    let (line, name) = (found.code(), &symbol.name);
    let is_at_home = found.file.path == *file.path();
    let module = role::subject(file.path());
    let qualified_by =
        |owner: &str| [".", "::"].iter().any(|dot| line.contains(&format!("{owner}{dot}{name}")));
    let is_plain = match symbol.parent.as_deref() {
        Some(owner) => {
            qualified_by(owner) || is_at_home && ["self", "Self", "this"].into_iter().any(qualified_by)
        }
        None => {
            let is_bare = !line.contains(&format!(".{name}"));
            let is_called = line.contains(&format!("{name}(")) || name.starts_with(char::is_uppercase);
            let imports =
                |line: &str| is_import(line) && line.contains(module) && line.contains(name.as_str());
            let is_in_scope = is_at_home || found.file.code.as_str().lines().any(imports);
            qualified_by(module) || imports(line) || is_in_scope && is_bare && is_called
        }
    };
    share_a_language(&found.file.path, file.path()) && (is_plain || is_distinctive(name))
}

fn names_in_prose(found: &Use, symbol: &Symbol) -> bool {
    let line = found.file.text.line(found.line);
    let is_marked = ["`", "()`"].iter().any(|end| line.contains(&format!("`{}{end}", symbol.qualified())));
    !tells_history(&found.file.path) && (is_marked || is_distinctive(&symbol.name))
}

/// An added symbol of the same kind and owner whose text is nearly that of the removed one.
fn successor<'a>(file: &'a WorkFile, removed: &Symbol) -> Option<&'a str> {
    fn tokens<'a>(version: &'a Version, symbol: &Symbol) -> Vec<&'a str> {
        let tokens = (symbol.start..=symbol.end).flat_map(|line| words::identifiers(version.code.line(line)));
        tokens.filter(|token| *token != symbol.name).take(400).collect()
    }
    let old = tokens(&file.overall.old, removed);
    let likeness = |added: &Symbol| similar::TextDiff::from_slices(&old, &tokens(file.now(), added)).ratio();
    let added = file.overall.symbols_that(Verb::Added);
    let candidates = added
        .filter(|added| added.kind == removed.kind && added.parent.as_deref() == removed.parent.as_deref());
    let (likeness, best) =
        candidates.map(|added| (likeness(added), added)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= 0.75).then_some(&best.name)
}
