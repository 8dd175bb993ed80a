//! Reads one file, and decides whether its line needs a pass at all.

use super::answers::{self, PaidLine};
use super::describer::{PassInput, Written};
use super::plan::{PageJob, Plan};
use crate::base::{RepoPath, Result};
use crate::map::describe::check::Checked;
use crate::map::describe::{ListedNames, builtin};
use crate::map::holding;
use crate::map::index::page::{Line, Stamp};
use crate::map::index::{Author, File, Way};
use crate::source::outline::Outline;
use crate::source::repo::{Body, Unread};

pub enum Need {
    /// The file is not read, and its line says why.
    Measured(Line),
    /// The same content or the same code was described before.
    Reused(Line),
    /// The shared line holds for the content with this stamp, which a pass has now read.
    Renewed(Line, Stamp),
    Pass(Box<PassInput>),
}

impl Plan {
    pub(super) fn need(&self, job: &PageJob, file: &File) -> Result<Need> {
        let content = self.snapshot.read(file)?;
        let (path, stamp, size) = (file.path.clone(), Stamp::of(content.digest), content.size);
        let standing = job.standing.iter().flat_map(|page| page.files_named(file.path.name()));
        let mut carriable: Vec<&Line> = standing.filter(|line| self.may_carry(job, line)).collect();
        carriable.sort_by_key(|line| !line.author.was_paid());
        let text = match content.body {
            Body::Text(text) => text,
            Body::Unread(why) => {
                if !job.changes_way
                    && let Some(line) =
                        carriable.iter().find(|line| holding::for_unread(line, &path, why, size))
                {
                    return Ok(Need::Renewed((*line).clone(), stamp));
                }
                let prose = Checked::trusted(&builtin::unread_line(&path, why));
                let line = Line::new(path.name(), &prose, Author::Measured, stamp);
                let size = (why != Unread::Secret).then_some(size);
                return Ok(Need::Measured(line.with_facts(size, &ListedNames::default())));
            }
        };
        let (outline, most_names) =
            (Outline::of(&path, &text), builtin::names_per_line(self.directory(job).files.len()));
        let mut reading = PassInput { outline, path, text, stamp, size, most_names, standing: None };
        let holds =
            |line: &&Line| holding::for_text(line, &reading.path, &reading.text, &reading.outline, size);
        let holding = carriable.into_iter().find(holds);
        if let Some(line) = holding.filter(|_| !job.changes_way && self.options.model.is_none()) {
            return Ok(Need::Renewed(line.clone(), stamp));
        }
        let carried = || {
            let moved = self
                .inheritance
                .namesakes(&reading.path)
                .filter(|line| self.may_carry(job, line))
                .find(holds);
            holding.filter(|line| job.changes_way && line.author.was_paid()).or(moved).map(PaidLine::from)
        };
        if let Some(PaidLine { prose, author }) = self.earlier_line(job, &reading).or_else(carried)
            && let Ok(prose) = reading.checker().check_names(&prose)
        {
            return Ok(match holding.filter(|line| !job.changes_way && line.prose == prose.as_str()) {
                Some(line) => Need::Renewed(line.clone(), stamp),
                None => Need::Reused(reading.line(&Written { prose, author })),
            });
        }
        reading.standing = holding.filter(|line| !job.changes_way && line.author == Author::Model).cloned();
        // A built-in line draws on the path, so after a move it is worded again, at no cost.
        if self.options.model.is_none() && !self.options.force && self.inheritance.line(stamp).is_some() {
            return Ok(Need::Reused(reading.line(&super::builtin::file(&reading, &self.warnings))));
        }
        Ok(Need::Pass(reading.into()))
    }

    /// Built-in pages that are committed must come out the same on every machine.
    pub(super) fn draws_on_the_cache(&self) -> bool {
        self.options.model.is_some() || self.snapshot.way() == Way::Local
    }

    pub(super) fn had_paid_line(&self, job: &PageJob, path: &RepoPath) -> bool {
        job.standing
            .as_ref()
            .is_some_and(|page| page.files_named(path.name()).any(|line| line.author.was_paid()))
    }

    fn earlier_line(&self, job: &PageJob, reading: &PassInput) -> Option<PaidLine> {
        let uses_model = self.options.model.is_some();
        if uses_model && self.options.force {
            return None;
        }
        if let Some(line) = self.inheritance.line(reading.stamp).filter(|line| line.author.was_paid()) {
            return Some(line.clone());
        }
        // The built-in describer looks only to avoid losing a line, so its pages do not depend on a cache.
        if !self.draws_on_the_cache() && !self.had_paid_line(job, &reading.path) {
            return None;
        }
        // A line draws on its path, so files with the same code do not share one, unless a move brought it here.
        let is_own = |(path, line): &(String, PaidLine)| {
            let mut standing = job.standing.iter().flat_map(|page| page.files_named(reading.path.name()));
            path == reading.path.as_str() || standing.any(|standing| standing.prose == line.prose)
        };
        if let Some((_, line)) = self.answers.lines(reading.subject()).into_iter().find(is_own) {
            return Some(line);
        }
        // With the very same bytes, it may be the same file under a new name.
        let rescued = self.answers.lines(answers::content_subject(reading.stamp)).into_iter();
        rescued.min_by_key(|(path, _)| path != reading.path.as_str()).map(|(_, line)| line)
    }
}
