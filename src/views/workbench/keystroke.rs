//! One key press, as the config file spells it and as the screen shows it.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// The name in the config file, the key, and its label on the screen.
const NAMED: [(&str, KeyCode, &str); 16] = [
    ("space", KeyCode::Char(' '), "Space"),
    ("enter", KeyCode::Enter, "Enter"),
    ("esc", KeyCode::Esc, "Esc"),
    ("tab", KeyCode::Tab, "Tab"),
    ("backtab", KeyCode::BackTab, "S-Tab"),
    ("backspace", KeyCode::Backspace, "Bksp"),
    ("delete", KeyCode::Delete, "Del"),
    ("insert", KeyCode::Insert, "Ins"),
    ("up", KeyCode::Up, "↑"),
    ("down", KeyCode::Down, "↓"),
    ("left", KeyCode::Left, "←"),
    ("right", KeyCode::Right, "→"),
    ("home", KeyCode::Home, "Home"),
    ("end", KeyCode::End, "End"),
    ("pageup", KeyCode::PageUp, "PgUp"),
    ("pagedown", KeyCode::PageDown, "PgDn"),
];

/// Shift is part of the character, since terminals differ on whether they report it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keystroke {
    code: KeyCode,
    control: bool,
    alt: bool,
}

impl From<KeyEvent> for Keystroke {
    fn from(event: KeyEvent) -> Self {
        let held = |modifier| event.modifiers.contains(modifier);
        Self { code: event.code, control: held(KeyModifiers::CONTROL), alt: held(KeyModifiers::ALT) }
    }
}

impl FromStr for Keystroke {
    type Err = String;

    fn from_str(spelling: &str) -> Result<Self, String> {
        let refusal =
            || format!("`{spelling}` is not a key; write it like \"x\", \"ctrl-x\", \"enter\" or \"f5\"");
        let (mut control, mut alt, mut shift, mut rest) = (false, false, false, spelling);
        while let Some((modifier, after)) = rest.split_once(['-', '+']).filter(|(_, after)| !after.is_empty())
        {
            match modifier.to_lowercase().as_str() {
                "ctrl" | "control" | "c" => control = true,
                "alt" | "a" | "m" => alt = true,
                "shift" | "s" => shift = true,
                _ => return Err(refusal()),
            }
            rest = after;
        }
        let name = rest.to_lowercase();
        let code = match (rest.parse::<char>(), NAMED.iter().find(|(known, ..)| *known == name)) {
            // A terminal sends one code for Ctrl-x and Ctrl-X.
            (Ok(c), _) if control => KeyCode::Char(c.to_ascii_lowercase()),
            (Ok(c), _) if shift => KeyCode::Char(c.to_ascii_uppercase()),
            (Ok(c), _) => KeyCode::Char(c),
            (_, Some((_, KeyCode::Tab, _))) if shift => KeyCode::BackTab,
            (_, Some((_, code, _))) if !shift => *code,
            _ => {
                let number = name.strip_prefix('f').and_then(|number| number.parse().ok());
                KeyCode::F(number.filter(|number| (1..=24).contains(number) && !shift).ok_or_else(refusal)?)
            }
        };
        Ok(Self { code, control, alt })
    }
}

impl fmt::Display for Keystroke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.control { "Ctrl-" } else { "" })?;
        f.write_str(if self.alt { "Alt-" } else { "" })?;
        match NAMED.iter().find(|(_, code, _)| *code == self.code) {
            Some((.., label)) => f.write_str(label),
            None => self.code.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_as_people_spell_them() {
        let spellings = ["-", "ctrl--", "Ctrl+P", "C-x", "shift-g", "shift-tab", "F5", "alt-Enter", " ", "é"];
        let labels = ["-", "Ctrl--", "Ctrl-p", "Ctrl-x", "G", "S-Tab", "F5", "Alt-Enter", "Space", "é"];
        assert_eq!(spellings.map(|spelling| spelling.parse::<Keystroke>().unwrap().to_string()), labels);
        assert!(
            ["", "f0", "gg", "ctrl-", "shift-up"]
                .iter()
                .all(|spelling| spelling.parse::<Keystroke>().is_err())
        );
    }
}
