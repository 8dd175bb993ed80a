//! The user's `config.toml`. Each feature reads its own section; a repository can set nothing.

use std::io::ErrorKind;
use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::{Error, Result, files, folders};

const VERSION: i64 = 1;
const BOM: &str = "\u{FEFF}";
const SECTIONS: &[&str] = &["keys", "model", "prices", "workbench"];

#[derive(Clone, Debug, Default)]
pub struct Config {
    path: PathBuf,
    table: toml::Table,
}

impl Config {
    /// A missing file gives the defaults.
    pub fn load() -> Result<Self> {
        let path = Self::location()?;
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        Self::parse(path, &text)
    }

    pub fn location() -> Result<PathBuf> {
        Ok(folders::config()?.join("config.toml"))
    }

    fn parse(path: PathBuf, text: &str) -> Result<Self> {
        let mut config = Self { table: parse_toml(text, &folders::shown(&path))?, path };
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

/// The config as it is written, for an edit that leaves its comments, order and line ends as they are.
pub struct ConfigFile {
    pub document: toml_edit::DocumentMut,
    path: PathBuf,
    has_bom: bool,
    has_crlf: bool,
}

impl ConfigFile {
    pub fn open() -> Result<Self> {
        let path = Config::location()?;
        let written = match std::fs::read_to_string(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
            Err(cause) if cause.kind() == ErrorKind::InvalidData => {
                return Err(Error::input(format!(
                    "{} is left alone, since it is not UTF-8; save it as that",
                    folders::shown(&path)
                )));
            }
            read => read.map_err(|cause| Error::io("read", &path, &cause))?,
        };
        let text = written.trim_start_matches(BOM).replace("\r\n", "\n");
        // For its error, which names the line.
        let config = Config::parse(path.clone(), &text)?;
        let document = text.parse().map_err(|cause: toml_edit::TomlError| config.fault(cause.message()))?;
        Ok(Self { document, path, has_bom: written.starts_with(BOM), has_crlf: written.contains("\r\n") })
    }

    pub fn config(&self) -> Result<Config> {
        Config::parse(self.path.clone(), &self.document.to_string())
    }

    pub fn save(&self) -> Result<()> {
        let text = self.document.to_string();
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        let folder = self.path.parent().unwrap_or(&self.path);
        files::create_private_folder(folder).map_err(|cause| Error::io("create", folder, &cause))?;
        files::save(&self.path, [if self.has_bom { BOM } else { "" }, &text].concat().as_bytes())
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
