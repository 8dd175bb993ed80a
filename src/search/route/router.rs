//! Keeps the search index and the history in step with a repository's snapshots.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use rayon::prelude::*;

use super::catalog::{Catalog, Shifted};
use super::corpus::Corpus;
use super::document::{ModelLine, Source};
use super::evidence::Match;
use super::history::History;
use super::hit::{self, Hit};
use super::rank::Ranker;
use super::ranking::Ranked;
use crate::base::{RepoPath, Result, Warnings};
use crate::map::index::{Author, Directory, File, FileKind, Freshness, Index, Map, Page, PageFile, Snapshot};
use crate::source::repo::Content;

/// Each failed attempt drops one damaged or vanished segment of the index.
const ATTEMPTS: usize = 4;

/// Answers questions about one repository. Keep it: it follows each snapshot at the cost of what changed.
pub struct Router {
    index: Index,
    catalog: Catalog,
    sources: Vec<Source>,
    history: History,
    /// What the catalog answers for, if that is a snapshot and nothing more.
    indexed: Option<Basis>,
    followed: Option<Basis>,
}

/// The snapshot that something was worked out from, and what had to be left out of it.
struct Basis {
    snapshot: Arc<Snapshot>,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Files,
    FilesAndHistory,
}

impl Router {
    pub fn new(index: &Index) -> Self {
        let (catalog, sources, history) = Default::default();
        Self { index: index.clone(), catalog, sources, history, indexed: None, followed: None }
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
        let index = self.index.clone();
        let ask = |ranker: &Ranker| -> Result<Vec<(Hit, Vec<Match>)>> {
            let sources = ranker.corpus.sources;
            let ranking = ranker.rank(task, &ranker.corpus.within(scope))?;
            let hit = |&Ranked { file, chance }: &Ranked| {
                let content = read_as_indexed(&index, ranker.corpus, file, warnings);
                ranking.with_reading(file, |reading| {
                    let about = ranking.explanation(file, reading);
                    let matches = content.map(|content| ranking.matches(reading, &about, file, &content));
                    let hit = Hit {
                        path: sources[file].path.clone(),
                        score: format!("{chance:.2e}").parse().unwrap_or_default(),
                        why: about.why,
                        line: about.line,
                        is_described: sources[file].model_line.as_ref().is_some_and(|line| line.is_current),
                        state: Freshness::Unpacted,
                        symbols: about.spans,
                        lines: Vec::new(),
                    };
                    (hit, matches.unwrap_or_default())
                })
            };
            ranking.files.par_iter().take(top).map(hit).collect()
        };
        let (hits, map) =
            rayon::join(|| self.consult(snapshot, &[], warnings, ask), || Map::new(snapshot.clone()));
        Ok(hit::with_lines(
            hits?.into_iter().map(|(hit, matches)| (hit.on_its_page(&map), matches)).collect(),
        ))
    }

    /// Runs `work` with a ranker for the snapshot's files and `extra` ones.
    pub fn consult<T>(
        &mut self,
        snapshot: &Arc<Snapshot>,
        extra: &[Source],
        warnings: &Warnings,
        work: impl Fn(&Ranker) -> Result<T>,
    ) -> Result<T> {
        self.run(snapshot, extra, Needs::FilesAndHistory, warnings, work)
    }

    /// Runs `work` with the index of the snapshot's files. Git is not asked for anything.
    pub fn search<T>(
        &mut self,
        snapshot: &Arc<Snapshot>,
        warnings: &Warnings,
        work: impl Fn(Corpus) -> Result<T>,
    ) -> Result<T> {
        self.run(snapshot, &[], Needs::Files, warnings, |ranker| work(ranker.corpus))
    }

    /// `work` runs again if it fails because the index had to be mended.
    fn run<T>(
        &mut self,
        snapshot: &Arc<Snapshot>,
        extra: &[Source],
        needs: Needs,
        warnings: &Warnings,
        work: impl Fn(&Ranker) -> Result<T>,
    ) -> Result<T> {
        let index = self.index.clone();
        let mut attempt = || {
            let outcome = self.refresh(snapshot, extra, needs, warnings).and_then(|()| {
                let corpus = Corpus { store: index.store(), catalog: &self.catalog, sources: &self.sources };
                work(&Ranker { corpus, history: &self.history })
            });
            if has_shifted(&outcome) {
                self.indexed = None;
            }
            outcome
        };
        index.store().operation(warnings, || {
            let settled = (1..ATTEMPTS).map(|_| attempt()).find(|outcome| !has_shifted(outcome));
            settled.unwrap_or_else(attempt)
        })
    }

    fn refresh(
        &mut self,
        snapshot: &Arc<Snapshot>,
        extra: &[Source],
        needs: Needs,
        warnings: &Warnings,
    ) -> Result<()> {
        let Self { index, catalog, sources, history, indexed, followed } = self;
        let basis = |warnings| Basis { snapshot: snapshot.clone(), warnings };
        followed.take_if(|old| !old.snapshot.has_layout_of(snapshot));
        indexed.take_if(|old| {
            !extra.is_empty()
                || !old.snapshot.has_layout_of(snapshot)
                || old.snapshot.hash() != snapshot.hash()
                || may_differ_in_model_lines(&old.snapshot, snapshot)
        });
        thread::scope(|scope| -> Result<()> {
            if needs == Needs::FilesAndHistory && followed.is_none() {
                scope.spawn(|| {
                    let failure = follow_head(index, history).err();
                    *followed = Some(basis(
                        failure.iter().map(|cause| format!("{cause}; ranking without history")).collect(),
                    ));
                });
            }
            if indexed.is_none() {
                *sources = list_sources(snapshot, extra);
                let left_out = Warnings::default();
                catalog.refresh(
                    index.store(),
                    sources,
                    &|source| index.repo().read(&source.path),
                    &left_out,
                )?;
                *indexed = Some(basis(left_out.take()));
            }
            Ok(())
        })?;
        let used = indexed.iter().chain(followed.iter().filter(|_| needs == Needs::FilesAndHistory));
        warnings.add_all(used.flat_map(|basis| &basis.warnings));
        indexed.take_if(|_| !extra.is_empty());
        Ok(())
    }
}

/// The index holds no text, so lines are quoted from the file, unless it has changed under the question.
fn read_as_indexed(index: &Index, corpus: Corpus, file: usize, warnings: &Warnings) -> Option<Content> {
    let (source, member) = (&corpus.sources[file], corpus.member(file).filter(|it| it.noise.is_none())?);
    let read = index.repo().read(&source.path);
    let content =
        read.inspect_err(|cause| warnings.add_unless_gone(cause, "its lines are not shown")).ok()?;
    (source.key_with(content.digest) == member.key).then_some(content)
}

fn directories_with_model_lines(snapshot: &Snapshot) -> impl Iterator<Item = &Directory> {
    let has_some = |directory: &&Directory| matches!(&directory.page, PageFile::Ours(summary) if summary.lines.model > 0);
    snapshot.directories().iter().filter(has_some)
}

/// A pact changes pages and no file, so the snapshots' hashes do not show it.
fn may_differ_in_model_lines(old: &Arc<Snapshot>, new: &Arc<Snapshot>) -> bool {
    !Arc::ptr_eq(old, new)
        && [old, new].into_iter().any(|it| directories_with_model_lines(it).next().is_some())
}

fn list_sources(snapshot: &Snapshot, extra: &[Source]) -> Vec<Source> {
    let pages: HashMap<&str, Page> = directories_with_model_lines(snapshot)
        .par_bridge()
        .filter_map(|directory| Some((directory.path.as_str(), snapshot.read_page(&directory.page_path())?)))
        .collect();
    let model_line = |file: &File| {
        let page = pages.get(file.path.directory())?;
        let line = page.file(file.path.name(), file.stamp())?;
        let is_current = snapshot.vouches(&page.path, line, file.stamp());
        (line.author == Author::Model).then(|| ModelLine { prose: line.prose.clone(), is_current })
    };
    let readable = snapshot.files().iter().filter(|file| file.kind == FileKind::Regular);
    let mut sources: Vec<Source> = readable
        .map(|file| Source {
            path: file.path.clone(),
            digest: file.digest,
            size: file.size,
            model_line: model_line(file),
        })
        .collect();
    if !extra.is_empty() {
        sources.extend_from_slice(extra);
        sources.sort_by(|a, b| a.path.cmp(&b.path));
    }
    sources
}

fn has_shifted<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().is_err_and(|cause| cause.reason::<Shifted>().is_some())
}

fn follow_head(index: &Index, history: &mut History) -> Result<()> {
    let Some(git) = index.repo().git() else { return Ok(()) };
    match git.commit_of("HEAD")? {
        Some(head) => history.follow(git, index.store(), &head)?,
        None => *history = History::default(),
    }
    Ok(())
}
