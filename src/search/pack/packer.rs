//! Reads the likeliest files, and settles on the fullest rendering that the budget allows.

use std::ops::Range;

use foldhash::HashSet;

use super::excerpt::{Form, Lines, QUARTERS, cost_of};
use super::exclusion::{Excluded, Reason};
use super::inventory::Inventory;
use super::plan::{self, Candidate, Inclusion};
use super::render::{self, Frame, Section};
use super::request::PackRequest;
use super::{callers, changes, stretches};
use crate::base::{RepoPath, Result, Warnings, secrets};
use crate::map::index::{Index, Snapshot};
use crate::search::route::{Ranker, Weighed};
use crate::source::repo::{Body, Content};

/// Files are read, best first, until they are this many and hold the budget several times over.
const FEWEST_CANDIDATES: usize = 14;
const OVERSUPPLY: usize = 3;
const DIFF_PERCENT: usize = 40;
/// If one of this many best files is left out, the pack says why.
const LEADERS: usize = 3;
/// A plan adds up costs that a tokenizer does not quite add, so it is measured and corrected.
const CORRECTIONS: usize = 3;

#[derive(Clone, Debug)]
pub struct Pack {
    pub text: String,
    pub budget: usize,
    /// The tokens of `text`, never more than the budget.
    pub used: usize,
    /// Best first.
    pub included: Vec<Included>,
    /// All else that lies under the packed directory, sorted by path.
    pub excluded: Vec<Excluded>,
}

#[derive(Clone, Debug)]
pub struct Included {
    pub path: RepoPath,
    pub tokens: usize,
    pub form: Form,
    pub reason: String,
    /// Where its section stands in the pack's text, in bytes.
    pub span: Range<usize>,
}

impl Pack {
    /// `used U/B tokens, N included, M excluded`
    pub fn summary(&self) -> String {
        let Self { used, budget, included, excluded, .. } = self;
        format!("used {used}/{budget} tokens, {} included, {} excluded", included.len(), excluded.len())
    }
}

pub struct Packer<'a> {
    warnings: &'a Warnings,
    ranker: &'a Ranker<'a>,
    request: &'a PackRequest,
    frame: Frame,
    candidates: Vec<Candidate>,
    /// For each source, its place among the files that match the task.
    ranks: Vec<Option<usize>>,
    unreadable: HashSet<usize>,
    /// The best of the files that may be packed.
    leaders: Vec<usize>,
    noisy_leaders: Vec<Excluded>,
}

struct Draft {
    text: String,
    used: usize,
    /// Each with its place among the candidates.
    included: Vec<(usize, Included)>,
}

impl<'a> Packer<'a> {
    pub fn gather(
        ranker: &'a Ranker<'a>,
        request: &'a PackRequest,
        inventory: &Inventory,
        read: impl Fn(&RepoPath) -> Result<Content>,
        warnings: &'a Warnings,
    ) -> Result<Self> {
        let sources = ranker.corpus.sources;
        let ranking = ranker.rank(&request.task, &inventory.eligible)?;
        let mut ranks = vec![None; sources.len()];
        ranking.files.iter().enumerate().for_each(|(rank, ranked)| ranks[ranked.file] = Some(rank));
        let frame = Frame::new(&request.task, request.budget, request.tokenizer);
        let mut packer = Self {
            warnings,
            ranker,
            request,
            frame,
            candidates: Vec::new(),
            ranks,
            unreadable: HashSet::default(),
            leaders: ranking.files.iter().take(LEADERS).map(|ranked| ranked.file).collect(),
            noisy_leaders: inventory.noisy_leaders(ranker, &request.task, LEADERS)?,
        };

        let mut order: Vec<usize> = (0..sources.len()).filter(|file| inventory.eligible[*file]).collect();
        let is_pinned = |file: &usize| inventory.pinned.binary_search(file).is_ok();
        order.sort_by_cached_key(|file| {
            let part = ranker.corpus.member(*file).map(|member| member.part);
            (!is_pinned(file), packer.ranks[*file].unwrap_or(usize::MAX), part)
        });
        let allowance = request.budget.saturating_mul(QUARTERS);
        let mut supply = 0;
        for file in order {
            let is_supplied =
                packer.candidates.len() >= FEWEST_CANDIDATES && supply / OVERSUPPLY >= allowance;
            if is_supplied && !is_pinned(&file) {
                break;
            }
            let Some(text) = text_of(read(&sources[file].path), warnings) else {
                packer.unreadable.insert(file);
                continue;
            };
            let chance = packer.ranks[file].map_or(0.0, |rank| ranking.files[rank].chance);
            let explanation = ranking.explain(file)?;
            let weighed =
                ranking.weigh_lines(&Weighed { file, chance, text: &text, explanation: &explanation })?;
            let lines = Lines::new(text, request.tokenizer);
            // What follows a line too long for any pack may be out of reach.
            supply += lines.cost(0..lines.head_within(allowance));
            packer.candidates.push(Candidate {
                file,
                stretches: stretches::cut(&explanation, &weighed, &lines),
                lines,
                overhead: cost_of(&packer.frame.overhead(&packer.shown_path(file)), request.tokenizer),
                chance,
                pinned: is_pinned(&file),
                explanation,
            });
        }
        let relevant = ranking.files.iter().map(|ranked| shown_path(&sources[ranked.file].path, request));
        packer.frame.add_tree(relevant);
        Ok(packer)
    }

    /// The brief, the uncommitted changes and the callers.
    pub fn add_requested(&mut self, index: &Index, snapshot: &Snapshot, inventory: &Inventory) -> Result<()> {
        let Self { ranker, request, warnings, .. } = *self;
        if let Some(brief) = &request.brief {
            self.frame.brief = format!("## Brief\n\n{}\n\n", secrets::mask(brief).trim_end());
        }
        let is_packable =
            |path: &RepoPath| ranker.corpus.position(path).is_some_and(|file| inventory.eligible[file]);
        if request.diff {
            let tokens = request.budget.saturating_mul(DIFF_PERCENT) / 100;
            self.frame.preamble +=
                &changes::section(index.repo(), snapshot, request, is_packable, tokens, warnings)?;
        }
        if request.callers {
            self.frame.preamble += &callers::section(
                (index, snapshot, ranker),
                &self.candidates,
                request,
                is_packable,
                warnings,
            )?;
        }
        Ok(())
    }

    pub fn finish(mut self, inventory: Inventory) -> Pack {
        let Inventory { eligible, pinned, mut excluded, .. } = inventory;
        let entries = excluded.len() + eligible.iter().filter(|eligible| **eligible).count();
        let Draft { text, used, included } = self.settle(entries);

        let mut is_left = eligible;
        included.iter().for_each(|(at, _)| is_left[self.candidates[*at].file] = false);
        let budget = self.request.budget;
        for file in (0..is_left.len()).filter(|file| is_left[*file]) {
            let path = &self.ranker.corpus.sources[file].path;
            let reason = if self.unreadable.contains(&file) {
                Reason::Unreadable
            } else if pinned.binary_search(&file).is_ok() {
                self.warnings.add(format!("{path} is pinned but does not fit; raise the budget"));
                Reason::NoRoomForPin
            } else {
                Reason::NoRoom { rank: self.ranks[file] }
            };
            excluded.push(Excluded::file(path, reason));
        }
        excluded.sort_by(|a, b| a.path.cmp(&b.path));
        Pack { text, budget, used, included: included.into_iter().map(|(_, file)| file).collect(), excluded }
    }

    /// The budget holds because only a draft that was measured and found to fit is ever returned.
    fn settle(&mut self, entries: usize) -> Draft {
        let budget = self.request.budget;
        if self.frame.render(&[], &[], entries).1 > budget {
            self.warnings.add("the brief and the uncommitted changes do not fit; raise the budget");
            (self.frame.brief, self.frame.preamble) = Default::default();
        }
        let (text, used) = self.frame.render(&[], &[], entries);
        let mut best = Draft { text, used, included: Vec::new() };
        if used > budget || entries == 0 {
            return Draft { text: String::new(), used: 0, ..best };
        }
        let mut allowance = (budget - used).saturating_mul(QUARTERS).saturating_sub(self.frame.table_cost());
        for attempt in 0.. {
            let draft = self.draft(allowance, entries);
            let (spare, excess) = (budget.saturating_sub(draft.used), draft.used.saturating_sub(budget));
            // Not even the word on what is left out fits.
            if excess > 0 && allowance == 0 {
                break;
            }
            if excess > 0 {
                allowance = allowance.saturating_sub((excess * QUARTERS) << attempt.min(20));
                continue;
            }
            let has_gained = draft.used > best.used;
            if has_gained {
                best = draft;
            }
            if !has_gained || attempt >= CORRECTIONS || spare <= budget / 50 {
                break;
            }
            allowance = allowance.saturating_add(spare.saturating_mul(QUARTERS));
        }
        best
    }

    fn draft(&self, allowance: usize, entries: usize) -> Draft {
        let (mut sections, mut included) = (Vec::new(), Vec::new());
        for (at, choice) in plan::choose(&self.candidates, allowance).into_iter().enumerate() {
            let Candidate { file, lines, explanation, pinned, chance, .. } = &self.candidates[at];
            let shown = self.shown_path(*file);
            let (form, language, body) = match choice {
                Inclusion::Left => continue,
                Inclusion::Line => (
                    Form::Line,
                    "text".to_owned(),
                    format!("{}\n{}", explanation.synopsis, lines.marker(0..lines.count())),
                ),
                Inclusion::Text(excerpt) => (excerpt.form(), render::language(&shown), excerpt.render()),
            };
            let why = match (*pinned, *chance > 0.0) {
                (true, _) => "pinned",
                (false, true) => &explanation.why,
                (false, false) => "matches nothing in the task, but there was room",
            };
            let tokens = self.request.tokenizer.count(&body);
            let path = self.ranker.corpus.sources[*file].path.clone();
            included
                .push((at, Included { path, tokens, form, reason: format!("{form}: {why}"), span: 0..0 }));
            sections.push(Section {
                text: render::block(&render::heading(&shown), &language, &body),
                path: shown,
                tokens,
            });
        }
        let omissions =
            self.omissions(|file| included.iter().any(|(at, _)| self.candidates[*at].file == file));
        let (text, used) = self.frame.render(&sections, &omissions, entries - sections.len());
        let mut end = text.len();
        for ((_, file), section) in included.iter_mut().zip(&sections).rev() {
            file.span = end - section.text.len()..end;
            end = file.span.start;
        }
        Draft { text, used, included }
    }

    /// The leading files that a draft lacks, by the paths that the pack shows.
    fn omissions(&self, is_included: impl Fn(usize) -> bool) -> Vec<Excluded> {
        let noisy = self
            .noisy_leaders
            .iter()
            .map(|it| Excluded::file(&shown_path(&it.path, self.request), it.reason.clone()));
        // In a pack too small for a table, the room is better spent on the best file.
        let missing =
            self.leaders.iter().filter(|file| self.frame.has_table && !is_included(**file)).map(|file| {
                let is_unreadable = self.unreadable.contains(file);
                let reason = if is_unreadable {
                    Reason::Unreadable
                } else {
                    Reason::NoRoom { rank: self.ranks[*file] }
                };
                Excluded::file(&self.shown_path(*file), reason)
            });
        noisy.chain(missing).collect()
    }

    fn shown_path(&self, file: usize) -> RepoPath {
        shown_path(&self.ranker.corpus.sources[file].path, self.request)
    }
}

fn shown_path(path: &RepoPath, request: &PackRequest) -> RepoPath {
    path.relative_to(&request.scope).filter(|_| !request.paths_from_root).unwrap_or_else(|| path.clone())
}

fn text_of(content: Result<Content>, warnings: &Warnings) -> Option<String> {
    let content = content.inspect_err(|cause| warnings.add_unless_gone(cause, "not packed")).ok()?;
    match content.body {
        Body::Text(text) => Some(text),
        Body::Unread(_) => content.noisy_text,
    }
}
