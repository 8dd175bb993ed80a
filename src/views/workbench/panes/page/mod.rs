//! The Page pane: what the map says about the selection, what changed in it, and its source.

mod directory;
mod file;
mod sheet;

use std::sync::Arc;

use ratatui::layout::Rect;

use self::sheet::{Inputs, PageView, Sheet, SheetRequest};
use super::{Hints, Pane, PaneId, Target};
use crate::base::{Error, RepoPath, Result, text};
use crate::map::index::{Freshness, PageFile, Snapshot};
use crate::search::lookup;
use crate::views::workbench::app::Msg;
use crate::views::workbench::context::{Context, Focus};
use crate::views::workbench::dialogs::Dialog;
use crate::views::workbench::effect::{Lane, Remote, Reply, Tools, in_own_pool};
use crate::views::workbench::export::Export;
use crate::views::workbench::file_tree;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::picker::{Picker, Query};
use crate::views::workbench::reach::Reach;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Document, Line, Pager, Pointer, TabRow, take_top};

/// A file, and the scan that it was compared after.
type Compared = (RepoPath, u64);

pub enum PageMsg {
    Sheet(Reply<SheetRequest, Sheet>),
    Beside(Reply<SheetRequest, Sheet>),
    Reach(Reply<Compared, Arc<Result<Reach>>>),
}

/// Where the reader is. A jump keeps a copy to come back to.
#[derive(Clone)]
pub struct Bookmark {
    /// The selection, or a path that the tree lacks, such as a removed file.
    path: RepoPath,
    /// The selection that `path` goes with.
    selection: RepoPath,
    /// It stays from one file to the next, but a changed file opens on its changes.
    usual: PageView,
    wants_changes: bool,
    pagers: [Pager; PageView::ALL.len()],
}

pub struct PagePane {
    place: Bookmark,
    /// The view that `place` came to in the last update.
    view: PageView,
    sheet: Remote<SheetRequest, Sheet>,
    /// Scrolls the sheet that stays on the screen until the wanted one arrives.
    outgoing: Pager,
    /// What a wide screen has room for at the right.
    beside: Remote<SheetRequest, Sheet>,
    is_wide: bool,
    reach: Remote<Compared, Arc<Result<Reach>>>,
    tabs: TabRow,
}

impl PagePane {
    pub fn new() -> Self {
        let place = Bookmark {
            path: RepoPath::root(),
            selection: RepoPath::root(),
            usual: PageView::Summary,
            wants_changes: true,
            pagers: Default::default(),
        };
        Self {
            place,
            view: PageView::Summary,
            sheet: Remote::new(Lane::Page),
            outgoing: Pager::default(),
            beside: Remote::new(Lane::Beside),
            is_wide: false,
            reach: Remote::new(Lane::Reach),
            tabs: TabRow::default(),
        }
    }

    pub fn receive(&mut self, message: PageMsg) {
        match message {
            PageMsg::Sheet(reply) => {
                let linked = self.linked().filter(|_| self.pager().position() > 0);
                self.sheet.receive(reply);
                if let Some((target, (pager, document))) = linked.zip(self.reading()) {
                    pager.follow(&target, document);
                }
            }
            PageMsg::Beside(reply) => _ = self.beside.receive(reply),
            PageMsg::Reach(reply) => _ = self.reach.receive(reply),
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        self.place.clone()
    }

    pub fn return_to(&mut self, bookmark: Bookmark) {
        self.note_departure();
        self.place = bookmark;
    }

    /// A target with a line opens on its source.
    pub fn open(&mut self, Target { path, line }: Target, context: &Context) {
        self.arrive_at(path, context);
        if let Some(line) = line.filter(|_| self.views(context).contains(&PageView::Source)) {
            (self.place.usual, self.place.wants_changes) = (PageView::Source, false);
            self.place.pagers[PageView::Source as usize] = Pager::on_line(line);
        }
    }

    fn arrive_at(&mut self, path: RepoPath, context: &Context) {
        self.note_departure();
        let usual = self.place.usual;
        let wants_changes = usual == PageView::Summary || context.has_changed(&path);
        let selection = context.selection.clone();
        self.place = Bookmark { path, selection, usual, wants_changes, pagers: Default::default() };
    }

    fn note_departure(&mut self) {
        if self.is_current() {
            self.outgoing = self.pager().clone();
        }
    }

    fn views(&self, context: &Context) -> &'static [PageView] {
        views_of(&self.place.path, context)
    }

    fn wanted_view(&self, context: &Context) -> PageView {
        let views = self.views(context);
        let is_open =
            views.contains(&self.place.usual) && !(self.place.wants_changes && views[0] == PageView::Changes);
        if is_open { self.place.usual } else { views[0] }
    }

    fn switch_to(&mut self, view: PageView, context: &Context) {
        self.note_departure();
        // A summary gives way to the changes when its file turns stale.
        let is_unchanged_summary = view == PageView::Summary && !context.has_changed(&self.place.path);
        self.place.wants_changes = view == PageView::Changes || is_unchanged_summary;
        if view != PageView::Changes {
            self.place.usual = view;
        }
    }

    /// Whether the sheet in view is the one that the keys are for.
    fn is_current(&self) -> bool {
        self.sheet.key().is_some_and(|shown| shown.path == self.place.path && shown.view == self.view)
    }

    fn pager(&self) -> &Pager {
        &self.place.pagers[self.view as usize]
    }

    fn reading(&mut self) -> Option<(&mut Pager, &Document)> {
        let document = &self.sheet.value().filter(|_| self.is_current())?.document;
        Some((&mut self.place.pagers[self.view as usize], document))
    }

    /// Where the row under the cursor leads.
    fn linked(&self) -> Option<Target> {
        match self.sheet.value().filter(|_| self.is_current()) {
            Some(sheet) => self.pager().target(&sheet.document).cloned(),
            None => (self.view == PageView::Source)
                .then(|| Target::at(&self.place.path, self.pager().position() + 1)),
        }
    }

    fn follow_link(&mut self, context: &mut Context) {
        match self.view {
            PageView::Source => self.ask_about_line(Query::Definitions, context),
            _ => context.destination = self.linked(),
        }
    }

    fn ask_about_line(&self, query: fn(Target) -> Query, context: &mut Context) {
        match self.linked().filter(|target| target.line.is_some() && context.focus == Focus::Pane) {
            Some(target) => context.dialog = Some(Dialog::pick(Picker::new(query(target)))),
            None => context.say("Put the pane's cursor on a line of code or a symbol first."),
        }
    }

    /// The source of the symbol under the cursor, what a pass sees, or the change under the cursor.
    fn wanted_beside(&self, context: &Context) -> Option<(RepoPath, PageView)> {
        let path = self.place.path.clone();
        match self.view {
            PageView::Summary if context.focus == Focus::Pane && self.linked().is_some() => {
                Some((path, PageView::Source))
            }
            PageView::Summary => Some((path, PageView::Pass)),
            PageView::Directory if self.sheet.value()?.state == Some(Freshness::Stale) => {
                let linked = self.linked()?.path;
                let view = views_of(&linked, context)[0];
                Some((linked, view))
            }
            _ => None,
        }
    }

    fn sync_reach(&mut self, inputs: &mut Inputs, context: &mut Context) {
        let (file_tree, grades) = (Arc::clone(&inputs.file_tree), Arc::clone(&inputs.grades));
        let deliver = |reply| Msg::Page(PageMsg::Reach(reply));
        self.reach.want(
            (self.place.path.clone(), file_tree.scan),
            context,
            deliver,
            move |(path, _), tools, _| {
                let warnings = tools.warnings();
                let find = || match grades.compare(tools.index(), &file_tree.map, path, &warnings) {
                    Some(drifted) => Reach::of_change(&tools.live, file_tree.snapshot(), &drifted, &warnings),
                    None => Ok(Reach::default()),
                };
                Ok(Arc::new(in_own_pool(find)))
            },
        );
        let known =
            self.reach.key().zip(self.reach.value()).filter(|((path, _), _)| *path == self.place.path);
        inputs.reach = known.map(|((_, scan), reach)| (*scan, Arc::clone(reach)));
        inputs.awaits_reach = true;
    }

    fn draw_beside(&self, canvas: &mut Canvas, mut area: Rect) {
        let Some((request, sheet)) = self.beside.key().zip(self.beside.value()) else { return };
        let line = self.linked().and_then(|target| target.line).filter(|_| request.view == PageView::Source);
        if request.path != self.place.path {
            canvas.line(take_top(&mut area, 1), &Line::blank().and_path(&request.path).ruled());
        }
        let mut pager = line.map_or_else(Pager::default, Pager::on_line);
        canvas.aside(|canvas| pager.draw(canvas, area, &sheet.document, line.is_some()));
    }
}

/// The first is the one that a path opens on.
fn views_of(path: &RepoPath, context: &Context) -> &'static [PageView] {
    match context.file_tree.as_ref().map(|file_tree| file_tree.node(path)) {
        Some(Some(node)) if !node.is_directory && context.has_changed(path) => &PageView::ALL[..4],
        Some(Some(node)) if !node.is_directory => &PageView::ALL[1..4],
        Some(None) => &[PageView::Changes],
        _ => &[PageView::Directory],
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
    let request =
        lookup::ShowRequest { target: ".".to_owned(), from: directory.clone(), ..Default::default() };
    Ok(lookup::show(tools.index(), &snapshot, &request, &tools.warnings())?.text)
}

fn draw_unpacted(canvas: &mut Canvas, area: Rect, (files, pages): (usize, usize), context: &Context) {
    let title = |words: &str| Line::of(Tone::Strong, words);
    if files == 0 {
        let promise =
            "Files appear in the tree as you add them, unless git or `.warlockignore` leaves them out.";
        return canvas.notice(area, title("Nothing to map yet"), promise, &[]);
    }
    if context.is_pacting {
        let promise = "Each page appears once all that lies below it is described.";
        return canvas.notice(
            area,
            title("A pact is running"),
            promise,
            &[(Action::Show(PaneId::Run), "watch it")],
        );
    }
    let (files, pages) = (text::count(files, "file"), text::count(pages, "page"));
    let promise = format!(
        "A pact reads the {files} here and writes {pages}: one `WARLOCK.md` for each directory, which tells a coding agent which file to open."
    );
    let hints = [(Action::Pact, "see the plan"), (Action::Show(PaneId::Ask), "ask, which needs no pact")];
    canvas.notice(area, title("No page yet"), &promise, &hints);
}

/// Blank while the sheet is of another state than the tree, so that the two never disagree on one screen.
fn state_corner(path: &RepoPath, sheet: Option<&Sheet>, context: &Context) -> Line {
    let node = context.file_tree.as_ref().and_then(|file_tree| file_tree.node(path));
    let Some(node) = node.filter(|node| sheet.is_none_or(|sheet| sheet.state == Some(node.state))) else {
        return Line::blank();
    };
    let (tone, glyph) = file_tree::look(node.state);
    let label = if node.folded && !node.is_directory { "folded" } else { node.state.label() };
    Line::of(tone, format!("{glyph} {label}"))
}

impl Pane for PagePane {
    fn sync(&mut self, context: &mut Context) {
        let Some(file_tree) = context.file_tree.clone() else { return };
        if self.place.selection != context.selection {
            self.arrive_at(context.selection.clone(), context);
        }
        self.view = self.wanted_view(context);
        let plain =
            Inputs { file_tree, grades: Arc::clone(&context.grades), reach: None, awaits_reach: false };
        let mut inputs = plain.clone();
        if self.view == PageView::Changes {
            self.sync_reach(&mut inputs, context);
        }
        let request = inputs.request(self.place.path.clone(), self.view);
        let deliver = |reply| Msg::Page(PageMsg::Sheet(reply));
        self.sheet.want(request, context, deliver, move |request, tools, _| inputs.sheet(request, tools));

        match self.wanted_beside(context).filter(|_| self.is_wide) {
            Some((path, view)) => {
                let (request, deliver) =
                    (plain.request(path, view), |reply| Msg::Page(PageMsg::Beside(reply)));
                self.beside
                    .want(request, context, deliver, move |request, tools, _| plain.sheet(request, tools));
            }
            None => self.beside.forget(),
        }
    }

    fn is_loading(&self) -> bool {
        self.sheet.lags_in(|request| (&request.path, request.view))
    }

    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        let views = self.views(context);
        let tab = views.iter().position(|view| *view == self.view).unwrap_or(0);
        let is_page = |file_tree: &Arc<file_tree::FileTree>| has_page(file_tree.snapshot(), &self.place.path);
        match action {
            Action::Copy if context.file_tree.as_ref().is_some_and(is_page) => {
                let directory = self.place.path.clone();
                Export::new("the page", move |tools| flagged_text(tools, &directory)).copy(context);
            }
            Action::Open => self.follow_link(context),
            Action::Definition => self.ask_about_line(Query::Definitions, context),
            Action::Uses => self.ask_about_line(Query::UsedNames, context),
            Action::Left if tab == 0 => return false,
            Action::NextView | Action::Right if views.len() > 1 => {
                self.switch_to(views[(tab + 1) % views.len()], context)
            }
            Action::PreviousView | Action::Left if views.len() > 1 => {
                self.switch_to(views[(tab + views.len() - 1) % views.len()], context)
            }
            _ => return self.reading().is_some_and(|(pager, document)| pager.step(action, document)),
        }
        true
    }

    fn point(&mut self, pointer: Pointer, context: &mut Context) {
        let views = self.views(context);
        if let Some(view) =
            self.tabs.clicked(pointer).and_then(|tab| views.get(tab)).filter(|_| views.len() > 1)
        {
            self.switch_to(*view, context);
        } else if self.reading().is_some_and(|(pager, document)| pager.point(pointer, document)) {
            self.follow_link(context);
        }
    }

    fn target(&self, context: &Context) -> Option<Target> {
        self.linked().filter(|_| context.focus == Focus::Pane).or(Target::selection(context))
    }

    fn leads_the_selection(&self) -> bool {
        false
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let is_current = self.is_current();
        let (path, view) =
            self.sheet.key().map_or((&context.selection, self.view), |shown| (&shown.path, shown.view));
        let title = if path.is_root() {
            Line::of(Tone::Strong, context.repository_name())
        } else {
            Line::blank().and_path(path)
        };
        let mut inside = canvas.frame(area, &title, &state_corner(path, self.sheet.value(), context));
        canvas.is_unsettled |= std::mem::replace(&mut self.is_wide, Canvas::is_wide(inside)) != self.is_wide;
        let sheet = match self.sheet.outcome() {
            None => return canvas.loading(inside, "Scanning"),
            Some(Err(error)) => return canvas.failure(inside, error),
            Some(Ok(Sheet { unpacted: Some(counts), .. })) => {
                return draw_unpacted(canvas, inside, *counts, context);
            }
            Some(Ok(sheet)) => sheet,
        };
        if let views @ [_, _, ..] = views_of(path, context) {
            let titles: Vec<&str> = views.iter().map(|view| view.title()).collect();
            let open = views.iter().position(|listed| *listed == view).unwrap_or(0);
            self.tabs.draw(canvas, take_top(&mut inside, 1), &titles, open);
        }
        let has_beside =
            view == PageView::Summary || view == PageView::Directory && sheet.state == Some(Freshness::Stale);
        if let Some((left, right)) = has_beside.then(|| canvas.side_by_side(inside)).flatten() {
            self.draw_beside(canvas, right);
            inside = left;
        }
        let pager = if is_current { &mut self.place.pagers[view as usize] } else { &mut self.outgoing };
        pager.draw(canvas, inside, &sheet.document, canvas.focused);
    }

    fn hints(&self, context: &Context) -> Hints {
        let (edit, views, search) =
            ((Action::Edit, "edit"), (Action::NextView, "next view"), (Action::Filter, "search"));
        let state = context.selected().map(|node| node.state);
        match (context.focus, self.view) {
            (Focus::Pane, PageView::Directory) => vec![(Action::Open, "open"), search, edit],
            (Focus::Pane, PageView::Changes) => {
                vec![(Action::Open, "go there"), edit, (Action::NextChange, "next change"), views]
            }
            (Focus::Pane, PageView::Summary) => {
                vec![(Action::Open, "source"), (Action::Uses, "uses"), edit, views]
            }
            (Focus::Pane, PageView::Source) => {
                vec![(Action::Definition, "definition"), (Action::Uses, "uses"), edit, search, views]
            }
            (Focus::Pane, PageView::Pass) => vec![search, edit, views],
            (Focus::Tree, PageView::Directory) if context.is_pacting => {
                vec![(Action::Show(PaneId::Run), "progress")]
            }
            (Focus::Tree, PageView::Directory) => match state {
                Some(Freshness::Stale) => vec![(Action::Pact, "refresh"), (Action::AutoRefresh, "auto")],
                Some(Freshness::Fresh) => {
                    vec![(Action::Pact, "pact"), (Action::Unpact, "unpact"), (Action::Copy, "copy")]
                }
                _ => vec![(Action::Pact, "pact")],
            },
            (Focus::Tree, _) => vec![edit, views, (Action::Pact, "pact")],
        }
    }
}
