//! One diff of one file, such as what is staged: what to ask git for, and the record of its answer.

use std::rc::Rc;

use super::git_diff::DiffRequest;
use super::patch::{Extent, Patch};
use super::session::Session;
use super::stages::{Stages, TouchedFile};
use super::version::{FileVersion, Storage};
use crate::recover::dossier::Area;
use crate::recover::evidence::{Evidence, EvidenceSource, Recency};
use crate::source::repo::StatusEntry;

pub struct AreaDiff {
    pub area: Area,
    /// Git's patch is the first of these that has a hunk.
    attempts: Vec<Attempt>,
}

struct Attempt {
    request: DiffRequest,
    sides: Vec<Rc<FileVersion>>,
    /// What the reader would not expect the hunks to be.
    preface: Option<String>,
}

impl AreaDiff {
    /// Every diff that the file has. `branch` is the span of the branch's own commits.
    pub fn all(file: &TouchedFile, stages: &Stages, branch: Option<&str>) -> Vec<Self> {
        let (entry, Stages { base, head, index, now, ancestor, theirs, .. }) = (&file.entry, stages);
        let attempt = |span: Option<&str>, letter: char, sides: &[&Rc<FileVersion>]| Attempt {
            request: DiffRequest {
                span: span.map(str::to_owned),
                renamed_from: entry.renamed_from.clone().filter(|_| letter == 'R'),
                path: entry.path.clone(),
            },
            sides: sides.iter().copied().cloned().collect(),
            preface: None,
        };
        let mut diffs = Vec::new();
        let mut add = |area, attempts| diffs.push(Self { area, attempts });
        if entry.conflicted {
            // Git has no combined diff if one side deleted the file, or if it now equals one side.
            let preface = Some(format!("The file is {}. Since the common ancestor:", entry.state()));
            let plain = Attempt { preface, ..attempt(Some("--base"), ' ', &[ancestor, now]) };
            add(Area::Conflicted, vec![attempt(None, ' ', &[head, theirs, now]), plain]);
        }
        if entry.is_untracked() {
            add(Area::Untracked, vec![attempt(None, ' ', &[head, now])]);
        }
        if entry.is_staged() {
            add(Area::Staged, vec![attempt(Some("--cached"), entry.code[0], &[head, index])]);
        }
        if entry.is_unstaged() {
            add(Area::Unstaged, vec![attempt(None, entry.code[1], &[index, now])]);
        }
        if let Some((committed, base)) = file.committed.zip(base.as_ref()) {
            let request = committed.request(branch);
            add(Area::Committed, vec![Attempt { request, ..attempt(branch, ' ', &[base, head]) }]);
        }
        diffs
    }

    /// No patch is asked for that could not be shown.
    pub fn requests(&self) -> impl Iterator<Item = &DiffRequest> {
        let is_asked = self.area != Area::Untracked && self.withheld().is_none();
        self.attempts.iter().filter(move |_| is_asked).map(|attempt| &attempt.request)
    }

    fn sides(&self) -> impl Iterator<Item = &Rc<FileVersion>> {
        self.attempts.iter().flat_map(|attempt| attempt.sides.iter().rev())
    }

    fn withheld(&self) -> Option<&'static str> {
        self.sides().find(|side| side.storage == Storage::Withheld)?.unread
    }

    pub fn record<'p>(
        &self,
        session: &Session,
        entry: &StatusEntry,
        patch_of: impl Fn(&DiffRequest) -> Option<&'p Patch>,
    ) -> Evidence {
        let (content, extent) = self.content(session, entry, patch_of);
        let (path, area) = (&entry.path, self.area.label());
        let locator = match &extent {
            None => format!("{path} ({area})"),
            Some(Extent { lines, only_removes, .. }) => {
                let aside = if *only_removes { ", removed" } else { "" };
                format!("{path}:{}-{} ({area}{aside})", lines.start(), lines.end())
            }
        };
        let last_line = self.sides().next().map_or(0, |new| new.text.line_count());
        let line = extent.map_or(1, |extent| extent.position.min(last_line).max(1));
        let recency = if self.area == Area::Committed { Recency::Historical } else { Recency::Current };
        Evidence::new(EvidenceSource::GitDiff, &locator, &content).at(path, line).with_recency(recency)
    }

    fn content<'p>(
        &self,
        session: &Session,
        entry: &StatusEntry,
        patch_of: impl Fn(&DiffRequest) -> Option<&'p Patch>,
    ) -> (String, Option<Extent>) {
        if let Some(why) = self.withheld() {
            return (format!("Not shown: {why}."), None);
        }
        let of_git = |attempt: &Attempt| patch_of(&attempt.request).filter(|_| self.area != Area::Untracked);
        if let Some(shown) = self.attempts.iter().find_map(|attempt| attempt.show(of_git(attempt)?)) {
            return shown;
        }
        let plain = self.attempts.last().expect("every diff has an attempt");
        let (old, new, patch) = (&plain.sides[0], &plain.sides[1], of_git(plain));
        let is_utf16 = self.sides().any(|side| side.storage == Storage::Utf16);
        if patch.is_some_and(|patch| patch.is_binary) && !is_utf16 {
            return ("Not shown: git is set to treat the file as binary.".to_owned(), None);
        }
        if let Some(shown) = plain.show(&Patch::between(session, old, new)) {
            return shown;
        }
        let sentence = if let Some(modes) = patch.and_then(|patch| patch.mode_change.as_ref()) {
            format!("The mode changed from {modes}.")
        } else if entry.conflicted {
            format!("The file is {}, and has the lines of the common ancestor.", entry.state())
        } else if old.exists != new.exists {
            "The file is empty.".to_owned()
        } else if is_utf16 {
            "No line differs, except in its encoding or line ends.".to_owned()
        } else {
            "No line differs.".to_owned()
        };
        (sentence, None)
    }
}

impl Attempt {
    fn show(&self, patch: &Patch) -> Option<(String, Option<Extent>)> {
        if patch.is_empty() {
            return None;
        }
        let hunks = patch.show(&self.sides.iter().map(Rc::as_ref).collect::<Vec<_>>())?;
        let modes = patch.mode_change.as_ref().map(|modes| format!("The mode changed from {modes}."));
        let lines: Vec<String> = self.preface.clone().into_iter().chain(modes).chain([hunks]).collect();
        Some((lines.join("\n"), patch.extent()))
    }
}
