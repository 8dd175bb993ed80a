//! Puts one directory's page together from its lines, and says what a directory pass has left to do.

use super::answers::{self, PaidLine};
use super::describer::{Child, Describer, DirectoryQuestion, Setback, Written};
use super::plan::{PageJob, Plan, page_on_disk};
use crate::base::{Digest, Error, RepoPath, Result};
use crate::map::describe::check::{Checked, Checker};
use crate::map::describe::{Entry, Listing, builtin};
use crate::map::index::page::{Line, Stamp};
use crate::map::index::{Author, Directory, Page};

/// A page with all that needs no directory pass.
pub struct Draft {
    page: Page,
    /// `None` if the purpose and every subdirectory's line stand.
    question: Option<DirectoryQuestion>,
}

impl Draft {
    pub fn needs_pass(&self) -> bool {
        self.question.is_some()
    }

    pub fn complete(self, describer: &dyn Describer) -> Result<Page, Setback> {
        let Self { mut page, question: Some(question) } = self else { return Ok(self.page) };
        let answer = describer.directory(&question)?;
        for line in &mut page.directories {
            if let Some(written) = answer.children.get(&line.name) {
                *line = Line::new(&line.name, &written.prose, written.author, line.stamp);
            }
        }
        page.purposes =
            vec![Line::new("", &answer.purpose.prose, answer.purpose.author, page.purpose_stamp())];
        Ok(page)
    }
}

impl Plan {
    /// `granted` holds the pages that this run gave to subdirectories.
    pub(super) fn draft(&self, job: &PageJob, described: Vec<Line>, granted: &[Page]) -> Result<Draft> {
        let directory = self.directory(job);
        let earlier = self.earlier_page(job);
        let (mut lines, mut entries, mut children) = (Vec::new(), Vec::new(), Vec::new());
        for child in self.snapshot.children(directory) {
            let standing = |stamp| earlier.directory(child.path.name(), stamp);
            let kept = |stamp| {
                standing(Some(stamp)).filter(|line| line.stamp == stamp && self.options.keeps(line)).cloned()
            };
            if !child.wants_page() {
                let line = match child.away {
                    true => standing(None).cloned(),
                    false => kept(Stamp::of(child.hash)).or_else(|| Some(self.folded_line(child))),
                };
                entries.extend(line.as_ref().map(Line::entry));
                lines.extend(line);
                continue;
            }
            let (page, purpose) = self.child_page(child, granted)?;
            let stamp = Page::child_stamp(&purpose.prose);
            let written = Written { prose: Checked::measured(&purpose.prose), author: purpose.author };
            let known = kept(stamp).or_else(|| {
                self.recall(answers::content_subject(stamp), &child.path, child.path.name(), stamp)
            });
            lines.push(known.unwrap_or_else(|| {
                let line = Line::new(child.path.name(), &written.prose, written.author, stamp);
                children.push(Child { purpose: written, listing: page.listing() });
                line
            }));
            entries.push(Entry {
                name: child.path.name().to_owned(),
                prose: purpose.prose,
                names: Vec::new(),
            });
        }
        let paid_for = |line: Line| {
            let same = earlier.file(&line.name, line.stamp).filter(|it| it.stamp == line.stamp);
            same.filter(|it| it.author.was_paid() && !line.author.was_paid() && self.options.keeps(it))
                .cloned()
                .unwrap_or(line)
        };
        let files = job.kept.iter().cloned().chain(described).map(paid_for).collect();
        let mut page = Page::new(directory.path.clone(), files, lines);
        let listing = Listing { directories: entries, ..page.listing() };

        let (stamp, checker) = (page.purpose_stamp(), Checker::of_directory(&listing));
        let recalled = self.recall(answers::purpose_subject(&page, stamp), &directory.path, "", stamp);
        let purposes = earlier.purposes.iter().chain(&recalled).filter(|line| self.options.keeps(line));
        let checked = purposes.filter_map(|line| Some((line, checker.check_names(&line.prose).ok()?)));
        let standing = checked.min_by_key(|(line, _)| (line.stamp != stamp, !line.author.was_paid()));
        page.purposes
            .extend(standing.as_ref().map(|(line, _)| (*line).clone()).filter(|line| line.stamp == stamp));
        let standing = standing.map(|(line, prose)| Written { prose, author: line.author });
        let needs_pass = page.purposes.is_empty() || !children.is_empty();
        Ok(Draft { page, question: needs_pass.then_some(DirectoryQuestion { listing, standing, children }) })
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
        if self.options.model.is_none() || self.options.force {
            return None;
        }
        let line = |PaidLine { prose, author }| Line::new(name, &Checked::measured(&prose), author, stamp);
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

    fn folded_line(&self, directory: &Directory) -> Line {
        let files: Vec<&RepoPath> =
            self.snapshot.files()[directory.subtree.clone()].iter().map(|file| &file.path).collect();
        let prose = Checked::measured(&builtin::folded_line(&directory.path, &files));
        Line::new(directory.path.name(), &prose, Author::Measured, Stamp::of(directory.hash))
    }
}
