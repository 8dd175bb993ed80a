//! From a task in plain words, a bug report or a stack trace, to the files and symbols that it concerns.

mod audience;
mod catalog;
mod cut;
mod document;
pub mod eval;
mod evidence;
mod findings;
mod history;
mod passages;
mod places;
mod precedent;
mod rank;
mod reading;
mod segment;
mod shortlist;
mod task;
mod terms;

use std::fmt;
use std::sync::{Arc, Weak};
use std::thread;

use rayon::prelude::*;
use serde::Serialize;

pub use document::{Noise, PACK_TITLE, Source};
pub use findings::{Findings, Span};
pub use rank::Ranker;

use crate::base::{RepoPath, Result, Warnings};
use crate::map::index::{FileKind, Freshness, Index, Map, Snapshot};
use catalog::{Catalog, Shifted};
use history::History;

/// Each failed attempt drops one damaged or vanished segment of the index.
const ATTEMPTS: usize = 4;

/// Answers questions about one repository. Keep it: it follows each snapshot at the cost of what changed.
pub struct Router {
    index: Index,
    catalog: Catalog,
    history: History,
    sources: Vec<Source>,
    /// What the catalog answers for, if that is a snapshot and nothing more.
    current: Weak<Snapshot>,
    /// What the last refresh had to leave out, which holds for every question until the next.
    caveats: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub path: RepoPath,
    /// The estimated chance that this is the file; over all files they add up to 1.
    pub score: f64,
    pub why: String,
    /// From its page if that line is current, and else the built-in one for the file as it is now.
    pub line: String,
    /// Of its line on the page.
    pub state: Freshness,
    pub symbols: Vec<Span>,
}

impl Router {
    pub fn new(index: &Index) -> Self {
        let (catalog, history, sources, current, caveats) = Default::default();
        Self { index: index.clone(), catalog, history, sources, current, caveats }
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Builds the index ahead of the first question.
    pub fn prepare(&mut self, snapshot: &Arc<Snapshot>, warnings: &Warnings) -> Result<()> {
        self.consult(snapshot, &[], warnings, |_| Ok(()))
    }

    /// The best `top` files at or below `scope`. Any text is a task.
    pub fn route(
        &mut self,
        snapshot: &Arc<Snapshot>,
        scope: &RepoPath,
        task: &str,
        top: usize,
        warnings: &Warnings,
    ) -> Result<Vec<Hit>> {
        let ask = |ranker: &Ranker| -> Result<Vec<Hit>> {
            let eligible: Vec<bool> =
                ranker.sources.iter().map(|source| source.path.is_within(scope)).collect();
            let ranking = ranker.rank(task, &eligible)?;
            let hit = |ranked: &rank::Ranked| {
                let Findings { why, line, spans, .. } = ranking.examine(ranked.file)?;
                Ok(Hit {
                    path: ranker.sources[ranked.file].path.clone(),
                    score: format!("{:.2e}", ranked.chance).parse().unwrap_or_default(),
                    why,
                    line,
                    state: Freshness::Unpacted,
                    symbols: spans,
                })
            };
            ranking.files.par_iter().take(top).map(hit).collect()
        };
        let (hits, map) =
            rayon::join(|| self.consult(snapshot, &[], warnings, ask), || Map::new(snapshot.clone()));
        Ok(hits?.into_iter().map(|hit| hit.on_its_page(&map)).collect())
    }

    /// Runs `work` with a ranker for the snapshot's files and `extra` ones, and again if it fails
    /// because the index had to be mended.
    pub fn consult<T>(
        &mut self,
        snapshot: &Arc<Snapshot>,
        extra: &[Source],
        warnings: &Warnings,
        work: impl Fn(&Ranker) -> Result<T>,
    ) -> Result<T> {
        let index = self.index.clone();
        let mut attempt = || {
            self.refresh(snapshot, extra)?;
            warnings.add_all(&self.caveats);
            let Self { catalog, history, sources, .. } = &*self;
            let outcome = work(&Ranker { store: index.store(), catalog, history, sources });
            if has_shifted(&outcome) {
                self.current = Weak::new();
            }
            outcome
        };
        index.store().operation(warnings, || {
            let settled = (1..ATTEMPTS).map(|_| attempt()).find(|outcome| !has_shifted(outcome));
            settled.unwrap_or_else(attempt)
        })
    }

    fn refresh(&mut self, snapshot: &Arc<Snapshot>, extra: &[Source]) -> Result<()> {
        let Self { index, catalog, history, sources, current, caveats } = self;
        if extra.is_empty() && current.ptr_eq(&Arc::downgrade(snapshot)) {
            return Ok(());
        }
        *current = Weak::new();
        let warnings = Warnings::default();
        thread::scope(|scope| {
            scope.spawn(|| {
                follow_head(index, history)
                    .map_err(|cause| warnings.add(format!("{cause}; ranking without history")))
            });
            let readable = snapshot.files().iter().filter(|file| file.kind == FileKind::Regular);
            *sources = readable
                .map(|file| Source { path: file.path.clone(), digest: file.digest, size: file.size })
                .collect();
            if !extra.is_empty() {
                sources.extend_from_slice(extra);
                sources.sort_by(|a, b| a.path.cmp(&b.path));
            }
            catalog.refresh(index.store(), sources, &|source| index.repo().read(&source.path), &warnings)
        })?;
        *caveats = warnings.take();
        if extra.is_empty() {
            *current = Arc::downgrade(snapshot);
        }
        Ok(())
    }
}

fn has_shifted<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().is_err_and(|cause| cause.reason::<Shifted>().is_some())
}

fn follow_head(index: &Index, history: &mut History) -> Result<()> {
    let Some(git) = index.repo().git() else { return Ok(()) };
    match history::resolve(git, "HEAD")? {
        Some(head) => history.follow(git, index.store(), &head)?,
        None => *history = History::default(),
    }
    Ok(())
}

impl Hit {
    /// Takes the state of its line from the page, and the line too if a model may have written it.
    fn on_its_page(self, map: &Map) -> Self {
        let Some(directory) = self.path.parent().and_then(|directory| map.directory(&directory)) else {
            return self;
        };
        let is_plain = directory.state == Freshness::Fresh && directory.lines.model == 0;
        if directory.folded || directory.state == Freshness::Unpacted || is_plain {
            return Self { state: directory.state, ..self };
        }
        match map.snapshot().file(&self.path).and_then(|file| map.line(file)).filter(|line| line.current) {
            Some(line) => Self { state: Freshness::Fresh, line: line.prose, ..self },
            None => Self { state: Freshness::Stale, ..self },
        }
    }
}

/// Compact plain text, without a final line end.
impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}] {}", self.path, self.state.label(), self.line)?;
        let symbols: Vec<String> =
            self.symbols.iter().map(|it| format!("{} {}-{}", it.name, it.start, it.end)).collect();
        if !symbols.is_empty() {
            write!(f, "\n  at: {}", symbols.join(", "))?;
        }
        write!(f, "\n  why: {}", self.why)
    }
}
