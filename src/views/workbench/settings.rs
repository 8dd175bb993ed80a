//! The `[workbench]` and `[keys]` sections of the user's config.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::Deserialize;

use super::keymap::Keymap;
use super::theme::{Depth, Theme, Themes};
use crate::base::config::Config;
use crate::base::{Result, Warnings, folders};
use crate::model::{self, DescriberChoice};

const PACK_BUDGET: usize = 8000;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    theme: Option<String>,
    mouse: Option<bool>,
    auto_refresh: Option<bool>,
    pack_budget: Option<NonZeroUsize>,
    tree_width: Option<u16>,
}

pub struct Settings {
    pub keys: Keymap,
    pub themes: Themes,
    pub mouse: bool,
    pub auto_refresh: bool,
    pub pack_budget: usize,
    /// In columns. `None` follows the width of the screen.
    pub tree_width: Option<u16>,
    pub describers: Vec<DescriberChoice>,
}

pub fn themes_folder() -> Result<PathBuf> {
    Ok(folders::config()?.join("themes"))
}

impl Settings {
    pub fn read(config: &Config, warnings: &Warnings) -> Result<Self> {
        let section: Section = config.section("workbench")?;
        let keys = Keymap::new(&config.section("keys")?, warnings);
        let keys = keys.map_err(|fault| config.fault(&format!("in [keys]: {fault}")))?;

        let mut themes = Theme::load_all(&themes_folder()?, Depth::detect());
        let wanted = section.theme.as_deref().unwrap_or("dark");
        let Some(position) = themes.iter().position(|(name, _)| name.eq_ignore_ascii_case(wanted)) else {
            let names: Vec<&str> = themes.iter().map(|(name, _)| name.as_str()).collect();
            return Err(config.fault(&format!("there is no theme `{wanted}`; use {}", names.join(", "))));
        };
        themes.rotate_left(position);
        let current = themes.remove(0).1?;
        let others = themes
            .into_iter()
            .filter_map(|(_, theme)| theme.map_err(|fault| warnings.add(fault)).ok())
            .collect();
        Ok(Self {
            keys,
            themes: Themes { configured: current.name.clone(), current, others },
            describers: model::Settings::describers(config, warnings),
            mouse: section.mouse.unwrap_or(true),
            tree_width: section.tree_width,
            auto_refresh: section.auto_refresh.unwrap_or(false),
            pack_budget: section.pack_budget.map_or(PACK_BUDGET, NonZeroUsize::get),
        })
    }
}
