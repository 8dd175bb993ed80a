//! The full-screen workbench.
//!
//! [`app::App::update`] turns a message into new state and a list of effects, and does no I/O.
//! [`view`] draws that state. Only [`runtime`] touches the terminal, the clock and other threads.

mod app;
mod change;
mod context;
mod dialogs;
mod effect;
mod export;
mod file_tree;
mod grades;
mod input;
mod journal;
mod keymap;
mod keystroke;
mod pacting;
mod pane_id;
mod panes;
mod picker;
mod reach;
mod reload;
mod runtime;
mod screen;
mod search;
mod settings;
mod signals;
mod symbol_table;
mod target;
mod theme;
mod trail;
mod tree;
mod type_ahead;
mod view;
mod widgets;

use std::io::{self, IsTerminal};
use std::path::Path;

use crate::base::config::Config;
use crate::base::{Error, Exit, Result, Warnings};
use crate::map::index::Index;

pub fn run(path: &Path) -> Result<Exit> {
    let (index, start) = Index::open(path)?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() || is_dumb {
        return Err(Error::input("the workbench needs a terminal; without one, use `warlock status`"));
    }
    runtime::run(index, start)
}

/// Reads `[workbench]`, `[keys]` and the themes as the workbench would, and says what it would start with.
pub fn check_settings(config: &Config, warnings: &Warnings) -> Result<String> {
    let settings = settings::Settings::read(config, warnings)?;
    Ok(format!("theme {}; the settings and keys are valid", settings.themes.current.name))
}
