//! Ranks test files for a change: a weighted sum of what they use, what they are called, the commits that
//! they share with it, and the identifiers that they share.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::report::AffectedTest;
use crate::base::{RepoPath, Result, text, words};
use crate::search::route::Ranker;
use crate::search::workspace::Workspace;
use crate::source::names::{Certainty, FileId, Project, Reference};
use crate::source::outline::part::{self, Part};
use crate::source::outline::{self, Dialect, Kind, Language, Outline};

/// So many are listed if anything speaks for them. Further ones must use a symbol or have changed.
const GUESSED: usize = 5;
const MOST_LISTED: usize = 20;
const MOST_IDENTIFIERS: usize = 120;
/// Names and history are compared for so many of the changed files.
const MOST_COMPARED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signal {
    Edited,
    Uses,
    MayUse,
    UsesCaller,
    Subject,
    Stem,
    Path,
    History,
    Names,
    Code,
    Import,
    Inline,
}

/// Fitted to the tests that real commits touched; docs/impact.md says how.
const WEIGHTS: [(Signal, f32); 12] = [
    (Signal::Edited, 20.0),
    (Signal::Uses, 0.6),
    (Signal::MayUse, 0.5),
    (Signal::UsesCaller, 0.3),
    (Signal::Subject, 1.2),
    (Signal::Stem, 0.2),
    (Signal::Path, 2.5),
    (Signal::History, 5.2),
    (Signal::Names, 1.3),
    (Signal::Code, 2.2),
    (Signal::Import, 0.1),
    (Signal::Inline, 0.5),
];

/// The uses of a symbol, or of one of its callers.
pub struct SymbolUses<'r> {
    pub symbol: String,
    pub caller: Option<String>,
    pub references: Vec<Reference<'r>>,
}

pub struct Clues<'a> {
    pub paths: Vec<RepoPath>,
    /// Of the symbols, and of the types that hold them.
    pub names: Vec<&'a str>,
    /// The lines that came and went.
    pub code: String,
    pub usages: Vec<SymbolUses<'a>>,
    /// A symbol's name, and a file in which it is known to mean something else.
    pub namesakes: HashSet<(&'a str, FileId)>,
    /// The files in which a test changed.
    pub edited_tests: Vec<&'a RepoPath>,
}

#[derive(Default)]
struct Candidate {
    strengths: [f32; WEIGHTS.len()],
    /// For each signal, the strongest reason and its strength.
    reasons: [Option<(f32, String)>; WEIGHTS.len()],
}

impl Candidate {
    fn note(&mut self, signal: Signal, strength: f32, reason: impl FnOnce() -> String) {
        let at = signal as usize;
        self.strengths[at] = self.strengths[at].max(strength);
        if strength > self.reasons[at].as_ref().map_or(0.0, |(best, _)| *best) {
            self.reasons[at] = Some((strength, reason()));
        }
    }

    fn score(&self) -> f32 {
        WEIGHTS.iter().map(|(signal, weight)| weight * self.strengths[*signal as usize]).sum()
    }

    fn has(&self, signal: Signal) -> bool {
        self.strengths[signal as usize] > 0.0
    }

    /// The two surest reasons. The signals are listed in that order.
    fn why(&self) -> String {
        let mut reasons: Vec<&str> =
            self.reasons.iter().flatten().map(|(_, reason)| reason.as_str()).collect();
        reasons.retain(|reason| !reason.is_empty());
        reasons.dedup();
        reasons[..reasons.len().min(2)].join("; ")
    }
}

/// Whether a runner would collect the file, and not only load it as a helper or a fixture.
pub fn is_runnable_test(path: &RepoPath) -> bool {
    let mut folders = path.directory().rsplit('/');
    let is_in_suite = match path.extension().as_deref() {
        Some("rs") => path.name() != "mod.rs" && folders.any(|folder| folder == "tests"),
        Some("js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx") => {
            folders.any(|folder| ["__tests__", "test", "tests"].contains(&folder))
        }
        _ => false,
    };
    let is_aid = path
        .directory()
        .split('/')
        .any(|folder| ["fixtures", "support", "testdata", "helpers"].contains(&folder));
    let is_named = part::is_named_a_test(path) && !path.name().starts_with("conftest");
    (is_named || is_in_suite && !is_aid) && outline::is_source(path) && Part::of(path) == Part::Test
}

/// A script lies among tests, is not named as one, and has none that a framework would know by its title.
fn is_helper(workspace: &Workspace, file: FileId) -> bool {
    !part::is_named_a_test(workspace.path(file))
        && workspace.facts(file).dialect() == Some(Dialect::EcmaScript)
        && !workspace.facts(file).symbols().iter().any(|symbol| symbol.kind == Kind::Test)
}

struct Tally<'a> {
    workspace: &'a Workspace<'a>,
    /// In order.
    tests: Vec<FileId>,
    candidates: HashMap<FileId, Candidate>,
}

/// The tests to list, and how many there are with those that were left out.
pub fn tests(workspace: &Workspace, ranker: &Ranker, clues: &Clues) -> Result<(Vec<AffectedTest>, usize)> {
    let is_test = |file: &FileId| {
        workspace.corpus.member(*file).is_some_and(|it| it.part == Part::Test && it.noise.is_none())
    };
    let tests = (0..workspace.corpus.sources.len()).filter(is_test).collect();
    let mut tally = Tally { workspace, tests, candidates: HashMap::default() };
    let products: Vec<&RepoPath> =
        clues.paths.iter().filter(|path| !is_runnable_test(path)).take(MOST_COMPARED).collect();
    tally.add_usages(&clues.usages);
    tally.add_history(ranker, &products);
    tally.add_identifiers(Signal::Names, clues.names.iter().copied(), &clues.namesakes)?;
    tally.add_identifiers(Signal::Code, words::identifiers(&clues.code), &clues.namesakes)?;
    tally.add_paths(&products)?;
    let edited =
        clues.paths.iter().filter(|path| is_runnable_test(path)).chain(clues.edited_tests.iter().copied());
    for file in edited.filter_map(|path| workspace.file(path.as_str())) {
        tally.candidates.entry(file).or_default().note(Signal::Edited, 1.0, || "changed".to_owned());
    }
    let languages: Vec<&Language> =
        products.iter().filter(|it| outline::is_source(it)).filter_map(|it| Language::of_path(it)).collect();
    let is_fit = |(file, candidate): &(FileId, Candidate)| {
        let path = workspace.path(*file);
        let can_call =
            Language::of_path(path).is_some_and(|own| languages.iter().any(|other| own.can_refer_to(other)));
        let is_runnable = || {
            is_runnable_test(path)
                && (can_call || candidate.has(Signal::History))
                && !is_helper(workspace, *file)
        };
        !candidate.why().is_empty()
            && (candidate.has(Signal::Edited) || candidate.has(Signal::Inline) || is_runnable())
    };
    let mut ranked: Vec<(FileId, Candidate)> = tally.candidates.into_iter().collect();
    ranked.sort_by(|a, b| b.1.score().total_cmp(&a.1.score()).then(a.0.cmp(&b.0)));
    let mut chosen = Vec::new();
    for ranked in ranked {
        let is_sure =
            [Signal::Edited, Signal::Uses, Signal::UsesCaller].iter().any(|signal| ranked.1.has(*signal));
        if (is_sure || chosen.len() < GUESSED) && is_fit(&ranked) {
            chosen.push(ranked);
        }
    }
    let listed = chosen
        .iter()
        .take(MOST_LISTED)
        .map(|(file, it)| AffectedTest { path: workspace.path(*file).clone(), why: it.why() });
    Ok((listed.collect(), chosen.len()))
}

impl Tally<'_> {
    fn is_test(&self, file: FileId) -> bool {
        self.tests.binary_search(&file).is_ok()
    }

    /// A symbol that few tests use says more about each.
    fn add_usages(&mut self, usages: &[SymbolUses]) {
        let mut sums: HashMap<(FileId, usize), f32> = HashMap::default();
        for SymbolUses { symbol, caller, references } in usages {
            let mut users: HashMap<FileId, Certainty> = HashMap::default();
            for in_file in references.chunk_by(|a, b| a.file == b.file) {
                let file = in_file[0].file;
                if self.is_test(file) {
                    users.extend(
                        in_file.iter().map(|it| it.certainty).min().map(|certainty| (file, certainty)),
                    );
                } else if self.is_used_by_inline_tests(in_file) {
                    let reason = || format!("its own tests use {}", caller.as_ref().unwrap_or(symbol));
                    self.candidates.entry(file).or_default().note(Signal::Inline, 1.0, reason);
                    users.insert(file, Certainty::Resolved);
                }
            }
            let strength = (users.len() as f32).sqrt().recip();
            for (file, certainty) in users {
                let (signal, reason) = match (caller, certainty) {
                    (None, Certainty::Resolved) => (Signal::Uses, format!("uses {symbol}")),
                    (None, Certainty::Possible) => (Signal::MayUse, format!("may use {symbol}")),
                    (Some(caller), Certainty::Resolved) => {
                        (Signal::UsesCaller, format!("uses {caller}, which uses {symbol}"))
                    }
                    (Some(_), Certainty::Possible) => continue,
                };
                let sum = sums.entry((file, signal as usize)).or_default();
                *sum += strength;
                let candidate = self.candidates.entry(file).or_default();
                candidate.note(signal, strength, || reason);
                candidate.strengths[signal as usize] = sum.ln_1p();
            }
        }
    }

    fn is_used_by_inline_tests(&self, in_file: &[Reference]) -> bool {
        let mut resolved = in_file.iter().filter(|it| it.certainty == Certainty::Resolved).peekable();
        let Some(first) = resolved.peek() else { return false };
        let outline = Outline::recalled(self.workspace.facts(first.file).symbols(), Vec::new());
        resolved.any(|it| outline.enclosing(it.line).is_some_and(|symbol| symbol.test))
    }

    fn add_history(&mut self, ranker: &Ranker, products: &[&RepoPath]) {
        for path in products {
            for (file, shared) in ranker.changed_with(path, &self.tests) {
                let reason =
                    || format!("changed with {} in {}", path.name(), text::count(shared.commits, "commit"));
                self.candidates.entry(file).or_default().note(Signal::History, shared.share.sqrt(), reason);
            }
        }
    }

    /// Each identifier counts by its inverse document frequency among the tests.
    fn add_identifiers<'w>(
        &mut self,
        signal: Signal,
        identifiers: impl Iterator<Item = &'w str>,
        namesakes: &HashSet<(&str, FileId)>,
    ) -> Result<()> {
        let mut seen = HashSet::default();
        let telling = identifiers.filter(|word| word.len() > 2 && seen.insert(*word));
        let identifiers: Vec<&str> = telling.take(MOST_IDENTIFIERS).collect();
        let mut sums: HashMap<FileId, (f32, f32, &str)> = HashMap::default();
        for (identifier, mut mentions) in
            identifiers.iter().zip(self.workspace.corpus.mentions(&identifiers)?)
        {
            mentions.retain(|it| it.in_text > 0 && self.is_test(it.file));
            let idf = (self.tests.len() as f32 / (mentions.len() as f32 + 0.5)).ln_1p();
            for mention in mentions.iter().filter(|it| !namesakes.contains(&(*identifier, it.file))) {
                let count = f32::from(mention.in_text);
                let gain = idf * idf * count / (count + 1.5);
                let (sum, best, rarest) = sums.entry(mention.file).or_default();
                *sum += gain;
                if gain > *best {
                    (*best, *rarest) = (gain, identifier);
                }
            }
        }
        let most = sums.values().map(|(sum, ..)| *sum).fold(1.0, f32::max);
        for (file, (sum, _, rarest)) in sums.into_iter().filter(|(_, (sum, ..))| *sum > most / 10.0) {
            self.candidates
                .entry(file)
                .or_default()
                .note(signal, sum / most, || format!("mentions {rarest}"));
        }
        Ok(())
    }

    fn add_paths(&mut self, products: &[&RepoPath]) -> Result<()> {
        for path in products {
            let subject = part::subject(path).replace('-', "_");
            let mut sought: Vec<&str> =
                words::split(&subject).chain(part::module_parts(path).nth(1)).collect();
            sought.insert(0, &subject);
            for (at, mut mentions) in self.workspace.corpus.mentions(&sought)?.into_iter().enumerate() {
                mentions.retain(|it| self.is_test(it.file));
                let importers = mentions.iter().filter(|it| at == 0 && it.in_imports > 0).count();
                for mention in mentions.iter().filter(|it| it.in_path > 0 || at == 0 && it.in_imports > 0) {
                    let strength = if at == 0 && mention.in_imports > 0 {
                        (importers as f32).sqrt().recip()
                    } else {
                        0.0
                    };
                    self.candidates
                        .entry(mention.file)
                        .or_default()
                        .note(Signal::Import, strength, || format!("imports {subject}"));
                }
            }
        }
        let products: Vec<_> = products.iter().map(|path| (*path, PathWords::of(path))).collect();
        for (file, candidate) in &mut self.candidates {
            let own = PathWords::of(self.workspace.path(*file));
            for (path, other) in products.iter().filter(|(path, _)| *path != self.workspace.path(*file)) {
                let stem = overlap(&own.stem, &other.stem);
                candidate
                    .note(Signal::Subject, f32::from(stem == 1.0), || format!("named after {}", path.name()));
                candidate.note(Signal::Stem, stem, || {
                    if stem < 1.0 { format!("named like {}", path.name()) } else { String::new() }
                });
                candidate.note(Signal::Path, overlap(&own.whole, &other.whole), String::new);
            }
        }
        Ok(())
    }
}

struct PathWords {
    stem: BTreeSet<String>,
    whole: BTreeSet<String>,
}

impl PathWords {
    fn of(path: &RepoPath) -> Self {
        const LAYOUT: [&str; 7] = ["index", "lib", "main", "spec", "src", "test", "mod"];
        let words = |text| {
            let folded = words::split(text).map(|word| word.to_lowercase().trim_end_matches('s').to_owned());
            folded.filter(|word| !LAYOUT.contains(&word.as_str())).collect::<BTreeSet<_>>()
        };
        let stem = words(part::subject(path));
        Self { whole: words(path.directory()).union(&stem).cloned().collect(), stem }
    }
}

/// The Jaccard index.
fn overlap(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f32 {
    let shared = a.intersection(b).count();
    shared as f32 / (a.len() + b.len() - shared).max(1) as f32
}
