//! The Page pane: what the map says about the selection.

mod directory;
mod file;

use ratatui::layout::Rect;

use super::{Hints, Pane, PaneId};
use crate::base::{RepoPath, text};
use crate::index::{Author, Freshness};
use crate::tui::desk::{Desk, Focus};
use crate::tui::effect::{Lane, Remote, Reply};
use crate::tui::keys::Action;
use crate::tui::theme::Tone;
use crate::tui::widgets::{Canvas, Line, Pointer, Reader, Views, take_top};
use crate::tui::{app, atlas};

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Summary,
    Pass,
    Source,
}

pub enum Sheet {
    /// Its lines, and its page as text for the clipboard.
    Directory(Vec<Line>, Option<String>),
    File(file::Sheets),
    /// A directory with no page, and how many files and directories a pact of it would take.
    Unpacted(usize, usize),
}

/// For a path, and the scan that it was read after.
pub type Msg = Reply<(RepoPath, u64), Sheet>;

pub struct PagePane {
    sheet: Remote<(RepoPath, u64), Sheet>,
    views: Views<View>,
    reader: Reader,
    wants_copy: bool,
}

impl PagePane {
    pub fn new() -> Self {
        let views = Views::new(&[
            (View::Summary, "Summary"),
            (View::Pass, "What a pass sees"),
            (View::Source, "Source"),
        ]);
        Self { sheet: Remote::new(Lane::Page), views, reader: Reader::default(), wants_copy: false }
    }

    pub fn receive(&mut self, reply: Msg) {
        let path = |pane: &Self| pane.sheet.key().map(|(path, _)| path.clone());
        let shown = path(self);
        self.sheet.receive(reply);
        if shown != path(self) {
            self.reader.go_to(0);
        }
    }

    /// The key may come before the page does.
    fn copy_once_read(&mut self, desk: &mut Desk) {
        if !self.sheet.is_pending() && std::mem::take(&mut self.wants_copy) {
            match self.sheet.value() {
                Some(Sheet::Directory(_, Some(page))) => desk.copy("the page", page.clone()),
                _ => desk.copy("the path", desk.selection.to_string()),
            }
        }
    }

    fn shows_file(&self) -> bool {
        matches!(self.sheet.value(), Some(Sheet::File(_)))
    }
}

/// Marks a line that a model wrote, or kept failing to write.
fn signature(author: Author) -> Line {
    match author {
        Author::Model => Line::of(Tone::Accent, format!(" {}", atlas::MODEL_GLYPH)),
        Author::Repaired => Line::of(Tone::Stale, " (repaired)"),
        Author::Builtin | Author::Measured => Line::blank(),
    }
}

impl Pane for PagePane {
    fn sync(&mut self, desk: &mut Desk) {
        let Some(atlas) = desk.atlas.clone() else { return };
        self.sheet.want(
            (desk.selection.clone(), atlas.scan),
            desk,
            app::Msg::Page,
            move |(path, _), _, _| match atlas.snapshot().file(path) {
                Some(file) => file::sheets(&atlas.map, file).map(Sheet::File),
                None => Ok(directory::sheet(&atlas.map, path)),
            },
        );
        self.copy_once_read(desk);
    }

    fn act(&mut self, action: Action, desk: &mut Desk) -> bool {
        let is_reading =
            desk.focus == Focus::Pane && self.views.current() == View::Source && self.shows_file();
        let is_file = desk.selected().is_some_and(|node| !node.is_directory);
        match action {
            Action::Copy if !is_file => self.wants_copy = true,
            Action::Edit if is_reading => {
                desk.edit(&desk.selection.clone(), Some(self.reader.first_line() + 1))
            }
            Action::Left if self.views.current() == View::Summary => return false,
            _ if is_file && self.views.step(action) => self.reader.go_to(0),
            _ => return self.reader.step(action),
        }
        true
    }

    fn point(&mut self, pointer: Pointer, _: &mut Desk) {
        match pointer {
            Pointer::Wheel(_, action) => _ = self.reader.step(action),
            Pointer::Click(_) if self.shows_file() => self.views.point(pointer),
            Pointer::Click(_) => {}
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, desk: &Desk) {
        let path = self.sheet.key().map_or(&desk.selection, |(path, _)| path);
        let node = desk.atlas.as_ref().and_then(|atlas| atlas.node(path));
        let corner = node.map_or(Line::blank(), |node| {
            let (tone, glyph) = atlas::look(node.state);
            Line::of(
                tone,
                format!(
                    "{glyph} {}",
                    if node.folded && !node.is_directory { "folded" } else { node.state.label() }
                ),
            )
        });
        let title = if path.is_root() {
            Line::of(Tone::Strong, desk.repository_name())
        } else {
            Line::blank().and_path(path)
        };
        let mut inside = canvas.frame(area, &title, &corner);
        match self.sheet.outcome() {
            None => canvas.loading(inside, "Scanning"),
            Some(Err(error)) => canvas.failure(inside, error),
            Some(Ok(Sheet::Directory(lines, _))) => self.reader.draw(canvas, inside, lines),
            Some(Ok(Sheet::Unpacted(files, directories))) => {
                let [files, pages] = [(*files, "file"), (*directories, "page")]
                    .map(|(number, noun)| text::count(number, noun));
                let promise = format!(
                    "A pact reads the {files} here and writes {pages}: one `WARLOCK.md` for each directory, which tells a coding agent which file to open."
                );
                let hints =
                    [(Action::Pact, "see the plan"), (Action::Show(PaneId::Ask), "ask, which needs no pact")];
                canvas.notice(inside, Line::of(Tone::Strong, "No page yet"), &promise, &hints);
            }
            Some(Ok(Sheet::File(sheets))) => {
                self.views.draw(canvas, take_top(&mut inside, 1));
                let lines = match self.views.current() {
                    View::Summary => &sheets.summary,
                    View::Pass => &sheets.pass,
                    View::Source => &sheets.source,
                };
                if self.views.current() == View::Summary
                    && let Some((left, right)) = canvas.side_by_side(inside)
                {
                    Reader::default().draw(canvas, right, &sheets.pass);
                    inside = left;
                }
                self.reader.draw(canvas, inside, lines);
            }
        }
    }

    fn hints(&self, desk: &Desk) -> Hints {
        match desk.selected() {
            Some(node) if !node.is_directory => {
                vec![(Action::Edit, "edit"), (Action::NextView, "next view"), (Action::Pact, "pact")]
            }
            Some(node) if node.state == Freshness::Stale => {
                vec![(Action::Pact, "refresh"), (Action::AutoRefresh, "auto")]
            }
            Some(node) if node.state == Freshness::Fresh => {
                vec![(Action::Pact, "pact"), (Action::Unpact, "unpact"), (Action::Copy, "copy")]
            }
            _ => vec![(Action::Pact, "pact")],
        }
    }
}
