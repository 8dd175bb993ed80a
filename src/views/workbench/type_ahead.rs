//! Keys that were typed before the rows that they are for had arrived. They wait, and then act in order.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEventKind};

use super::app::App;
use super::context::Focus;
use super::dialogs::Dialog;
use super::keymap::{Action, Group};
use crate::base::text;

impl App {
    /// Returns `event` if it is to act now.
    pub fn admit(&mut self, event: Event) -> Option<Event> {
        let is_queued = !self.type_ahead.is_empty();
        match &event {
            Event::Key(key) if key.code == KeyCode::Esc && is_queued => {
                self.take_back_keys();
                return None;
            }
            Event::Key(key) if self.interrupts(*key) => self.take_back_keys(),
            Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Down(_)) => self.take_back_keys(),
            Event::Key(_) | Event::Paste(_) if is_queued || self.is_early(&event) => {
                self.type_ahead.push_back(event);
                // A lone key is answered before a notice could be read.
                if is_queued {
                    let keys = text::count(self.type_ahead.len(), "key");
                    self.context.say(format!("Loading, with {keys} to follow. Esc takes them back."));
                }
                return None;
            }
            _ => {}
        }
        Some(event)
    }

    /// The first key in the queue, once it can act.
    pub fn due_key(&mut self) -> Option<Event> {
        let first = self.type_ahead.front()?.clone();
        if self.is_early(&first) { None } else { self.type_ahead.pop_front() }
    }

    pub fn take_back_keys(&mut self) {
        let count = std::mem::take(&mut self.type_ahead).len();
        if count > 0 {
            self.context.say(format!("Took back {}.", text::count(count, "key")));
        }
    }

    /// A plain `q` does not, since a key in the queue may open a field for it.
    fn interrupts(&self, key: KeyEvent) -> bool {
        let action = self.context.keys.action(key, Group::General);
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        key.code == KeyCode::Esc || is_control && matches!(action, Some(Action::Quit | Action::Suspend))
    }

    fn is_early(&mut self, event: &Event) -> bool {
        let action = event.as_key_event().and_then(|key| self.action_of(key));
        let needs_rows = action.is_some_and(Action::needs_rows);
        let pane = self.panes.get(self.context.showing);
        match (&self.context.dialog, self.context.focus) {
            (Some(Dialog::Pick(picker)), _) => {
                picker.may_answer_itself() || needs_rows && picker.is_loading()
            }
            (Some(_), _) => false,
            (None, Focus::Tree) if !action.is_some_and(Action::scrolls_the_pane) => {
                needs_rows && self.tree.is_loading()
            }
            (None, _) => needs_rows && pane.is_loading(),
        }
    }
}

impl Action {
    fn needs_rows(self) -> bool {
        let moves =
            matches!(self, Self::Down | Self::Up | Self::Top | Self::Bottom | Self::PageDown | Self::PageUp);
        let takes_a_row =
            matches!(self, Self::Open | Self::Definition | Self::Uses | Self::Edit | Self::Mark | Self::Drop);
        moves || takes_a_row || self.scrolls_the_pane() || self == Self::Filter
    }

    /// Wherever the focus is.
    fn scrolls_the_pane(self) -> bool {
        matches!(self, Self::ScrollDown | Self::ScrollUp | Self::NextChange | Self::PreviousChange)
    }
}
