//! The Activity pane: what changed and when, which stays after the tree is green again.

mod lines;

use std::sync::Arc;

use jiff::tz::TimeZone;
use ratatui::layout::Rect;

use super::{Hints, Pane, Target};
use crate::base::text;
use crate::views::workbench::app::Msg;
use crate::views::workbench::context::{Context, Focus};
use crate::views::workbench::effect::{Lane, Remote, Reply, in_own_pool};
use crate::views::workbench::journal::{Entries, Entry};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Document, Line, List, Pager, Pointer, take_top};

/// An entry, and the width that its document is laid out for.
type Detail = (u64, usize);

pub enum ActivityMsg {
    Entries(Reply<u64, Entries>),
    Detail(Reply<Detail, Document>),
}

pub struct ActivityPane {
    /// By the scan that the journal was told of.
    entries: Remote<u64, Entries>,
    detail: Remote<Detail, Document>,
    list: List,
    pager: Pager,
    is_reading: bool,
    /// Of the detail, in the last frame.
    columns: usize,
    zone: TimeZone,
}

impl ActivityPane {
    pub fn new() -> Self {
        Self {
            entries: Remote::new(Lane::Journal),
            detail: Remote::new(Lane::Activity),
            list: List::default(),
            pager: Pager::default(),
            is_reading: false,
            columns: 0,
            zone: TimeZone::system(),
        }
    }

    /// Tells the journal of each scan, whichever pane is showing.
    pub fn record(&mut self, context: &mut Context) {
        let Some(file_tree) = context.file_tree.clone() else { return };
        let deliver = |reply| Msg::Activity(ActivityMsg::Entries(reply));
        self.entries.want(file_tree.scan, context, deliver, move |_, tools, _| {
            let mut journal = tools.journal();
            let journal = &mut *journal;
            in_own_pool(|| journal.observe(tools.index(), &file_tree.map, &tools.warnings()));
            Ok(journal.entries())
        });
    }

    pub fn receive(&mut self, message: ActivityMsg) {
        match message {
            ActivityMsg::Entries(reply) => {
                let selected = self.entry().cloned();
                self.entries.receive(reply);
                self.keep_place(selected);
            }
            ActivityMsg::Detail(reply) => _ = self.detail.receive(reply),
        }
    }

    /// A cursor at the top follows the newest entry. Any other stays on its own, or on the one that replaced it.
    fn keep_place(&mut self, selected: Option<Arc<Entry>>) {
        let Some(selected) = selected else { return };
        if self.list.at > 0 || self.is_reading {
            let same = self.entries().iter().position(|entry| entry.id == selected.id);
            let successor =
                || self.entries().iter().position(|entry| entry.event.path() == selected.event.path());
            self.list.at = same.or_else(successor).unwrap_or(self.list.at);
        } else if self.entry().is_none_or(|entry| entry.id != selected.id) {
            self.pager = Pager::default();
        }
    }

    /// Puts the cursor on the newest entry.
    pub fn rewind(&mut self) {
        (self.list.at, self.is_reading, self.pager) = (0, false, Pager::default());
    }

    fn entries(&self) -> &[Arc<Entry>] {
        self.entries.value().map_or(&[], |entries| &entries.newest_first)
    }

    fn entry(&self) -> Option<&Arc<Entry>> {
        self.entries().get(self.list.at).or(self.entries().last())
    }

    fn shows_entry(&self) -> bool {
        self.detail.key().map(|(id, _)| *id) == self.entry().map(|entry| entry.id)
    }

    fn step_in_detail(&mut self, action: Action) -> bool {
        self.detail.value().is_some_and(|document| self.pager.step(action, document))
    }

    fn step_in_list(&mut self, action: Action) -> bool {
        let (before, length) = (self.list.at, self.entries().len());
        let has_stepped = self.list.step(action, length);
        if self.list.at != before {
            self.pager = Pager::default();
        }
        has_stepped
    }
}

impl Pane for ActivityPane {
    fn sync(&mut self, context: &mut Context) {
        let Some(entry) = self.entry().cloned() else { return };
        let deliver = |reply| Msg::Activity(ActivityMsg::Detail(reply));
        self.detail.want((entry.id, self.columns), context, deliver, move |(_, columns), _, _| {
            Ok(lines::document(&entry.event, *columns))
        });
    }

    fn is_loading(&self) -> bool {
        self.is_reading && self.detail.lags_in(|(id, _)| id)
    }

    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        match action {
            Action::Open if self.is_reading => context.destination = self.target(context),
            Action::Open => self.is_reading = self.entry().is_some(),
            Action::Back | Action::Left if self.is_reading => self.is_reading = false,
            _ if self.is_reading => return self.step_in_detail(action),
            _ => return self.step_in_list(action) || self.step_in_detail(action),
        }
        true
    }

    fn point(&mut self, pointer: Pointer, context: &mut Context) {
        match pointer {
            Pointer::Click(position) if !self.is_reading => {
                let Some(clicked) = self.list.item_at(position, self.entries().len()) else { return };
                self.is_reading = clicked == self.list.at;
                (self.list.at, self.pager) = (clicked, Pager::default());
            }
            Pointer::Wheel(position, action) if !self.is_reading && self.list.covers(position) => {
                self.step_in_list(if action == Action::ScrollUp { Action::Up } else { Action::Down });
            }
            _ => {
                if self.detail.value().is_some_and(|document| self.pager.point(pointer, document)) {
                    context.destination = self.target(context);
                }
            }
        }
    }

    fn target(&self, _: &Context) -> Option<Target> {
        let document = self.detail.value().filter(|_| self.shows_entry());
        let linked = document.and_then(|document| self.pager.target(document)).cloned();
        let own = self.entry()?.event.path().map(Target::whole);
        if self.is_reading { linked.or(own) } else { own }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let count = text::count(self.entries().len(), "entry");
        let has_forgotten = self.entries.value().is_some_and(|entries| entries.has_forgotten);
        let corner = if has_forgotten { format!("the last {count}") } else { count };
        let mut inside =
            canvas.frame(area, &Line::of(Tone::Strong, "Activity"), &Line::of(Tone::Muted, corner));
        let (Some(entry), Some(entries)) = (self.entry().cloned(), self.entries.value()) else {
            let promise = "Edits, pacts and branch switches are listed here as they happen, each with its diff, and stay until you quit.";
            return canvas.notice(inside, Line::of(Tone::Strong, "Nothing has happened yet"), promise, &[]);
        };
        let entries = &entries.newest_first;
        if self.is_reading {
            canvas.line(take_top(&mut inside, 1), &lines::row(&entry, &self.zone));
        } else {
            let rows;
            (rows, inside) =
                canvas.split(inside, entries.len().min(usize::from(inside.height) / 3).max(1), 1);
            self.list.draw(canvas, rows, entries.len(), |at| [lines::row(&entries[at], &self.zone)]);
        }
        canvas.line(take_top(&mut inside, 1), &Line::blank().ruled());
        canvas.is_unsettled |= std::mem::replace(&mut self.columns, inside.width.into()) != self.columns;
        if let Some(document) = self.detail.value().filter(|_| self.shows_entry()) {
            self.pager.draw(canvas, inside, document, self.is_reading);
        }
    }

    fn hints(&self, context: &Context) -> Hints {
        match self.entry() {
            Some(_) if self.is_reading => {
                vec![
                    (Action::Open, "go there"),
                    (Action::Back, "entries"),
                    (Action::NextChange, "next change"),
                    (Action::Edit, "edit"),
                ]
            }
            Some(_) if context.focus == Focus::Pane => {
                vec![(Action::Open, "diff"), (Action::Filter, "search"), (Action::Edit, "edit")]
            }
            _ => vec![(Action::AutoRefresh, "auto-refresh")],
        }
    }
}
