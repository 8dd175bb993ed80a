//! One view of one path, made in the background.

use std::sync::Arc;

use super::{directory, file};
use crate::base::{RepoPath, Result};
use crate::map::index::Freshness;
use crate::views::workbench::change::{self, Reaching};
use crate::views::workbench::effect::Tools;
use crate::views::workbench::file_tree::FileTree;
use crate::views::workbench::grades::Grades;
use crate::views::workbench::reach::Reach;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Document, Line};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PageView {
    Changes,
    Summary,
    Pass,
    Source,
    Directory,
}

impl PageView {
    pub const ALL: [Self; 5] = [Self::Changes, Self::Summary, Self::Pass, Self::Source, Self::Directory];

    pub fn title(self) -> &'static str {
        match self {
            Self::Changes => "Changes",
            Self::Summary => "Summary",
            Self::Pass => "What a pass sees",
            Self::Source => "Source",
            Self::Directory => "Page",
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct SheetRequest {
    pub path: RepoPath,
    pub view: PageView,
    /// The scan, and those that the grades and the reach are of, where the view shows them.
    scans: [Option<u64>; 3],
}

pub struct Sheet {
    pub document: Document,
    /// When it was made. `None` for a path that is not in the tree.
    pub state: Option<Freshness>,
    /// For a directory with no page: how many files and pages a pact of it would take.
    pub unpacted: Option<(usize, usize)>,
}

/// What sheets are made from.
#[derive(Clone)]
pub struct Inputs {
    pub file_tree: Arc<FileTree>,
    pub grades: Arc<Grades>,
    /// With the scan that it was found after.
    pub reach: Option<(u64, Arc<Result<Reach>>)>,
    pub awaits_reach: bool,
}

impl Inputs {
    pub fn request(&self, path: RepoPath, view: PageView) -> SheetRequest {
        // A file is graded along with its diff. Only a move or a fold needs the other changes.
        let has_context = self.grades.of(&path).is_some_and(|graded| {
            graded.moved_from.is_some() || graded.moved_to.is_some() || graded.folded_in.is_some()
        });
        let graded = self.grades.scan.filter(|_| view == PageView::Directory || has_context);
        let scans = [Some(self.file_tree.scan), graded, self.reach.as_ref().map(|(scan, _)| *scan)];
        SheetRequest { path, view, scans }
    }

    pub fn sheet(&self, SheetRequest { path, view, .. }: &SheetRequest, tools: &Tools) -> Result<Sheet> {
        let map = &self.file_tree.map;
        let compare = || self.grades.compare(tools.index(), map, path, &tools.warnings());
        // A pact of a row takes its whole chain.
        let first_of_row =
            self.file_tree.find(path).map(|at| &self.file_tree.nodes[self.file_tree.row_start(at)].path);
        let unpacted = first_of_row.and_then(|scope| directory::unpacted(map, path, scope));
        let document = match (view, map.snapshot().file(path)) {
            _ if unpacted.is_some() => Document::default(),
            (PageView::Directory, _) => directory::document(map, &self.grades, path),
            (PageView::Summary, Some(file)) => file::summary(map, file)?,
            (PageView::Pass, Some(file)) => file::pass(map, file)?,
            (PageView::Source, Some(file)) => file::source(map, file, compare().as_ref())?,
            (_, file) => match compare() {
                Some(drifted) => {
                    let mut document =
                        change::document(vec![change::verdict(&drifted)], &drifted, self.reaching());
                    document.append(file.map(|file| file::its_line(map, file)).unwrap_or_default());
                    document
                }
                None => {
                    vec![Line::prose(Tone::Muted, "It is not on the map, and no page speaks of it.")].into()
                }
            },
        };
        Ok(Sheet { document, state: self.file_tree.node(path).map(|node| node.state), unpacted })
    }

    fn reaching(&self) -> Reaching<'_> {
        match &self.reach {
            Some((_, reach)) => Reaching::Known(reach),
            None if self.awaits_reach => Reaching::Pending,
            None => Reaching::NotAsked,
        }
    }
}
