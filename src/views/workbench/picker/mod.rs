//! A list that typing narrows, with a preview: of actions, symbols, matching lines, definitions or uses.

mod find;
mod fuzzy;
mod meanings;
mod query;

use std::cmp::Reverse;

use ratatui::layout::Rect;

use self::fuzzy::Fuzzy;
use self::query::{Candidate, Candidates};
pub use self::query::{Picked, Query};
use super::app::Msg;
use super::context::Context;
use super::effect::{Lane, Remote, Reply};
use super::keymap::{Action, Keymap};
use super::target::Target;
use super::theme::Tone;
use super::widgets::{
    Canvas, Document, FRAME_ROWS, Field, Line, List, Pager, Pointer, open_box, source, take_top,
};
use crate::base::{RepoPath, text};

const PALETTE_SIZE: (usize, usize) = (68, 13);

/// A query, what is typed if it is searched for, and the edition of the files.
type Asked = (Query, String, u64);

pub enum PickerMsg {
    Found(Reply<Asked, Candidates>),
    Preview(Reply<(RepoPath, u64), Document>),
}

pub struct Picker {
    query: Query,
    pub field: Field,
    /// The palette's, which need no search.
    actions: Candidates,
    found: Remote<Asked, Candidates>,
    /// The positions of the candidates that show, and the text that narrowed them.
    shown: Vec<usize>,
    narrowed_by: Option<String>,
    list: List,
    preview: Remote<(RepoPath, u64), Document>,
    is_accepted: bool,
    /// A list that has been seen is not answered for the user, even if it has only one row.
    has_listed: bool,
}

impl Picker {
    pub fn new(query: Query) -> Self {
        Self {
            query,
            field: Field::default(),
            actions: Candidates::default(),
            found: Remote::new(Lane::Picker),
            shown: Vec::new(),
            narrowed_by: None,
            list: List::default(),
            preview: Remote::new(Lane::PickerPreview),
            is_accepted: false,
            has_listed: false,
        }
    }

    pub fn palette(keys: &Keymap) -> Self {
        Self { actions: find::actions(keys), ..Self::new(Query::Actions) }
    }

    /// Whether the way back from one of its rows leads to the list, so that the others can be visited.
    pub fn is_worth_returning_to(&self) -> bool {
        matches!(self.query, Query::Grep | Query::Uses(..))
    }

    /// A reply that arrived while it was closed is lost, so it is asked for again.
    pub fn reopen(&mut self) {
        self.found.ask_again();
        self.preview.ask_again();
    }

    /// Whether the rows are not yet those for what is typed.
    pub fn is_loading(&self) -> bool {
        let is_searched = self.query != Query::Actions;
        is_searched && (self.found.key().is_none() || self.found.lags_in(|(_, typed, _)| typed))
    }

    /// If a line turns out to have one name to follow, no list shows, and the next keys are for where it leads.
    pub fn may_answer_itself(&self) -> bool {
        matches!(self.query, Query::Definitions(_) | Query::UsedNames(_)) && !self.has_listed
    }

    fn candidates(&self) -> &Candidates {
        self.found.value().unwrap_or(&self.actions)
    }

    fn selected(&self) -> Option<&Candidate> {
        self.candidates().listed.get(*self.shown.get(self.list.at)?)
    }

    pub fn receive(&mut self, message: PickerMsg) {
        match message {
            // It may be the answer to a picker that has been closed.
            PickerMsg::Found(reply) if reply.key().0 != self.query => {}
            PickerMsg::Found(reply) => {
                if self.found.key().is_none_or(|(_, typed, _)| *typed != reply.key().1) {
                    self.list.at = 0;
                }
                self.found.receive(reply);
                self.narrowed_by = None;
            }
            PickerMsg::Preview(reply) => _ = self.preview.receive(reply),
        }
    }

    /// Returns what was picked, once that is known.
    pub fn sync(&mut self, context: &mut Context) -> Option<Picked> {
        let typed = self.field.text();
        let (sought, narrowing) =
            if self.query.is_live() { (typed, String::new()) } else { (String::new(), typed) };
        if self.query != Query::Actions {
            let file_tree = context.file_tree.clone()?;
            let deliver = |reply| Msg::Picker(PickerMsg::Found(reply));
            let asked = (self.query.clone(), sought, file_tree.edition);
            self.found.want(asked, context, deliver, move |(query, typed, _), tools, cancel| {
                find::candidates(query, typed, file_tree.snapshot(), tools, cancel)
            });
        }
        self.narrow(narrowing);
        if let Some(picked) = self.settled_pick() {
            return Some(picked);
        }
        self.sync_preview(context);
        None
    }

    fn narrow(&mut self, typed: String) {
        if self.narrowed_by.as_ref() == Some(&typed) {
            return;
        }
        let mut fuzzy = Fuzzy::new(&typed);
        let listed = self.candidates().listed.iter().enumerate();
        let mut scored: Vec<_> =
            listed.filter_map(|(at, it)| Some((Reverse(fuzzy.score(&it.words)?), at))).collect();
        scored.sort_unstable();
        self.shown = scored.into_iter().map(|(_, at)| at).collect();
        if self.narrowed_by.replace(typed).is_some() {
            self.list.at = 0;
        }
    }

    fn settled_pick(&mut self) -> Option<Picked> {
        let is_accepted = std::mem::take(&mut self.is_accepted);
        let is_obvious = self.may_answer_itself() && self.candidates().listed.len() == 1;
        self.has_listed = !self.is_loading();
        self.selected().filter(|_| is_accepted || is_obvious).map(|candidate| candidate.picked.clone())
    }

    fn sync_preview(&mut self, context: &mut Context) {
        let place = self.selected().and_then(|candidate| candidate.place.clone());
        let Some((place, edition)) = place.zip(context.file_tree.as_deref().map(|it| it.edition)) else {
            return;
        };
        let deliver = |reply| Msg::Picker(PickerMsg::Preview(reply));
        self.preview.want((place.path, edition), context, deliver, |(path, _), tools, _| {
            let mut document = Document::default();
            let lines = source::of_content(path, &tools.index().repo().read(path)?, &[]);
            lines
                .into_iter()
                .zip(1..)
                .for_each(|(line, number)| document.link([line], Target::at(path, number)));
            Ok(document)
        });
    }

    pub fn act(&mut self, action: Action) {
        self.is_accepted = action == Action::Open;
        let action = match action {
            Action::Focus | Action::ScrollDown => Action::Down,
            Action::ScrollUp => Action::Up,
            action => action,
        };
        self.list.step(action, self.shown.len());
    }

    /// A click selects a row, and a click on the selected row picks it.
    pub fn point(&mut self, pointer: Pointer) {
        match pointer {
            Pointer::Wheel(_, action) => self.act(action),
            Pointer::Click(position) => {
                let Some(clicked) = self.list.item_at(position, self.shown.len()) else { return };
                self.is_accepted = std::mem::replace(&mut self.list.at, clicked) == clicked;
            }
        }
    }

    fn title(&self) -> String {
        let (title, Candidates { listed, count }) = (self.query.title(), self.candidates());
        match self.shown.len() {
            _ if self.found.is_pending() => format!("{title} · …"),
            0 => title,
            shown if shown == *count => format!("{title} · {}", text::grouped(shown as u64)),
            shown if listed.len() < *count && shown == listed.len() => {
                format!("{title} · the first {shown} of {}", text::grouped(*count as u64))
            }
            shown => format!("{title} · {shown} of {}", text::grouped(*count as u64)),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, screen: Rect) {
        let is_palette = self.query == Query::Actions;
        let whole = (screen.width.into(), usize::from(screen.height).saturating_sub(FRAME_ROWS + 2));
        let hints = [(Action::Open, if is_palette { "do it" } else { "go there" }), (Action::Back, "close")];
        let mut body =
            open_box(canvas, screen, if is_palette { PALETTE_SIZE } else { whole }, &self.title(), &hints);
        self.field.draw(canvas, take_top(&mut body, 1), "›", self.query.placeholder());
        canvas.line(take_top(&mut body, 1), &Line::blank().ruled());
        if self.shown.is_empty() {
            return self.draw_nothing(canvas, body);
        }
        let rows_wanted = self.shown.len().min(usize::from(body.height) / 2).max(1);
        let (rows, mut rest) =
            if is_palette { (body, Rect::ZERO) } else { canvas.split(body, rows_wanted, 1) };
        let listed = &self.found.value().unwrap_or(&self.actions).listed;
        self.list.draw(canvas, rows, self.shown.len(), |at| [listed[self.shown[at]].row.clone()]);
        let Some(Target { path, line }) = self.selected().and_then(|candidate| candidate.place.as_ref())
        else {
            return;
        };
        canvas.line(take_top(&mut rest, 1), &Line::blank().and_path(path).ruled());
        if let Some(document) =
            self.preview.value().filter(|_| self.preview.key().is_some_and(|(shown, _)| shown == path))
        {
            canvas.aside(|canvas| Pager::on_line(line.unwrap_or(1)).draw(canvas, rest, document, true));
        }
    }

    fn draw_nothing(&self, canvas: &mut Canvas, area: Rect) {
        let words = match self.found.outcome() {
            Some(Err(error)) => {
                return canvas.notice(area, Line::of(Tone::Error, "✗"), &error.to_string(), &[]);
            }
            _ if self.found.is_pending() => return canvas.loading(area, "Looking"),
            _ if self.query == Query::Grep && self.field.is_empty() => "Lines appear as you type.",
            _ if self.candidates().listed.is_empty() => self.query.if_empty(),
            _ => "Nothing matches.",
        };
        canvas.notice(area, Line::of(Tone::Muted, words), "", &[]);
    }
}
