//! The user's `config.toml`. Each feature reads its own section; a repository can set nothing.

use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::{Error, Result, files, folders};

const VERSION: i64 = 1;
const SECTIONS: &[&str] = &["keys", "model", "prices", "workbench"];

#[derive(Clone, Debug, Default)]
pub struct Config {
    path: PathBuf,
    table: toml::Table,
}

impl Config {
    /// A missing file gives the defaults.
    pub fn load() -> Result<Self> {
        let path = folders::config()?.join("config.toml");
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let mut config = Self { table: parse_toml(&text, &folders::shown(&path))?, path };
        if config.table.remove("version").is_some_and(|version| version.as_integer() != Some(VERSION)) {
            return Err(
                config.fault(&format!("this warlock reads `version = {VERSION}` only; upgrade warlock"))
            );
        }
        match config.table.keys().find(|key| !SECTIONS.contains(&key.as_str())) {
            Some(key) => Err(config.fault(&format!("unknown section `{key}`; use {}", SECTIONS.join(", ")))),
            None => Ok(config),
        }
    }

    pub fn path(&self) -> &std::path::Path {
        &self.path
    }

    pub fn section<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let Some(section) = self.table.get(name) else { return Ok(T::default()) };
        section.clone().try_into().map_err(|cause| self.fault(&format!("in [{name}]: {cause}")))
    }

    pub fn fault(&self, problem: &str) -> Error {
        Error::input(format!("{}: {problem}", folders::shown(&self.path)))
    }
}

/// Parses TOML, with an error that names `origin` and the line.
pub fn parse_toml<T: DeserializeOwned>(text: &str, origin: &str) -> Result<T> {
    toml::from_str(text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        Error::input(format!("{origin}:{line}: {}; correct that line", cause.message()))
    })
}
