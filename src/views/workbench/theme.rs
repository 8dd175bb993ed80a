//! Colours. Panes name a [`Tone`]; only a theme knows what it looks like.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use crate::base::{Error, Result, config, files, folders, text};

const VERSION: u32 = 1;
const BUILT_IN: [(&str, &str); 4] = [
    ("dark", include_str!("../../../themes/dark.toml")),
    ("light", include_str!("../../../themes/light.toml")),
    ("colourblind", include_str!("../../../themes/colourblind.toml")),
    ("terminal", include_str!("../../../themes/terminal.toml")),
];
const COLOURS: [&str; 15] = [
    "background",
    "bar",
    "selection",
    "border",
    "text",
    "strong",
    "muted",
    "accent",
    "code",
    "literal",
    "hit",
    "fresh",
    "stale",
    "unpacted",
    "error",
];

/// Colours that a theme may leave out, each with the one that then stands in for it.
const OPTIONAL_COLOURS: [(&str, &str); 2] = [("type", "code"), ("names", "error")];
/// The share of a line's colour in the background of an added or a removed line, in percent.
const TINT: u16 = 16;

/// What a piece of text means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Text,
    Strong,
    Muted,
    Border,
    Accent,
    /// Headings and keys.
    Title,
    Code,
    Type,
    Literal,
    Hit,
    Fresh,
    Stale,
    /// Stale, and its line no longer holds.
    Names,
    Unpacted,
    Error,
}

/// What lies behind text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Page,
    Bar,
    /// The selected row of a list that has the focus.
    Selected,
    /// The selected row of any other list.
    Resting,
    /// The open tab.
    Tab,
    /// What the search matches.
    Match,
    Added,
    Removed,
}

/// How many colours the terminal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    None,
    Indexed,
    Full,
}

impl Depth {
    pub fn detect() -> Self {
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Self::None
        } else if env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit") {
            Self::Full
        } else {
            Self::Indexed
        }
    }

    fn show(self, colour: Color) -> Color {
        match (self, colour) {
            (Self::None, _) => Color::Reset,
            (Self::Indexed, Color::Rgb(red, green, blue)) => {
                Color::Indexed(nearest_indexed([red, green, blue]))
            }
            _ => colour,
        }
    }
}

/// The background, tinted with `ink`. `None` where the terminal's own colours are in use, which are not known.
fn tinted(background: Color, ink: Color, depth: Depth) -> Option<Color> {
    let (Color::Rgb(red, green, blue), Color::Rgb(ink_red, ink_green, ink_blue)) = (background, ink) else {
        return None;
    };
    let (paper, ink) = ([red, green, blue], [ink_red, ink_green, ink_blue]);
    let mix = |at: usize| ((u16::from(paper[at]) * (100 - TINT) + u16::from(ink[at]) * TINT) / 100) as u8;
    // Among 256 colours the nearest to a faint tint is a grey, so the faintest of the ink's hue is taken.
    let (other, strongest) = if green < 128 { (0, 95) } else { (215, 255) };
    let hue = |at: usize| if Some(&ink[at]) == ink.iter().max() { strongest } else { other };
    let [red, green, blue] = if depth == Depth::Full { [0, 1, 2].map(mix) } else { [0, 1, 2].map(hue) };
    Some(depth.show(Color::Rgb(red, green, blue)))
}

/// The closest of xterm's colour cube and grey ramp.
fn nearest_indexed(wanted: [u8; 3]) -> u8 {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let channels = |index: u8| match index - 16 {
        cube @ ..216 => [cube / 36, cube / 6 % 6, cube % 6].map(level),
        grey => [8 + 10 * (grey - 216); 3],
    };
    let distance = |index: &u8| -> u32 {
        channels(*index).iter().zip(wanted).map(|(has, wants)| u32::from(has.abs_diff(wants)).pow(2)).sum()
    };
    (16..=255).min_by_key(distance).unwrap_or(16)
}

#[derive(Deserialize)]
struct ThemeFile {
    version: Option<u32>,
    extends: Option<String>,
    #[serde(flatten)]
    colours: BTreeMap<String, toml::Value>,
}

type Palette = BTreeMap<&'static str, Color>;

#[derive(Clone, Debug)]
pub struct Theme {
    pub name: String,
    colours: Palette,
}

impl Theme {
    /// The built-in themes, then those in `folder`. One of those may replace a built-in theme.
    pub fn load_all(folder: &Path, depth: Depth) -> Vec<(String, Result<Self>)> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_theme =
            |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        let mut paths: Vec<_> = entries.filter(|path| is_theme(path)).collect();
        paths.sort();
        let built_in = |name| Self::built_in(name, name).map(|palette| Self::new(name, palette, depth));
        let mut themes: Vec<_> =
            BUILT_IN.iter().map(|(name, _)| (name.to_string(), built_in(name))).collect();
        for path in paths {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let origin = folders::shown(&path);
            let palette = files::read_text(&path).and_then(|text| Self::parse(&origin, &text));
            let theme = palette.map(|palette| Self::new(&name, palette, depth));
            themes.retain(|(known, _)| *known != name);
            themes.push((name, theme));
        }
        themes
    }

    fn built_in(name: &str, origin: &str) -> Result<Palette> {
        let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) else {
            let known = text::list(&BUILT_IN.map(|(name, _)| name));
            return Err(Error::input(format!(
                "{origin}: cannot extend `{name}`; the built-in themes are {known}"
            )));
        };
        Self::parse(name, text)
    }

    fn new(name: &str, mut palette: Palette, depth: Depth) -> Self {
        for (key, stand_in) in OPTIONAL_COLOURS {
            let colour = palette[stand_in];
            palette.entry(key).or_insert(colour);
        }
        let tint = |(key, ink)| Some((key, tinted(palette["background"], palette[ink], depth)?));
        let tints = [("added", "fresh"), ("removed", "error")].into_iter().filter_map(tint);
        let colours = palette.iter().map(|(key, colour)| (*key, depth.show(*colour))).chain(tints).collect();
        Self { name: name.to_owned(), colours }
    }

    fn parse(origin: &str, text: &str) -> Result<Palette> {
        let fault = |problem: String| Error::input(format!("{origin}: {problem}"));
        let file: ThemeFile = config::parse_toml(text, origin)?;
        if file.version.is_some_and(|version| version != VERSION) {
            return Err(fault(format!("this warlock reads `version = {VERSION}` only; upgrade warlock")));
        }
        let is_complete = COLOURS.iter().all(|key| file.colours.contains_key(*key));
        let mut colours = match file.extends.as_deref() {
            None if is_complete => BTreeMap::new(),
            base => Self::built_in(base.unwrap_or("dark"), origin)?,
        };
        let keys = [&COLOURS[..], &OPTIONAL_COLOURS.map(|(key, _)| key)].concat();
        for (key, value) in &file.colours {
            let known = keys.iter().copied().find(|known| known == key);
            let key =
                known.ok_or_else(|| fault(format!("unknown colour `{key}`; use {}", keys.join(", "))))?;
            let colour = parse_colour(value).ok_or_else(|| {
                fault(format!("`{key}` is not a colour; write \"#rrggbb\", 0 to 255, a name such as \"red\", or \"default\""))
            })?;
            colours.insert(key, colour);
        }
        Ok(colours)
    }

    fn colour(&self, key: &str) -> Color {
        self.colours.get(key).copied().unwrap_or(Color::Reset)
    }

    pub fn style(&self, tone: Tone) -> Style {
        let (key, emphasis) = match tone {
            Tone::Text => ("text", Modifier::empty()),
            Tone::Strong => ("strong", Modifier::BOLD),
            Tone::Muted => ("muted", Modifier::empty()),
            Tone::Border if self.colour("border") == Color::Reset => ("border", Modifier::DIM),
            Tone::Border => ("border", Modifier::empty()),
            Tone::Accent => ("accent", Modifier::empty()),
            Tone::Title => ("accent", Modifier::BOLD),
            Tone::Code => ("code", Modifier::empty()),
            Tone::Type => ("type", Modifier::empty()),
            Tone::Names => ("names", Modifier::BOLD),
            Tone::Literal => ("literal", Modifier::empty()),
            Tone::Hit => ("hit", Modifier::BOLD),
            Tone::Fresh => ("fresh", Modifier::empty()),
            Tone::Stale => ("stale", Modifier::empty()),
            Tone::Unpacted => ("unpacted", Modifier::empty()),
            Tone::Error => ("error", Modifier::empty()),
        };
        Style::new().fg(self.colour(key)).add_modifier(emphasis)
    }

    /// Where a theme gives a selection no colour, it is shown in reverse video.
    pub fn ground(&self, ground: Background) -> Style {
        let (key, without_colour) = match ground {
            Background::Page => ("background", Modifier::empty()),
            Background::Bar => ("bar", Modifier::empty()),
            Background::Added => ("added", Modifier::empty()),
            Background::Removed => ("removed", Modifier::empty()),
            Background::Match => return self.style(Tone::Hit).reversed().underlined(),
            Background::Selected | Background::Tab => ("selection", Modifier::REVERSED),
            Background::Resting => ("bar", Modifier::UNDERLINED),
        };
        match self.colour(key) {
            // Reversed, the tones of a row would become a patchwork of backgrounds.
            Color::Reset if without_colour == Modifier::REVERSED => {
                Style::new().fg(Color::Reset).reversed().not_dim()
            }
            Color::Reset => Style::new().add_modifier(without_colour),
            colour => Style::new().bg(colour),
        }
    }
}

pub struct Themes {
    /// The name that the config gives.
    pub configured: String,
    pub current: Theme,
    /// In the order in which the theme key goes through them.
    pub others: Vec<Theme>,
}

impl Themes {
    /// Stays on the theme that the user has stepped to, unless the config now names another.
    pub fn replace(&mut self, mut reloaded: Self) {
        let stepped_to = reloaded.others.iter().position(|theme| theme.name == self.current.name);
        if let Some(steps) = stepped_to.filter(|_| reloaded.configured == self.configured) {
            (0..=steps).for_each(|_| _ = reloaded.advance());
        }
        *self = reloaded;
    }

    pub fn advance(&mut self) -> &Theme {
        self.others.push(self.current.clone());
        self.current = self.others.remove(0);
        &self.current
    }
}

fn parse_colour(value: &toml::Value) -> Option<Color> {
    match value {
        toml::Value::Integer(index) => u8::try_from(*index).ok().map(Color::Indexed),
        toml::Value::String(name) if name.eq_ignore_ascii_case("default") => Some(Color::Reset),
        toml::Value::String(name) if name.is_ascii() => name.trim().parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luminance(colour: Color) -> f64 {
        let Color::Rgb(red, green, blue) = colour else { panic!("{colour} is not RGB") };
        let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
    }

    #[test]
    fn every_built_in_colour_can_be_read_on_its_background() {
        for name in ["dark", "light", "colourblind"] {
            let theme = Theme::new(name, Theme::built_in(name, name).unwrap(), Depth::Full);
            for key in COLOURS[4..].iter().chain(&["type", "names"]) {
                let [ink, paper] = [key, "background"].map(|key| luminance(theme.colour(key)) + 0.05);
                assert!(ink.max(paper) / ink.min(paper) > 4.0, "{key} in {name}");
            }
        }
    }

    #[test]
    fn the_states_stay_apart_in_256_colours() {
        for (name, _) in BUILT_IN {
            let theme = Theme::new(name, Theme::built_in(name, name).unwrap(), Depth::Indexed);
            assert!(name == "terminal" || theme.colour("added") != theme.colour("removed"), "{name}");
            assert_ne!(theme.colour("names"), theme.colour("stale"), "{name}");
            let [fresh, stale, unpacted] = ["fresh", "stale", "unpacted"].map(|key| theme.colour(key));
            assert!(fresh != stale && stale != unpacted && fresh != unpacted, "{name}");
        }
        assert_eq!([[255, 0, 0], [18, 18, 20]].map(nearest_indexed), [196, 233]);
    }
}
