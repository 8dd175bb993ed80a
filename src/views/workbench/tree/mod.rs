//! The file tree: which rows show, and how the selection moves among them.

mod draw;
mod filter;

use std::collections::BinaryHeap;
use std::sync::Arc;

use foldhash::HashSet;

use self::filter::Matches;
use super::app::Msg;
use super::context::{Badges, Context, Focus, Typing};
use super::effect::{Lane, Remote, Reply};
use super::file_tree::{FileTree, Node};
use super::grades::Grades;
use super::keymap::Action;
use super::widgets::{Field, List, Pointer};
use crate::base::RepoPath;
use crate::map::index::Freshness;

/// For the filter's text and the scan that it ran on.
pub type Filtered = Reply<(String, u64), Matches>;

/// Which states the tree keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeping {
    All,
    Stale,
    NamesDrift,
}

pub struct Tree {
    pub filter: Field,
    matches: Remote<(String, u64), Matches>,
    keeping: Keeping,
    grades: Arc<Grades>,
    opened: HashSet<RepoPath>,
    /// A filtered tree starts with everything open, and forgets these afterwards.
    closed_while_narrowed: HashSet<RepoPath>,
    /// A selection from elsewhere, which shows through closed directories as lit files do.
    revealed: Option<RepoPath>,
    lit: Badges,
    /// The file tree that `rows` point into. Under a filter it is the one that the filter last ran on.
    file_tree: Option<Arc<FileTree>>,
    rows: Vec<usize>,
    /// The closed directories through which something shows, in the order of the rows.
    partly_shown: Vec<usize>,
    list: List,
    /// How many rows the last frame had room for.
    room: usize,
}

impl Tree {
    pub fn new() -> Self {
        Self {
            filter: Field::default(),
            matches: Remote::new(Lane::Filter),
            keeping: Keeping::All,
            grades: Arc::default(),
            partly_shown: Vec::new(),
            opened: HashSet::default(),
            closed_while_narrowed: HashSet::default(),
            revealed: None,
            lit: Badges::default(),
            file_tree: None,
            rows: Vec::new(),
            list: List::default(),
            room: 0,
        }
    }

    /// Brings the rows up to date with the context, and the cursor with the selection.
    pub fn sync(&mut self, context: &mut Context, lit: Badges) {
        let Some(newest) = context.file_tree.clone() else { return };
        let (pattern, searched) = (self.filter.text(), Arc::clone(&newest));
        let is_regraded = self.keeping == Keeping::NamesDrift && !Arc::ptr_eq(&self.grades, &context.grades);
        self.grades = Arc::clone(&context.grades);
        let mut is_outdated = lit != self.lit || is_regraded;
        if pattern.trim().is_empty() {
            is_outdated |= self.matches.value().is_some();
            self.matches.forget();
        } else {
            let find = move |(pattern, _): &(String, u64), _: &_, cancel: &_| {
                Matches::find(searched, pattern, cancel)
            };
            self.matches.want((pattern, newest.scan), context, Msg::Filtered, find);
        }
        let file_tree = self.matches.value().map_or(newest, |matches| Arc::clone(&matches.file_tree));
        if self.file_tree.is_none() {
            self.open_what_fits(&file_tree, &context.selection);
        }
        is_outdated |= self.file_tree.as_ref().is_none_or(|shown| !Arc::ptr_eq(shown, &file_tree));
        (self.file_tree, self.lit) = (Some(Arc::clone(&file_tree)), lit);
        while file_tree.find(&context.selection).is_none()
            && let Some(parent) = context.selection.parent()
        {
            context.selection = parent;
        }
        if is_outdated {
            self.lay_out();
        }
        if self.row_of(&context.selection).is_none() && self.revealed.as_ref() != Some(&context.selection) {
            self.revealed = Some(context.selection.clone());
            self.lay_out();
        }
        self.list.at = self.row_of(&context.selection).unwrap_or(self.list.at);
    }

    pub fn receive(&mut self, reply: Filtered, context: &mut Context) {
        let pattern = self.matches.key().map(|(pattern, _)| pattern.clone());
        if self.matches.receive(reply)
            && let (Some(matches), Some((newer, _))) = (self.matches.value(), self.matches.key())
        {
            self.file_tree = Some(Arc::clone(&matches.file_tree));
            if pattern.as_ref() != Some(newer) {
                context.selection = matches.best.clone().unwrap_or_default();
                self.closed_while_narrowed.clear();
                self.revealed = None;
            }
            self.lay_out();
        }
    }

    /// Opens the largest directory, and then others for as long as all directories stay on the screen.
    fn open_what_fits(&mut self, file_tree: &FileTree, start: &RepoPath) {
        let start = file_tree.find(start).map_or(start, |at| &file_tree.nodes[file_tree.row_end(at)].path);
        self.opened.extend(start.ancestors().chain([start.clone()]));
        let below = |directory: usize| {
            let children = file_tree.children(directory).map(|child| file_tree.row_end(child));
            let children = children.map(|child| (&file_tree.nodes[child], child));
            children
                .filter(|(node, _)| node.is_directory)
                .map(|(node, child)| (!node.folded, node.end - child, child))
        };
        let mut waiting: BinaryHeap<_> = file_tree.find(start).into_iter().flat_map(below).collect();
        let (mut rows, mut is_first) = (1 + waiting.len(), true);
        while let Some((true, _, directory)) = waiting.pop() {
            let size = file_tree.children(directory).count();
            if size + if std::mem::take(&mut is_first) { 0 } else { rows } <= self.room {
                rows += size;
                self.opened.insert(file_tree.nodes[directory].path.clone());
                waiting.extend(below(directory));
            }
        }
    }

    /// Whether the rows are of another filter than the one that is typed.
    pub fn is_loading(&self) -> bool {
        self.matches.lags_in(|(pattern, _)| pattern)
    }

    fn is_narrowed(&self) -> bool {
        self.keeping != Keeping::All || self.matches.value().is_some()
    }

    fn keeps(&self, node: &Node) -> bool {
        match self.keeping {
            Keeping::All => true,
            Keeping::Stale => node.holds_change() || node.folded && self.grades.of(&node.path).is_some(),
            Keeping::NamesDrift => self.grades.holds_names_drift(&node.path),
        }
    }

    fn is_open(&self, node: &Node) -> bool {
        node.is_directory
            && if self.is_narrowed() {
                !self.closed_while_narrowed.contains(&node.path)
            } else {
                self.opened.contains(&node.path)
            }
    }

    fn set_open(&mut self, path: &RepoPath, open: bool) {
        let is_narrowed = self.is_narrowed();
        let set = if is_narrowed { &mut self.closed_while_narrowed } else { &mut self.opened };
        _ = if open == is_narrowed { set.remove(path) } else { set.insert(path.clone()) };
    }

    /// Takes time for the rows that show, not for those that do not.
    fn lay_out(&mut self) {
        let Some(file_tree) = self.file_tree.clone() else { return };
        let wanted = self.lit.keys().chain(&self.revealed).filter_map(|path| file_tree.find(path));
        let showing_through: HashSet<usize> = wanted.flat_map(|node| file_tree.lineage(node)).collect();
        let (mut rows, mut partly_shown, mut open_at_depth, mut next) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        while let Some(first) = file_tree.nodes.get(next) {
            open_at_depth.truncate(first.depth);
            let passes = self.keeps(first) && self.matches.value().is_none_or(|matches| matches.kept[next]);
            let shows = showing_through.contains(&next)
                || open_at_depth.last().is_none_or(|is_open| *is_open && passes);
            let last = file_tree.row_end(next);
            let is_open = shows && self.is_open(&file_tree.nodes[last]);
            let mut children = file_tree.children(last);
            let shows_through =
                showing_through.contains(&last) && children.any(|child| showing_through.contains(&child));
            if shows_through
                && !is_open
                && file_tree.children(last).any(|child| !showing_through.contains(&child))
            {
                partly_shown.push(last);
            }
            rows.extend(shows.then_some(last));
            open_at_depth.push(is_open);
            next = if is_open || shows_through { last + 1 } else { first.end };
        }
        (self.rows, self.partly_shown) = (rows, partly_shown);
    }

    fn row_of(&self, path: &RepoPath) -> Option<usize> {
        let file_tree = self.file_tree.as_ref()?;
        self.rows.binary_search(&file_tree.row_end(file_tree.find(path)?)).ok()
    }

    /// Whether `action` is the tree's.
    pub fn act(&mut self, action: Action, context: &mut Context) -> bool {
        let (Some(file_tree), Some(&at)) = (self.file_tree.clone(), self.rows.get(self.list.at)) else {
            context.typing = if action == Action::Filter { Typing::Yes } else { context.typing };
            return action == Action::Filter;
        };
        if self.list.step(action, self.rows.len()) {
            self.select_row(context);
            return true;
        }
        let node = &file_tree.nodes[at];
        let is_open = self.is_open(node);
        match action {
            Action::Open | Action::Right if !node.is_directory => context.focus = Focus::Pane,
            Action::Right if is_open => return self.act(Action::Down, context),
            Action::Left if !is_open => {
                context.selection = file_tree.nodes[file_tree.row_start(at)].path.parent().unwrap_or_default()
            }
            Action::Open | Action::Right | Action::Left => {
                self.set_open(&node.path, !is_open);
                self.revealed = self.revealed.take().filter(|path| !is_open || !path.is_within(&node.path));
            }
            Action::ExpandAll => {
                let directories = file_tree.nodes[at..node.end].iter().filter(|node| node.is_directory);
                directories.for_each(|directory| self.set_open(&directory.path, true));
            }
            Action::CollapseAll => {
                let directories = file_tree.nodes.iter().filter(|node| node.is_directory);
                directories.for_each(|directory| self.set_open(&directory.path, directory.depth == 0));
                let top = file_tree.lineage(at).find(|above| file_tree.nodes[*above].depth <= 1).unwrap_or(0);
                (context.selection, self.revealed) = (file_tree.nodes[top].path.clone(), None);
            }
            Action::Filter => context.typing = Typing::Yes,
            Action::StaleOnly | Action::NamesOnly => {
                let wanted = if action == Action::StaleOnly { Keeping::Stale } else { Keeping::NamesDrift };
                self.keeping = if self.keeping == wanted { Keeping::All } else { wanted };
                self.keep_in_sight(&context.selection);
                if !self.keeps(node) {
                    context.selection = RepoPath::root();
                }
            }
            Action::Back if !self.filter.is_empty() => {
                self.filter = Field::default();
                self.keep_in_sight(&context.selection);
            }
            Action::Back if self.keeping != Keeping::All => {
                self.keeping = Keeping::All;
                self.keep_in_sight(&context.selection);
            }
            Action::Back if !self.partly_shown.is_empty() => {
                self.opened.extend(self.partly_shown.iter().map(|at| file_tree.nodes[*at].path.clone()));
                self.opened.extend(context.selection.ancestors());
            }
            Action::NextStale | Action::PreviousStale => {
                let from = file_tree.find(&context.selection).unwrap_or(at);
                let is_kept = |node: &Node| self.keeping != Keeping::NamesDrift || self.keeps(node);
                match file_tree.next_change(from, is_kept, action == Action::NextStale) {
                    Some(found) => {
                        context.selection = file_tree.nodes[found].path.clone();
                        self.keep_in_sight(&context.selection);
                    }
                    None => context.say("Nothing is stale."),
                }
            }
            _ => return false,
        }
        self.lay_out();
        true
    }

    fn keep_in_sight(&mut self, path: &RepoPath) {
        self.opened.extend(path.ancestors());
        self.closed_while_narrowed.clear();
        self.revealed = None;
    }

    fn select_row(&self, context: &mut Context) {
        if let (Some(file_tree), Some(node)) = (&self.file_tree, self.rows.get(self.list.at)) {
            context.selection = file_tree.nodes[*node].path.clone();
        }
    }

    /// A click selects a row, and a click on the selected row opens or closes it.
    pub fn point(&mut self, pointer: Pointer, context: &mut Context) {
        match pointer {
            Pointer::Click(position) => match self.list.item_at(position, self.rows.len()) {
                Some(row) if row == self.list.at => _ = self.act(Action::Open, context),
                Some(row) => {
                    self.list.at = row;
                    self.select_row(context);
                }
                None => {}
            },
            Pointer::Wheel(_, Action::ScrollUp) => _ = self.act(Action::Up, context),
            Pointer::Wheel(..) => _ = self.act(Action::Down, context),
        }
    }

    pub fn hints(&self, context: &Context) -> Vec<(Action, &'static str)> {
        let is_stale =
            context.file_tree.as_ref().is_some_and(|file_tree| file_tree.nodes[0].state == Freshness::Stale);
        let hints = [
            (self.is_narrowed() || !self.partly_shown.is_empty(), Action::Back, "show all"),
            (is_stale, Action::NextStale, "next stale"),
            (true, Action::Filter, "filter"),
            (is_stale && self.keeping == Keeping::All, Action::StaleOnly, "stale only"),
            (self.keeping == Keeping::Stale, Action::NamesOnly, "names only"),
            (true, Action::Mark, "mark"),
        ];
        hints.into_iter().filter(|(applies, ..)| *applies).map(|(_, action, label)| (action, label)).collect()
    }
}
