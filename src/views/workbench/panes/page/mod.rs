//! The Page pane: what the map says about the selection.

mod directory;
mod file;

use ratatui::layout::Rect;

use super::{Hints, Pane, PaneId, Target};
use crate::base::{Error, RepoPath, Result, text};
use crate::map::index::{Author, Freshness, PageFile, Snapshot};
use crate::search::lookup;
use crate::views::workbench::context::{Context, Focus};
use crate::views::workbench::effect::{Lane, Remote, Reply, Tools};
use crate::views::workbench::export::Export;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, Pointer, Reader, Tabs};
use crate::views::workbench::{app, file_tree};

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Summary,
    Pass,
    Source,
}

pub enum Sheet {
    Directory(Vec<Line>),
    File(file::Sheets),
    /// A directory with no page, and how many files and directories a pact of it would take.
    Unpacted(usize, usize),
}

/// For a path, and the scan that it was read after.
pub type Msg = Reply<(RepoPath, u64), Sheet>;

pub struct PagePane {
    sheet: Remote<(RepoPath, u64), Sheet>,
    /// For a file.
    tabs: Tabs<View>,
    /// For a directory.
    reader: Reader,
}

impl PagePane {
    pub fn new() -> Self {
        let tabs = Tabs::new(&[
            (View::Summary, "Summary"),
            (View::Pass, "What a pass sees"),
            (View::Source, "Source"),
        ]);
        Self { sheet: Remote::new(Lane::Page), tabs, reader: Reader::default() }
    }

    pub fn receive(&mut self, reply: Msg) {
        let path = |pane: &Self| pane.sheet.key().map(|(path, _)| path.clone());
        let shown = path(self);
        self.sheet.receive(reply);
        if shown != path(self) {
            self.reader.go_to(0);
            self.tabs.rewind();
        }
    }

    fn shows_file(&self) -> bool {
        matches!(self.sheet.value(), Some(Sheet::File(_)))
    }
}

fn has_page(snapshot: &Snapshot, path: &RepoPath) -> bool {
    snapshot.directory(path).is_some_and(|directory| matches!(directory.page, PageFile::Ours(_)))
}

/// A directory's page as it stands now, with a flag on each line that is no longer true.
pub fn flagged_text(tools: &Tools, directory: &RepoPath) -> Result<String> {
    let snapshot = tools.snapshot()?;
    if !has_page(&snapshot, directory) {
        return Err(Error::input(format!("{directory} has no page; pact it first")));
    }
    let request = lookup::Request { target: ".".to_owned(), from: directory.clone(), ..Default::default() };
    Ok(lookup::show(tools.index(), &snapshot, &request, &tools.warnings())?.text)
}

/// Marks a line that a model wrote, or kept failing to write.
fn signature(author: Author) -> Line {
    match author {
        Author::Model => Line::of(Tone::Accent, format!(" {}", file_tree::MODEL_GLYPH)),
        Author::Repaired => Line::of(Tone::Stale, " (repaired)"),
        Author::Builtin | Author::Measured => Line::blank(),
    }
}

impl Pane for PagePane {
    fn sync(&mut self, context: &mut Context) {
        let Some(file_tree) = context.file_tree.clone() else { return };
        self.sheet.want(
            (context.selection.clone(), file_tree.scan),
            context,
            app::Msg::Page,
            move |(path, _), _, _| match file_tree.snapshot().file(path) {
                Some(file) => file::sheets(&file_tree.map, file).map(Sheet::File),
                None => Ok(directory::sheet(&file_tree.map, path)),
            },
        );
    }

    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        let is_file = context.selected().is_some_and(|node| !node.is_directory);
        match action {
            Action::Copy
                if context
                    .file_tree
                    .as_ref()
                    .is_some_and(|file_tree| has_page(file_tree.snapshot(), &context.selection)) =>
            {
                let directory = context.selection.clone();
                Export::new("the page", move |tools| flagged_text(tools, &directory)).copy(context);
                true
            }
            _ if !is_file => self.reader.step(action),
            Action::Left if self.tabs.current() == View::Summary => false,
            _ => self.tabs.step(action, None),
        }
    }

    fn point(&mut self, pointer: Pointer, _: &mut Context) {
        match pointer {
            _ if self.shows_file() => self.tabs.point(pointer, None),
            Pointer::Wheel(_, action) => _ = self.reader.step(action),
            Pointer::Click(_) => {}
        }
    }

    fn target(&self, context: &Context) -> Option<Target> {
        let is_reading =
            context.focus == Focus::Pane && self.tabs.current() == View::Source && self.shows_file();
        let line = is_reading.then(|| self.tabs.body().reader.first_line().saturating_add(1));
        Some(Target { path: context.selection.clone(), line })
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let path = self.sheet.key().map_or(&context.selection, |(path, _)| path);
        let node = context.file_tree.as_ref().and_then(|file_tree| file_tree.node(path));
        let corner = node.map_or(Line::blank(), |node| {
            let (tone, glyph) = file_tree::look(node.state);
            Line::of(
                tone,
                format!(
                    "{glyph} {}",
                    if node.folded && !node.is_directory { "folded" } else { node.state.label() }
                ),
            )
        });
        let title = if path.is_root() {
            Line::of(Tone::Strong, context.repository_name())
        } else {
            Line::blank().and_path(path)
        };
        let mut inside = canvas.frame(area, &title, &corner);
        match self.sheet.outcome() {
            None => canvas.loading(inside, "Scanning"),
            Some(Err(error)) => canvas.failure(inside, error),
            Some(Ok(Sheet::Directory(lines))) => self.reader.draw(canvas, inside, lines),
            Some(Ok(Sheet::Unpacted(0, _))) => {
                let promise = "Files appear in the tree as you add them, unless git or `.warlockignore` leaves them out.";
                canvas.notice(inside, Line::of(Tone::Strong, "Nothing to map yet"), promise, &[]);
            }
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
                let view = self.tabs.current();
                let body = self.tabs.draw(canvas, &mut inside);
                let lines = match view {
                    View::Summary => &sheets.summary,
                    View::Pass => &sheets.pass,
                    View::Source => &sheets.source,
                };
                if view == View::Summary
                    && let Some((left, right)) = canvas.side_by_side(inside)
                {
                    Reader::default().draw(canvas, right, &sheets.pass);
                    inside = left;
                }
                body.reader.draw(canvas, inside, lines);
            }
        }
    }

    fn hints(&self, context: &Context) -> Hints {
        match context.selected() {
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
