//! The file tree: which rows show, and how the selection moves among them.

mod draw;
mod filter;

use std::collections::BinaryHeap;
use std::sync::Arc;

use foldhash::HashSet;

use self::filter::Matches;
use super::app::Msg;
use super::atlas::{Atlas, Node};
use super::desk::{Desk, Focus, Lit, Typing};
use super::effect::{Lane, Remote, Reply};
use super::keymap::Action;
use super::widgets::{Field, List, Pointer};
use crate::base::RepoPath;
use crate::map::index::Freshness;

/// For the filter's text and the scan that it ran on.
pub type Filtered = Reply<(String, u64), Matches>;

pub struct Tree {
    pub filter: Field,
    matches: Remote<(String, u64), Matches>,
    stale_only: bool,
    opened: HashSet<RepoPath>,
    /// A filtered tree starts with everything open, and forgets these afterwards.
    closed_while_narrowed: HashSet<RepoPath>,
    /// A selection from elsewhere, which shows through closed directories as lit files do.
    revealed: Option<RepoPath>,
    lit: Lit,
    /// The atlas that `rows` point into. Under a filter it is the one that the filter last ran on.
    atlas: Option<Arc<Atlas>>,
    rows: Vec<usize>,
    list: List,
    /// How many rows the last frame had room for.
    room: usize,
}

impl Tree {
    pub fn new() -> Self {
        Self {
            filter: Field::default(),
            matches: Remote::new(Lane::Filter),
            stale_only: false,
            opened: HashSet::default(),
            closed_while_narrowed: HashSet::default(),
            revealed: None,
            lit: Lit::default(),
            atlas: None,
            rows: Vec::new(),
            list: List::default(),
            room: 0,
        }
    }

    /// Brings the rows up to date with the desk, and the cursor with the selection.
    pub fn sync(&mut self, desk: &mut Desk, lit: Lit) {
        let Some(newest) = desk.atlas.clone() else { return };
        let (pattern, searched) = (self.filter.text(), Arc::clone(&newest));
        let mut is_outdated = lit != self.lit;
        if pattern.trim().is_empty() {
            is_outdated |= self.matches.value().is_some();
            self.matches.forget();
        } else {
            let find = move |(pattern, _): &(String, u64), _: &_, cancel: &_| {
                Matches::find(searched, pattern, cancel)
            };
            self.matches.want((pattern, newest.scan), desk, Msg::Filtered, find);
        }
        let atlas = self.matches.value().map_or(newest, |matches| Arc::clone(&matches.atlas));
        if self.atlas.is_none() {
            self.open_what_fits(&atlas, &desk.selection);
        }
        is_outdated |= self.atlas.as_ref().is_none_or(|shown| !Arc::ptr_eq(shown, &atlas));
        (self.atlas, self.lit) = (Some(Arc::clone(&atlas)), lit);
        while atlas.find(&desk.selection).is_none()
            && let Some(parent) = desk.selection.parent()
        {
            desk.selection = parent;
        }
        if is_outdated {
            self.lay_out();
        }
        if self.row_of(&desk.selection).is_none() && self.revealed.as_ref() != Some(&desk.selection) {
            self.revealed = Some(desk.selection.clone());
            self.lay_out();
        }
        self.list.at = self.row_of(&desk.selection).unwrap_or(self.list.at);
    }

    pub fn receive(&mut self, reply: Filtered, desk: &mut Desk) {
        let pattern = self.matches.key().map(|(pattern, _)| pattern.clone());
        if self.matches.receive(reply)
            && let (Some(matches), Some((newer, _))) = (self.matches.value(), self.matches.key())
        {
            self.atlas = Some(Arc::clone(&matches.atlas));
            if pattern.as_ref() != Some(newer) {
                desk.selection = matches.best.clone().unwrap_or_default();
                self.closed_while_narrowed.clear();
                self.revealed = None;
            }
            self.lay_out();
        }
    }

    /// Opens the largest directory, and then others for as long as all directories stay on the screen.
    fn open_what_fits(&mut self, atlas: &Atlas, start: &RepoPath) {
        self.opened.extend(start.ancestors().chain([start.clone()]));
        let below = |directory: usize| {
            let children = atlas.children(directory).map(|child| (&atlas.nodes[child], child));
            children
                .filter(|(node, _)| node.is_directory)
                .map(|(node, child)| (!node.folded, node.end - child, child))
        };
        let mut waiting: BinaryHeap<_> = atlas.find(start).into_iter().flat_map(below).collect();
        let (mut rows, mut is_first) = (1 + waiting.len(), true);
        while let Some((true, _, directory)) = waiting.pop() {
            let size = atlas.children(directory).count();
            if size + if std::mem::take(&mut is_first) { 0 } else { rows } <= self.room {
                rows += size;
                self.opened.insert(atlas.nodes[directory].path.clone());
                waiting.extend(below(directory));
            }
        }
    }

    fn is_narrowed(&self) -> bool {
        self.stale_only || self.matches.value().is_some()
    }

    fn is_open(&self, node: &Node) -> bool {
        node.is_directory
            && match self.is_narrowed() {
                true => !self.closed_while_narrowed.contains(&node.path),
                false => self.opened.contains(&node.path),
            }
    }

    fn set_open(&mut self, path: &RepoPath, open: bool) {
        let is_narrowed = self.is_narrowed();
        let set = if is_narrowed { &mut self.closed_while_narrowed } else { &mut self.opened };
        _ = if open == is_narrowed { set.remove(path) } else { set.insert(path.clone()) };
    }

    /// Takes time for the rows that show, not for those that do not.
    fn lay_out(&mut self) {
        let Some(atlas) = self.atlas.clone() else { return };
        let wanted = self.lit.keys().chain(&self.revealed).filter_map(|path| atlas.find(path));
        let showing_through: HashSet<usize> = wanted.flat_map(|node| atlas.lineage(node)).collect();
        let (mut rows, mut open_at_depth, mut next) = (Vec::new(), Vec::new(), 0);
        while let Some(node) = atlas.nodes.get(next) {
            open_at_depth.truncate(node.depth);
            let passes = (!self.stale_only || node.holds_change())
                && self.matches.value().is_none_or(|matches| matches.kept[next]);
            let shows_through = showing_through.contains(&next);
            let shows = shows_through || open_at_depth.last().is_none_or(|is_open| *is_open && passes);
            let is_open = shows && self.is_open(node);
            rows.extend(shows.then_some(next));
            open_at_depth.push(is_open);
            next = if is_open || shows_through { next + 1 } else { node.end };
        }
        self.rows = rows;
    }

    fn row_of(&self, path: &RepoPath) -> Option<usize> {
        self.rows.binary_search(&self.atlas.as_ref()?.find(path)?).ok()
    }

    /// Whether `action` is the tree's.
    pub fn act(&mut self, action: Action, desk: &mut Desk) -> bool {
        let (Some(atlas), Some(&at)) = (self.atlas.clone(), self.rows.get(self.list.at)) else {
            desk.typing = if action == Action::Filter { Typing::Yes } else { desk.typing };
            return action == Action::Filter;
        };
        if self.list.step(action, self.rows.len()) {
            self.select_row(desk);
            return true;
        }
        let node = &atlas.nodes[at];
        let is_open = self.is_open(node);
        match action {
            Action::Open | Action::Right if !node.is_directory => desk.focus = Focus::Pane,
            Action::Right if is_open => return self.act(Action::Down, desk),
            Action::Left if !is_open => desk.selection = node.path.parent().unwrap_or_default(),
            Action::Open | Action::Right | Action::Left => {
                self.set_open(&node.path, !is_open);
                self.revealed = self.revealed.take().filter(|path| !is_open || !path.is_within(&node.path));
            }
            Action::ExpandAll => {
                let directories = atlas.nodes[at..node.end].iter().filter(|node| node.is_directory);
                directories.for_each(|directory| self.set_open(&directory.path, true));
            }
            Action::CollapseAll => {
                let directories = atlas.nodes.iter().filter(|node| node.is_directory);
                directories.for_each(|directory| self.set_open(&directory.path, directory.depth == 0));
                let top = atlas.lineage(at).find(|above| atlas.nodes[*above].depth <= 1).unwrap_or(0);
                (desk.selection, self.revealed) = (atlas.nodes[top].path.clone(), None);
            }
            Action::Filter => desk.typing = Typing::Yes,
            Action::StaleOnly => {
                self.stale_only = !self.stale_only;
                self.keep_in_sight(&desk.selection);
                if self.stale_only && !node.holds_change() {
                    desk.selection = RepoPath::root();
                }
            }
            Action::Back if self.stale_only || !self.filter.is_empty() => {
                (self.stale_only, self.filter) =
                    (self.stale_only && !self.filter.is_empty(), Field::default());
                self.keep_in_sight(&desk.selection);
            }
            Action::NextStale | Action::PreviousStale => {
                match atlas.next_change(at, action == Action::NextStale) {
                    Some(found) => {
                        desk.selection = atlas.nodes[found].path.clone();
                        self.keep_in_sight(&desk.selection);
                    }
                    None => desk.say("Nothing is stale."),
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

    fn select_row(&self, desk: &mut Desk) {
        if let (Some(atlas), Some(node)) = (&self.atlas, self.rows.get(self.list.at)) {
            desk.selection = atlas.nodes[*node].path.clone();
        }
    }

    /// A click selects a row, and a click on the selected row opens or closes it.
    pub fn point(&mut self, pointer: Pointer, desk: &mut Desk) {
        match pointer {
            Pointer::Click(position) => match self.list.item_at(position, self.rows.len()) {
                Some(row) if row == self.list.at => _ = self.act(Action::Open, desk),
                Some(row) => {
                    self.list.at = row;
                    self.select_row(desk);
                }
                None => {}
            },
            Pointer::Wheel(_, Action::ScrollUp) => _ = self.act(Action::Up, desk),
            Pointer::Wheel(..) => _ = self.act(Action::Down, desk),
        }
    }

    pub fn hints(&self, desk: &Desk) -> Vec<(Action, &'static str)> {
        let is_stale = desk.atlas.as_ref().is_some_and(|atlas| atlas.nodes[0].state == Freshness::Stale);
        let hints = [
            (self.is_narrowed(), Action::Back, "show all"),
            (is_stale, Action::NextStale, "next stale"),
            (true, Action::Filter, "filter"),
            (is_stale && !self.stale_only, Action::StaleOnly, "stale only"),
            (true, Action::Mark, "mark"),
        ];
        hints.into_iter().filter(|(applies, ..)| *applies).map(|(_, action, label)| (action, label)).collect()
    }
}
