//! Puts one directory's page together from its lines, and says what a directory pass has left to do.

use super::answers::{self, PaidLine};
use super::describer::{Child, Describer, DirectoryQuestion, Setback, Written};
use super::plan::{PageJob, Plan, page_on_disk};
use crate::base::{Digest, Error, RepoPath, Result};
use crate::map::describe::check::{Checked, Checker};
use crate::map::describe::{Entry, Listing, builtin};
use crate::map::holding;
use crate::map::index::page::{Line, Stamp};
use crate::map::index::{Author, Directory, Page};

/// A page with all that needs no directory pass.
pub struct Draft {
    page: Page,
    /// `None` if the purpose and every subdirectory's line stand.
    question: Option<DirectoryQuestion>,
    /// The purpose that stays as it is, receipt and all, if the pass keeps its words.
    renewable: Option<Line>,
}

/// The lines for a directory's subdirectories.
#[derive(Default)]
struct Below {
    lines: Vec<Line>,
    /// What a directory pass reads of them.
    entries: Vec<Entry>,
    /// Those whose lines only repeat their purposes so far.
    unwritten: Vec<Child>,
}

impl Draft {
    pub fn needs_pass(&self) -> bool {
        self.question.is_some()
    }
}

impl Plan {
    /// `granted` holds the pages that this run gave to subdirectories.
    pub(super) fn draft(&self, job: &PageJob, described: Vec<Line>, granted: &[Page]) -> Result<Draft> {
        let directory = self.directory(job);
        let earlier = self.earlier_page(job);
        let mut below = Below::default();
        for (name, child) in self.snapshot.page_entries(directory) {
            self.add_subdirectory(job, &earlier, (name, child), granted, &mut below)?;
        }
        let paid_for = |line: Line| {
            let same = earlier.file(&line.name, line.stamp).filter(|it| it.stamp == line.stamp);
            let better =
                same.filter(|it| it.author.was_paid() && !line.author.was_paid() && self.options.keeps(it));
            better.cloned().unwrap_or(line)
        };
        let files = job.kept.iter().cloned().chain(described).map(paid_for).collect();
        let mut page = Page::new(directory.path.clone(), files, below.lines);
        page.is_shared = self.is_shared();
        let listing = Listing { directories: below.entries, ..page.listing() };
        let stamp = page.purpose_stamp();

        let standing =
            self.standing_purpose(job, &earlier, &page, &listing).or_else(|| only_childs_purpose(job, &page));
        let renewable = standing.clone().filter(|line| self.may_carry(job, line));
        match &standing {
            Some(line) if self.snapshot.vouches(&page.path, line, stamp) && !job.changes_way => {
                page.purposes.push(line.clone())
            }
            Some(line) if renewable.is_some() && !self.asks_a_model(job) => {
                page.purposes.push(self.carry(job, line, stamp))
            }
            _ => {}
        }
        let is_settled = below.unwritten.is_empty() || renewable.is_some() && !self.asks_a_model(job);
        let standing =
            standing.map(|line| Written { prose: Checked::trusted(&line.prose), author: line.author });
        let ask = || DirectoryQuestion {
            listing,
            censuses: self.censuses.of_entries(directory),
            standing,
            children: below.unwritten,
        };
        let needs_pass = page.purposes.is_empty() || !is_settled;
        Ok(Draft { page, question: needs_pass.then(ask), renewable })
    }

    pub(super) fn complete(
        &self,
        job: &PageJob,
        draft: Draft,
        describer: &dyn Describer,
    ) -> Result<Page, Setback> {
        let Draft { mut page, question: Some(question), renewable } = draft else { return Ok(draft.page) };
        let answer = describer.directory(&question)?;
        for line in &mut page.directories {
            if let Some(written) = answer.children.get(&line.name) {
                *line = Line::new(&line.name, &written.prose, written.author, line.stamp);
            }
        }
        let (Written { prose, author }, stamp) = (answer.purpose, page.purpose_stamp());
        let kept = renewable.filter(|line| line.prose == prose.as_str() && line.author == author);
        page.purposes = vec![
            kept.map_or_else(|| Line::new("", &prose, author, stamp), |line| self.carry(job, &line, stamp)),
        ];
        Ok(page)
    }

    fn add_subdirectory(
        &self,
        job: &PageJob,
        earlier: &Page,
        (name, child): (&str, &Directory),
        granted: &[Page],
        below: &mut Below,
    ) -> Result<()> {
        let standing = |stamp| earlier.directory(name, stamp);
        let kept = |stamp, holds: &dyn Fn(&Line) -> bool| {
            let line = standing(Some(stamp)).filter(|line| self.options.keeps(line))?;
            if line.stamp == stamp || !job.changes_way && self.snapshot.vouches(&earlier.path, line, stamp) {
                return Some(line.clone());
            }
            (self.may_carry(job, line) && holds(line)).then(|| self.carry(job, line, stamp))
        };
        if !child.wants_page() {
            let folded = || {
                let new = self.folded_line(name, child);
                let holds = |line: &Line| {
                    !job.changes_way
                        && (line.prose == new.prose || holding::for_folded(line, &self.snapshot, child))
                };
                kept(new.stamp, &holds).unwrap_or_else(|| new.clone())
            };
            let line = if child.away { standing(None).cloned() } else { Some(folded()) };
            below.entries.extend(line.as_ref().map(Line::entry));
            below.lines.extend(line);
            return Ok(());
        }
        let (page, purpose) = self.child_page(child, granted)?;
        let stamp = Page::child_stamp(&purpose.prose);
        let holds = |line: &Line| !self.asks_a_model(job) && holding::for_subdirectory(line, &page);
        let known = kept(stamp, &holds)
            .or_else(|| self.recall(answers::content_subject(stamp), &child.path, name, stamp));
        below.lines.push(known.unwrap_or_else(|| {
            let written = Written { prose: Checked::trusted(&purpose.prose), author: purpose.author };
            let line = Line::new(name, &written.prose, written.author, stamp);
            below.unwritten.push(Child { name: name.to_owned(), purpose: written, listing: page.listing() });
            line
        }));
        below.entries.push(Entry { name: name.to_owned(), prose: purpose.prose, names: Vec::new() });
        Ok(())
    }

    /// Of the earlier purposes whose names still check, the one for these entries, or else a paid one.
    fn standing_purpose(
        &self,
        job: &PageJob,
        earlier: &Page,
        page: &Page,
        listing: &Listing,
    ) -> Option<Line> {
        let (stamp, checker) = (page.purpose_stamp(), Checker::of_directory(listing));
        let recalled = self.recall(answers::purpose_subject(page, stamp), &page.path, "", stamp);
        let holds = |line: &&Line| {
            if self.may_carry(job, line) {
                holding::for_purpose(line, page, listing.directories.iter().map(|entry| &*entry.prose))
            } else {
                checker.check_names(&line.prose).is_ok()
            }
        };
        let purposes =
            earlier.purposes.iter().chain(&recalled).filter(|line| self.options.keeps(line)).filter(holds);
        // A shared purpose is not given up for one from the cache, which would change the page.
        let is_current = |line: &Line| line.stamp == stamp && !self.is_shared();
        purposes.min_by_key(|line| (!is_current(line), !line.author.was_paid())).cloned()
    }

    /// The page that was planned from, with what was paid for on disk: another pact may have ended meanwhile, and
    /// a staged page may be older than the work tree's.
    fn earlier_page(&self, job: &PageJob) -> Page {
        let directory = self.directory(job);
        let planned =
            job.standing.clone().unwrap_or_else(|| Page::new(directory.path.clone(), vec![], vec![]));
        page_on_disk(&self.index, directory).into_iter().fold(planned, Page::with_paid_lines_of)
    }

    /// A paid purpose or subdirectory line that once left a page. Built-in pages must not depend on a cache.
    fn recall(&self, subject: Digest, path: &RepoPath, name: &str, stamp: Stamp) -> Option<Line> {
        if !self.draws_on_the_cache() || self.options.force {
            return None;
        }
        let line = |PaidLine { prose, author }| Line::new(name, &Checked::trusted(&prose), author, stamp);
        let mut saved = self.answers.lines(subject).into_iter();
        saved.find(|(written_for, _)| written_for == path.as_str()).map(|(_, paid)| line(paid))
    }

    fn child_page(&self, child: &Directory, granted: &[Page]) -> Result<(Page, Line)> {
        let path = child.page_path();
        let page = granted
            .iter()
            .find(|page| page.path == child.path)
            .cloned()
            .or_else(|| self.snapshot.read_page(&path));
        let with_purpose = page.and_then(|page| page.purpose().cloned().map(|purpose| (page, purpose)));
        with_purpose.ok_or_else(|| Error::incomplete(format!("{path} changed during the run; pact again")))
    }

    fn folded_line(&self, name: &str, directory: &Directory) -> Line {
        let files: Vec<&RepoPath> =
            self.snapshot.files()[directory.subtree.clone()].iter().map(|file| &file.path).collect();
        let prose = Checked::trusted(&builtin::folded_line(&directory.path, &files));
        Line::new(name, &prose, Author::Measured, Stamp::of(directory.hash))
    }
}

/// A directory that had no page while pages were shared takes its subdirectory's purpose, at no cost.
fn only_childs_purpose(job: &PageJob, page: &Page) -> Option<Line> {
    match (&page.files[..], &page.directories[..]) {
        ([], [child]) if job.changes_way && child.author.was_paid() => {
            Some(Line { name: String::new(), ..child.clone() })
        }
        _ => None,
    }
}
