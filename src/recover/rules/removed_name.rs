//! A name that the work removed or renamed, and that code or a document still uses.

use super::wording::{code, excerpts, places, some_of};
use crate::base::words;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{FileVersion, Occurrence, Scene, WorkFile};
use crate::recover::roles::{share_a_language, tells_history};
use crate::recover::{Claim, ClaimId};
use crate::source::names::{Fate, Mismatch};
use crate::source::outline::Symbol;

/// A symbol looks renamed if so much of its first tokens is in a new one.
const LEAST_LIKENESS: f32 = 0.75;
const COMPARED_TOKENS: usize = 400;

/// What is left to mend in code, or in documents.
struct Mending {
    verb: &'static str,
    limits: &'static str,
    names: Vec<String>,
    uses: Vec<Occurrence>,
    claims: Vec<ClaimId>,
}

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let mut in_code = Mending::new("used", "A macro, generated code or a library may supply the name.");
    let mut in_subtypes =
        Mending::new("overridden", "The override may be called in a way that the code does not state.");
    let mut in_docs = Mending::new("mentioned", "The document may speak of the past on purpose.");
    for stranded in &scene.reach.stranded {
        let moved = || scene.sources().find(|file| file.vacated() == Some(&stranded.path));
        let Some(file) = scene.file(&stranded.path).or_else(moved) else { continue };
        in_code.add(file, &stranded.symbol, scene.uses.left_behind(stranded, Mismatch::Removed), draft);
        in_subtypes.add(file, &stranded.symbol, scene.uses.left_behind(stranded, Mismatch::Override), draft);
    }
    for file in scene.sources() {
        for symbol in file.overall.symbols_that(Fate::Removed).filter(|symbol| is_gone(scene, file, symbol)) {
            let in_prose =
                scene.uses.in_documents(&symbol.name).filter(|found| names_in_prose(found, symbol));
            in_docs.add(file, symbol, in_prose.collect(), draft);
        }
    }
    in_code.recommend(Urgency::Broken, "code that still uses", draft);
    in_subtypes.recommend(Urgency::Broken, "code that still overrides", draft);
    in_docs.recommend(Urgency::Loose, "docs that still name", draft);
}

impl Mending {
    fn new(verb: &'static str, limits: &'static str) -> Self {
        Self { verb, limits, names: Vec::new(), uses: Vec::new(), claims: Vec::new() }
    }

    fn add(&mut self, file: &WorkFile, symbol: &Symbol, uses: Vec<Occurrence>, draft: &mut DossierDraft) {
        let Some(first) = uses.first() else { return };
        let (name, path) = (code(&symbol.name), file.path());
        let is_still_declared = file.now().symbols().iter().any(|it| it.qualified() == symbol.qualified());
        let (fate, aside) = match successor(file, symbol).map(code) {
            Some(new) => (format!("looks renamed to {new} in {path}"), format!("now {new}")),
            None if is_still_declared && file.vacated().is_some() => {
                (format!("moved to {path}"), "moved".to_owned())
            }
            None if is_still_declared => {
                (format!("is no longer exported by {path}"), "not exported".to_owned())
            }
            None => (format!("was removed from {path}"), "removed".to_owned()),
        };
        let claim = Claim::inference(
            format!("{name} {fate}, but is still {} at {}.", self.verb, places(&uses)),
            "Nothing that it can refer to declares that name any more.",
            self.limits,
        );
        let records = excerpts(&uses).chain(file.diff_records());
        self.claims.push(draft.claim(claim.at(&first.file.path, first.line), records));
        self.names.push(format!("{name} ({aside})"));
        self.uses.extend(uses);
    }

    fn recommend(self, urgency: Urgency, what: &str, draft: &mut DossierDraft) {
        let step = format!("Update the {what} {}: {}.", some_of(self.names), places(&self.uses));
        draft.recommend(urgency, step, self.claims);
    }
}

/// False if it has only moved, is now imported, or shares its name with something that remains.
fn is_gone(scene: &Scene, file: &WorkFile, symbol: &Symbol) -> bool {
    let name = symbol.name.as_str();
    let holds = |line: &str| words::identifiers(line).any(|word| word == name);
    let is_imported = file
        .overall
        .added_lines()
        .any(|(number, _, line)| holds(line) && file.now().import_at(number).is_some());
    let is_alias = |other: &FileVersion| {
        let renames = |code: &str| code.contains(&format!(" as {name}"));
        let is_renamed = |line: &str| renames(line) && !line.contains(&format!("{name} as "));
        renames(other.code.as_str())
            && other.imported_names().get(name).is_some_and(|line| is_renamed(other.code.line(*line)))
    };
    let declares = |other: &FileVersion| {
        share_a_language(&other.path, file.path()) && (other.declares(name) || is_alias(other))
    };
    !is_imported && !file.now().declares(name) && !scene.uses.sources(name).any(|other| declares(&other))
}

fn names_in_prose(found: &Occurrence, symbol: &Symbol) -> bool {
    let line = found.file.text.line(found.line);
    let is_marked = ["`", "()`"].iter().any(|end| line.contains(&format!("`{}{end}", symbol.qualified())));
    !tells_history(&found.file.path) && (is_marked || words::is_distinctive(&symbol.name))
}

/// An added symbol of the same kind and owner whose text is nearly that of the removed one.
fn successor<'a>(file: &'a WorkFile, removed: &Symbol) -> Option<&'a str> {
    fn tokens<'a>(version: &'a FileVersion, symbol: &Symbol) -> Vec<&'a str> {
        version.identifiers_in(symbol).filter(|token| *token != symbol.name).take(COMPARED_TOKENS).collect()
    }
    let old = tokens(&file.overall.old, removed);
    let likeness = |added: &Symbol| similar::TextDiff::from_slices(&old, &tokens(file.now(), added)).ratio();
    let added = file.overall.symbols_that(Fate::Added);
    let candidates = added
        .filter(|added| added.kind == removed.kind && added.parent.as_deref() == removed.parent.as_deref());
    let (likeness, best) =
        candidates.map(|added| (likeness(added), added)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= LEAST_LIKENESS).then_some(&best.name)
}
