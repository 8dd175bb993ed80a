//! Decides whom a key, a paste or a click is for.

use crossterm::event::{Event, KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::App;
use super::context::{Focus, Typing};
use super::dialogs::{Dialog, Verdict};
use super::effect::Effect;
use super::keymap::{Action, Group};
use super::search::Search;
use super::widgets::{Field, Pointer};

impl App {
    pub fn input(&mut self, event: Event) {
        match event {
            Event::Key(key) => {
                self.context.take_new_key();
                self.trail.vanished = None;
                self.press(key);
            }
            Event::Paste(text) => self.paste(&text),
            Event::Mouse(event) => self.point(event),
            // No watcher sees everything: not a write through a hard link, nor one from another machine.
            Event::FocusGained => self.context.effects.push(Effect::Rescan),
            _ => {}
        }
    }

    /// The field that is taking keys, if any.
    fn field(&mut self) -> Option<&mut Field> {
        match (&mut self.context.dialog, self.context.typing, self.context.focus) {
            (Some(Dialog::Pact), ..) => self.pacting.field(),
            (Some(dialog), ..) => dialog.field(),
            (None, Typing::No, _) => None,
            (None, Typing::Search, _) => Some(&mut self.context.search.field),
            (None, _, Focus::Tree) => Some(&mut self.tree.filter),
            (None, _, Focus::Pane) => self.panes.get(self.context.showing).field(),
        }
    }

    fn is_invited_to_type(&self) -> bool {
        self.context.typing == Typing::Invited && self.context.dialog.is_none()
    }

    /// `None` for a key that is unbound, or that edits a field.
    pub fn action_of(&mut self, key: KeyEvent) -> Option<Action> {
        let place =
            if self.context.dialog.is_some() { Group::Dialog } else { Group::Pane(self.context.showing) };
        let bound = self.context.keys.action(key, place);
        let declines = self.is_invited_to_type() && matches!(bound, Some(Action::Show(_) | Action::Help));
        if declines || self.field().is_none() {
            return bound;
        }
        // Whatever the bindings are, there is a way out of a field.
        match key.code {
            KeyCode::Enter => Some(Action::Open),
            KeyCode::Esc => Some(Action::Back),
            _ => bound.filter(|_| !Field::is_edited_by(key)),
        }
    }

    fn press(&mut self, key: KeyEvent) {
        if let Some(action) = self.action_of(key) {
            return self.dispatch(action);
        }
        let has_typed = self.field().is_some_and(|field| field.press(key));
        if has_typed && self.is_invited_to_type() {
            self.context.typing = Typing::Yes;
        }
    }

    fn dispatch(&mut self, action: Action) {
        if let Some(dialog) = self.context.dialog.take() {
            return self.answer(dialog, action);
        }
        if self.context.typing == Typing::Search {
            self.context.typing = Typing::No;
            match action {
                Action::Open => return,
                Action::Back => return self.context.search = Search::default(),
                _ => {}
            }
        }
        if self.context.typing != Typing::No && matches!(action, Action::Open | Action::Back) {
            self.context.typing = Typing::No;
            // Esc clears the tree's filter and Enter opens a pane's result; the other two only end typing.
            match (self.context.focus, action) {
                (Focus::Tree, Action::Back) if !self.tree.filter.is_empty() => {}
                (Focus::Pane, Action::Open) => {}
                _ => return,
            }
        }
        self.act(action);
    }

    fn answer(&mut self, dialog: Dialog, action: Action) {
        match dialog.act(action) {
            Verdict::Stay(dialog) => {
                self.context.dialog = Some(dialog);
                if action == Action::Suspend {
                    self.act(action);
                }
            }
            Verdict::Close(None) => {}
            Verdict::Close(Some(message)) => self.receive(message),
            Verdict::Pact => self.pacting.answer(action, &mut self.context, &mut self.panes.run),
        }
    }

    /// Pasted text is never taken as keys. It goes to the pane's field if no other is open.
    fn paste(&mut self, text: &str) {
        let can_type =
            self.context.dialog.is_none() && self.panes.get(self.context.showing).field().is_some();
        if can_type && !matches!(self.context.typing, Typing::Yes | Typing::Search) {
            (self.context.focus, self.context.typing) = (Focus::Pane, Typing::Yes);
        }
        if let Some(field) = self.field() {
            field.paste(text);
        }
    }

    fn point(&mut self, event: MouseEvent) {
        let position = Position::new(event.column, event.row);
        let is_on_divider = !self.places.tree.is_empty()
            && !self.places.pane.is_empty()
            && self.context.dialog.is_none()
            && (self.places.tree.right() - 1..=self.places.pane.x).contains(&position.x)
            && (self.places.tree.y..self.places.tree.bottom()).contains(&position.y);
        let pointer = match event.kind {
            MouseEventKind::Down(MouseButton::Left) if is_on_divider => return self.is_dragging = true,
            MouseEventKind::Drag(MouseButton::Left) if self.is_dragging => {
                return self.tree_width = Some(self.places.fitting_tree_width(position.x.saturating_add(1)));
            }
            MouseEventKind::Up(_) => return self.is_dragging = false,
            MouseEventKind::Down(MouseButton::Left) => Pointer::Click(position),
            MouseEventKind::ScrollDown => Pointer::Wheel(position, Action::ScrollDown),
            MouseEventKind::ScrollUp => Pointer::Wheel(position, Action::ScrollUp),
            _ => return,
        };
        (self.context.notice, self.trail.vanished) = (None, None);
        let button = self.places.buttons.iter().rev().find(|(place, _)| place.contains(position));
        let side = [(self.places.tree, Focus::Tree), (self.places.pane, Focus::Pane)];
        let side = side.iter().find(|(place, _)| place.contains(position)).map(|(_, side)| *side);
        match (pointer, button, side) {
            (Pointer::Click(_), Some(&(_, action)), _) => self.dispatch(action),
            (Pointer::Wheel(_, action), ..) if self.context.dialog.is_some() => self.dispatch(action),
            (Pointer::Click(_), ..) if self.context.dialog.is_some() => {
                if let Some(Dialog::Pick(picker)) = &mut self.context.dialog {
                    picker.point(pointer);
                }
            }
            (_, _, Some(side)) if self.context.dialog.is_none() => {
                if matches!(pointer, Pointer::Click(_)) {
                    self.focus(side);
                }
                match side {
                    Focus::Tree => self.tree.point(pointer, &mut self.context),
                    Focus::Pane => self.panes.get(self.context.showing).point(pointer, &mut self.context),
                }
            }
            _ => {}
        }
    }
}
