//! A text field of one row, with the shell's editing keys.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Position, Rect};
use unicode_segmentation::UnicodeSegmentation;

use super::line::{tail, width};
use super::{Canvas, Line, cells, take_left};
use crate::base::text;
use crate::views::workbench::theme::Tone;

#[derive(Default)]
pub struct Field {
    before: String,
    after: String,
}

impl Field {
    pub fn holding(text: impl Into<String>) -> Self {
        Self { before: text.into(), after: String::new() }
    }

    pub fn text(&self) -> String {
        [self.before.as_str(), &self.after].concat()
    }

    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    /// Line ends are kept, since a stack trace means more with them.
    pub fn paste(&mut self, pasted: &str) {
        self.before.push_str(&text::printable(&pasted.replace("\r\n", "\n").replace('\r', "\n")));
    }

    pub fn is_edited_by(key: KeyEvent) -> bool {
        Self::default().press(key)
    }

    /// Whether the key is one that edits.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        let (control, alt) =
            (key.modifiers.contains(KeyModifiers::CONTROL), key.modifiers.contains(KeyModifiers::ALT));
        let previous = self.before.graphemes(true).next_back().map_or(0, str::len);
        let next = self.after.graphemes(true).next().map_or(0, str::len);
        let is_letter = char::is_alphanumeric;
        let stem = self.before.trim_end_matches(|c| !is_letter(c)).trim_end_matches(is_letter);
        let rest = self.after.trim_start_matches(|c| !is_letter(c)).trim_start_matches(is_letter);
        let (previous_word, next_word) = (self.before.len() - stem.len(), self.after.len() - rest.len());
        match (key.code, control, alt) {
            // AltGr arrives as Ctrl and Alt together.
            (KeyCode::Char(c), ..) if control == alt => self.before.push(c),
            (KeyCode::Char('w'), true, _) | (KeyCode::Backspace, _, true) => {
                _ = self.take_before(previous_word)
            }
            (KeyCode::Backspace, ..) | (KeyCode::Char('h'), true, _) => _ = self.take_before(previous),
            (KeyCode::Delete, ..) => _ = self.after.drain(..next),
            (KeyCode::Char('u'), true, _) => self.before.clear(),
            (KeyCode::Char('k'), true, _) => self.after.clear(),
            (KeyCode::Left, false, false) | (KeyCode::Char('b'), true, _) => self.move_left(previous),
            (KeyCode::Right, false, false) | (KeyCode::Char('f'), true, _) => self.move_right(next),
            (KeyCode::Left | KeyCode::Char('b'), ..) => self.move_left(previous_word),
            (KeyCode::Right | KeyCode::Char('f'), ..) => self.move_right(next_word),
            (KeyCode::Home, ..) | (KeyCode::Char('a'), true, _) => self.move_left(self.before.len()),
            (KeyCode::End, ..) | (KeyCode::Char('e'), true, _) => self.move_right(self.after.len()),
            _ => return false,
        }
        true
    }

    fn take_before(&mut self, bytes: usize) -> String {
        self.before.split_off(self.before.len() - bytes)
    }

    fn move_left(&mut self, bytes: usize) {
        let passed = self.take_before(bytes);
        self.after.insert_str(0, &passed);
    }

    fn move_right(&mut self, bytes: usize) {
        self.before.extend(self.after.drain(..bytes));
    }

    pub fn draw(&self, canvas: &mut Canvas, mut area: Rect, prompt: &str, placeholder: &str) {
        let prompt = Line::of(if canvas.typing { Tone::Title } else { Tone::Muted }, format!("{prompt} "));
        canvas.line(take_left(&mut area, prompt.width()), &prompt);
        let [mut before, after] =
            [&self.before, &self.after].map(|part| part.replace('\n', "↵").replace('\t', " "));
        if canvas.typing && !area.is_empty() {
            before = tail(&before, usize::from(area.width) - 1);
            canvas.caret = Some(Position::new(area.x + cells(width(&before)), area.y));
        }
        let shown = Line::of(Tone::Strong, before + &after);
        canvas.line(area, &if self.is_empty() { Line::of(Tone::Muted, placeholder) } else { shown });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_goes_by_graphemes_and_words() {
        let mut field = Field::holding("retry the cafe\u{301} 发票");
        for (code, modifiers, text) in [
            (KeyCode::Char('w'), KeyModifiers::CONTROL, "retry the cafe\u{301} "),
            (KeyCode::Left, KeyModifiers::NONE, "retry the cafe\u{301} "),
            (KeyCode::Backspace, KeyModifiers::NONE, "retry the caf "),
            (KeyCode::Home, KeyModifiers::NONE, "retry the caf "),
            (KeyCode::Char('f'), KeyModifiers::ALT, "retry the caf "),
            (KeyCode::Char('!'), KeyModifiers::SHIFT, "retry! the caf "),
            (KeyCode::Char('k'), KeyModifiers::CONTROL, "retry!"),
        ] {
            assert!(field.press(KeyEvent::new(code, modifiers)));
            assert_eq!(field.text(), text);
        }
    }
}
